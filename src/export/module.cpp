#include "export/module.hpp"

#include "base/format.hpp"
#include "emit/dispatch.hpp"
#include "emit/outputs.hpp"
#include "export/call.hpp"
#include "export/questions.hpp"
#include "export/rules.hpp"
#include "export/templates.hpp"
#include "format/document.hpp"
#include "resolve/baseline.hpp"
#include "resolve/dispatch.hpp"
#include "resolve/resolve.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/identity.hpp"

#include <algorithm>
#include <utility>

namespace buildprobe {
namespace {

/// The files of data/export, in the module's order. One with a question mark is there only if the profile needs it.
constexpr std::string_view runtime_parts =
    "base toolchain building ?declarations ?extensions ?flags ?packages ?programs ?probes ?probe_builds ?payloads "
    "?running merging ?merging_arm "
    "?merging_riscv ?baselines conditions decisions ?templates ?dispatch outputs";

constexpr std::string_view module_introduction = R"(#
# include() this file after project(). It needs CMake 3.20 and nothing else. It asks the toolchain, and then sets each
# option, backend and variable below. A backend that is on is also the target buildprobe::NAME, which has its flags,
# and buildprobe::config finds the generated headers.
#
#   -DNAME=OFF                  turns an option or backend off; ON demands it, and force takes it against the evidence
#   -DBUILDPROBE_BASELINE=NAME  says what every user's CPU has, or `native` for this machine only
#
# The configure prints the reason for each value, and buildprobe-out/probes.log has every command.
# To review the project's own part, search for "The profile". What comes before it is buildprobe's.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...4.0)
)";

std::string module_section(const char* title, const std::string& text) {
  if (text.empty())
    return "";
  return format_text("\n# ==== {}\n\n{}", title, text);
}

std::string cmake_table(const std::string& name, const Words& rows) {
  constexpr std::size_t widest = 116;
  std::string text;
  std::string line = "set(_bp_" + name;
  for (const std::string& row : rows) {
    if (line.size() + row.size() > widest)
      text += std::exchange(line, " ") + "\n";
    line += " " + row;
  }
  return text + line + ")\n";
}

/// The tables by which `run` identifies a compiler.
std::string identity_tables() {
  std::string text = "# ---- How compilers are known. In a table of macros, the first that is defined decides.\n\n";
  for (const auto& [fact, rows] : macro_meanings())
    text += cmake_table(fact + "_macros", rows);
  Words c_drivers, cxx_drivers;
  for (const DriverNames& family : driver_names())
    if (family.contains(Language::c) && family.contains(Language::cxx)) {
      c_drivers.emplace_back(family.at(Language::c));
      cxx_drivers.emplace_back(family.at(Language::cxx));
    }
  text += cmake_table("c_drivers", c_drivers) + cmake_table("cxx_drivers", cxx_drivers);
  return text + format_text("set(_bp_identity_source [[\n{}]])\n", identity_source(nullptr));
}

std::string runtime_text(const std::set<std::string>& needed, const Catalog& catalog) {
  std::string text = identity_tables();
  for (const std::string& entry : split_words(runtime_parts)) {
    const std::string part = replace_all(entry, "?", "");
    if (part == entry || needed.contains(part))
      text += format_text("\n{}", builtin_content(format_text("data/export/{}.cmake", part)).value_or(""));
  }
  if (needed.contains("flags"))
    text += format_text("\nset(_bp_flag_source [[\n{}]])\n", builtin_content("data/flag_trial.c").value_or(""));
  if (needed.contains("extensions"))
    text += extension_tables(catalog);
  if (needed.contains("dispatch"))
    text += format_text("\n{}", backend_sources_function());
  return text;
}

bool wants_dispatch_header(const Profile& profile) {
  const std::vector<Sourced>& kinds = profile.output.emit;
  return std::any_of(kinds.begin(), kinds.end(), [](const Sourced& kind) { return kind.text == "dispatch"; }) ||
         std::any_of(profile.backends.begin(), profile.backends.end(),
                     [](const auto& entry) { return entry.second.dispatch; });
}

std::string dispatch_header_call(const Profile& profile, const Catalog& catalog) {
  const std::vector<DispatchBackend> backends = dispatch_backends(profile, catalog);
  std::map<std::string, std::string> is_on;
  for (const DispatchBackend& backend : backends)
    is_on[backend.name] = format_text("@{}@", backend.name);
  return ModuleCall("dispatch_header", dispatch_header_name, {})
      .block("CODE", dispatch_header_text(backends, catalog, profile.output.prefix, is_on))
      .text();
}

} // namespace

std::string module_text(const Profile& profile, const Policy& policy, const Catalog& catalog, const fs::path& folder) {
  // For its errors: a profile is held to the same rules as in a run.
  required_questions(profile, policy, catalog);
  for (const Sourced& kind : profile.output.emit)
    check_emit_kinds({kind.text}, kind.where);
  ModuleChecks checks(catalog, folder);
  const std::string rules = module_rules_text(profile, policy, catalog, checks);
  std::set<std::string> parts = checks.runtime_parts();
  if (!catalog.templates.empty())
    parts.insert("templates");
  if (wants_dispatch_header(profile))
    parts.insert("dispatch");
  const Sourced baseline = requested_baseline(profile, policy);

  std::string text = format_text("# {}. Do not edit it: change the profile, and run `buildprobe export` again.\n{}",
                                 generated_mark, module_introduction);
  text += module_section("The runtime", runtime_text(parts, catalog));
  text += module_section("Sources of buildprobe's own probes", checks.files_text());
  text += module_section("Instruction sets and baselines", checks.baselines_text());
  if (parts.contains("dispatch"))
    text += module_section("How programs detect the backends", dispatch_header_call(profile, catalog));
  text += module_section("The profile: its checks", checks.questions_text());
  text += module_section("The profile: its decisions", module_comment(profile.summary) + rules);
  text += module_section("The profile: its templates", module_templates_text(profile, policy, catalog, checks));
  ModuleCall decide("decide", "all", baseline.where);
  text += "\n" + decide.word("BASELINE", baseline.text).word("PREFIX", profile.output.prefix).text();
  return text + "cmake_policy(POP)\n";
}

} // namespace buildprobe
