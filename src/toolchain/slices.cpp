#include "toolchain/slices.hpp"

#include "model/language.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"

#include <utility>

namespace buildprobe {
namespace {

Words words_for_slice(const Words& words, const std::string& name) {
  Words kept;
  bool named = false;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    const bool has_argument = index + 1 < words.size();
    if (has_argument && word.starts_with("-X") && !word.starts_with("-Xarch_")) {
      append(kept, {word, words[++index]});
    } else if (has_argument && word == "-arch") {
      ++index;
      if (!std::exchange(named, true))
        append(kept, {"-arch", name});
    } else if (has_argument && word.starts_with("-Xarch_")) {
      if (++index; word == "-Xarch_" + name || word == "-Xarch_host")
        kept.push_back(words[index]);
    } else {
      kept.push_back(word);
    }
  }
  return kept;
}

/// nvcc has an -arch of its own, which names a GPU.
std::vector<Words ToolchainRequest::*> fields_with_slices() {
  std::vector<Words ToolchainRequest::*> fields;
  for (const LanguageInfo& row : languages())
    if (is_standalone(row.language))
      fields.insert(fields.end(), {row.command, row.flags});
  return fields;
}

} // namespace

Words slice_names(const ToolchainRequest& request) {
  Words names;
  for (const auto field : fields_with_slices())
    for (const Words& group : group_flags(request.*field))
      if (group.size() == 2 && group[0] == "-arch")
        append_new(names, {group[1]});
  return names;
}

ToolchainRequest request_for_slice(ToolchainRequest request, const std::string& name) {
  for (const auto field : fields_with_slices())
    request.*field = words_for_slice(request.*field, name);
  request.ldflags = words_for_slice(request.ldflags, name);
  return request;
}

Toolchain with_all_slices(Toolchain slice, const ToolchainRequest& request) {
  slice.request = request;
  for (auto& [language, compiler] : slice.compilers) {
    if (!is_standalone(language))
      continue;
    Words command = request.*info_of(language).command;
    if (command.empty())
      command = command_of_another_language(request, language);
    std::string missing;
    if (!command.empty())
      compiler.arguments = locate_compiler(language, command, missing, request.context).arguments;
    compiler.flags = request.*info_of(language).flags;
    compiler.link_flags = concat(request.ldflags, request.libs);
  }
  return slice;
}

} // namespace buildprobe
