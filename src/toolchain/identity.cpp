#include "toolchain/identity.hpp"

#include "base/host.hpp"
#include "toolchain/compilers.hpp"

#include <cctype>

namespace buildprobe {
namespace {

struct MacroMeaning {
  const char* macro;
  const char* meaning;
};

// In each table the first macro that is defined decides.
constexpr MacroMeaning arch_macros[] = {
    {"__x86_64__", "x86_64"}, {"_M_ARM64EC", "aarch64"},  {"_M_X64", "x86_64"},
    {"__i386__", "x86"},      {"_M_IX86", "x86"},         {"__aarch64__", "aarch64"},
    {"_M_ARM64", "aarch64"},  {"__arm__", "arm"},         {"_M_ARM", "arm"},
    {"__riscv", "riscv"},     {"__powerpc64__", "ppc64"}, {"__powerpc__", "ppc"},
    {"__s390x__", "s390x"},   {"__s390__", "s390"},       {"__loongarch64", "loongarch64"},
    {"__mips64", "mips64"},   {"__mips__", "mips"},       {"__sparc__", "sparc"},
    {"__wasm32__", "wasm32"}, {"__wasm64__", "wasm64"},   {"__AVR__", "avr"}};
constexpr MacroMeaning os_macros[] = {{"__ANDROID__", "android"},
                                      {"__linux__", "linux"},
                                      {"__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__", "ios"},
                                      {"__APPLE__", "macos"},
                                      {"__CYGWIN__", "cygwin"},
                                      {"_WIN32", "windows"},
                                      {"__FreeBSD__", "freebsd"},
                                      {"__OpenBSD__", "openbsd"},
                                      {"__NetBSD__", "netbsd"},
                                      {"__sun", "solaris"},
                                      {"_AIX", "aix"},
                                      {"__EMSCRIPTEN__", "emscripten"},
                                      {"__wasi__", "wasi"},
                                      {"__unix__", "unix"}};
constexpr MacroMeaning libc_macros[] = {
    {"__UCLIBC__", "uclibc"}, {"__GLIBC__", "glibc"}, {"__BIONIC__", "bionic"}, {"__buildprobe_musl", "musl"},
    {"__MINGW32__", "mingw"}, {"_MSC_VER", "msvcrt"}, {"__APPLE__", "apple"},   {"_NEWLIB_VERSION", "newlib"}};
constexpr MacroMeaning cxx_library_macros[] = {
    {"_LIBCPP_VERSION", "libc++"}, {"__GLIBCXX__", "libstdc++"}, {"_MSVC_STL_VERSION", "msvc"}};
constexpr const char* other_identity_macros[] = {"__clang__",
                                                 "__clang_major__",
                                                 "__clang_minor__",
                                                 "__clang_patchlevel__",
                                                 "__apple_build_version__",
                                                 "__GNUC__",
                                                 "__GNUC_MINOR__",
                                                 "__GNUC_PATCHLEVEL__",
                                                 "_MSC_FULL_VER",
                                                 "_MSVC_LANG",
                                                 "__TINYC__",
                                                 "__cplusplus",
                                                 "_WIN64",
                                                 "__STDC_VERSION__",
                                                 "__BYTE_ORDER__",
                                                 "__BIG_ENDIAN__",
                                                 "__SIZEOF_POINTER__",
                                                 "__LP64__",
                                                 "_M_IX86_FP"};

constexpr std::string_view library_headers = R"(#if defined __has_include
#if __has_include(<features.h>)
#include <features.h>
#elif __has_include(<newlib.h>)
#include <newlib.h>
#endif
#if __has_include(<bits/alltypes.h>)
#define __buildprobe_musl 1
#endif
#if defined __cplusplus
#if __has_include(<version>)
#include <version>
#elif __has_include(<ciso646>)
#include <ciso646>
#endif
#endif
#elif defined __linux__
#include <limits.h>
#endif
)";

template <std::size_t Count>
std::string meaning_of(const MacroMeaning (&table)[Count], const Compiler& compiler, const char* otherwise) {
  for (const MacroMeaning& entry : table)
    if (compiler.macros.contains(entry.macro))
      return entry.meaning;
  return otherwise;
}

std::string macro_text(const Compiler& compiler, const char* name) {
  const auto found = compiler.macros.find(name);
  return found == compiler.macros.end() ? "" : found->second;
}

void read_id_and_version(Compiler& compiler) {
  const auto text = [&](const char* name) { return macro_text(compiler, name); };
  const auto defines = [&](const char* name) { return compiler.macros.contains(name); };
  if (defines("__clang__")) {
    compiler.id = compiler.dialect == DialectId::cl    ? "clang-cl"
                  : defines("__apple_build_version__") ? "apple-clang"
                                                       : "clang";
    compiler.version = join({text("__clang_major__"), text("__clang_minor__"), text("__clang_patchlevel__")}, ".");
  } else if (const std::string full = text("_MSC_FULL_VER"); full.size() > 4) {
    compiler.id = "msvc";
    compiler.version = join({full.substr(0, 2), full.substr(2, 2), full.substr(4)}, ".");
  } else if (const auto number = parse_integer(text("__TINYC__"))) {
    compiler.id = "tcc";
    compiler.version = "0." + std::to_string(*number / 100) + "." + std::to_string(*number % 100);
  } else if (defines("__GNUC__") && !defines("__INTEL_COMPILER") && !defines("__NVCOMPILER") && !defines("__PCC__")) {
    compiler.id = "gcc";
    compiler.version = join({text("__GNUC__"), text("__GNUC_MINOR__"), text("__GNUC_PATCHLEVEL__")}, ".");
  }
}

Target read_target(const Compiler& compiler) {
  Target target;
  const bool says_nothing = meaning_of(arch_macros, compiler, "").empty() && compiler.id == "cc";
  target.arch = says_nothing ? "unknown" : meaning_of(arch_macros, compiler, "unknown");
  target.os = meaning_of(os_macros, compiler, says_nothing ? "unknown" : "none");
  target.libc = meaning_of(libc_macros, compiler, "unknown");
  const bool big = is_one_of(macro_text(compiler, "__BYTE_ORDER__"), {"__ORDER_BIG_ENDIAN__", "4321"}) ||
                   compiler.macros.contains("__BIG_ENDIAN__");
  target.endian = big ? "big" : "little";
  const bool wide = compiler.macros.contains("__LP64__") || compiler.macros.contains("_WIN64");
  target.pointer_size =
      static_cast<int>(parse_integer(macro_text(compiler, "__SIZEOF_POINTER__")).value_or(wide ? 8 : 4));
  if (target.arch == "riscv")
    target.arch += target.pointer_size == 8 ? "64" : "32";
  if (target.arch == "ppc64" && !big)
    target.arch = "ppc64le";
  return target;
}

std::string first_version_in(std::string_view text) {
  for (const std::string_view word : split(text, ' '))
    if (!word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) != 0)
      return std::string(word.substr(0, word.find_first_not_of("0123456789.")));
  return {};
}

