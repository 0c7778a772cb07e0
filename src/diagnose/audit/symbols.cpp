// Binds each import as the loader would. Mach-O and PE name the library that must define a symbol; ELF takes it from
// any file in the process. An import that nothing defines is looked for again with the marks of the C++ ABI taken out
// of its name, since "built with another std::string" helps far more than "undefined symbol".
#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/audit/checks.hpp"
#include "diagnose/audit/listings.hpp"
#include "diagnose/demangle.hpp"
#include "diagnose/wording.hpp"

#include <algorithm>
#include <utility>

namespace buildprobe {
namespace {

constexpr std::size_t symbols_in_message = 10;
constexpr std::size_t symbols_in_evidence = 200;
/// Libraries may re-export each other in a cycle.
constexpr int deepest_reexport = 8;

bool defines(const Binary& binary, const Import& symbol) {
  const auto found = binary.exports.find(symbol.name);
  return found != binary.exports.end() &&
         (symbol.version.empty() || has_word(found->second, symbol.version) || has_word(found->second, ""));
}

/// Whether the library, or one that it re-exports, defines the symbol. One that is absent is taken to.
bool offers(const Loaded* library, const Import& symbol, int depth = 0) {
  if (library == nullptr || defines(library->binary, symbol))
    return true;
  const auto& dependencies = library->binary.dependencies;
  return depth < deepest_reexport &&
         std::any_of(dependencies.begin(), dependencies.end(), [&](const Dependency& dependency) {
           return dependency.reexported && offers(library->found.at(dependency.name), symbol, depth + 1);
         });
}

bool is_resolved(const Import& symbol, const Loaded& user, const LoadSet& set) {
  if (symbol.weak)
    return true;
  if (const auto bound = user.found.find(symbol.library); bound != user.found.end()) {
    if (user.binary.format != BinaryFormat::elf || bound->second == nullptr)
      return offers(bound->second, symbol);
    // check_libraries reports a version that is missing as a whole.
    if (!bound->second->binary.versions.empty() && !bound->second->binary.versions.contains(symbol.version))
      return true;
  }
  return std::any_of(set.begin(), set.end(), [&](const Loaded& loaded) { return defines(loaded.binary, symbol); });
}

/// The same under either string ABI and either C++ library.
std::string abi_neutral_name(const std::string& symbol) {
  std::string name = replace_all(demangle(symbol), " >", ">");
  for (const char* mark : {"__cxx11::", "[abi:cxx11]", "__1::", "__ndk1::"})
    name = replace_all(name, mark, "");
  name = replace_all(name, "std::basic_string<char, std::char_traits<char>, std::allocator<char>>", "std::string");
  return replace_all(name, "std::basic_ostream<char, std::char_traits<char>>", "std::ostream");
}

/// Finds a definition that differs from a wanted symbol only in its C++ ABI.
class AbiVariants {
public:
  struct Variant {
    std::string symbol;
    const Loaded* library = nullptr;
  };
  explicit AbiVariants(const LoadSet& set) : set_(set) {}

