#!/bin/bash -e
# A file from an earlier --emit follows later runs, and seeds reach configure.
. "$(dirname "$0")/../prelude.bash"
needs autoconf

write buildprobe.toml <<'EOF'
format = 1
[option.USE_IO]
when = 'header:stdio.h'
[seed.ac_cv_func_puts]
when = 'library:c@puts'
EOF
write configure.ac <<'EOF'
AC_INIT([p], [1])
AC_PROG_CC
AC_CHECK_FUNCS([puts])
echo "io=$USE_IO $ac_cv_func_puts"
AC_OUTPUT
EOF
autoconf

exits 0 buildprobe run --cc gcc --emit autoconf
exits 0 buildprobe run --cc gcc --set USE_IO=off
CONFIG_SITE=$PWD/buildprobe-out/config.site exits 0 ./configure
contains "$stdout" 'puts... (cached) yes' 'io=0 yes'
