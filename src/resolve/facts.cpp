#include "resolve/facts.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "model/language.hpp"
#include "model/names.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// CMake's "80-real;90" as PyTorch and its kin write it: "8.0;9.0+PTX". Empty for a word such as `all`.
std::string compute_capabilities(const Words& architectures) {
  Words capabilities;
  for (const std::string& architecture : architectures) {
    std::string name = architecture.substr(0, architecture.find('-'));
    const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
    if (digits < 2)
      return "";
    name.insert(digits - 1, ".");
    capabilities.push_back(architecture.ends_with("-real") ? name : name + "+PTX");
  }
  return join(capabilities, ";");
}

std::map<std::string, std::string> all_facts(const Report& report) {
  const Target& target = report.toolchain.target;
  std::map<std::string, std::string> facts{{"target.arch", target.arch},
                                           {"target.os", target.os},
                                           {"target.endian", target.endian},
                                           {"target.libc", target.libc},
                                           {"target.pointer_size", std::to_string(target.pointer_size)},
                                           {"target.baseline", report.baseline},
                                           {"build.arch", host_arch()},
                                           {"build.os", host_os()}};
  for (const auto& [language, compiler] : report.toolchain.compilers) {
    const std::string prefix = format_text("compilers.{}.", language_key(language));
    facts[prefix + "id"] = compiler.id;
    facts[prefix + "version"] = compiler.version;
    facts[prefix + "dialect"] = name_of(compiler.dialect);
    facts[prefix + "triple"] = compiler.triple;
    if (language == Language::cxx)
      facts[prefix + "library"] = compiler.cxx_library;
    if (language == Language::cuda) {
      facts[prefix + "architectures"] = join(report.toolchain.cuda.architectures, ";");
      facts[prefix + "capabilities"] = compute_capabilities(report.toolchain.cuda.architectures);
    }
  }
  return facts;
}

} // namespace

const Words& fact_names() {
  static const Words names = [] {
    Report complete;
    for (const LanguageInfo& row : languages())
      complete.toolchain.compilers[row.language] = {};
    Words all;
    for (const auto& fact : all_facts(complete))
      all.push_back(fact.first);
    return all;
  }();
  return names;
}

std::string fact_spelling(const std::string& name, const std::string& text) {
  static const std::map<std::string, std::string> ours{
      {"arm64", "aarch64"},   {"amd64", "x86_64"},    {"x64", "x86_64"},   {"x86-64", "x86_64"},
      {"i386", "x86"},        {"i686", "x86"},        {"darwin", "macos"}, {"macosx", "macos"},
      {"osx", "macos"},       {"win32", "windows"},   {"gnu", "gcc"},      {"appleclang", "apple-clang"},
      {"llvmflang", "flang"}, {"llvm-flang", "flang"}};
  if (!name.ends_with(".arch") && !name.ends_with(".os") && !name.ends_with(".id"))
    return text;
  if (name == "compilers.fortran.id" && is_one_of(to_lower(text), {"gnu", "gcc"}))
    return "gfortran";
  const auto found = ours.find(to_lower(text));
  if (found == ours.end())
    return to_lower(text);
  return found->second;
}

std::optional<std::string> fact_value(const std::string& name, const Report& report) {
  const auto facts = all_facts(report);
  const auto found = facts.find(name);
  if (found == facts.end())
    return std::nullopt;
  return found->second;
}

} // namespace buildprobe
