#include "probe/fortran/modules.hpp"

#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// A submodule is known as PARENT:NAME.
struct ModuleNames {
  Words defined, used;
};

/// In small letters, without punctuation.
Words names_in_statement(std::string_view statement) {
  Words names{""};
  for (const char letter : to_lower(statement)) {
    if (is_identifier(std::string("_") + letter))
      names.back() += letter;
    else if (!names.back().empty())
      names.emplace_back();
  }
  std::erase(names, "");
  return names;
}

/// Without comments, whose prose could make up a cycle. Lines for OpenMP count.
std::vector<std::string_view> statements_in(std::string_view source) {
  std::vector<std::string_view> statements;
  for (std::string_view line : split_lines(source)) {
    if (trim(line).starts_with("!$ "))
      line = trim(line).substr(2);
    if (starts_with_any(line, {"*", "C ", "c "}))
      continue;
    for (const std::string_view statement : split(line.substr(0, line.find('!')), ';'))
      statements.push_back(statement);
  }
  return statements;
}

ModuleNames module_names(std::string_view source) {
  ModuleNames found;
  for (const std::string_view statement : statements_in(source)) {
    const Words names = names_in_statement(statement);
    if (names.size() == 2 && names[0] == "module") {
      found.defined.push_back(names[1]);
    } else if (names.size() >= 2 && names[0] == "use") {
      found.used.push_back(names[names[1] == "non_intrinsic" && names.size() > 2 ? 2 : 1]);
    } else if (names.size() >= 3 && names[0] == "submodule") {
      found.used.push_back(names.size() > 3 ? names[1] + ":" + names[2] : names[1]);
      found.defined.push_back(names[1] + ":" + names.back());
    }
  }
  return found;
}

} // namespace

std::vector<std::size_t> module_order(const Words& sources) {
  std::vector<ModuleNames> names;
  std::map<std::string, std::size_t> definer;
  for (const std::string& source : sources) {
    names.push_back(module_names(source));
    for (const std::string& module : names.back().defined)
      definer.emplace(module, names.size() - 1);
  }
  std::vector<std::size_t> order;
  std::vector<bool> visited(sources.size());
  const auto visit = [&](const auto& again, std::size_t index) -> void {
    if (visited[index])
      return;
    visited[index] = true;
    for (const std::string& module : names[index].used)
      if (const auto found = definer.find(module); found != definer.end())
        again(again, found->second);
    order.push_back(index);
  };
  for (std::size_t index = 0; index < sources.size(); ++index)
    visit(visit, index);
  return order;
}

void add_modules(std::vector<Artifact>& modules, const std::vector<Artifact>& more) {
  for (const Artifact& module : more) {
    std::erase_if(modules, [&](const Artifact& earlier) { return earlier.name == module.name; });
    modules.push_back(module);
  }
}

Words without_module_output(const Words& flags) {
  Words kept;
  for (const Words& group : group_flags(flags))
    append(kept, starts_with_any(group.front(), {"-J", "-module-dir"}) ? Words{"-I" + argument_of(group)} : group);
  return kept;
}

} // namespace buildprobe
