#include "toolchain/slices.hpp"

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

} // namespace

Words slice_names(const ToolchainRequest& request) {
  Words names;
  for (const Words* words : {&request.cc, &request.cflags, &request.cxx, &request.cxxflags})
    for (const Words& group : group_flags(*words))
      if (group.size() == 2 && group[0] == "-arch")
        append_new(names, {group[1]});
  return names;
}

ToolchainRequest request_for_slice(ToolchainRequest request, const std::string& name) {
  for (Words* words : {&request.cc, &request.cflags, &request.cxx, &request.cxxflags, &request.ldflags})
    *words = words_for_slice(*words, name);
  return request;
}

Toolchain with_all_slices(Toolchain slice, const ToolchainRequest& request) {
  slice.request = request;
  for (auto& [language, compiler] : slice.compilers) {
    if (language == Language::cuda)
      continue;
    const bool is_c = language == Language::c;
    const Words& own = is_c ? request.cc : request.cxx;
    const Words command = own.empty() ? without_roles(is_c ? request.cxx : request.cc, {FlagRole::standard}) : own;
    std::string missing;
    if (!command.empty())
      compiler.arguments = locate_compiler(language, command, missing).arguments;
    compiler.flags = is_c ? request.cflags : request.cxxflags;
    compiler.link_flags = request.ldflags;
  }
  return slice;
}

} // namespace buildprobe
