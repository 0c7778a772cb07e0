name: hosts

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    container:
      image: mambaorg/micromamba:debian12
      options: --user root
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install the libraries with Homebrew
        if: runner.os == 'macOS'
        run: brew install boost fmt nlohmann-json tomlplusplus xxhash
      - name: Install the libraries with vcpkg
        if: runner.os == 'Windows'
        run: |
          vcpkg install --triplet x64-windows boost-locale boost-process boost-program-options fmt nlohmann-json tomlplusplus xxhash
          echo "OWN_BUILD_ARGUMENT=-DCMAKE_TOOLCHAIN_FILE=$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake" >>"$GITHUB_ENV"
      - uses: ilammy/msvc-dev-cmd@v1
      - name: Build
        run: |
          cmake -S . -B build -G Ninja -DBUILD_TESTING=OFF ${OWN_BUILD_ARGUMENT:+"$OWN_BUILD_ARGUMENT"}
          cmake --build build
        env:
          CXX: ${{ runner.os == 'Windows' && 'cl' || 'c++' }}
      - name: Check the answers about the runner's own toolchain, and run the example
        run: scripts/check-host build/buildprobe
        env:
          CC: ${{ runner.os == 'Windows' && 'cl' || 'cc' }}
          CXX: ${{ runner.os == 'Windows' && 'cl' || 'c++' }}
