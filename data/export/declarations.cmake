# ---- Questions about headers and libraries

# Sets `base` and `base_link`, and `includes`, the lines that a question's source starts with.
macro(_bp_begin_declaration)
  _bp_base_flags(${LANGUAGE} declaration)
  _bp_control_compile(${LANGUAGE} "${base}")
  _bp_conclude_if_in_doubt()
  set(includes "")
  foreach(definition IN LISTS DEFINITIONS)
    if(NOT definition MATCHES "=")
      string(APPEND definition =1)
    endif()
    string(REGEX MATCH "^([^=]*)=(.*)" definition "${definition}")
    string(APPEND includes "#undef ${CMAKE_MATCH_1}\n#define ${CMAKE_MATCH_1} ${CMAKE_MATCH_2}\n")
  endforeach()
  foreach(header IN LISTS HEADERS)
    string(APPEND includes "#include <${header}>\n")
  endforeach()
endmacro()

# Compiles the includes and then `code`, in which @NAME@ is the question's subject. Sets `ok`, `output`, `object`, and
# `mark`: the text after "buildprobe:" in the object.
function(_bp_compile_declaration code)
  _bp_hide(code "${code}")
  string(REPLACE "@NAME@" "${NAME}" code "${code}")
  _bp_compile(${LANGUAGE} object "${base}" CODE "${includes}${code}\n")
  set(mark "")
  if(ok AND code MATCHES "buildprobe_mark")
    _bp_reveal(path "${object}")
    file(STRINGS "${path}" mark REGEX "buildprobe:[^;]*;" LIMIT_COUNT 1)
    string(REGEX MATCH "buildprobe:([^;\\\\]*)" mark "${mark}")
    _bp_hide(mark "${CMAKE_MATCH_1}")
  endif()
  foreach(name ok output object mark)
    set(${name} "${${name}}" PARENT_SCOPE)
  endforeach()
endfunction()

# Links the object that refers to NAME. Sets `ok`, `output` and `doubt`.
function(_bp_link_declaration)
  set(ok FALSE)
  set(doubt "only a link could tell, and this target has no programs")
  if(_bp_links)
    _bp_control_link(${LANGUAGE})
  endif()
  if(doubt STREQUAL "")
    _bp_link(${LANGUAGE} "${base}" "${object}" "${base_link}" "${LIBRARIES}")
    # The library may have been built with the user's sanitizer, and need its runtime.
    if(NOT ok AND output MATCHES "__[a-z]+san_")
      _bp_get("compiler ${LANGUAGE}" user_flags)
      list(APPEND user_flags ${_bp_link_flags})
      list(FILTER user_flags INCLUDE REGEX "^-fsanitize")
      _bp_link(${LANGUAGE} "${base};${user_flags}" "${object}" "${base_link}" "${LIBRARIES}")
    endif()
    if(output MATCHES " ${NAME} is not implemented and will always fail")
      set(ok FALSE)
      set(output "${NAME} is a stub of the C library that always fails")
    endif()
  endif()
  foreach(name ok output doubt)
    set(${name} "${${name}}" PARENT_SCOPE)
  endforeach()
endfunction()

# For a header, a type, a member or a declaration: the question's CODE must compile after its headers.
function(_bp_answer_compiles)
  _bp_begin_declaration()
  _bp_get("question ${question}" CODE)
  _bp_compile_declaration("${CODE}\nint buildprobe_real;")
  _bp_conclude_if_failed()
  _bp_conclude(yes "")
endfunction()

