#!/bin/bash -e
# The cache sees a header installed, edited, shadowed and removed.
. "$(dirname "$0")/common.bash"
quick

export CFLAGS='-Ifirst -Isecond'
expect no sizeof:t@sub/t.h

write second/sub/t.h '#include "../inner.h"'
write second/inner.h 'typedef char t[1];'
expect 1 sizeof:t@sub/t.h

# The edit keeps the size and the time of modification.
touch -r second/inner.h stamp
write second/inner.h 'typedef char t[2];'
touch -r stamp second/inner.h
expect 2 sizeof:t@sub/t.h

write first/sub/t.h 'typedef char t[3];'
expect 3 sizeof:t@sub/t.h

rm -r first second
expect no sizeof:t@sub/t.h
