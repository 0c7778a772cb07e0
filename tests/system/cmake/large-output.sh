#!/bin/bash -e
# Megabytes of output from a program or a build take seconds at most, and arrive whole.
. "$(dirname "$0")/common.bash"

write launcher '#!/bin/bash' 'if [[ $* == *-DLOUD* && $* == *" -c "* ]]; then' \
  '  printf "%01000d\n" {1..9000} >&2; echo last words >&2' 'fi' 'exec gcc "$@"'
write_project 3.25 C <<'END'
include(CheckCSourceCompiles)
try_run(STATUS BUILT SOURCE_FROM_CONTENT a.c [[#include <stdio.h>
int main(void) { for (int i = 0; i < 600000; i++) puts("123456789"); }]] RUN_OUTPUT_VARIABLE output)
string(LENGTH "${output}" LENGTH)
check_c_source_compiles("int main(void) { return 0; }" LOUD FAIL_REGEX "last words")
note(LENGTH LOUD)
END

ulimit -t 15
CC=$PWD/launcher configure_into out
equals out/answers.txt 'LENGTH=[6000000] LOUD=[] '
