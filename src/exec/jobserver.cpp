#include "exec/jobserver.hpp"

namespace buildprobe {

std::string jobserver_address(std::string_view makeflags) {
  std::string address;
  const std::string line_for_space = replace_all(makeflags, "\\ ", "\n");
  for (const auto word : split(line_for_space, ' ')) {
    if (word == "--")
      break;
    if (starts_with_any(word, {"--jobserver-auth=", "--jobserver-fds="}))
      address = replace_all(word.substr(word.find('=') + 1), "\n", " ");
  }
  return address;
}

} // namespace buildprobe
