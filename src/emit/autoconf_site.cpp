// config.site is a shell script that Autoconf's configure reads before its checks. Ours sets the compiler and flags,
// and presets the cache variables (ac_cv_*) of the checks that we have answered, so that configure skips them.
#include "base/format.hpp"
#include "base/quote.hpp"
#include "emit/outputs.hpp"
#include "emit/settings.hpp"
#include "emit/writers.hpp"
#include "model/language.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// As AS_TR_SH spells it.
std::string autoconf_name(std::string_view text) {
  std::string name = replace_all(text, "*", " *");
  name = replace_all(replace_all(replace_all(name, "  *", " *"), "*", "p"), "+", "p");
  const auto is_other = [](char letter) { return !is_identifier(std::string("_") + letter); };
  std::replace_if(name.begin(), name.end(), is_other, '_');
  return name;
}

std::string unless_set(const std::string& name, const std::string& value) {
  return format_text("test \"${{{0}+set}}\" = set || {0}={1}\n", name, quote_shell(value));
}

/// configure's own variables have small letters, and macros such as AC_ARG_ENABLE compare them with yes and no. A name
/// in capitals is one for AC_DEFINE or AC_SUBST, and is 1 or 0 as in env.sh.
std::optional<std::string> site_value(const BuildSetting& setting) {
  if (setting.type == BuildSetting::Type::list)
    return quote_command(setting.elements);
  if (setting.type != BuildSetting::Type::boolean && !setting.is_boolean_variable)
    return setting.value;
  // Left unset, one of configure's own options would fall back to its default, which may be yes.
  if (setting.is_left_unset && !starts_with_any(setting.name, {"enable_", "with_"}))
    return std::nullopt;
  if (std::none_of(setting.name.begin(), setting.name.end(), [](char c) { return c >= 'a' && c <= 'z'; }))
    return setting.value;
  return setting.value == "1" ? "yes" : "no";
}

/// The assignment that configure makes for an --enable-, --disable-, --with- or --without- argument; else "".
std::string option_assignment(const std::string& argument) {
  struct Form {
    std::string_view option, variable, value;
  };
  for (const Form& form : {Form{"--enable-", "enable_", "yes"}, Form{"--disable-", "enable_", "no"},
                           Form{"--with-", "with_", "yes"}, Form{"--without-", "with_", "no"}}) {
    if (!argument.starts_with(form.option))
      continue;
    const std::size_t equals = argument.find('=');
    const std::string option = argument.substr(0, equals).substr(form.option.size());
    const std::string value = equals == std::string::npos ? std::string(form.value) : argument.substr(equals + 1);
    return unless_set(std::string(form.variable) + autoconf_name(replace_all(option, "+", "_")), value);
  }
  return "";
}

/// Only a yes carries over: configure asks with its default includes and with LIBS, which can turn a no into a yes.
std::string cached_checks(const Report& report) {
  std::string lines;
  // Seeds come first, so that they win. Where CMake's checks leave 1 or nothing, configure's leave yes or no.
  for (const auto& [name, variable] : report.variables) {
    if (!variable.is_seed || variable.delivery.is_private || !variable.value || !contains(name, "_cv_"))
      continue;
    std::string value = *variable.value;
    const bool is_number = contains_any(name, {"_sizeof_", "_alignof_"});
    if (!is_number && value == "1")
      value = "yes";
    else if (!is_number && (value.empty() || variable.is_boolean))
      value = "no";
    lines += "  " + unless_set(name, value);
  }
  for (const auto& [question, result] : report.probes) {
    const std::size_t colon = question.find(':');
    if (result.builds != Builds::yes || colon == std::string::npos || contains(question, "@"))
      continue;
    const std::string kind = question.substr(0, colon);
    const std::string subject = autoconf_name(question.substr(colon + 1));
    if (kind == "header")
      lines += "  " + unless_set("ac_cv_header_" + subject, "yes");
    else if (kind == "function")
      lines += "  " + unless_set("ac_cv_func_" + subject, "yes");
    else if (kind == "sizeof" && result.value)
      lines += "  " + unless_set("ac_cv_sizeof_" + subject, *result.value);
  }
  return lines;
}

/// `is_probed_compiler` is a shell condition.
std::string cross_lines(const Toolchain& toolchain, const std::string& is_probed_compiler) {
  if (!is_cross_build(toolchain) || toolchain.compilers.empty() || toolchain.compilers.begin()->second.triple.empty())
    return "";
  return format_text("if test -z \"$host_alias\" && {}; then\n"
                     "  host_alias={}\n"
                     "  ac_tool_prefix=$host_alias-\n"
                     "  cross_compiling=yes\n"
                     "fi\n",
                     is_probed_compiler, quote_shell(toolchain.compilers.begin()->second.triple));
}

} // namespace

std::string autoconf_site_text(const Report& report) {
  std::string text = format_text("# {}. Name it in CONFIG_SITE; your own variables win.\n", generated_mark);
  // The checks that are preset are all in C.
  const LanguageInfo& c = info_of(Language::c);
  std::map<std::string, std::string> probed{
      {c.compiler_variable, ""}, {c.flags_variable, ""}, {"CPPFLAGS", ""}, {"LDFLAGS", ""}};
  for (const BuildSetting& setting : compiler_environment(toolchain_for_builds(report))) {
    text += unless_set(setting.name, setting.value.value_or(""));
    // More libraries than were probed do not turn a yes into a no, so LIBS counts only if it was set.
    if (probed.contains(setting.name) || setting.name == "LIBS")
      probed[setting.name] = setting.value.value_or("");
  }
  for (const BuildSetting& setting : profile_settings(report))
    if (const std::optional<std::string> value = site_value(setting); value && !setting.is_seed)
      text += unless_set(setting.name, *value);
  for (const std::string& argument : build_arguments(report))
    text += option_assignment(argument);

  const auto is_as_probed = [&](const std::string& name) {
    return format_text("test \"x${}\" = {}", name, quote_shell("x" + probed.at(name)));
  };
  text += cross_lines(report.toolchain, is_as_probed(c.compiler_variable));
  const std::string checks = cached_checks(report);
  if (checks.empty())
    return text;
  Words tests;
  for (const auto& entry : probed)
    tests.push_back(is_as_probed(entry.first));
  text += "\n# These answers hold only for the compiler and flags that were probed.\n";
  return text + format_text("if {}; then\n{}fi\n", join(tests, " && "), checks);
}

} // namespace buildprobe
