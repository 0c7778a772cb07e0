#!/bin/bash -e
# In a growing list of headers, one that fails at the end of its check is a "no", though the next would put it right.
. "$(dirname "$0")/common.bash"
needs clang

# The compilers take these for their own headers, since no flag or variable of the configure names their folder.
for compiler in gcc g++ clang; do
  write "bin/$compiler" '#!/bin/sh' "exec $(command -v $compiler) -isystem $PWD/system \"\$@\""
done

# usage: is_refused COMPILER LANGUAGE FIRST_HEADER SECOND_HEADER
is_refused() {
  write system/first.h "$3"
  write system/second.h "$4"
  write_project 3.20 "$2" <<END
include(CheckIncludeFiles)
foreach(header stddef.h limits.h float.h stdarg.h first.h second.h errno.h)
  check_include_files("\${found};\${header}" has_\${header} LANGUAGE $2)
  if(has_\${header})
    list(APPEND found \${header})
  endif()
endforeach()
note(has_stdarg.h has_first.h has_errno.h)
END
  BUILDPROBE_CACHE_DIR=$(mktemp -d) configure_into build "-DCMAKE_$2_COMPILER=$PWD/bin/$1"
  equals build/answers.txt 'has_stdarg.h=[1] has_first.h=[] has_errno.h=[1] '
}
is_refused g++ CXX 'extern "C" {' '}'
is_refused g++ CXX 'struct W; template <class T> int size() { return sizeof(T); } inline int f() { return size<W>(); }' \
  'struct W { int x; };'
is_refused gcc C 'static int f(void) __attribute__((alias("g")));' 'static inline int g(void) { return 0; }'
is_refused clang C 'static struct later object;' 'struct later { int x; };'
is_refused clang C '#pragma clang attribute push(__attribute__((cold)), apply_to = function)' '#pragma clang attribute pop'