bool is_flag(const std::string& word) {
  return starts_with_any(word, {"-", "@"}) || (word.starts_with('/') && !file_state(word).executable);
}

/// How many words name the program: all up to the last one that is an executable, as in `nice -n 5 gcc`, and any
/// subcommand after it, as in `zig cc`.
std::size_t program_length(const Words& words) {
  const bool runs_another =
      is_one_of(path_text(to_path(words[0]).stem()), {"env", "nice", "xcrun", "timeout", "taskset"});
  std::size_t length = 1;
  while (runs_another && length < words.size() && !find_program(words[length]))
    ++length;
  while (length < words.size() && !is_flag(words[length]))
    ++length;
  return length;
}

} // namespace

Compiler locate_compiler(Language language, const Words& command, std::string& missing) {
  Compiler compiler;
  compiler.language = language;
  const auto located = [&](const std::string& word) {
    const std::optional<fs::path> path = find_program(word);
    if (!path && missing.empty())
      missing = word;
    return path ? path_text(*path) : word;
  };
  auto next = command.begin();
  for (; next + 1 != command.end() && is_launcher(*next) && !is_flag(next[1]); ++next)
    compiler.launcher.push_back(located(*next));
  const auto end = next + static_cast<std::ptrdiff_t>(program_length({next, command.end()}));
  compiler.program.push_back(located(*next));
  // Later words that are files, as in `sh wrapper.sh`, must be found from any folder.
  for (++next; next != end; ++next) {
    const bool is_file =
        file_state(*next).kind == FileState::Kind::file && (contains(*next, ".") || contains(*next, "/"));
    compiler.program.push_back(is_file ? path_text(fs::absolute(to_path(*next))) : *next);
  }
  compiler.arguments.assign(end, command.end());
  return compiler;
}

