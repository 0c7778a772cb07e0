#pragma once

#include "frontends/cmake/intercept/channel.hpp"

namespace buildprobe::cmake {

/// A call that CMake must answer itself. Says why, for the log.
class NotUnderstood : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The arguments of one try_compile or try_run with a single source.
struct Call {
  std::string result_variable;
  std::string run_variable; ///< Empty for try_compile.
  bool cached = true;
  std::string binary_folder; ///< Empty for the signature that has none.

  std::string source_name;
  std::string source_path;     ///< Set if the source is compiled where it lies.
  std::string source_origin;   ///< The file that it was read from, if any.
  std::string source_variable; ///< The variable that it was read from, if any.
  std::string source;

  /// The values of each keyword that was given.
  std::map<std::string, Words> keywords;
  /// The -D entries of CMAKE_FLAGS, by name.
  std::map<std::string, std::string> cache_entries;
  /// The arguments for a try_compile that builds the same, but for its result, its output and its copy.
  Words build_arguments;

  bool runs() const { return !run_variable.empty(); }
  bool has(const std::string& keyword) const { return keywords.contains(keyword); }
  Words all(const std::string& keyword) const { return has(keyword) ? keywords.at(keyword) : Words{}; }
  std::string value(const std::string& keyword) const { return all(keyword).empty() ? "" : all(keyword).front(); }
  /// The variable that receives what the build printed, if any.
  std::string build_output_variable() const;
};

/// The keywords that set a property of the test project's target.
const Words& property_keywords();

/// Whether calling a function sets this variable, so that the redefined commands cannot see their caller's. Also true
/// of `ARGV${...}` as it is written.
bool is_hidden_by_functions(std::string_view name);
/// Such a variable that the call names or forwards, if any. Not even CMake's own command can answer that call for us.
std::string hidden_variable_of(const Request& request);

/// Reads the source too. Throws NotUnderstood for all that CMake would reject or warn of, and for rare forms.
Call parse_call(const Request& request);

} // namespace buildprobe::cmake
