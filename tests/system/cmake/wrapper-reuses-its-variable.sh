#!/bin/bash -e
# The checks of a wrapper that takes every answer in one variable are guessed from the calls of that wrapper.
. "$(dirname "$0")/common.bash"

write_project 3.20 C <<'END'
macro(check_name name)
  file(WRITE ${CMAKE_BINARY_DIR}/name.c "#include <errno.h>\nint main(void) { return ${name}; }\n")
  try_compile(builds ${CMAKE_BINARY_DIR} ${CMAKE_BINARY_DIR}/name.c)
  note(builds)
endmacro()
check_name(EDOM)
check_name(ERANGE)
check_name(EMADEUP)
check_name(EILSEQ)
check_name(EINTR)
check_name(ENOENT)
END
configure_into build
holds '.answered == 6 and .batched >= 4'
equals build/answers.txt 'builds=[TRUE] builds=[TRUE] builds=[FALSE] builds=[TRUE] builds=[TRUE] builds=[TRUE] '
