#include "toolchain/identity.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "model/language.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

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
/// The rest of what is read from a compiler's macros: standards and the layout of data.
constexpr std::string_view other_identity_macros =
    "_MSVC_LANG __cplusplus __STDC_VERSION__ _WIN64 __BYTE_ORDER__ __BIG_ENDIAN__ __SIZEOF_POINTER__ __LP64__ "
    "_M_IX86_FP";

/// Libraries define their macros only in their headers. musl defines none, and is known by a header that only it has.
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

bool fits(const CompilerInfo& row, const Compiler& compiler) {
  const auto is_defined = [&](const std::string& name) { return compiler.macros.contains(name); };
  return !row.macros.empty() && row.dialect.value_or(compiler.dialect) == compiler.dialect &&
         std::all_of(row.macros.begin(), row.macros.end(), is_defined) &&
         std::none_of(row.foreign_macros.begin(), row.foreign_macros.end(), is_defined);
}

void read_id_and_version(Compiler& compiler) {
  for (const CompilerInfo& row : known_compilers()) {
    const std::string version = fits(row, compiler) ? version_by(row, compiler) : "";
    if (version.empty())
      continue;
    compiler.id = row.id;
    compiler.version = version;
    return;
  }
}

Target read_target(const Compiler& compiler) {
  Target target;
  const bool says_nothing = meaning_of(arch_macros, compiler, "").empty() && compiler.id == "cc";
  // A known compiler that names no system builds for a bare board.
  const char* without_os = says_nothing ? "unknown" : "none";
  target.arch = meaning_of(arch_macros, compiler, "unknown");
  target.os = meaning_of(os_macros, compiler, without_os);
  target.libc = meaning_of(libc_macros, compiler, "unknown");
  const bool big = is_one_of(macro_text(compiler, "__BYTE_ORDER__"), {"__ORDER_BIG_ENDIAN__", "4321"}) ||
                   compiler.macros.contains("__BIG_ENDIAN__");
  target.endian = big ? "big" : "little";
  const bool wide = compiler.macros.contains("__LP64__") || compiler.macros.contains("_WIN64");
  const int implied_size = wide ? 8 : 4;
  target.pointer_size =
      static_cast<int>(parse_integer(macro_text(compiler, "__SIZEOF_POINTER__")).value_or(implied_size));
  if (target.arch == "riscv")
    target.arch = target.pointer_size == 8 ? "riscv64" : "riscv32";
  if (target.arch == "ppc64" && !big)
    target.arch = "ppc64le";
  return target;
}

bool is_flag(const std::string& word) {
  return starts_with_any(word, {"-", "@"}) || (word.starts_with('/') && !file_state(word).executable);
}

/// How many words name the program: all up to the last one that is an executable, as in `nice -n 5 gcc`, and any
/// subcommand after it, as in `zig cc`.
std::size_t program_length(const Words& words, const WorkingContext& context) {
  const bool runs_another =
      is_one_of(path_text(to_path(words[0]).stem()), {"env", "nice", "xcrun", "timeout", "taskset"});
  std::size_t length = 1;
  while (runs_another && length < words.size() && !find_program(words[length], context))
    ++length;
  while (length < words.size() && !is_flag(words[length]))
    ++length;
  return length;
}

/// Replaces the driver's name within a path such as /opt/bin/aarch64-linux-gnu-gcc-12.
std::optional<std::string> sibling_name(std::string path, Language wanted) {
  const std::size_t name_start = path.find_last_of("/\\") + 1;
  for (const DriverNames& family : driver_names()) {
    if (!family.contains(wanted))
      continue;
    for (const auto& [language, name] : family) {
      const std::size_t at = path.rfind(name);
      if (language != wanted && at != std::string::npos && at >= name_start)
        return path.replace(at, name.size(), family.at(wanted));
    }
  }
  return std::nullopt;
}

} // namespace

