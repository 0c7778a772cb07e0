# Loaded with -C after the user's own arguments. Borrows CMAKE_PROJECT_INCLUDE_BEFORE until the first project() call,
# which gives it back before the toolchain file is read. All that CMake includes is copied into the build folder,
# because the generated build system depends on every included file.
#
# A file(WRITE) that fails ends the configure, so nothing is written to the temporary folder but links, which may fail.
set(_buildprobe_session "${CMAKE_CURRENT_LIST_DIR}")
macro(_buildprobe_link name target)
  file(CREATE_LINK "${target}" "${_buildprobe_session}/${name}" RESULT _buildprobe_failure SYMBOLIC)
endmacro()

if(CMAKE_VERSION VERSION_LESS 3.25)
  if(NOT CMAKE_VERSION VERSION_LESS 3.14)
    _buildprobe_link(declined "CMake \${CMAKE_VERSION} is older than 3.25")
  endif()
  return()
endif()

set(_buildprobe_hook CMAKE_PROJECT_INCLUDE_BEFORE)
if(NOT EXISTS "${CMAKE_SOURCE_DIR}/CMakeLists.txt")
  return()
endif()
file(READ "${CMAKE_SOURCE_DIR}/CMakeLists.txt" _buildprobe_text)
string(FIND "${_buildprobe_text}" ${_buildprobe_hook} _buildprobe_position)
if(_buildprobe_position GREATER -1)
  _buildprobe_link(declined "the project uses \${_buildprobe_hook}")
  return()
endif()

set(_buildprobe_folder "${CMAKE_BINARY_DIR}/CMakeFiles/buildprobe")
set(_buildprobe_start "${_buildprobe_folder}/start.cmake")
file(REMOVE_RECURSE "${_buildprobe_folder}/mailbox")
_buildprobe_link(mailbox "\${_buildprobe_folder}/mailbox")
if(_buildprobe_failure)
  return()
endif()
file(READ "${_buildprobe_session}/intercept.cmake" _buildprobe_text)
file(WRITE "${_buildprobe_folder}/intercept.cmake" "${_buildprobe_text}")

# A configure that stopped before project() left the variable borrowed; its start file still holds the user's value.
string(COMPARE EQUAL "$CACHE{${_buildprobe_hook}}" "${_buildprobe_start}" _buildprobe_still_borrowed)
if(_buildprobe_still_borrowed AND EXISTS "${_buildprobe_start}")
  return()
endif()

if(DEFINED CACHE{${_buildprobe_hook}} AND NOT _buildprobe_still_borrowed)
  set(_buildprobe_give_back
      "set_property(CACHE ${_buildprobe_hook} PROPERTY VALUE [=====[$CACHE{${_buildprobe_hook}}]=====])")
  set_property(CACHE ${_buildprobe_hook} PROPERTY VALUE "${_buildprobe_start}")
else()
  # The project's own set(... CACHE) cannot change the value of an entry that exists, but gives this one a type.
  set(_buildprobe_give_back "get_property(_buildprobe_hook_type CACHE ${_buildprobe_hook} PROPERTY TYPE)
unset(${_buildprobe_hook} CACHE)")
  set(${_buildprobe_hook} "${_buildprobe_start}" CACHE INTERNAL "")
  set_property(CACHE ${_buildprobe_hook} PROPERTY TYPE UNINITIALIZED)
endif()
file(WRITE "${_buildprobe_start}" "${_buildprobe_give_back}
string(COMPARE NOTEQUAL \"\${${_buildprobe_hook}}\" \"\$CACHE{${_buildprobe_hook}}\" _buildprobe_hook_hidden)
if(NOT _buildprobe_hook_hidden)
  foreach(_buildprobe_file IN LISTS ${_buildprobe_hook})
    include(\"\${_buildprobe_file}\" NO_POLICY_SCOPE)
  endforeach()
  unset(_buildprobe_file)
endif()
include(\"\${CMAKE_CURRENT_LIST_DIR}/intercept.cmake\" OPTIONAL)
unset(_buildprobe_hook_hidden)
unset(_buildprobe_hook_type)
")
