#!/bin/bash -e
# Windows programs from MinGW and clang-cl run under Wine.
. "$(dirname "$0")/../prelude.bash"
needs wine x86_64-w64-mingw32-gcc clang-cl-19 lld-link-19 llvm-lib-19

start_wine
write trap.toml <<'EOF'
format = 1
[probe.trap]
kind = 'instruction-set'
stage = 'run'
code = 'int probe(void) { __builtin_trap(); }'
EOF
exits 0 buildprobe check --json --cc x86_64-w64-mingw32-gcc --runner wine --probes trap.toml trap x86.sse4_2 threads
holds '.target.os == "windows" and [.probes["x86.sse4_2", "threads", "trap"].runs] == ["yes", "yes", "no"]'

exits 0 buildprobe check --json --cc x86_64-w64-mingw32-gcc x86.sse4_2
holds '.findings[0].fix | test("--runner wine.*WINEPATH=.*mingw32")'

# As much of an SDK as a trivial program needs.
write sdk/stdio.h 'int puts(const char *);'
write start.c 'int main(int, char **); void exit(int); int _fltused;' 'void mainCRTStartup(void) { exit(main(0, 0)); }'
write start-dll.c 'int _DllMainCRTStartup(void) { return 1; }'
clang-cl-19 /c /GS- start.c start-dll.c
llvm-lib-19 /out:sdk/libcmt.lib start.obj start-dll.obj
cp /usr/x86_64-w64-mingw32/lib/libmsvcrt.a sdk/oldnames.lib
exits 1 buildprobe check --json --cc clang-cl-19 --cflags '/GS- /Isdk /clang:-ffreestanding' --runner wine \
  --ldflags '-fuse-ld=lld /LIBPATH:sdk' x86.sse4_2 function:puts function:made_up ldflag:-bogus
holds '.probes["x86.sse4_2"].runs == "yes"'
holds '[.probes["function:puts", "function:made_up", "ldflag:-bogus"].builds] == ["yes", "no", "no"]'

# A program is linked with the import library of a DLL, under both of Clang's drivers.
write library.c '__declspec(dllexport) int seven(void) { return 7; }'
write program.c '__declspec(dllimport) int seven(void);' 'int main(void) { return seven() - 7; }'
write shared.toml 'format = 1' '[probe.dll]' 'stage = "run"' \
  'sources = [{ path = "library.c", shared = "seven" }, "program.c"]'
exits 0 buildprobe check --json --cc clang-cl-19 --cflags '-GS- -Isdk -clang:-ffreestanding -Brepro' --runner wine \
  --ldflags '-fuse-ld=lld -libpath:sdk -WX -LARGEADDRESSAWARE -INCREMENTAL:NO -FIXED:NO' --probes shared.toml dll
holds '.probes.dll.runs == "yes"'
exits 0 buildprobe check --json --cc 'clang-19 --target=x86_64-pc-windows-msvc' --cflags '-Isdk -ffreestanding' \
  --runner wine --ldflags '-fuse-ld=lld -Lsdk' --probes shared.toml dll
holds '.probes.dll.runs == "yes"'
