#!/bin/bash -e
# A check that reads generated files and its own output is prepared, and prints what CMake prints.
. "$(dirname "$0")/common.bash"
needs "$TOOLS_DIR/bin/cmake" make

for cmake in cmake "$TOOLS_DIR/bin/cmake"; do
  for generator in Ninja 'Unix Makefiles'; do
    empty_the_cache
    rm -rf list first same warm other
    fast=(buildprobe cmake --json --cmake "$cmake")
    project=(-- -S "$projects/outputs" -G "$generator")

    exits 0 "${fast[@]}" --save-questions list "${project[@]}" -B first -DLIMIT=3
    holds '.answered == 0'

    # All but the one that warns and the one that needs quotes.
    exits 0 "${fast[@]}" --no-cache --questions list "${project[@]}" -B same -DLIMIT=3
    holds '.compiled == 4'
    diff first/answers.txt same/answers.txt

    exits 0 "${fast[@]}" "${project[@]}" -B warm -DLIMIT=3
    holds '.from_cache == 6'
    diff first/answers.txt warm/answers.txt

    exits 0 "${fast[@]}" --no-cache --questions list "${project[@]}" -B other -DLIMIT=2
    holds '.compiled == 1'
    contains other/answers.txt FITS_2=TRUE FITS_3=FALSE '#error too big'
  done
done
