#!/bin/bash -e
# The tarball and the .deb run outside the checkout, without Boost.
. "$(dirname "$0")/../prelude.bash"
needs dpkg-deb dpkg-shlibdeps file

write buildprobe.toml 'format = 1' '[backend.USE_PLAIN]' 'needs = ["kernel.conv.scalar"]'
works_in() {
  exits 0 "$1/bin/buildprobe" run --require-verified -o out
  contains out/config.h 'USE_PLAIN 1'
  rm -r out
}

exits 0 cpack --config "$BUILD_DIR/CPackConfig.cmake" -B "$PWD/made"
tar -xf made/*.tar.gz
works_in buildprobe-*/

# Only the system's Boost is sure to have static libraries.
boost=$(grep '^Boost_DIR:' "$BUILD_DIR/CMakeCache.txt")
if [[ $boost == *=/usr/* ]]; then
  dpkg-deb -x made/*.deb deb
  works_in deb/usr
  dpkg-deb -f made/*.deb Depends >dependencies
  ldd {buildprobe-*,deb/usr}/bin/buildprobe >>dependencies
  contains dependencies libc6
  lacks dependencies boost toml xxhash
fi
