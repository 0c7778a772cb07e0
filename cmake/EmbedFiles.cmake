# Writes OUTPUT, the body of builtin_files(), from the files that LIST names relative to ROOT.
file(STRINGS "${LIST}" paths)
set(arrays "")
set(entries "")
set(index 0)
foreach(path IN LISTS paths)
  file(READ "${ROOT}/${path}" hex HEX)
  string(REGEX REPLACE "(................................)" "\\1\"\n\"" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "\\\\x\\1" escaped "${hex}")
  string(APPEND arrays "constexpr char file${index}[] =\n\"${escaped}\";\n")
  string(APPEND entries "    {\"${path}\", {file${index}, sizeof file${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/builtin_files.hpp\"

namespace buildprobe {
namespace {
${arrays}
constexpr BuiltinFile files[] = {
${entries}};
} // namespace

std::span<const BuiltinFile> builtin_files() { return files; }

} // namespace buildprobe
")
