#!/bin/bash -e
# audit refuses what no loader takes.
. "$(dirname "$0")/../prelude.bash"
quick

write a.c 'int a;'
gcc -c a.c
ar rc a.a a.o
gcc -shared a.o -o a.so
head -c 900 a.so >cut.so
refuses() {
  exits 2 buildprobe audit "$1"
  contains "$stderr" "$1: " "$2"
}

refuses a.c 'not an ELF'
refuses a.o object
refuses a.a 'static library'
refuses cut.so damaged
refuses absent.so 'no such file'
refuses . 'not a regular file'
