#!/bin/bash -e
# A project fetches buildprobe from git.
. "$(dirname "$0")/common.bash"
needs git qemu-x86_64

write_adopting_project <<'EOF'
include(FetchContent)
FetchContent_Declare(buildprobe GIT_REPOSITORY "file://${CMAKE_SOURCE_DIR}/../origin" GIT_TAG release)
FetchContent_MakeAvailable(buildprobe)
get_target_property(real buildprobe::buildprobe ALIASED_TARGET)
if(NOT real OR TARGET unit_tests)
  message(FATAL_ERROR "wrong targets")
endif()
EOF
mkdir origin
cp -R "$SOURCE_DIR"/{CMakeLists.txt,cmake,data,packaging,probes,profiles,src} origin
git -C origin init -q
git -C origin add .
git -C origin -c user.name=test -c user.email=test@localhost commit -qm all
git -C origin tag release

# Building it once more would take minutes, so the project is given the executable under test.
exits 0 cmake -S p -B b -DCMAKE_C_FLAGS=-DGIVEN=int -DBUILDPROBE_EXECUTABLE="$BUILDPROBE"
exits 0 cmake --build b --target main
exits 0 qemu-x86_64 b/main
prints '1 0 1 4'
