#include "toolchain/isa/selection.hpp"

namespace buildprobe {

Words values_after(const Words& flags, std::string_view prefix) {
  Words values;
  for (const std::string& flag : flags)
    if (flag.starts_with(prefix))
      values.push_back(flag.substr(prefix.size()));
  return values;
}

std::string last_value_after(const Words& flags, std::string_view prefix) {
  const Words values = values_after(flags, prefix);
  if (values.empty())
    return "";
  return values.back();
}

Words other_flags(const Words& flags, std::initializer_list<std::string_view> prefixes) {
  Words others;
  for (const std::string& flag : flags)
    if (!starts_with_any(flag, prefixes))
      others.push_back(flag);
  return others;
}

int macro_number(const Compiler& compiler, const std::string& name) {
  const auto found = compiler.macros.find(name);
  if (found == compiler.macros.end())
    return 0;
  return static_cast<int>(parse_integer(found->second).value_or(0));
}

} // namespace buildprobe
