#!/bin/bash -e
# A flag is not left out of a question whose real use builds only with it.
. "$(dirname "$0")/common.bash"
needs clang-14 clang-19

CC=gcc CFLAGS='-include unistd.h' answers function:getppid yes library:m@getpid yes function:ink_level no:missing-symbol

write inc/old.h 'extern untyped();'
CC=clang-19 CFLAGS=-Iinc answers header:old.h no:compiler-rejects
CC=clang-19 CFLAGS='-Iinc -Wno-implicit-int' answers header:old.h yes

write nib.c 'int nib(int *width) { return *width; }'
clang-14 -flto -c nib.c
ar rc liboptimised.a nib.o
CC=clang-14 CFLAGS=-flto LDFLAGS=-L. answers library:optimised@nib yes library:optimised@ink no:missing-symbol
gcc -fsanitize=address -c nib.c
ar rc libchecked.a nib.o
CC=gcc CFLAGS=-fsanitize=address LDFLAGS=-L. answers library:checked@nib yes library:checked@ink no:missing-symbol

write needy.c 'int supplied_later(void);' 'int needy(void) { return supplied_later(); }'
gcc -shared -fPIC needy.c -o libneedy.so
CC=gcc LDFLAGS='-L. -Wl,--unresolved-symbols=ignore-in-shared-libs' answers library:needy@needy yes
