#!/bin/bash -e
# Meson, autoconf and CMake build with what was probed, natively and across.
. "$(dirname "$0")/common.bash"
needs meson autoconf clang-14 aarch64-linux-gnu-gcc qemu-aarch64

write meson.build <<'EOF'
project('p', 'c')
assert(meson.get_external_property('HAVE_STDIO') and not meson.get_external_property('HAVE_LATE'))
assert(meson.get_external_property('USE_WIDE_FLAGS') == ['-fwrapv'])
assert(meson.get_compiler('c').run(files('main.c')[0]).returncode() == 0)
EOF
write configure.ac <<'EOF'
AC_INIT([p], [1])
AC_PROG_CC
AC_CHECK_FUNC([puts])
test "$HAVE_STDIO" = 1 && $CC $CFLAGS main.c -o by-configure || exit 1
EOF
autoconf
printf '%s\n' 'enable_testing()' 'add_test(NAME runs COMMAND main)' >>CMakeLists.txt

# usage: builds_with MESON_OPTION COMPILER ITS_MACRO RUNNER...
builds_with() {
  write main.c "int main(void) { return GIVEN * $3 - 7; }"
  exits 0 buildprobe run --cc "$2" --runner "${*:4}" --cflags -DGIVEN=7 --emit meson,autoconf -o out

  exits 0 meson setup "$1" out/meson.ini m

  CONFIG_SITE=$PWD/out/config.site exits 0 ./configure
  contains "$stdout" 'puts... (cached) yes'
  exits 0 "${@:4}" ./by-configure

  exits 0 cmake -C out/cache.cmake -B b
  exits 0 cmake --build b
  exits 0 ctest --test-dir b --no-tests=error
  rm -r out m by-configure b
}
builds_with --native-file clang-14 __clang__ env
builds_with --cross-file aarch64-linux-gnu-gcc __aarch64__ qemu-aarch64 -L /usr/aarch64-linux-gnu
