#!/bin/bash -e
# CMake takes the systems for which it would look for an SDK, with no toolchain file.
. "$(dirname "$0")/../prelude.bash"
needs clang-19

write buildprobe.toml 'format = 1' '[option.HAVE_STDDEF]' 'when = "header:stddef.h"'
write CMakeLists.txt 'cmake_minimum_required(VERSION 3.15)' 'project(p C)' \
  'file(WRITE ${CMAKE_BINARY_DIR}/seen "${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR} ${ANDROID_ABI}${CMAKE_OSX_SYSROOT}")'
mkdir iPhoneOS17.sdk renamed

# usage: cmake_sees FLAGS TEXT
cmake_sees() {
  rm -rf build
  exits 0 buildprobe run --cc "clang-19 $1" --compile-only -o out
  exits 0 cmake -C out/cache.cmake -B build
  equals build/seen "$2"
}

cmake_sees --target=armv7a-linux-androideabi24 'Android armv7-a armeabi-v7a'
cmake_sees '--target=arm64-apple-ios15 -isysroot iPhoneOS17.sdk' "iOS arm64 $PWD/iPhoneOS17.sdk"
cmake_sees '--target=arm64-apple-ios15 -isysroot renamed' "Darwin arm64 $PWD/renamed"
