#!/bin/bash -e
# A project that checks each header after those that it found has them batched in its first configure. A header that
# exists and does not compile, or does only after another, spoils the guesses and changes no answer.
. "$(dirname "$0")/common.bash"

# usage: write_chain HEADER...
write_chain() {
  write_project 3.20 C <<END
include(CheckIncludeFiles)
foreach(header $*)
  string(MAKE_C_IDENTIFIER HAVE_\${header} variable)
  check_include_files("\${found};\${header}" \${variable})
  if(\${variable})
    list(APPEND found \${header})
  endif()
endforeach()
note(found)
END
}

write_chain stdio.h stdlib.h absent.h string.h errno.h sys/absent.h ctype.h limits.h time.h signal.h
configure_into build
holds '.answered == 10 and .batched >= 6'
equals build/answers.txt 'found=[stdio.h;stdlib.h;string.h;errno.h;ctype.h;limits.h;time.h;signal.h] '

write include/broken.h '#error not on this system'
write include/early.h 'time_t early(void);'
write include/late.h 'time_t late(void);'
write_chain stddef.h float.h early.h stdarg.h broken.h limits.h absent.h time.h late.h errno.h ctype.h
CPATH=$PWD/include configure_into build
equals build/answers.txt 'found=[stddef.h;float.h;stdarg.h;limits.h;time.h;late.h;errno.h;ctype.h] '
