# Loaded with -C after the user's own arguments. Borrows CMAKE_PROJECT_INCLUDE_BEFORE until the first project() call,
# which gives it back before the toolchain file is read. All that CMake includes is copied into the build folder,
# because the generated build system depends on every included file.
set(session "${CMAKE_CURRENT_LIST_DIR}")
if(CMAKE_VERSION VERSION_LESS 3.25)
  file(WRITE "${session}/declined" "CMake ${CMAKE_VERSION} is older than 3.25")
  return()
endif()

set(borrowed CMAKE_PROJECT_INCLUDE_BEFORE)
if(NOT EXISTS "${CMAKE_SOURCE_DIR}/CMakeLists.txt")
  return()
endif()
file(READ "${CMAKE_SOURCE_DIR}/CMakeLists.txt" top_level)
string(FIND "${top_level}" ${borrowed} position)
if(position GREATER -1)
  file(WRITE "${session}/declined" "the project uses ${borrowed}")
  return()
endif()

set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/buildprobe")
set(start "${folder}/start.cmake")
file(READ "${session}/intercept.cmake" intercept)
file(WRITE "${folder}/intercept.cmake" "${intercept}")

# A configure that stopped before project() left the variable borrowed; its start file still holds the user's value.
string(COMPARE EQUAL "$CACHE{${borrowed}}" "${start}" still_borrowed)
if(still_borrowed AND EXISTS "${start}")
  return()
endif()

if(DEFINED CACHE{${borrowed}} AND NOT still_borrowed)
  set(give_back "set_property(CACHE ${borrowed} PROPERTY VALUE [=====[$CACHE{${borrowed}}]=====])")
  set_property(CACHE ${borrowed} PROPERTY VALUE "${start}")
else()
  set(give_back "unset(${borrowed} CACHE)")
  set(${borrowed} "${start}" CACHE INTERNAL "")
endif()
file(WRITE "${start}" "${give_back}
foreach(_buildprobe_file IN LISTS ${borrowed})
  include(\"\${_buildprobe_file}\" NO_POLICY_SCOPE)
endforeach()
unset(_buildprobe_file)
include(\"\${CMAKE_CURRENT_LIST_DIR}/intercept.cmake\" OPTIONAL)
")
