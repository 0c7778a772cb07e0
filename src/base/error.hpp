#pragma once

#include <stdexcept>
#include <string>

namespace buildprobe {

/// A place in a user's file. A line of 0 means the file as a whole; an empty file means the command line.
struct Location {
  std::string file;
  int line = 0;
};

/// Bad usage or a bad input file: exit status 2. `what()` starts with `file:line: ` where there is one.
class InputError : public std::runtime_error {
public:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}
  InputError(const Location& where, const std::string& message) : std::runtime_error(prefix_for(where) + message) {}

private:
  static std::string prefix_for(const Location& where) {
    if (where.file.empty())
      return "";
    std::string prefix = where.file;
    if (where.line > 0)
      prefix += ":" + std::to_string(where.line);
    return prefix + ": ";
  }
};

/// A failure of the machine, not of the input: a missing tool, a full disk, a lost connection. Exit status 3.
class SystemError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// SIGINT or SIGTERM arrived. Unwinding removes scratch folders and staged files. Exit status 130.
class Interrupted : public std::exception {
public:
  const char* what() const noexcept override { return "interrupted"; }
};

} // namespace buildprobe
