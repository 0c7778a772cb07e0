#!/bin/bash -e
# Clang for Android, called as the NDK's scripts call it, and with no toolchain file. The sysroot has the NDK's layout,
# but it is a stand-in: Debian's glibc and libstdc++ for AArch64 take the place of Bionic and libc++.
. "$(dirname "$0")/common.bash"
needs clang-19 ld.lld-19 aarch64-linux-gnu-g++ qemu-aarch64

debian=/usr/aarch64-linux-gnu
gcc_folder=$(dirname "$(aarch64-linux-gnu-gcc -print-libgcc-file-name)")
libraries=sysroot/usr/lib/aarch64-linux-android/30
mkdir -p "$libraries" sysroot/system/bin
ln -s "$debian/include" "$debian" sysroot/usr/
ln -s "$debian"/lib/lib{c.so,m.so,dl.a,pthread.a} "$gcc_folder/libgcc.a" "$libraries"
ln -s "$gcc_folder/libstdc++.so" "$libraries/libc++.so"
ln -s "$debian/lib" sysroot/lib
ln -s "$debian/lib/ld-linux-aarch64.so.1" sysroot/system/bin/linker64
aarch64-linux-gnu-ld -r "$debian"/lib/{Scrt1,crti}.o "$gcc_folder/crtbeginS.o" -o "$libraries/crtbegin_dynamic.o"
aarch64-linux-gnu-ld -r "$gcc_folder/crtendS.o" "$debian/lib/crtn.o" -o "$libraries/crtend_android.o"
cxx_headers=("$debian"/include/c++/*)
write ndk/android.cfg "--sysroot=$PWD/sysroot" -fuse-ld=lld --rtlib=libgcc --unwindlib=none \
  "-stdlib++-isystem ${cxx_headers[0]}" "-stdlib++-isystem ${cxx_headers[0]}/aarch64-linux-gnu" "$debian/lib/libgcc_s.so.1"
for driver in clang clang++; do
  write "ndk/aarch64-linux-android30-$driver" '#!/bin/sh' \
    "exec $driver-19 --target=aarch64-linux-android30 --config=$PWD/ndk/android.cfg \"\$@\""
done
android=(--cc "$PWD/ndk/aarch64-linux-android30-clang" --runner "qemu-aarch64 -L $PWD/sysroot")

answers_are_right "${android[@]}"
holds '.target | .os == "android" and .arch == "aarch64"'

build_example "${android[@]}" --set USE_CUDA=off --set USE_OPENMP=off
contains build/CMakeCache.txt 'CMAKE_SYSTEM_NAME:STRING=Android' 'ANDROID_ABI:STRING=arm64-v8a'
exits 0 qemu-aarch64 -L sysroot -cpu cortex-a76 build/selfcheck
picked neon dotprod neon scalar
