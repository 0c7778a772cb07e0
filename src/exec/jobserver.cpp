#include "exec/jobserver.hpp"

namespace buildprobe {

std::string jobserver_address(std::string_view makeflags) {
  std::string address;
  // A space within a word is escaped. It is hidden as a line feed while the words are split.
  const std::string spaces_hidden = replace_all(makeflags, "\\ ", "\n");
  for (const auto word : split(spaces_hidden, ' ')) {
    if (word == "--")
      break;
    if (starts_with_any(word, {"--jobserver-auth=", "--jobserver-fds="}))
      address = replace_all(word.substr(word.find('=') + 1), "\n", " ");
  }
  return address;
}

} // namespace buildprobe
