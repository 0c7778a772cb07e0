#!/bin/bash -e
# The program of try_run writes to a pipe, and every byte arrives as CMake would hand it over.
. "$(dirname "$0")/common.bash"

write t.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  fwrite("first\r\n\0;${a}\n", 1, 14, stdout);
  fflush(stdout);
  fputs("error\n", stderr);
  return system("echo out >/dev/stdout; echo again >/dev/stderr");
}
END
write_project 3.25 C <<'END'
try_run(STATUS BUILT SOURCES ${CMAKE_SOURCE_DIR}/t.c RUN_OUTPUT_VARIABLE BOTH)
try_run(STATUS BUILT SOURCES ${CMAKE_SOURCE_DIR}/t.c RUN_OUTPUT_STDOUT_VARIABLE OUT RUN_OUTPUT_STDERR_VARIABLE ERR)
note(BOTH OUT ERR)
END

configure_into out
holds '.answered == 2'
first=$'first\r\n ;${a}\n'
equals out/answers.txt "BOTH=[$first"$'error\nout\nagain\n] '"OUT=[$first"$'out\n] ERR=[error\nagain\n] '
