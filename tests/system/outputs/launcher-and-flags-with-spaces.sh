#!/bin/bash -e
# The cache file carries a launcher, arguments and flags with spaces.
. "$(dirname "$0")/common.bash"
needs ccache

write 'my include/local.h' 'int ok[ARGUMENT == 1 && sizeof WORDS == 4 ? 1 : -1];'
write main.c '#include <local.h>' 'int main(void) { return 0; }'
exits 0 buildprobe run --cc 'ccache gcc -DARGUMENT' --cflags "'-Imy include' '-DWORDS=\"a b\"'" -o out

for cmake in cmake "$TOOLS_DIR/bin/cmake"; do
  needs "$cmake"
  rm -rf b
  exits 0 "$cmake" -C out/cache.cmake -B b
  exits 0 "$cmake" --build b --verbose
  grep -q 'ccache .*gcc' "$stdout"
done
