# shellcheck shell=bash disable=SC2154
# Sourced after setup.sh: builds buildprobe for Windows and macOS on Debian 12.

# Debian has Boost.Program_options built for Linux only, so the other hosts compile it from Debian's source package.
fetch_program_options() {
  [ ! -d "$tools/program_options" ] || return 0
  say "Fetching Debian's source package boost1.81 into $tools/program_options"
  local scratch
  scratch=$(mktemp -d)
  chmod 755 "$scratch"
  mkdir -p "$scratch/lists/partial" "$scratch/sources" "$tools"
  # shellcheck disable=SC2016
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' 'Codename: bookworm' |
    sort -u >"$scratch/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$scratch/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update >&2
  (cd "$scratch" && "${apt[@]}" source --download-only boost1.81 >&2)
  tar -xf "$scratch"/boost1.81_*.orig.tar.* -C "$scratch/sources" --wildcards '*/libs/program_options/src/*.cpp'
  mv "$scratch"/sources/*/libs/program_options/src "$tools/program_options"
  rm -rf "$scratch"
}

# usage: cross_build NAME CMAKE_ARGUMENT...
cross_build() {
  fetch_program_options
  configure "$1" "$root/tests/cross" -DCMAKE_BUILD_TYPE=None -DBUILDPROBE_WERROR=ON \
    -DPROGRAM_OPTIONS_SOURCES="$tools/program_options" "${@:2}"
  build "$1" buildprobe
}

build_for_windows() {
  cross_build windows -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix
}

# usage: build_for_macos ARCHITECTURE CONDA_PLATFORM
# In place of Apple's SDK: zig's copy of the C headers and link stubs, and conda-forge's libc++.
build_for_macos() {
  local sdk=$root/build/macos-sdk libc=$tools/lib/zig/libc libcxx=$tools/$2
  mkdir -p "$sdk/usr/lib"
  ln -sfn "$libc/include/any-macos-any" "$sdk/usr/include"
  ln -sf "$libc/darwin/libSystem.tbd" "$sdk/usr/lib/"
  cross_build "macos-$1" -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_AR="$(command -v llvm-ar-19)" \
    -DCMAKE_CXX_COMPILER_TARGET="$1-apple-macos11" -DCMAKE_OSX_SYSROOT="$sdk" -DCMAKE_INSTALL_NAME_TOOL=llvm-install-name-tool-19 \
    -DCMAKE_CXX_FLAGS="-D_LIBCPP_DISABLE_AVAILABILITY -nostdinc++ -isystem '$libcxx/include/c++/v1'" -DCMAKE_EXE_LINKER_FLAGS="-fuse-ld=lld -L'$libcxx/lib'"
  llvm-lipo-19 "$root/build/macos-$1/buildprobe/buildprobe" -verify_arch "$1"
}
