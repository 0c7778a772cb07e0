#!/bin/bash -e
# False positives and stale answers are reported.
. "$(dirname "$0")/common.bash"
needs "$TOOLS_DIR/bin/cmake" clang-14

write_checking_project <<'EOF'
check_c_compiler_flag(-Wmade-up HAS_MADE_UP)
check_include_file(later.h HAVE_LATER_H)
check_type_size(long SIZEOF_LONG)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
check_function_exists(absent_function HAVE_ABSENT)
EOF

check_with() {
  rm -f later.h
  CC=clang-14 CFLAGS="-I$PWD -Wno-unknown-warning-option" configure 0 "$@"
  touch later.h
  examine_build_folder
  holds '[.findings[] | [.code, .fix_tested, .culprits[], (.message | scan("[A-Z]+_[A-Z_]+"))]]
         == [["false-positive", true, "-Wno-unknown-warning-option", "HAS_MADE_UP"],
             ["false-positive", true, "HAVE_ABSENT"], ["false-negative", true, "HAVE_LATER_H"]]'
}
with_each_cmake check_with
