#include "frontends/cmake/intercept/environment.hpp"

#include <cstdlib>

#ifndef _WIN32
extern char** environ; // NOLINT(readability-redundant-declaration): macOS has no header that declares it.
#endif

namespace buildprobe::cmake {
namespace {

void add_variable(Environment::Variables& environment, std::string_view assignment) {
  if (const auto equals = assignment.find('='); equals != std::string_view::npos && equals > 0)
    environment.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
}

Environment::Variables own_environment() {
  Environment::Variables environment;
  for (char** entry = environ; *entry != nullptr; ++entry)
    add_variable(environment, *entry);
  return environment;
}

void set_variable(const std::string& name, const std::string* value) {
#ifdef _WIN32
  _putenv_s(name.c_str(), value == nullptr ? "" : value->c_str());
#else
  if (value == nullptr)
    ::unsetenv(name.c_str());
  else
    ::setenv(name.c_str(), value->c_str(), 1);
#endif
}

void replace_environment(const Environment::Variables& wanted) {
  const auto current = own_environment();
  for (const auto& [name, value] : current)
    if (!wanted.contains(name))
      set_variable(name, nullptr);
  for (const auto& [name, value] : wanted)
    if (!current.contains(name) || current.at(name) != value)
      set_variable(name, &value);
}

} // namespace

AdoptedEnvironment::AdoptedEnvironment(const Environment::Variables& environment) : original_(own_environment()) {
  replace_environment(environment);
}

AdoptedEnvironment::~AdoptedEnvironment() { replace_environment(original_); }

} // namespace buildprobe::cmake
