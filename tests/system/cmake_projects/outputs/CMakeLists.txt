# Reads what its checks print, and generates the files that they read. answers.txt gets each result and its output.
cmake_minimum_required(VERSION 3.20)
project(outputs C)

file(WRITE ${CMAKE_BINARY_DIR}/answers.txt "")
function(note name)
  string(REPLACE "${CMAKE_BINARY_DIR}" "<build>" text "${output}")
  string(REGEX REPLACE "(cmTC_|TryCompile-)[A-Za-z0-9]+" "\\1" text "${text}")
  string(REGEX REPLACE " +" " " text "${text}")
  string(REPLACE " \n" "\n" text "${text}")
  file(APPEND ${CMAKE_BINARY_DIR}/answers.txt "${name}=${${name}}\n${text}\n")
endfunction()

set(folder ${CMAKE_BINARY_DIR}/CMakeFiles/CMakeTmp)
foreach(number 1 2 3)
  file(WRITE ${CMAKE_BINARY_DIR}/made/limit.h "#define LIMIT ${LIMIT}\n")
  file(WRITE ${folder}/number.h "#define NUMBER ${number}\n")
  file(WRITE ${folder}/a.c "#include \"number.h\"\n#include <limit.h>\n/* ${number} */\n#if NUMBER > LIMIT\n#error too big\n#endif\n"
                           "int main(void) { return 0; }\n")
  try_compile(FITS_${number} ${CMAKE_BINARY_DIR} ${folder}/a.c CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${CMAKE_BINARY_DIR}/made
              COMPILE_DEFINITIONS -DZ -DB=2 -Wall LINK_LIBRARIES m OUTPUT_VARIABLE output)
  note(FITS_${number})
endforeach()

try_compile(PLAIN SOURCE_FROM_CONTENT b.c "int main(void) { return 0; }\n" OUTPUT_VARIABLE output)
note(PLAIN)
try_compile(WARNS SOURCE_FROM_CONTENT b.c "#warning mind this\nint main(void) { return 0; }\n" OUTPUT_VARIABLE output)
note(WARNS)
try_compile(QUOTED SOURCE_FROM_CONTENT b.c "int main(void) { return N; }\n" COMPILE_DEFINITIONS "-DN=1 + 1" OUTPUT_VARIABLE output)
note(QUOTED)
