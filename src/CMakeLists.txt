add_library(buildprobe_settings INTERFACE)
target_include_directories(buildprobe_settings INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(buildprobe_settings INTERFACE Threads::Threads)
if(MSVC)
  target_compile_options(buildprobe_settings INTERFACE /W4 /utf-8 /bigobj $<$<BOOL:${BUILDPROBE_WERROR}>:/WX>)
else()
  target_compile_options(buildprobe_settings INTERFACE -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers
                         $<$<BOOL:${BUILDPROBE_WERROR}>:-Werror>)
endif()

# GCC takes the sources of a unity build for headers, and collects its garbage too early for units of this size.
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(buildprobe_settings INTERFACE -Wno-subobject-linkage --param=ggc-min-heapsize=524288)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12") # It misfires on `"text" + string`.
  target_compile_options(buildprobe_settings INTERFACE -Wno-restrict)
endif()

# buildprobe waits for compilers, and it is mostly these folders that keep a warm run busy. Optimising the rest as much would
# more than double the time of a build, which often stands in front of somebody else's.
set(busy_folders base cache)
set(BUILDPROBE_OPTIMISATION -Og CACHE STRING "The optimisation flag of a Release build, outside the few busy folders")
if(NOT MSVC)
  set(usual_optimisation $<$<CONFIG:Release>:${BUILDPROBE_OPTIMISATION}>)
  set(full_optimisation $<$<CONFIG:Release>:-O2>)
endif()

# usage: buildprobe_compile_quickly(TARGET)
function(buildprobe_compile_quickly target)
  target_compile_options(${target} PRIVATE ${usual_optimisation})
  if(TARGET buildprobe_common_headers)
    target_precompile_headers(${target} REUSE_FROM buildprobe_common_headers)
  endif()
endfunction()

# Not for Windows, where a precompiled header is untried with both MSVC and MinGW.
if(CMAKE_UNITY_BUILD AND NOT WIN32)
  file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
  add_library(buildprobe_common_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/common_headers.cpp")
  target_link_libraries(buildprobe_common_headers PRIVATE buildprobe_settings)
  target_compile_options(buildprobe_common_headers PRIVATE ${usual_optimisation})
  target_precompile_headers(buildprobe_common_headers PRIVATE <algorithm> <atomic> <future> <mutex> <set> <unordered_map> <variant>
                            base/files.hpp base/format.hpp model/probe.hpp model/profile.hpp model/report.hpp)
endif()

# One library for each folder; the arguments after its name are the folders that it may use.
function(buildprobe_add_folder folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM ARGN PREPEND buildprobe_)
  add_library(buildprobe_${folder} STATIC ${sources})
  target_link_libraries(buildprobe_${folder} PUBLIC buildprobe_settings ${ARGN})
  set_target_properties(buildprobe_${folder} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  if(folder IN_LIST busy_folders)
    target_compile_options(buildprobe_${folder} PRIVATE ${full_optimisation})
  else()
    buildprobe_compile_quickly(buildprobe_${folder})
  endif()
endfunction()

file(GLOB_RECURSE builtin_paths CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/data/*"
     "${PROJECT_SOURCE_DIR}/probes/*" "${PROJECT_SOURCE_DIR}/profiles/*")
list(SORT builtin_paths)
list(JOIN builtin_paths "\n" builtin_lines)
file(CONFIGURE OUTPUT builtin_files.txt CONTENT "${builtin_lines}\n" @ONLY)
list(TRANSFORM builtin_paths PREPEND "${PROJECT_SOURCE_DIR}/")
add_custom_command(
  OUTPUT builtin_files.cpp
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DLIST=builtin_files.txt -DOUTPUT=builtin_files.cpp -P
          "${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake"
  DEPENDS ${builtin_paths} "${CMAKE_CURRENT_BINARY_DIR}/builtin_files.txt" "${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake"
  VERBATIM)
add_library(buildprobe_builtin STATIC "${CMAKE_CURRENT_BINARY_DIR}/builtin_files.cpp")
target_link_libraries(buildprobe_builtin PRIVATE buildprobe_settings)

buildprobe_add_folder(base builtin)
buildprobe_add_folder(model base)
buildprobe_add_folder(exec base)
buildprobe_add_folder(format model exec)
buildprobe_add_folder(toolchain format)
buildprobe_add_folder(cache model)
buildprobe_add_folder(invoke toolchain cache)
buildprobe_add_folder(checks invoke)
buildprobe_add_folder(probe checks)
buildprobe_add_folder(frontends probe)
buildprobe_add_folder(resolve model)
buildprobe_add_folder(diagnose probe)
buildprobe_add_folder(emit toolchain)
buildprobe_add_folder(export emit probe resolve)
buildprobe_add_folder(verify diagnose emit frontends)
buildprobe_add_folder(pipeline verify diagnose emit export frontends resolve)
buildprobe_add_folder(cli pipeline)

# It alone sees fmt's implementation.
set_source_files_properties(base/format.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${usual_optimisation}")
# Busy sources in other folders: every command waits for the built-in probes, and every flag of every check is looked up.
set_source_files_properties(format/toml.cpp toolchain/options.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${full_optimisation}")

target_include_directories(buildprobe_settings SYSTEM INTERFACE "${BUILDPROBE_XXHASH_INCLUDE_DIR}" "${BUILDPROBE_TOML_INCLUDE_DIR}"
                           "${BUILDPROBE_FMT_INCLUDE_DIR}")
target_link_libraries(buildprobe_settings INTERFACE Boost::program_options nlohmann_json::nlohmann_json)
target_compile_definitions(buildprobe_settings INTERFACE BUILDPROBE_VERSION="${PROJECT_VERSION}")

# Boost.Process may bring flags of its own, under which the precompiled header is not valid.
target_link_libraries(buildprobe_exec PRIVATE ${BUILDPROBE_PROCESS_LIBRARIES})
set_target_properties(buildprobe_exec PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
if(WIN32)
  target_compile_definitions(buildprobe_settings INTERFACE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOGDI NOMINMAX=1)
  target_link_libraries(buildprobe_settings INTERFACE bcrypt shell32 ws2_32)
endif()
if(MINGW)
  target_compile_options(buildprobe_settings INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wa,-mbig-obj>)
  target_link_options(buildprobe_settings INTERFACE -static)
endif()

add_executable(buildprobe cli/main.cpp)
target_link_libraries(buildprobe PRIVATE buildprobe_cli)
target_compile_options(buildprobe PRIVATE ${usual_optimisation})
set_target_properties(buildprobe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# An older libstdc++ on the library path is one of the faults that `doctor` must be able to start under.
option(BUILDPROBE_STATIC_CXX_LIBRARY "Link libstdc++ into the executable where it is available as an archive" ON)
if(BUILDPROBE_STATIC_CXX_LIBRARY AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize|-stdlib=")
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static-libstdc++ BUILDPROBE_HAS_STATIC_CXX_LIBRARY)
  if(BUILDPROBE_HAS_STATIC_CXX_LIBRARY)
    target_link_options(buildprobe PRIVATE -static-libstdc++)
  endif()
endif()