std::vector<Words> sibling_commands(const Words& command, Language wanted) {
  constexpr MacroMeaning pairs[] = {{"clang-cl", "clang-cl"}, {"clang", "clang++"}, {"gcc", "g++"},
                                    {"icx", "icpx"},          {"icc", "icpc"},      {"emcc", "em++"},
                                    {"mpicc", "mpicxx"},      {"cc", "c++"},        {"cl", "cl"}};
  std::vector<Words> siblings;
  for (std::size_t index = 0; index < command.size(); ++index) {
    const std::string& word = command[index];
    if (is_launcher(word) || word.starts_with('-'))
      continue;
    const std::size_t name_start = word.find_last_of("/\\") + 1;
    for (const auto& [c_name, cxx_name] : pairs) {
      const std::string_view from = wanted == Language::cxx ? c_name : cxx_name;
      const std::size_t at = word.rfind(from);
      if (at == std::string::npos || at < name_start)
        continue;
      siblings.push_back(command);
      siblings.back()[index].replace(at, from.size(), wanted == Language::cxx ? cxx_name : c_name);
      break;
    }
  }
  return siblings;
}

std::string identity_source(const Words* macros) {
  std::string source(library_headers);
  if (macros == nullptr)
    return source;
  Words names = *macros;
  const auto add_names = [&](const auto& table) {
    for (const MacroMeaning& entry : table)
      names.emplace_back(entry.macro);
  };
  add_names(arch_macros);
  add_names(os_macros);
  add_names(libc_macros);
  add_names(cxx_library_macros);
  names.insert(names.end(), std::begin(other_identity_macros), std::end(other_identity_macros));
  for (const std::string& name : names)
    source.append("#ifdef ")
        .append(name)
        .append("\nbuildprobe_macro \"")
        .append(name)
        .append("\" ")
        .append(name)
        .append("\n#endif\n");
  return source;
}

std::map<std::string, std::string> read_macros(std::string_view printed) {
  std::map<std::string, std::string> macros;
  for (std::string_view line : split_lines(printed)) {
    line = trim(line);
    if (!starts_with_any(line, {"#define _", "buildprobe_macro \""}))
      continue;
    line.remove_prefix(line.find(' ') + 1);
    const std::size_t end = std::min(line.find(' '), line.size());
    const std::string name = replace_all(line.substr(0, end), "\"", "");
    if (is_identifier(name))
      macros[name] = trim(line.substr(end));
  }
  return macros;
}

void read_identity(Compiler& compiler) {
  read_id_and_version(compiler);
  compiler.target = read_target(compiler);
  compiler.cxx_library = meaning_of(cxx_library_macros, compiler, "");
}

std::string read_linker_identity(std::string_view output) {
  constexpr MacroMeaning banners[] = {{"mold ", "mold"},          {"LLD ", "lld"},           {"GNU gold ", "gold"},
                                      {"GNU ld ", "bfd"},         {"PROJECT:ld64-", "ld64"}, {"PROJECT:ld-", "ld64"},
                                      {"Linker Version ", "link"}};
  for (const std::string_view line : split_lines(output))
    for (const auto& [banner, name] : banners)
      if (const std::size_t at = line.find(banner); at != std::string::npos) {
        std::string_view rest = line.substr(at + std::string_view(banner).size());
        if (rest.starts_with('('))
          rest.remove_prefix(std::min(rest.find(')'), rest.size()));
        return std::string(trim(std::string(name) + " " + first_version_in(rest)));
      }
  return {};
}

std::string arch_of_triple(std::string_view triple) {
  const std::string_view arch = triple.substr(0, triple.find('-'));
  if (glob_matches("i?86", arch))
    return "x86";
  if (starts_with_any(arch, {"arm64", "aarch64"}))
    return "aarch64";
  if (starts_with_any(arch, {"arm", "thumb"}))
    return "arm";
  return arch == "amd64" ? "x86_64" : replace_all(arch, "powerpc", "ppc");
}

} // namespace buildprobe
