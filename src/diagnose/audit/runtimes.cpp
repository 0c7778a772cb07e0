#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/audit/checks.hpp"
#include "diagnose/audit/listings.hpp"
#include "diagnose/wording.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// A library of which a process should hold one.
struct Runtime {
  std::string name; ///< Its path, or its name if it is absent.
  const Loaded* user = nullptr;
};

bool exports_c_name(const Binary& binary, const std::string& name) {
  return binary.exports.contains(name) || binary.exports.contains("_" + name);
}

bool names_openmp(const std::string& name) {
  return starts_with_any(to_lower(leaf_name(name)), {"libgomp.", "libgomp-", "libomp.", "libomp-", "libomp5",
                                                     "libomp140", "libiomp5", "vcomp", "libnvomp"});
}

/// By what it defines, since packagers rename these libraries and link them statically.
bool is_openmp_runtime(const Binary& binary) {
  return exports_c_name(binary, "omp_get_thread_num") &&
         (exports_c_name(binary, "GOMP_barrier") || exports_c_name(binary, "__kmpc_fork_call") ||
          exports_c_name(binary, "_vcomp_fork"));
}

/// The members of the set that pass `is_loaded_one`, and the absent dependencies whose names pass `is_named`.
template <class LoadedTest, class NameTest>
std::vector<Runtime> runtimes_in(const LoadSet& set, LoadedTest is_loaded_one, NameTest is_named) {
  std::vector<Runtime> runtimes;
  std::set<std::string> absent;
  for (const Loaded& loaded : set) {
    const Loaded* user = loaded.parent != nullptr ? loaded.parent : &loaded;
    if (is_loaded_one(loaded.binary))
      runtimes.push_back({loaded.binary.path, user});
    for (const auto& [name, library] : loaded.found)
      if (library == nullptr && is_named(name) && absent.insert(to_lower(name)).second)
        runtimes.push_back({name, &loaded});
  }
  return runtimes;
}

Finding duplicate_runtime_finding(Finding finding, const std::vector<Runtime>& runtimes) {
  Words names;
  Words lines;
  Words commands;
  for (const Runtime& runtime : runtimes) {
    names.push_back(leaf_name(runtime.name));
    lines.push_back(runtime.name);
    const bool is_dependency = runtime.user->binary.path != runtime.name;
    if (is_dependency) {
      names.back() += format_text(" (for {})", display_name(*runtime.user));
      for (const Loaded* user = runtime.user; user != nullptr; user = user->parent)
        lines.back() += " <- " + display_name(*user);
    }
    append_new(commands, {quote_command(BinaryTools::imports_command(runtime.user->binary))});
  }
  finding.message += listing(names);
  finding.evidence = join(lines, "\n");
  finding.reproduce = join(commands, "; ");
  return finding;
}

std::vector<Runtime> cxx_libraries(const LoadSet& set, const std::string& stem) {
  const auto is_named = [&](const std::string& name) {
    return starts_with_any(leaf_name(name), {stem + ".", stem + "-", stem + "_shared."});
  };
  return runtimes_in(
      set, [&](const Binary& binary) { return is_named(binary.path); }, is_named);
}

/// A file that was compiled for one string ABI of libstdc++, and an import that shows it.
struct StringAbiUser {
  const Loaded* file = nullptr;
  std::string symbol;
};

/// By the mangled names of `std::string` and of `std::__cxx11::basic_string`.
bool is_old_string_symbol(const Import& symbol) {
  return starts_with_any(symbol.name, {"_ZNSs", "_ZNKSs", "__ZNSs", "__ZNKSs"});
}
bool is_new_string_symbol(const Import& symbol) { return contains(symbol.name, "St7__cxx1112basic_string"); }

/// The first file that imports symbols of one ABI and none of the other. One that has both is meant to serve both.
StringAbiUser first_string_abi_user(const LoadSet& set, bool (*is_of_abi)(const Import&),
                                    bool (*is_of_other_abi)(const Import&)) {
  for (const Loaded& loaded : set) {
    if (loaded.is_system && loaded.origin != Loaded::Origin::named)
      continue;
    const std::vector<Import>& imports = loaded.binary.imports;
    const auto symbol = std::find_if(imports.begin(), imports.end(), is_of_abi);
    if (symbol != imports.end() && std::none_of(imports.begin(), imports.end(), is_of_other_abi))
      return {&loaded, symbol->name};
  }
  return {};
}

void check_string_abis(const LoadSet& set, Findings& findings) {
  const StringAbiUser old_abi = first_string_abi_user(set, is_old_string_symbol, is_new_string_symbol);
  const StringAbiUser new_abi = first_string_abi_user(set, is_new_string_symbol, is_old_string_symbol);
  if (old_abi.file == nullptr || new_abi.file == nullptr)
    return;
  const std::string old_name = display_name(*old_abi.file);
  const std::string new_name = display_name(*new_abi.file);
  findings.push_back(
      {.code = "abi-mismatch",
       .message = format_text("Mixed string ABIs: {} was compiled with _GLIBCXX_USE_CXX11_ABI=0 and {} with 1. A "
                              "std::string or std::list that passes between them is misread",
                              old_name, new_name),
       .fix = "Compile both with one value of _GLIBCXX_USE_CXX11_ABI, unless they share only C types",
       .evidence = format_text("{} imports {}\n{} imports {}", old_name, old_abi.symbol, new_name, new_abi.symbol),
       .reproduce = quote_command(BinaryTools::imports_command(old_abi.file->binary))});
}

} // namespace

Findings check_runtimes(const LoadSet& set) {
  Findings findings;
  if (const auto openmp = runtimes_in(set, is_openmp_runtime, names_openmp); openmp.size() > 1)
    findings.push_back(
        duplicate_runtime_finding({.code = "two-openmp-runtimes",
                                   .severity = Severity::error,
                                   .message = "More than one OpenMP runtime would be in one process: ",
                                   .fix = "Link every library with one runtime. LLVM's libomp also serves code "
                                          "that GCC compiled"},
                                  openmp));
  std::vector<Runtime> libraries = cxx_libraries(set, "libstdc++");
  const std::vector<Runtime> llvm = cxx_libraries(set, "libc++");
  libraries.insert(libraries.end(), llvm.begin(), llvm.end());
  if (libraries.size() > 1)
    findings.push_back(
        duplicate_runtime_finding({.code = "abi-mismatch",
                                   .message = "Two C++ libraries would be in one process, and their types and "
                                              "exceptions do not mix: ",
                                   .fix = "Build every library with one -stdlib, and ship one copy of it"},
                                  libraries));
  check_string_abis(set, findings);
  return findings;
}

} // namespace buildprobe
