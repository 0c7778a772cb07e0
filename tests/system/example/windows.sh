#!/bin/bash -e
# The example cross-builds for Windows, and is right under Wine.
. "$(dirname "$0")/common.bash"
needs x86_64-w64-mingw32-g++-posix wine

build_example --cc x86_64-w64-mingw32-gcc-posix --cxx x86_64-w64-mingw32-g++-posix \
  --set USE_AVX2=on --set USE_AVX512=off --set USE_AVX512_VNNI=off
for library in libgomp-1 libgcc_s_seh-1 libstdc++-6 libwinpthread-1; do
  cp "$(x86_64-w64-mingw32-g++-posix -print-file-name=$library.dll)" build
done

start_wine
exits 0 wine build/selfcheck.exe
contains "$stdout" 'spconv: openmp' '5 cases right'
