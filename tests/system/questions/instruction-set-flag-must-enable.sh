#!/bin/bash -e
# An instruction-set flag must enable what it names.
. "$(dirname "$0")/common.bash"
quick

write cc '#!/bin/sh' 'exec gcc "$@" -mno-avx512f'
CC=./cc answers flag:-mavx512f no:ignored-flag flag:-mavx2 yes x86.avx512f no:ignored-flag x86.sse4_2 yes
CC=gcc CFLAGS=-mavx2 answers flag:-mavx2 yes flag:-fsanitize=address yes

# In a batch, -mavx2 would define the macro of a -mavx that never reaches the compiler.
write drops '#!/bin/bash' 'for word; do [ "$word" = -mavx ] || kept+=("$word"); done' 'exec gcc "${kept[@]}"'
CC=./drops answers flag:-mavx no:ignored-flag flag:-mavx2 yes
CC=gcc CFLAGS=-U__AVX__ answers flag:-mavx no:ignored-flag flag:-mfma yes

write own/stdc-predef.h '#ifndef __AVX2__' '#undef __AVX__' '#endif'
for flags in '-include own/stdc-predef.h' --include=own/stdc-predef.h '-imacros own/stdc-predef.h' -Iown; do
  CC=gcc CFLAGS=$flags answers flag:-mavx no:ignored-flag flag:-mavx2 yes
done
CC=gcc CPATH=own answers flag:-mavx no:ignored-flag flag:-mavx2 yes
