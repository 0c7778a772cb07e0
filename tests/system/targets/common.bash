# shellcheck shell=bash
# Other architectures and systems.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

# Makes sdk/ with what Apple's SDK has of C headers and link stubs, as zig ships them.
make_macos_sdk() {
  local libc
  libc=$(dirname "$(readlink -f "$(command -v zig)")")/../lib/zig/libc
  mkdir -p sdk/usr/lib
  ln -s "$libc/include/any-macos-any" sdk/usr/include
  ln -s "$libc/darwin/libSystem.tbd" sdk/usr/lib/
}
