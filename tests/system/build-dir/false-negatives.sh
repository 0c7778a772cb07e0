#!/bin/bash -e
# False negatives are reported by variable with their culprits, and true answers are not.
. "$(dirname "$0")/common.bash"
needs "$TOOLS_DIR/bin/cmake"

write_checking_project <<'EOF'
check_function_exists(puts HAVE_PUTS)
check_library_exists(m cos "" HAVE_LIBM)
check_function_exists(absent_function TRUE_NO_FUNCTION)
check_include_file(absent.h TRUE_NO_HEADER)
check_symbol_exists(puts stdio.h TRUE_YES_SYMBOL)
check_c_compiler_flag(-mavx2 TRUE_YES_FLAG)
set(program "int main(void) { int unused; return 0; }")
check_c_source_compiles("${program}" HAVE_LOCALS)
check_c_source_runs("int main(void) { return 1; }" TRUE_NO_RUN)
set(CMAKE_REQUIRED_FLAGS -Werror)
check_c_source_compiles("__attribute__((absent)) int main(void) { return 0; }" TRUE_NO_ATTRIBUTE)
unset(CMAKE_REQUIRED_FLAGS)
check_c_source_compiles("#warning no\nint main() { return 0; }" BY_PATTERN FAIL_REGEX "no")
EOF

check_with() {
  CC=gcc CFLAGS='-O2 -Werror=builtin-declaration-mismatch -Werror=unused-variable' configure 0 "$@"
  examine_build_folder
  holds '[.findings[] | select(.severity != "note") | [.code, .fix_tested, .culprits[], (.message | scan("[A-Z]+_[A-Z_]+"))]]
         == [["false-negative", true, "-Werror=builtin-declaration-mismatch", "HAVE_LIBM", "HAVE_PUTS"],
             ["false-negative", true, "-Werror=unused-variable", "HAVE_LOCALS"]]'
  holds '.checks | .total == 10 and .unreconstructed_variables == ["BY_PATTERN"]'
}
with_each_cmake check_with
