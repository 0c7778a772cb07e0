#include "resolve/facts.hpp"

#include "base/format.hpp"
#include "model/language.hpp"
#include "model/names.hpp"

namespace buildprobe {
namespace {

std::map<std::string, std::string> all_facts(const Report& report) {
  const Target& target = report.toolchain.target;
  std::map<std::string, std::string> facts{{"target.arch", target.arch},
                                           {"target.os", target.os},
                                           {"target.endian", target.endian},
                                           {"target.libc", target.libc},
                                           {"target.pointer_size", std::to_string(target.pointer_size)},
                                           {"target.baseline", report.baseline}};
  for (const auto& [language, compiler] : report.toolchain.compilers) {
    const std::string prefix = format_text("compilers.{}.", language_key(language));
    facts[prefix + "id"] = compiler.id;
    facts[prefix + "version"] = compiler.version;
    facts[prefix + "dialect"] = name_of(compiler.dialect);
    facts[prefix + "triple"] = compiler.triple;
    if (language == Language::cxx)
      facts[prefix + "library"] = compiler.cxx_library;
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
      {"arm64", "aarch64"}, {"amd64", "x86_64"},  {"x64", "x86_64"},   {"x86-64", "x86_64"},
      {"i386", "x86"},      {"i686", "x86"},      {"darwin", "macos"}, {"macosx", "macos"},
      {"osx", "macos"},     {"win32", "windows"}, {"gnu", "gcc"},      {"appleclang", "apple-clang"}};
  if (name != "target.arch" && name != "target.os" && !name.ends_with(".id"))
    return text;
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
