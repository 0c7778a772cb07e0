#include "base/environment.hpp"

#include "base/hash.hpp"
#include "base/host.hpp"

namespace buildprobe {

Environment::Environment(Variables variables) : variables_(std::make_shared<const Variables>(std::move(variables))) {
  Hasher hasher;
  for (const auto& [name, value] : *variables_)
    hasher.add(name).add(value);
  digest_ = hasher.digest();
}

Environment Environment::with(const std::string& name, const std::string& value) const {
  Environment changed = *this;
  changed.changes_[name] = value;
  changed.digest_ = Hasher().add(digest_).add(name).add(value).digest();
  return changed;
}

Environment Environment::without(const std::string& name) const {
  Environment changed = *this;
  changed.changes_[name] = std::nullopt;
  changed.digest_ = Hasher().add(digest_).add(name).digest();
  return changed;
}

std::optional<std::string> Environment::get(const std::string& name) const {
  if (const auto changed = changes_.find(name); changed != changes_.end())
    return changed->second;
  if (!variables_)
    return environment_variable(name);
  const auto found = variables_->find(name);
  if (found == variables_->end())
    return std::nullopt;
  return found->second;
}

Environment::Variables parse_environment(std::string_view listing) {
  Environment::Variables variables;
  for (const std::string_view assignment : split(listing, '\0'))
    if (const std::size_t equals = assignment.find('='); equals != std::string_view::npos && equals > 0)
      variables.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
  return variables;
}

std::string WorkingContext::absolute_folder() const { return folder.empty() ? path_text(fs::current_path()) : folder; }

std::string WorkingContext::resolve(std::string_view path) const {
  return folder.empty() ? std::string(path) : path_text(to_path(folder) / to_path(path));
}

} // namespace buildprobe