  const Variant* find(const std::string& symbol) {
    if (!starts_with_any(symbol, {"_Z", "__Z"}))
      return nullptr;
    if (!std::exchange(indexed_, true))
      for (const Loaded& loaded : set_)
        for (const auto& exported : loaded.binary.exports)
          if (contains_any(exported.first, {"cxx11", "Ss", "St"}) || !loaded.is_system)
            variants_.emplace(abi_neutral_name(exported.first), Variant{exported.first, &loaded});
    const auto found = variants_.find(abi_neutral_name(symbol));
    // A constructor has several symbols that demangle alike, and that is no difference of ABI.
    if (found == variants_.end() || demangle(found->second.symbol) == demangle(symbol))
      return nullptr;
    return &found->second;
  }

private:
  const LoadSet& set_;
  bool indexed_ = false;
  std::map<std::string, Variant> variants_;
};

bool is_python_module(const Binary& binary) {
  return std::any_of(binary.exports.begin(), binary.exports.end(), [](const auto& exported) {
    return starts_with_any(exported.first, {"PyInit_", "_PyInit_"});
  });
}

Finding abi_mismatch_finding(const Loaded& user, const Import& symbol, const AbiVariants::Variant& variant) {
  const std::string provider = display_name(*variant.library);
  Finding finding{.code = "abi-mismatch",
                  .severity = Severity::error,
                  .message = format_text("{} needs {}, which {} has only for ", display_name(user),
                                         demangle(symbol.name), provider),
                  .evidence = format_text("needed:   {}\nprovided: {}", symbol.name, variant.symbol),
                  .reproduce = quote_command(BinaryTools::imports_command(user.binary))};
  constexpr std::string_view libcxx_namespace = "St3__1"; // std::__1
  if (contains(symbol.name, libcxx_namespace) != contains(variant.symbol, libcxx_namespace)) {
    finding.message += "the other C++ library: one uses libstdc++ and one libc++";
    finding.fix = "Build both with one -stdlib";
  } else {
    const int wanted = contains(symbol.name, "cxx11") ? 1 : 0;
    finding.message += "the other string ABI: they differ in _GLIBCXX_USE_CXX11_ABI";
    finding.fix = format_text("Compile {} with -D_GLIBCXX_USE_CXX11_ABI={}, or {} with -D_GLIBCXX_USE_CXX11_ABI={}",
                              display_name(user), 1 - wanted, provider, wanted);
  }
  return finding;
}

/// As the source spells it. Mach-O puts an underscore before every name, which `demangle` allows for in C++ ones.
std::string name_in_source(const std::string& symbol, BinaryFormat format) {
  if (format == BinaryFormat::mach_o && symbol.starts_with('_') && !symbol.starts_with("__Z"))
    return demangle(symbol.substr(1));
  return demangle(symbol);
}

Finding unresolved_finding(const Loaded& user, const std::vector<const Import*>& symbols) {
  Words names;
  Words lines;
  bool all_bound = true;
  for (const Import* symbol : symbols) {
    names.push_back(name_in_source(symbol->name, user.binary.format));
    std::string& line = lines.emplace_back(symbol->name);
    if (!symbol->version.empty())
      line += "@" + symbol->version;
    if (names.back() != symbol->name)
      line += "  " + names.back();
    if (!symbol->library.empty())
      line += "  expected in " + symbol->library;
    all_bound = all_bound && !symbol->library.empty();
  }
  const char* fix =
      "Link in the source file or library that was left out. For a plug-in, name the program that loads it with --host";
  if (all_bound)
    fix = "Ship the version of the library that it was linked with";
  return {.code = "unresolved-symbol",
          .severity = Severity::error,
          .message = format_text("{} needs {} that nothing provides: {}", display_name(user),
                                 counted(names.size(), "symbol"), listing(names, symbols_in_message)),
          .fix = fix,
          .evidence = limited_lines(lines, symbols_in_evidence),
          .reproduce = quote_command(BinaryTools::imports_command(user.binary))};
}

Words absent_dependencies(const Loaded& user, bool of_system) {
  Words names;
  for (const Dependency& dependency : user.binary.dependencies)
    if (user.found.at(dependency.name) == nullptr && !dependency.weak &&
        is_system_library(dependency.name, user.binary.format) == of_system)
      names.push_back(dependency.name);
  return names;
}

void check_symbols_of(const Loaded& user, const LoadSet& set, AbiVariants& variants, Findings& findings) {
  const auto is_interpreter = [](const Loaded& loaded) {
    return loaded.binary.is_program && loaded.binary.name.empty();
  };
  const bool awaits_python = is_python_module(user.binary) && std::none_of(set.begin(), set.end(), is_interpreter);
  std::vector<const Import*> unresolved;
  std::set<const Loaded*> mismatched;
  std::size_t python_symbols = 0;
  for (const Import& symbol : user.binary.imports) {
    if (is_resolved(symbol, user, set))
      continue;
    if (awaits_python && starts_with_any(symbol.name, {"Py", "_Py", "__Py"}))
      ++python_symbols;
    else if (const AbiVariants::Variant* variant = variants.find(symbol.name); variant == nullptr)
      unresolved.push_back(&symbol);
    else if (mismatched.insert(variant->library).second)
      findings.push_back(abi_mismatch_finding(user, symbol, *variant));
  }
  if (python_symbols > 0)
    findings.push_back({.code = "host-symbols",
                        .severity = Severity::note,
                        .message = format_text("{} is a Python module, and is trusted to get {} from the interpreter",
                                               display_name(user), counted(python_symbols, "symbol")),
                        .fix = "To check them, name the interpreter with --host"});
  // In ELF's flat namespace, the symbols of an absent library cannot be told from others. That library is the finding.
  const bool is_elf = user.binary.format == BinaryFormat::elf;
  if (unresolved.empty() || (is_elf && !absent_dependencies(user, false).empty()))
    return;
  findings.push_back(unresolved_finding(user, unresolved));
  if (const Words absent = absent_dependencies(user, true); is_elf && !absent.empty()) {
    findings.back().severity = Severity::warning;
    findings.back().message += format_text(". They may come from {}, which this machine lacks", listing(absent));
  }
}

void check_versions(const Loaded& user, const Dependency& dependency, const Binary& library, Findings& findings) {
  Words missing;
  for (const std::string& version : dependency.versions)
    if (!library.versions.contains(version))
      missing.push_back(version);
  if (!dependency.compatibility_version.empty() &&
      compare_versions(library.current_version, dependency.compatibility_version) < 0)
    missing.push_back("version " + dependency.compatibility_version);
  if (missing.empty())
    return;
  Words lines;
  for (const Import& symbol : user.binary.imports)
    if (has_word(missing, symbol.version))
      lines.push_back(format_text("{}@{}", demangle(symbol.name), symbol.version));
  const bool unversioned = library.format == BinaryFormat::elf && library.versions.empty();
  // For a library that has no versions at all, the loader only warns.
  const Severity severity = unversioned ? Severity::warning : Severity::error;
  findings.push_back(
      {.code = "missing-symbol-version",
       .severity = severity,
       .message = format_text("{} needs {} of {}, which {} lacks", display_name(user), listing(missing),
                              dependency.name, library.path),
       .fix = format_text("Ship the {} that it was linked with, or link against the older one", dependency.name),
       .evidence = limited_lines(lines, symbols_in_evidence),
       .reproduce = quote_command(BinaryTools::imports_command(library))});
}

} // namespace

std::string display_name(const Loaded& loaded) {
  if (loaded.binary.slice.empty())
    return loaded.binary.path;
  return format_text("{} ({})", loaded.binary.path, loaded.binary.slice);
}

Findings check_libraries(const LoadSet& set) {
  Findings findings;
  Words absent_system;
  for (const Loaded& user : set) {
    const std::string reproduce = quote_command(BinaryTools::imports_command(user.binary));
    append_new(absent_system, absent_dependencies(user, true));
    for (const std::string& name : absent_dependencies(user, false))
      findings.push_back({.code = "missing-library",
                          .severity = Severity::error,
                          .message = format_text("{} needs {}, which cannot be found", display_name(user), name),
                          .fix = "Install or ship it. If it will be found at run time, name it too, or give its folder "
                                 "with --library-dir",
                          .evidence = "depends on " + name,
                          .reproduce = reproduce});
    const char* own_folder = user.binary.format == BinaryFormat::elf ? "'$ORIGIN'" : "@loader_path";
    for (const std::string& name : user.found_only_beside)
      findings.push_back(
          {.code = "library-not-on-path",
           .severity = Severity::note,
           .message = format_text("{} needs {}, which lies beside it, where the loader is not told to look",
                                  display_name(user), name),
           .fix = format_text("Link with -Wl,-rpath,{}", own_folder),
           .reproduce = reproduce});
    for (const Dependency& dependency : user.binary.dependencies)
      if (const Loaded* library = user.found.at(dependency.name))
        check_versions(user, dependency, library->binary, findings);
  }
  if (!absent_system.empty())
    findings.push_back({.code = "system-library-absent",
                        .severity = Severity::note,
                        .message = format_text(
                            "Not on this machine: {}. Symbols bound to a library of the system or compiler are trusted",
                            listing(absent_system)),
                        .fix = "To check them, give their folder with --library-dir or --sysroot"});
  return findings;
}

Findings check_symbols(const LoadSet& set) {
  Findings findings;
  AbiVariants variants(set);
  for (const Loaded& user : set)
    // The debugger that loads libthread_db provides its ps_ functions.
    if (user.is_examined() && !user.binary.name.starts_with("libthread_db."))
      check_symbols_of(user, set, variants, findings);
  return findings;
}

} // namespace buildprobe
