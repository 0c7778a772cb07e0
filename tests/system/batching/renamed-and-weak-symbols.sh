#!/bin/bash -e
# A symbol gets the answer that it gets alone where another one links under its name, and where it is weak.
. "$(dirname "$0")/../prelude.bash"
needs x86_64-w64-mingw32-gcc

write include/labels.h 'int absent(void) __asm__("present");' 'int present(void) __asm__("geteuid");'
exits 1 buildprobe check --json --cc gcc --cflags=-Iinclude symbol:{absent,present}@labels.h
holds '[.probes["symbol:absent@labels.h", "symbol:present@labels.h"].builds] == ["no", "yes"]'

write include/weak.h 'int optional(void) __attribute__((weak));' 'int rand(void);'
for way in --no-cache --no-batch; do
  exits '0|1' buildprobe check --json "$way" --cc x86_64-w64-mingw32-gcc --cflags=-Iinclude symbol:{optional,rand}@weak.h
  jq '.probes | map_values(.builds)' "$stdout" >"answers$way"
done
diff answers--no-cache answers--no-batch
holds '.["symbol:rand@weak.h"] == "yes"' answers--no-cache
