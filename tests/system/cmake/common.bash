# shellcheck shell=bash
# `buildprobe cmake` gives the answers that CMake gives.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

projects=$SOURCE_DIR/tests/system/cmake_projects

# usage: write_small_project FOLDER [LINE_BEFORE_THE_CHECK]
# The project checks for extra.h, and writes the answer in brackets and then ${MARKS} to answers.txt.
write_small_project() {
  write "$1/CMakeLists.txt" 'cmake_minimum_required(VERSION 3.20)' 'project(small C)' "${2:-}"
  cat >>"$1/CMakeLists.txt" <<'EOF'
include(CheckIncludeFile)
check_include_file(extra.h HAVE_EXTRA_H)
file(WRITE ${CMAKE_BINARY_DIR}/answers.txt "[${HAVE_EXTRA_H}]${MARKS}")
file(WRITE ${CMAKE_BINARY_DIR}/main.c "int main(void) { return 0; }")
add_executable(main ${CMAKE_BINARY_DIR}/main.c)
EOF
}

# usage: compare_calls_with_plain_cmake PROGRAM GENERATOR
compare_calls_with_plain_cmake() {
  local configure=(--cmake "$1" -- -S "$projects/calls" -G "$2")
  exits 0 buildprobe cmake --json --verify "${configure[@]}" -B first
  holds '.differences == [] and .status == 0 and .answered >= 20'
  lacks "$stderr" intercept.cmake
  contains first/answers.txt $'LOCAL=TRUE cache=\n' $'LOCAL= cache=\n' SHADOWED=TRUE AWKWARD=TRUE SHORT=2 \
    'error the;reason' IN_11=FALSE IN_17=TRUE OLD_POLICY=FALSE LEVEL_1=FALSE LEVEL_2=TRUE BESIDE=FALSE BESIDE=TRUE \
    ON_CPATH=TRUE RELATIVE=TRUE CLIMBING=TRUE 'SAID=hello two'

  exits 0 buildprobe cmake --json "${configure[@]}" -B warm
  holds '.from_cache >= 16'
  diff first/answers.txt warm/answers.txt
}

# usage: write_project VERSION LANGUAGES <<'END'
# The lines follow project() in ./CMakeLists.txt, and may call note(NAME...) to add NAME=[VALUE] to answers.txt.
write_project() {
  write CMakeLists.txt "cmake_minimum_required(VERSION $1)" "project(p $2)"
  cat >>CMakeLists.txt <<'EOF'
file(WRITE ${CMAKE_BINARY_DIR}/answers.txt "")
function(note)
  foreach(name IN LISTS ARGN)
    file(APPEND ${CMAKE_BINARY_DIR}/answers.txt "${name}=[${${name}}] ")
  endforeach()
endfunction()
EOF
  cat >>CMakeLists.txt
}

# Set BUILDPROBE_TEST_CMAKE to try the tests that use this with another CMake.
cmake_program=${BUILDPROBE_TEST_CMAKE:-cmake}

# usage: configure_into FOLDER [CMAKE_ARGUMENT...]
# Configures ./CMakeLists.txt afresh. $stdout gets the JSON, and $stderr what CMake printed.
configure_into() {
  rm -rf "$1"
  exits 0 buildprobe cmake --json --cmake "$cmake_program" -- -G Ninja -B "$@"
}
