#!/bin/bash -e
# The cache sees what specs and wrappers add for a flag that means nothing to a bare driver.
. "$(dirname "$0")/common.bash"

mkdir a b c d
write my.specs '*cpp:' "+ %{O2:-I$PWD/a} %{DWIDE:-I$PWD/b} %{fdata*:-I$PWD/d}"
export CFLAGS="-O2 -DWIDE -fdata-sections -specs=$PWD/my.specs"
expect no header:late.h
touch a/late.h
expect yes header:late.h
mv a/late.h b/other.h
expect yes header:other.h
rm b/other.h
expect no header:other.h
touch d/other.h
expect yes header:other.h

write cc '#!/bin/sh' "case \"\$*\" in *-O2*) set -- -I$PWD/c \"\$@\";; esac" 'exec gcc "$@"'
export CC=$PWD/cc CFLAGS=-O2
expect no header:late.h
touch c/late.h
expect yes header:late.h
