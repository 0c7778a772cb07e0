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

bool defines(const Binary& binary, const Import& symbol) {
  const auto found = binary.exports.find(symbol.name);
  return found != binary.exports.end() &&
         (symbol.version.empty() || has_word(found->second, symbol.version) || has_word(found->second, ""));
}

/// An absent library is trusted.
bool offers(const Loaded* library, const Import& symbol, int depth = 0) {
  if (library == nullptr || defines(library->binary, symbol))
    return true;
  const auto& dependencies = library->binary.dependencies;
  return depth < 8 && std::any_of(dependencies.begin(), dependencies.end(), [&](const Dependency& dependency) {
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
class AbiTwins {
public:
  struct Twin {
    std::string symbol;
    const Loaded* library = nullptr;
  };
  explicit AbiTwins(const LoadSet& set) : set_(set) {}

  const Twin* find(const std::string& symbol) {
    if (!starts_with_any(symbol, {"_Z", "__Z"}))
      return nullptr;
    if (!std::exchange(indexed_, true))
      for (const Loaded& loaded : set_)
        for (const auto& exported : loaded.binary.exports)
          if (contains_any(exported.first, {"cxx11", "Ss", "St"}) || !loaded.is_system)
            twins_.emplace(abi_neutral_name(exported.first), Twin{exported.first, &loaded});
    const auto found = twins_.find(abi_neutral_name(symbol));
    // Constructors come in variants that demangle alike.
    return found == twins_.end() || demangle(found->second.symbol) == demangle(symbol) ? nullptr : &found->second;
  }

private:
  const LoadSet& set_;
  bool indexed_ = false;
  std::map<std::string, Twin> twins_;
};

bool is_python_module(const Binary& binary) {
  return std::any_of(binary.exports.begin(), binary.exports.end(), [](const auto& exported) {
    return starts_with_any(exported.first, {"PyInit_", "_PyInit_"});
  });
}

Finding abi_twin_finding(const Loaded& user, const Import& symbol, const AbiTwins::Twin& twin) {
  const bool other_library = contains(symbol.name, "St3__1") != contains(twin.symbol, "St3__1");
  const std::string wanted = contains(symbol.name, "cxx11") ? "1" : "0";
  const std::string given = wanted == "1" ? "0" : "1";
  const std::string provider = display_name(*twin.library);
  return {.code = "abi-mismatch",
          .severity = Severity::error,
          .message = display_name(user) + " needs " + demangle(symbol.name) + ", which " + provider + " has only for " +
                     (other_library ? "the other C++ library: one uses libstdc++ and one libc++"
                                    : "the other string ABI: they differ in _GLIBCXX_USE_CXX11_ABI"),
          .fix = other_library ? "Build both with one -stdlib"
                               : "Compile " + display_name(user) + " with -D_GLIBCXX_USE_CXX11_ABI=" + given + ", or " +
                                     provider + " with -D_GLIBCXX_USE_CXX11_ABI=" + wanted,
          .evidence = "needed:   " + symbol.name + "\nprovided: " + twin.symbol,
          .reproduce = quote_command(BinaryTools::imports_command(user.binary))};
}

Finding unresolved_finding(const Loaded& user, const std::vector<const Import*>& symbols) {
  Words names;
  Words lines;
  bool all_bound = true;
  for (const Import* symbol : symbols) {
    const bool underscored = user.binary.format == BinaryFormat::mach_o && !symbol->name.starts_with("__Z");
    names.push_back(demangle(symbol->name.substr(underscored && symbol->name.starts_with('_') ? 1 : 0)));
    lines.push_back(symbol->name + (symbol->version.empty() ? "" : "@" + symbol->version) +
                    (names.back() == symbol->name ? "" : "  " + names.back()) +
                    (symbol->library.empty() ? "" : "  expected in " + symbol->library));
    all_bound = all_bound && !symbol->library.empty();
  }
  return {.code = "unresolved-symbol",
          .severity = Severity::error,
          .message = display_name(user) + " needs " + counted(names.size(), "symbol") +
                     " that nothing provides: " + listing(names, symbols_in_message),
          .fix = all_bound
                     ? "Ship the version of the library that it was linked with"
                     : "Link in the source file or library that was left out. For a plug-in, name the program that "
                       "loads it with --host",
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

void check_symbols_of(const Loaded& user, const LoadSet& set, AbiTwins& twins, Findings& findings) {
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
    else if (const AbiTwins::Twin* twin = twins.find(symbol.name); twin == nullptr)
      unresolved.push_back(&symbol);
    else if (mismatched.insert(twin->library).second)
      findings.push_back(abi_twin_finding(user, symbol, *twin));
  }
  if (python_symbols > 0)
    findings.push_back({.code = "host-symbols",
                        .severity = Severity::note,
                        .message = display_name(user) + " is a Python module, and is trusted to get " +
                                   counted(python_symbols, "symbol") + " from the interpreter",
                        .fix = "To check them, name the interpreter with --host"});
  // In ELF's flat namespace, the symbols of an absent library cannot be told from others. That library is the finding.
  const bool is_elf = user.binary.format == BinaryFormat::elf;
  if (unresolved.empty() || (is_elf && !absent_dependencies(user, false).empty()))
    return;
  findings.push_back(unresolved_finding(user, unresolved));
  if (const Words absent = absent_dependencies(user, true); is_elf && !absent.empty()) {
    findings.back().severity = Severity::warning;
    findings.back().message += ". They may come from " + listing(absent) + ", which this machine lacks";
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
      lines.push_back(demangle(symbol.name) + "@" + symbol.version);
  const bool unversioned = library.format == BinaryFormat::elf && library.versions.empty();
  findings.push_back({.code = "missing-symbol-version",
                      .severity = unversioned ? Severity::warning : Severity::error,
                      .message = display_name(user) + " needs " + listing(missing) + " of " + dependency.name +
                                 ", which " + library.path + " lacks",
                      .fix = "Ship the " + dependency.name + " that it was linked with, or link against the older one",
                      .evidence = limited_lines(lines, symbols_in_evidence),
                      .reproduce = quote_command(BinaryTools::imports_command(library))});
}

} // namespace

std::string display_name(const Loaded& loaded) {
  return loaded.binary.path + (loaded.binary.slice.empty() ? "" : " (" + loaded.binary.slice + ")");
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
                          .message = display_name(user) + " needs " + name + ", which cannot be found",
                          .fix = "Install or ship it. If it will be found at run time, name it too, or give its folder "
                                 "with --library-dir",
                          .evidence = "depends on " + name,
                          .reproduce = reproduce});
    for (const std::string& name : user.found_only_beside)
      findings.push_back({.code = "library-not-on-path",
                          .severity = Severity::note,
                          .message = display_name(user) + " needs " + name +
                                     ", which lies beside it, where the loader is not told to look",
                          .fix = user.binary.format == BinaryFormat::elf ? "Link with -Wl,-rpath,'$ORIGIN'"
                                                                         : "Link with -Wl,-rpath,@loader_path",
                          .reproduce = reproduce});
    for (const Dependency& dependency : user.binary.dependencies)
      if (const Loaded* library = user.found.at(dependency.name))
        check_versions(user, dependency, library->binary, findings);
  }
  if (!absent_system.empty())
    findings.push_back({.code = "system-library-absent",
                        .severity = Severity::note,
                        .message = "Not on this machine: " + listing(absent_system) +
                                   ". Symbols bound to a library of the system or compiler are trusted",
                        .fix = "To check them, give their folder with --library-dir or --sysroot"});
  return findings;
}

Findings check_symbols(const LoadSet& set) {
  Findings findings;
  AbiTwins twins(set);
  for (const Loaded& user : set)
    // The debugger that loads libthread_db provides its ps_ functions.
    if (user.is_examined() && !user.binary.name.starts_with("libthread_db."))
      check_symbols_of(user, set, twins, findings);
  return findings;
}

} // namespace buildprobe
