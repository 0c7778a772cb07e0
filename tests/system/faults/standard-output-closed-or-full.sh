#!/bin/bash -e
# A closed or full standard output harms no file.
. "$(dirname "$0")/common.bash"
quick

to_full_disk() { "$@" >/dev/full; }
exits 0 buildprobe run -o out
mv out want

buildprobe run -o out <&- >&- 2>&-
same_inputs want out
rm -r out

# A pipe whose reader has gone.
exec 3> >(:)
wait $!
buildprobe run -o out >&3 2>&3
same_inputs want out
no_scratch_left

exits 3 to_full_disk buildprobe check --json header:stdio.h
WORD=new exits 3 to_full_disk buildprobe run --json -o out
same_inputs want out
WORD=new exits 0 to_full_disk buildprobe run -o out
contains out/config.h '"new"'