function(_bp_answer_sizeof)
  _bp_begin_declaration()
  # The size is spelt into the object, so that nothing has to run.
  set(digits "")
  foreach(power 1000000000 100000000 10000000 1000000 100000 10000 1000 100 10 1)
    string(APPEND digits "  '0' + (sizeof(buildprobe_size) - 1) / ${power} % 10,\n")
  endforeach()
  _bp_compile_declaration("typedef char buildprobe_size[sizeof(@NAME@) + 1];
char buildprobe_mark[] = {'b', 'u', 'i', 'l', 'd', 'p', 'r', 'o', 'b', 'e', ':',\n${digits}  ';'};")
  _bp_conclude_if_failed()
  if(NOT mark MATCHES "^0*([0-9]+)$")
    _bp_conclude(unknown "the answer cannot be read from this compiler's object files")
  endif()
  _bp_put("answer ${question}" value ${CMAKE_MATCH_1})
  _bp_conclude(yes "")
endfunction()

# Also for a library, with or without the NAME of a function in it.
function(_bp_answer_function)
  _bp_begin_declaration()
  set(includes "${_bp_limits_header}")
  set(code [[
#undef @NAME@
#if defined __stub_@NAME@ || defined __stub___@NAME@
#error @NAME@ is a stub of the C library that always fails
#endif
char @NAME@(void);
void *volatile buildprobe_sink;
#undef main
int main(void) { buildprobe_sink = (void *)&@NAME@; return 0; }]])
  if(NAME STREQUAL "")
    set(code "int main(void) { return 0; }")
    _bp_conclude_unless_links()
    _bp_build(${LANGUAGE} "${base}" "${base_link}" buildprobe_made_up "${_bp_trivial_program}")
    if(ok)
      _bp_conclude(unknown "with this toolchain and these flags, a link also passes for a library that is made up")
    endif()
  endif()
  _bp_compile_declaration("${code}")
  if(NOT ok AND NOT output MATCHES "is a stub")
    # A header that the user's flags include may have declared it already.
    string(REPLACE "char @NAME@(void);" "" code "${code}")
    _bp_compile_declaration("${code}")
  endif()
  _bp_conclude_if_failed()
  _bp_link_declaration()
  _bp_conclude_if_in_doubt()
  # A static library may have the function, and lack what that needs.
  if(NOT ok AND NOT LIBRARIES STREQUAL "" AND output MATCHES "undefined" AND NOT output MATCHES "(to .|symbol: _?)${NAME}['\n]")
    set(library "${LIBRARIES}")
    set(first_output "${output}")
    foreach(needs "m" "pthread dl m" "stdc++ m" "gfortran m" "gomp m")
      string(REPLACE " " ";" LIBRARIES "${library} ${needs}")
      _bp_link_declaration()
      if(ok)
        break()
      endif()
      set(output "${first_output}")
    endforeach()
  endif()
  _bp_conclude_if_failed()
  _bp_put("answer ${question}" libraries ${LIBRARIES})
  _bp_conclude(yes "")
endfunction()

# Sets `alias` to the function that the macro NAME merely stands for, or to nothing. `expansion` is that of the bare name.
function(_bp_find_alias expansion)
  set(word "[A-Za-z_][A-Za-z0-9_]*")
  set(alias "")
  if(expansion MATCHES "^[( ]*(${word})[) ]*$")
    set(alias "${CMAKE_MATCH_1}")
  endif()
  # A name that stays as it is may take arguments, and then only the list of definitions shows its body.
  if(alias STREQUAL NAME)
    _bp_compile(${LANGUAGE} preprocess "${base};-dM" CODE "${includes}")
    if(printed MATCHES "#define ${NAME}([(][^)]*[)]) [( ]*(${word}) *[(]([^()\n]|[(][^()\n]*[)])*[)][) ]*\n")
      set(alias "${CMAKE_MATCH_2}")
      if(CMAKE_MATCH_1 MATCHES "[(, ]${alias}[), ]")
        set(alias "")
      endif()
    endif()
  endif()
  if(alias STREQUAL NAME OR alias MATCHES "^__builtin_")
    set(alias "")
  endif()
  set(alias "${alias}" PARENT_SCOPE)
endfunction()

function(_bp_answer_symbol)
  _bp_begin_declaration()
  set(through "")
  # A macro that stands for a function is worth what that function is. Two macros may name each other.
  foreach(depth RANGE 4)
    _bp_compile_declaration([[
#define buildprobe_quote(...) #__VA_ARGS__
#define buildprobe_text(...) buildprobe_quote(__VA_ARGS__)
#if defined @NAME@
char buildprobe_mark[] = "buildprobe:macro " buildprobe_text(@NAME@) ";";
#elif defined __stub_@NAME@ || defined __stub___@NAME@
char buildprobe_mark[] = "buildprobe:stub;";
#else
char buildprobe_mark[] = "buildprobe:reference;";
void *volatile buildprobe_sink;
#undef main
int main(void) { buildprobe_sink = (void *)&@NAME@; return 0; }
#endif]])
    if(NOT mark MATCHES "^macro (.*)")
      break()
    endif()
    _bp_find_alias("${CMAKE_MATCH_1}")
    if(alias STREQUAL "" OR depth EQUAL 4)
      _bp_conclude(yes "")
    endif()
    set(NAME "${alias}")
    set(through "it is a macro for ${alias}: ")
  endforeach()

  if(NOT through STREQUAL "" AND (NOT ok OR mark STREQUAL "stub"))
    _bp_conclude(yes "") # It stands for a type, a keyword or nothing that could be linked, and is defined, which is enough.
  elseif(mark STREQUAL "stub")
    _bp_conclude(no "${NAME} is a stub of the C library that always fails")
  elseif(ok AND mark STREQUAL "")
    _bp_conclude(unknown "the answer cannot be read from this compiler's object files")
  elseif(ok)
    _bp_link_declaration()
    _bp_conclude_if_in_doubt()
  endif()
  if(ok)
    _bp_conclude(yes "")
  endif()
  # Constants and intrinsics have no address.
  _bp_decisive("${output}")
  if(output MATCHES "undeclared|No such file|file not found")
    _bp_conclude(no "${words}")
  elseif(mark STREQUAL "")
    _bp_compile_declaration("enum { buildprobe_constant = (@NAME@) ? 1 : 0 };\nint buildprobe_real;")
  endif()
  if(NOT ok)
    _bp_compile_declaration([[
#ifdef __clang__
typedef char buildprobe_intrinsic[__has_builtin(@NAME@) ? 1 : -1];
#else
typedef char buildprobe_intrinsic[__builtin_has_attribute(@NAME@, __always_inline__) ? 1 : -1];
#endif]])
  endif()
  if(ok)
    _bp_conclude(yes "")
  endif()
  _bp_conclude(no "${through}${words}")
endfunction()
