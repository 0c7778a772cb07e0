// A batch gives each member a file name of its own, through `#line` or as a source of its own. The position in a
// message then says whose fault it is.
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {

std::string_view first_error_in(std::string_view output, std::string_view file) {
  for (std::size_t at = output.find(file); at != std::string::npos; at = output.find(file, at + 1)) {
    const std::size_t start = output.rfind('\n', at) + 1;
    const std::string_view rest = output.substr(at, output.find('\n', at) - at).substr(file.size());
    // Some compilers put the source's folder before the name. Further on in a line, the name is a function's.
    const bool is_position = starts_with_any(rest, {":", "("}) && !contains(output.substr(start, at - start), ": ");
    for (const std::string_view label : {": error", ": fatal error"})
      if (const std::size_t found = rest.find(label); is_position && found != std::string::npos)
        return rest.substr(rest.find("error", found));
  }
  return {};
}

bool mentions_file(std::string_view output, std::string_view file) { return contains(output, std::string(file) + ":"); }

bool says_undeclared(std::string_view error) {
  return contains_any(error, {"undeclared", "incomplete type", "error C2065", "error C2027"});
}

bool says_name_is_missing(std::string_view error) {
  if (contains(error, "[-W"))
    return false;
  return says_undeclared(error) ||
         contains_any(error, {"unknown type name", "no member named", "isn't known", "was not declared in this scope",
                              "invalid use of undefined type"});
}

bool says_name_is_overloaded(std::string_view error) { return contains(error, " overloaded function"); }

bool says_name_is_builtin(std::string_view error) { return contains(error, " must be directly called"); }

bool reports_poisoned_name(std::string_view output) { return contains(output, "poisoned"); }

bool blames_only_other_sources(std::string_view output, const Words& sources, const std::string& source) {
  // GCC names a source before the first error in it or in its headers: at the start of a line, or after "from".
  const std::string lines = "\n" + std::string(output);
  const auto is_named = [&](const std::string& name) {
    return contains_any(lines, {"\n" + name + ":", " " + name + ":"});
  };
  const bool blames_command = contains_any(lines, {"\ncc1", "gcc: ", "<command-line>"});
  return !blames_command && !is_named(source) && std::any_of(sources.begin(), sources.end(), is_named);
}

} // namespace buildprobe
