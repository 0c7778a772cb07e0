#!/bin/bash -e
# A reused build folder follows the cache file, but keeps the user's own values.
. "$(dirname "$0")/common.bash"
quick

exits 0 cmake -S . -B b
exits 0 probe
exits 0 cmake -DHAVE_STDIO=ON -C out/cache.cmake -B b
matches b/seen "ON ON 1 |a;b \${sourceDir} 'c'|*"
contains "$stderr" 'keeps its HAVE_LATE=ON'

exits 0 cmake -UHAVE_LATE -UCMAKE_C_FLAGS -B b
matches b/seen 'OFF ON 1 |*/include'

write include/late.h 'typedef char late[3];'
sleep 1
exits 0 probe --set HAVE_STDIO=off
exits 0 cmake --build b
matches b/seen 'ON ON 1 3|*'

rm include/late.h
exits 0 probe
exits 0 cmake -C out/cache.cmake -B b
matches b/seen 'OFF ON 1 |*'
