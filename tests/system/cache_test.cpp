// The cache is never stale, and the hits are real.
#include "support/sandbox.hpp"

using namespace buildprobe;
using namespace buildprobe::test;

namespace {

/// `expect ANSWER ARGS...` asks twice: the answer must hold, and the second time come wholly from the cache.
Verdict stays_fresh(const Sandbox& box, const std::string& script) {
  return box
      .sh(R"(
expect() {
  for round in 1 2; do
    got=$(buildprobe check --json --explain-misses "${@:2}" 2>"$TMPDIR/misses" | jq -r '.probes[] | .value // .builds')
    test "$got" = "$1" || { echo "wanted $1, got $got: $*" >&2; exit 1; }
  done
  if grep 'cache miss' "$TMPDIR/misses" >&2; then exit 1; fi
}
program() { printf '#!/bin/sh\n%s\n' "$2" >"$1"; chmod +x "$1"; }
object() { echo "$2" | gcc -fPIC -c -x c - -o "$1"; }
export CC=gcc
)" + script)
      .exited(0);
}

} // namespace

TEST_CASE("the cache sees a header installed, edited, shadowed and removed", "[quick]") {
  CHECK(stays_fresh(Sandbox(), R"(
export CFLAGS='-Ifirst -Isecond'
expect no sizeof:t@sub/t.h
mkdir -p second/sub; echo '#include "../inner.h"' >second/sub/t.h; echo 'typedef char t[1];' >second/inner.h
expect 1 sizeof:t@sub/t.h
touch -r second/inner.h stamp; echo 'typedef char t[2];' >second/inner.h; touch -r stamp second/inner.h
expect 2 sizeof:t@sub/t.h
mkdir -p first/sub; echo 'typedef char t[3];' >first/sub/t.h
expect 3 sizeof:t@sub/t.h
rm -r first second
expect no sizeof:t@sub/t.h)"));
}

TEST_CASE("the cache sees the target of __has_include appear") {
  const std::string cc = GENERATE("gcc", "clang-14");
  const Sandbox box;
  box.write("inc/t.h", "#if __has_include(<extra.h>)\ntypedef char t[2];\n#else\ntypedef char t[1];\n#endif\n");
  CHECK(stays_fresh(box, "CC=" + cc +
                             "; export CPATH=$PWD/inc:$PWD/later\nexpect 1 sizeof:t@t.h\nmkdir later; touch "
                             "later/extra.h\nexpect 2 sizeof:t@t.h"));
}

TEST_CASE("the cache sees a header that is named through a macro change", "[quick]") {
  const Sandbox box;
  box.write("t.h", "#define NAME \"u.h\"\n#include NAME\n");
  const std::string ask = "; CFLAGS=-I. buildprobe check --json --cc gcc sizeof:t@t.h";
  CHECK(box.sh("echo 'typedef char t[1];' >u.h" + ask).satisfies(".probes[].value == 1"));
  CHECK(box.sh("echo 'typedef char t[2];' >u.h" + ask).satisfies(".probes[].value == 2"));
}

TEST_CASE("the cache sees a library installed, edited, shadowed and removed") {
  CHECK(stays_fresh(Sandbox(), R"(
export LDFLAGS='-Lfirst -Lsecond'
mkdir first second; object f.o 'int f(void) { return 0; }'; object g.o 'int g(void) { return 0; }'
expect no library:x@f
ar rc second/libx.a f.o; expect yes library:x@f
rm second/libx.a; ar rc second/libx.a g.o; expect no library:x@f
echo 'INPUT(libreal.a)' >first/libx.so; ar rc first/libreal.a f.o; expect yes library:x@f
rm first/libreal.a; expect no library:x@f)"));
}

TEST_CASE("the cache sees a precompiled header take the place of a header") {
  const Sandbox box;
  box.write("inc/t.h", "typedef char t[1];\n");
  box.write("other.h", "typedef char t[2];\n");
  const std::string ask = "; CFLAGS='-Iinc -include t.h' buildprobe check --json --cc gcc sizeof:t";
  CHECK(box.sh(":" + ask).satisfies(".probes[].value == 1"));
  CHECK(box.sh("gcc -x c-header other.h -o inc/t.h.gch" + ask).satisfies(".probes[].value == 2"));
}

TEST_CASE("the cache sees a library appear that only the object names") {
  NEEDS_TOOLS("clang-14", "ld.lld");
  const Sandbox box;
  box.write("p.toml",
            "format = 1\n[probe.p]\ncode = '''#pragma comment(lib, \"late\")\nint main(void) { return 0; }'''");
  const std::string ask = "buildprobe check --cc clang-14 --ldflags '-fuse-ld=lld -L.' --probes p.toml p";
  CHECK(box.sh(ask).exited(1));
  CHECK(box.sh("ar rc liblate.a; " + ask).exited(0));
}

TEST_CASE("the cache sees what a shared library needs come and go") {
  CHECK(stays_fresh(Sandbox(), R"(
export LDFLAGS=-L.
mkdir deep; object g.o 'int g(void) { return 0; }'; object f.o 'int g(void); int f(void) { return g(); }'
gcc -shared g.o -o deep/libg.so; gcc -shared f.o -Ldeep -lg -Wl,-rpath,'$ORIGIN/deep' -o libf.so
expect yes library:f@f
rm deep/libg.so; expect no library:f@f)"));
}

TEST_CASE("the cache sees the compiler change behind a wrapper", "[quick]") {
  CHECK(stays_fresh(Sandbox(), R"(
program cc 'exec $(cat '$PWD'/choice) "$@"'; CC=$PWD/cc
echo gcc >choice; expect no flag:-Wcomma
echo clang-14 >choice; expect yes flag:-Wcomma)"));
}

TEST_CASE("the cache sees the assembler and the linker change") {
  const Sandbox box;
  box.write("p.toml", "format = 1\n[probe.avx]\nstage = 'compile'\ncode = '__asm__(\"vzeroall\");'\n");
  CHECK(stays_fresh(box, R"(
mkdir bin; PATH=$PWD/bin:$PATH
expect yes --probes p.toml avx
program bin/as 'exec "$(dirname "$0")/real-as" "$@"'; program bin/real-as 'exec /usr/bin/as -march=+noavx "$@"'
expect no --probes p.toml avx
program bin/real-as 'exec /usr/bin/as "$@"'; expect yes --probes p.toml avx
expect no function:extra
program bin/ld 'exec /usr/bin/ld "$@" --defsym=extra=_start'; expect yes function:extra)"));
}

TEST_CASE("the cache sees a wrapper's settings change, but not its log") {
  const Sandbox box;
  CHECK(stays_fresh(box, R"(
program cc 'test -e "$(dirname "$0")/old" && case "$*" in *-Wshadow*) echo "error: no" >&2; exit 1;; esac; exec gcc "$@"'
CC=$PWD/cc; expect yes flag:-Wshadow
touch old; expect no flag:-Wshadow
program logging 'echo "$*" >>"$(dirname "$0")/log"; exec gcc "$@"'
CC=$PWD/logging; expect yes flag:-Wshadow)"));
  CHECK(
      box.sh(R"(printf '#!/bin/sh\nexec gcc "$@" @%s/words\n' "$PWD" >hiding; chmod +x hiding; echo "-L$PWD/lib" >words
fails buildprobe check --cc ./hiding library:late
mkdir lib; ar rc lib/liblate.a; buildprobe check --cc ./hiding library:late)")
          .exited(0));
}

TEST_CASE("the cache sees a response file and the environment change", "[quick]") {
  const Sandbox box;
  box.write("a/t.h", "typedef char t[N];\n");
  box.write("b/t.h", "typedef char t[N + 10];\n");
  CHECK(stays_fresh(box, R"(
export CFLAGS=@flags C_INCLUDE_PATH=$PWD/a
echo -DN=1 >flags; expect 1 sizeof:t@t.h
echo -DN=2 >flags; expect 2 sizeof:t@t.h
C_INCLUDE_PATH=$PWD/b; expect 12 sizeof:t@t.h)"));
}

TEST_CASE("a cache restored on another CPU keeps builds and repeats runs") {
  NEEDS_TOOLS("qemu-x86_64");
  const Sandbox box;
  // The driver and the programs both run on the emulated CPU that a file names.
  box.write("on-cpu", "#!/bin/sh\nexec qemu-x86_64 -cpu \"$(cat \"$(dirname \"$0\")/cpu\")\" \"$@\"\n");
  box.write("cc", "#!/bin/sh\nexec \"$(dirname \"$0\")/on-cpu\" /usr/bin/gcc \"$@\"\n");
  const std::string ask = " >cpu; CFLAGS=-march=native buildprobe check --json --cc ./cc --runner ./on-cpu "
                          "symbol:__SSE4_2__@stddef.h x86.sse4_2";
  CHECK(box.sh("echo Nehalem" + ask).satisfies(R"([.probes[] | .runs // .builds] == ["yes", "yes"])"));
  CHECK(box.sh("echo core2duo" + ask).satisfies(R"([.probes[] | .runs // .builds] == ["no", "no"])"));
}

TEST_CASE("a header that changes during its compile is not remembered", "[quick]") {
  const Sandbox box;
  box.write("cc", R"(#!/bin/sh
here=$(dirname "$0")
if [ -e "$here/racing" ] && grep -qs '<t[.]h>' probe.c; then echo 'typedef char t[2];' >"$here/t.h"; fi
exec gcc "$@"
)");
  const std::string ask = "echo 'typedef char t[1];' >t.h; CFLAGS=-I. buildprobe check --json --cc ./cc sizeof:t@t.h";
  CHECK(box.sh("touch racing; " + ask).satisfies(".probes[].value == 2"));
  CHECK(box.sh("rm racing; " + ask).satisfies(".probes[].value == 1"));
}

TEST_CASE("the cache says why it missed, and is shared between folders", "[quick]") {
  const Sandbox box;
  const std::string ask = "CFLAGS=-I$top/inc buildprobe check --cc gcc --explain-misses header:t.h";
  REQUIRE(box.sh("top=$PWD; mkdir inc other; fails env " + ask).exited(0));
  CHECK_THAT(box.sh("top=$PWD; touch inc/t.h; " + ask).err, ContainsSubstring("inc/t.h appeared"));
  CHECK(box.sh("top=$PWD; cd other; " + ask).err.empty());
}

TEST_CASE("the cache is private, bounded, repairable and optional", "[quick]") {
  const Sandbox box;
  const std::string ask = "buildprobe check --json --cc gcc sizeof:short";
  REQUIRE(box.sh("export BUILDPROBE_CACHE_DIR=$PWD/c; " + ask + "; test -z \"$(find c -perm /077)\"").exited(0));
  CHECK(box.sh("buildprobe cache --json --cache-dir c").satisfies(".entries > 0 and .misses > 0 and .hits == 0"));
  CHECK(box.sh("sed -i 's/buildprobe:0:0000000002/buildprobe:0:0000000003/' c/*/*; " + ask + " --cache-dir c")
            .satisfies(".probes[].value == 2"));
  CHECK(box.sh("BUILDPROBE_CACHE_SIZE=8K " + ask + " --cache-dir c >/dev/null; buildprobe cache --json --cache-dir c")
            .satisfies(".bytes <= 8192"));
  CHECK(box.sh("touch c/mine; buildprobe cache clear --json --cache-dir c; test -e c/mine").satisfies(".entries == 0"));
  CHECK(box.sh("touch file; " + ask + " --cache-dir file/c").satisfies(".probes[].value == 2"));
  CHECK(box.sh("chmod 777 c/entries-*; buildprobe cache --json --cache-dir c").satisfies(".folder == null"));
}

TEST_CASE("compiles go through distcc and ccache") {
  NEEDS_TOOLS("distccd", "ccache");
  const Sandbox box;
  const auto result = box.sh(R"(
mkdir distcc; port=$((20000 + $$ % 10000))
TMPDIR=/tmp distccd --no-detach --daemon --listen 127.0.0.1 --allow 127.0.0.1 --port $port --enable-tcp-insecure \
  --log-stderr --log-level info 2>served &
for _ in $(seq 100); do (: </dev/tcp/127.0.0.1/$port) 2>/dev/null && break; sleep 0.1; done
DISTCC_DIR=$PWD/distcc DISTCC_HOSTS=127.0.0.1:$port DISTCC_FALLBACK=0 CC='distcc gcc' \
  buildprobe check --json function:fork function:absent symbol:absent@stdio.h sizeof:int x86.sse4_2 || :
grep -q COMPILE_OK served
export CCACHE_DIR=$PWD/ccache
for _ in 1 2; do CC='ccache gcc' buildprobe check --no-cache sizeof:int >&2; done
ccache --print-stats | grep -q '^preprocessed_cache_hit.[1-9]')");
  CHECK(result.exited(0));
  CHECK(result.satisfies(R"([.probes[].builds] == ["no", "yes", "yes", "no", "yes"] and .findings == [])"));
}
