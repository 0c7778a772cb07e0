#!/bin/bash -e
# A static library that cannot go into a shared one is noticed, also if the function that was asked for could.
. "$(dirname "$0")/common.bash"
needs ld.lld

write count.c 'int count;' 'int next(void) { return count++; }'
write quill.c 'int quill(void) { return 0; }'
mkdir bad good
for kind in bad:-fno-pic good:-fPIC; do
  gcc "${kind#*:}" -c count.c quill.c
  ar rc "${kind%:*}/libquill.a" count.o quill.o
done

for linker in bfd lld; do
  CFLAGS=-fPIC LDFLAGS="-Lbad -fuse-ld=$linker" exits 0 buildprobe check --json library:quill@quill
  holds '[.findings[] | [.code, .severity]] == [["library-not-pic", "warning"]]'
done
exits 1 bash -c "$(jq -r '.findings[0].reproduce' "$stdout")"
contains "$stderr" -fPIC

# For thread-local storage gold has other words.
write local.c 'static __thread int count;' 'int local(void) { return count++; }'
gcc -fPIE -c local.c
ar rc liblocal.a local.o
CFLAGS=-fPIC LDFLAGS="-L. -fuse-ld=gold" exits 0 buildprobe check --json library:local@local
holds '[.findings[].code] == ["library-not-pic"]'

LDFLAGS=-Lbad exits 0 buildprobe check --json library:quill
holds '[.findings[] | [.code, .severity]] == [["library-not-pic", "note"]]'
CFLAGS=-fPIC LDFLAGS=-Lgood exits 0 buildprobe check --json library:quill@quill
holds '.findings == []'
