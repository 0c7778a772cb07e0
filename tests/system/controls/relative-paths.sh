#!/bin/bash -e
# A relative path starts at the user's folder, in every spelling and in the environment.
. "$(dirname "$0")/common.bash"

write 'my inc/nib.h' ''
make_archive 'my lib' nib 'int nib(void) { return 0; }'

for flags in "--include-directory='my inc'" "-Wp,-I,'my inc'" "-Xpreprocessor -I -Xpreprocessor 'my inc'" "-idirafter 'my inc'"; do
  CC=gcc CFLAGS=$flags answers header:nib.h yes
done
for flags in "-Wl,-L,'my lib'" "-Wl,--library-path='my lib'" "-Xlinker -L -Xlinker 'my lib'" "--library-directory='my lib'"; do
  CC=gcc LDFLAGS=$flags answers library:nib@nib yes
done
CC=gcc C_INCLUDE_PATH='/absent:my inc' LIBRARY_PATH='./my lib' answers header:nib.h yes library:nib@nib yes

# The same variables mean other folders elsewhere, and an empty element means the folder itself.
mkdir elsewhere
cd elsewhere
CC=gcc C_INCLUDE_PATH='/absent:my inc' answers header:nib.h no:missing-header
cd '../my inc'
CC=gcc CPATH=/absent: answers header:nib.h yes

# In a response file that only the tool behind the driver reads, and in one that this names.
cd ..
write outer.rsp @inner.rsp
write inner.rsp "-L'my lib'"
write cpp.rsp "-I'my inc'"
CC=gcc CFLAGS=-Wp,@cpp.rsp LDFLAGS="-Wl,-O1,@$PWD/outer.rsp" answers header:nib.h yes library:nib@nib yes
