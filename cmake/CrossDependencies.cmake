# Stands in for the packages that Dependencies.cmake looks for, in a build for another host: this machine's headers, and
# Boost.Program_options compiled from the folder PROGRAM_OPTIONS_SOURCES. Include it right after project().
set(CMAKE_CXX_STANDARD 20)

# Only the portable libraries may be seen, not this machine's C library beside them.
set(headers "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${headers}")
foreach(name boost fmt nlohmann toml++ xxhash.h)
  file(CREATE_LINK "/usr/include/${name}" "${headers}/${name}" SYMBOLIC)
endforeach()
# Boost.Process spells it with a capital, which matters on this file system.
file(CONFIGURE OUTPUT "${headers}/Windows.h" CONTENT "#include <windows.h>\n")
set(BUILDPROBE_FMT_INCLUDE_DIR "${headers}")
set(BUILDPROBE_TOML_INCLUDE_DIR "${headers}")
set(BUILDPROBE_XXHASH_INCLUDE_DIR "${headers}")
add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)

file(GLOB sources "${PROGRAM_OPTIONS_SOURCES}/*.cpp")
add_library(program_options STATIC ${sources})
target_include_directories(program_options SYSTEM PUBLIC "${headers}")
target_compile_options(program_options PRIVATE -w)
set_target_properties(program_options PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_library(Boost::program_options ALIAS program_options)
