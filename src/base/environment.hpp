#pragma once

#include "base/text.hpp"

#include <map>
#include <memory>

// A tool's result depends on the folder and the variables that it is started with. Both are values here, passed to
// whatever needs them, because one run may speak for several callers: CMake changes its environment while it
// configures. buildprobe never changes its own folder or variables.
namespace buildprobe {

/// A set of environment variables. Immutable, and cheap to copy.
class Environment {
public:
  using Variables = std::map<std::string, std::string>;
  using Changes = std::map<std::string, std::optional<std::string>>;

  /// The one that buildprobe was started with.
  Environment() = default;
  /// Exactly these variables.
  explicit Environment(Variables variables);

  /// The same, but for one variable.
  Environment with(const std::string& name, const std::string& value) const;
  Environment without(const std::string& name) const;

  std::optional<std::string> get(const std::string& name) const;
  /// What `with` and `without` have changed.
  const Changes& changes() const { return changes_; }
  /// Those before the changes; null for buildprobe's own.
  const Variables* variables() const { return variables_.get(); }
  /// Equal digests mean equal variables, within one run.
  const std::string& digest() const { return digest_; }

private:
  std::shared_ptr<const Variables> variables_;
  Changes changes_;
  std::string digest_;
};

/// The variables in the output of `env -0`.
Environment::Variables parse_environment(std::string_view listing);

/// Where a command line was meant to be typed. The default is buildprobe's own folder and environment.
struct WorkingContext {
  std::string folder; ///< Absolute, or empty for our own.
  Environment environment;

  /// Where relative paths start.
  std::string absolute_folder() const;
  /// The path in a form that our own process can open.
  std::string resolve(std::string_view path) const;
};

} // namespace buildprobe
