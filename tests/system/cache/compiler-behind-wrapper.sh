#!/bin/bash -e
# The cache sees the compiler change behind a wrapper.
. "$(dirname "$0")/common.bash"
quick
needs clang-14

write cc '#!/bin/sh' "exec \$(cat $PWD/choice) \"\$@\""
CC=$PWD/cc

write choice gcc
expect no flag:-Wcomma
write choice clang-14
expect yes flag:-Wcomma
