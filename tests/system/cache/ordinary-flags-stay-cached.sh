#!/bin/bash -e
# Distributions' flags and the usual toolchains meet no obstacle.
. "$(dirname "$0")/common.bash"
needs ccache clang-19 ld.lld-19 aarch64-linux-gnu-gcc x86_64-w64-mingw32-gcc x86_64-conda-linux-gnu-gcc

debian="-g -O2 -ffile-prefix-map=$PWD=. -flto=auto -ffat-lto-objects -fstack-protector-strong -Wformat
  -Werror=format-security -Wdate-time -Wp,-D_FORTIFY_SOURCE=2"
CFLAGS=$debian LDFLAGS='-Wl,-Bsymbolic-functions -Wl,-z,relro -Wl,--build-id=sha1' expect yes function:puts

conda="-march=nocona -mtune=haswell -ftree-vectorize -fPIC -fno-plt -O2 -pipe -isystem $TOOLS_DIR/include
  -fdebug-prefix-map=$TOOLS_DIR=/usr/local/src/conda-prefix"
conda_link="-Wl,-O2,--sort-common,--as-needed,--disable-new-dtags,--gc-sections,--allow-shlib-undefined
  -Wl,-rpath,$TOOLS_DIR/lib -Wl,-rpath-link,$TOOLS_DIR/lib -L$TOOLS_DIR/lib"
CC=x86_64-conda-linux-gnu-gcc CFLAGS=$conda LDFLAGS=$conda_link expect yes function:puts

CC=clang-19 CFLAGS='-g -flto=thin' LDFLAGS=-fuse-ld=lld expect yes function:puts
for CC in 'ccache gcc' aarch64-linux-gnu-gcc x86_64-w64-mingw32-gcc; do
  expect yes function:puts
done
CC=gcc expect no flag:-fmade-up