Compiler locate_compiler(Language language, const Words& command, std::string& missing, const WorkingContext& context) {
  Compiler compiler;
  compiler.context = context;
  compiler.language = language;
  const auto located = [&](const std::string& word) {
    const std::optional<fs::path> path = find_program(word, context);
    if (!path && missing.empty())
      missing = word;
    return path ? path_text(*path) : word;
  };
  auto next = command.begin();
  for (; next + 1 != command.end() && is_launcher(*next) && !is_flag(next[1]); ++next)
    compiler.launcher.push_back(located(*next));
  const auto end = next + static_cast<std::ptrdiff_t>(program_length({next, command.end()}, context));
  compiler.program.push_back(located(*next));
  // Later words that are files, as in `sh wrapper.sh`, must be found from any folder.
  for (++next; next != end; ++next) {
    std::string word = *next;
    const std::string path = context.resolve(word);
    if (file_state(path).kind == FileState::Kind::file && contains_any(word, {".", "/"}))
      word = path_text(fs::absolute(to_path(path)));
    compiler.program.push_back(word);
  }
  compiler.arguments.assign(end, command.end());
  return compiler;
}

Words command_of_another_language(const ToolchainRequest& request, Language language) {
  for (const LanguageInfo& row : languages())
    if (row.language != language && is_c_or_cxx(row.language) && !(request.*row.command).empty())
      return without_roles(request.*row.command, {FlagRole::standard});
  return {};
}

std::vector<Words> sibling_commands(const Words& command, Language wanted) {
  std::vector<Words> siblings;
  for (std::size_t index = 0; index < command.size(); ++index) {
    const std::string& word = command[index];
    if (is_launcher(word) || word.starts_with('-'))
      continue;
    if (const std::optional<std::string> sibling = sibling_name(word, wanted)) {
      siblings.push_back(command);
      siblings.back()[index] = *sibling;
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
  append(names, split_words(other_identity_macros));
  for (const CompilerInfo& row : known_compilers())
    append_new(names, concat(row.macros, row.version_macros));
  for (const std::string& name : names)
    source += format_text("#ifdef {0}\nbuildprobe_macro \"{0}\" {0}\n#endif\n", name);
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
    // Flang lists the clock too.
    if (is_identifier(name) && !is_one_of(name, {"__DATE__", "__TIME__"}))
      macros[name] = trim(line.substr(end));
  }
  return macros;
}

void read_identity(Compiler& compiler) {
  read_id_and_version(compiler);
  compiler.target = read_target(compiler);
  compiler.cxx_library = meaning_of(cxx_library_macros, compiler, "");
}

std::map<std::string, Words> macro_meanings() {
  const auto rows_of = [](const auto& table) {
    Words rows;
    for (const MacroMeaning& entry : table)
      rows.push_back(format_text("{}={}", entry.macro, entry.meaning));
    return rows;
  };
  return {{"arch", rows_of(arch_macros)},
          {"os", rows_of(os_macros)},
          {"libc", rows_of(libc_macros)},
          {"library", rows_of(cxx_library_macros)}};
}

bool are_other_machines(const Target& one, const Target& other) {
  const auto differs = [&](std::string Target::*part) {
    return one.*part != other.*part && one.*part != "unknown" && other.*part != "unknown";
  };
  return differs(&Target::arch) || differs(&Target::os);
}

Target target_of_triple(std::string_view triple) {
  struct System {
    std::string_view mark, os, libc;
  };
  // The first whose mark is in the triple decides.
  constexpr System systems[] = {
      {"android", "android", "bionic"},  {"linux-musl", "linux", "musl"},     {"linux-gnu", "linux", "glibc"},
      {"linux", "linux", "unknown"},     {"darwin", "macos", "apple"},        {"macos", "macos", "apple"},
      {"mingw", "windows", "mingw"},     {"windows-gnu", "windows", "mingw"}, {"windows", "windows", "msvcrt"},
      {"freebsd", "freebsd", "unknown"}, {"openbsd", "openbsd", "unknown"},   {"netbsd", "netbsd", "unknown"},
      {"solaris", "solaris", "unknown"}, {"aix", "aix", "unknown"},           {"", "unknown", "unknown"}};
  const System& system = *std::find_if(std::begin(systems), std::end(systems),
                                       [&](const System& row) { return contains(triple, row.mark); });
  const std::string arch = arch_of_triple(triple);
  const bool is_big = is_one_of(arch, {"ppc", "ppc64", "s390", "s390x", "mips", "mips64"}) ||
                      arch.starts_with("sparc") || contains(triple, "_be-");
  return {arch, std::string(system.os), is_big ? "big" : "little", std::string(system.libc),
          contains_any(arch, {"64", "s390x", "sparcv9"}) ? 8 : 4};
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
