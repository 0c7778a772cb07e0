// Binds each import as the loader would. Mach-O and PE name the library that must define a symbol; ELF takes it from
// any file in the process. An import that nothing defines is looked for again with the marks of the C++ ABI taken out
// of its name, since "built with another std::string" helps far more than "undefined symbol".
#include "base/format.hpp"
#include "base/host.hpp"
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
  if (found == binary.exports.end())
    return false;
  if (symbol.version.empty())
    return !binary.retired_exports.contains(symbol.name);
  return has_word(found->second, symbol.version) || has_word(found->second, "");
}

/// The first file of the process that defines it. A program's copy of a variable is filled from another file.
const Loaded* provider_of(const Import& symbol, const Loaded& user, const LoadSet& set) {
  for (const Loaded& loaded : set)
    if (!(symbol.copy_size && &loaded == &user) && defines(loaded.binary, symbol))
      return &loaded;
  return nullptr;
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
  return provider_of(symbol, user, set) != nullptr;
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
  bool all_lazy = environment_variable("LD_BIND_NOW").value_or("").empty();
  for (const Import* symbol : symbols) {
    names.push_back(name_in_source(symbol->name, user.binary.format));
    std::string& line = lines.emplace_back(symbol->name);
    if (!symbol->version.empty())
      line += "@" + symbol->version;
    if (names.back() != symbol->name)
      line += "  " + names.back();
    if (!symbol->library.empty())
      line += "  expected in " + symbol->library;
    if (symbol->copy_size)
      line += "  (a variable that the program copies as it starts)";
    all_lazy = all_lazy && symbol->is_lazy;
    all_bound = all_bound && !symbol->library.empty();
  }
  const char* fix =
      "Link in the source file or library that was left out. For a plug-in, name the program that loads it with --host";
  if (all_bound)
    fix = "Ship the version of the library that it was linked with";
  std::string evidence = limited_lines(lines, symbols_in_evidence);
  if (all_lazy)
    evidence += "\nWith lazy binding the file still loads, and the first such call ends the process";
  return {.code = "unresolved-symbol",
          .severity = Severity::error,
          .message = format_text("{} needs {} that nothing provides: {}", display_name(user),
                                 counted(names.size(), "symbol"), listing(names, symbols_in_message)),
          .fix = fix,
          .evidence = evidence,
          .reproduce = quote_command(BinaryTools::imports_command(user.binary))};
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

/// The library then works on the program's copy, and runs over its end.
void check_copied_variables(const Loaded& user, const LoadSet& set, Findings& findings) {
  for (const Import& symbol : user.binary.imports) {
    const Loaded* provider = symbol.copy_size ? provider_of(symbol, user, set) : nullptr;
    if (provider == nullptr)
      continue;
    const auto& sizes = provider->binary.variable_sizes;
    auto size = sizes.find(symbol.name + "@" + symbol.version);
    if (size == sizes.end())
      size = sizes.find(symbol.name);
    if (size == sizes.end() || size->second <= *symbol.copy_size)
      continue;
    findings.push_back({.code = "variable-grew",
                        .message = format_text("{} has room for {} of the variable {}, which has {} in {}",
                                               display_name(user), counted(*symbol.copy_size, "byte"),
                                               demangle(symbol.name), size->second, display_name(*provider)),
                        .fix = "Link the program again, against this library",
                        .reproduce = quote_command(BinaryTools::imports_command(provider->binary))});
  }
}

/// A library of the system may count on a host that was not named. As a program starts, there is no such excuse.
bool must_resolve(const Loaded& user) {
  // The debugger that loads libthread_db provides its ps_ functions.
  return user.starts_with_program() || (user.is_examined() && !user.binary.name.starts_with("libthread_db."));
}

} // namespace

Findings check_symbols(const LoadSet& set) {
  Findings findings;
  AbiVariants variants(set);
  for (const Loaded& user : set)
    if (must_resolve(user)) {
      check_symbols_of(user, set, variants, findings);
      check_copied_variables(user, set, findings);
    }
  return findings;
}

} // namespace buildprobe
