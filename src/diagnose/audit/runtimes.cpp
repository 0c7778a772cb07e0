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
    if (is_loaded_one(loaded.binary))
      runtimes.push_back({loaded.binary.path, loaded.parent != nullptr ? loaded.parent : &loaded});
    for (const auto& [name, library] : loaded.found)
      if (library == nullptr && is_named(name) && absent.insert(to_lower(name)).second)
        runtimes.push_back({name, &loaded});
  }
  return runtimes;
}

Finding doubled_finding(Finding finding, const std::vector<Runtime>& runtimes) {
  Words names;
  Words lines;
  Words commands;
  for (const Runtime& runtime : runtimes) {
    const bool is_named = runtime.user->binary.path == runtime.name;
    names.push_back(leaf_name(runtime.name) + (is_named ? "" : " (for " + display_name(*runtime.user) + ")"));
    lines.push_back(runtime.name);
    for (const Loaded* user = is_named ? nullptr : runtime.user; user != nullptr; user = user->parent)
      lines.back() += " <- " + display_name(*user);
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

/// A symbol that shows the file to be compiled for one string ABI of libstdc++; empty if it has none.
std::string string_abi_witness(const Binary& binary, bool new_abi) {
  const auto shows = [&](const std::string& name) {
    return new_abi ? contains(name, "St7__cxx1112basic_string")
                   : starts_with_any(name, {"_ZNSs", "_ZNKSs", "__ZNSs", "__ZNKSs"});
  };
  for (const Import& symbol : binary.imports)
    if (shows(symbol.name))
      return symbol.name;
  return {};
}

void check_string_abis(const LoadSet& set, Findings& findings) {
  const Loaded* users[2] = {nullptr, nullptr};
  std::string witnesses[2];
  for (const Loaded& loaded : set) {
    const std::string shown[2] = {string_abi_witness(loaded.binary, false), string_abi_witness(loaded.binary, true)};
    const std::size_t abi = shown[0].empty() ? 1 : 0;
    if ((!loaded.is_system || loaded.origin == Loaded::Origin::named) && shown[0].empty() != shown[1].empty() &&
        users[abi] == nullptr) {
      users[abi] = &loaded;
      witnesses[abi] = display_name(loaded) + " imports " + shown[abi];
    }
  }
  if (users[0] != nullptr && users[1] != nullptr)
    findings.push_back({.code = "abi-mismatch",
                        .message = "Mixed string ABIs: " + display_name(*users[0]) +
                                   " was compiled with _GLIBCXX_USE_CXX11_ABI=0 and " + display_name(*users[1]) +
                                   " with 1. A std::string or std::list that passes between them is misread",
                        .fix = "Compile both with one value of _GLIBCXX_USE_CXX11_ABI, unless they share only C types",
                        .evidence = witnesses[0] + "\n" + witnesses[1],
                        .reproduce = quote_command(BinaryTools::imports_command(users[0]->binary))});
}

} // namespace

Findings check_runtimes(const LoadSet& set) {
  Findings findings;
  if (const auto openmp = runtimes_in(set, is_openmp_runtime, names_openmp); openmp.size() > 1)
    findings.push_back(doubled_finding({.code = "two-openmp-runtimes",
                                        .severity = Severity::error,
                                        .message = "More than one OpenMP runtime would be in one process: ",
                                        .fix = "Link every library with one runtime. LLVM's libomp also serves code "
                                               "that GCC compiled"},
                                       openmp));
  std::vector<Runtime> libraries = cxx_libraries(set, "libstdc++");
  const std::vector<Runtime> llvm = cxx_libraries(set, "libc++");
  libraries.insert(libraries.end(), llvm.begin(), llvm.end());
  if (libraries.size() > 1)
    findings.push_back(doubled_finding({.code = "abi-mismatch",
                                        .message = "Two C++ libraries would be in one process, and their types and "
                                                   "exceptions do not mix: ",
                                        .fix = "Build every library with one -stdlib, and ship one copy of it"},
                                       libraries));
  check_string_abis(set, findings);
  return findings;
}

} // namespace buildprobe
