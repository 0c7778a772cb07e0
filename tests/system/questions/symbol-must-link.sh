#!/bin/bash -e
# A symbol may be an enumerator, but must link if it has an address.
. "$(dirname "$0")/common.bash"
quick

write 'my include/api.h' 'enum { api_red };' 'int api_missing(void);' 'static inline int api_inline(void) { return 0; }'
CC=gcc CFLAGS="-I'my include'" answers \
  symbol:api_red@api.h yes symbol:api_missing@api.h no:missing-symbol symbol:api_inline@api.h yes

# GNU ld gives "bad value" as its reason, which is not about a flag.
write clash.h 'extern __thread int optind;'
CC=gcc CFLAGS=-I. answers symbol:optind@clash.h no:compiler-rejects
