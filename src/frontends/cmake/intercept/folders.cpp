#include "frontends/cmake/intercept/folders.hpp"

namespace buildprobe::cmake {
namespace {

constexpr std::string_view source_mark = "%source%";
constexpr std::string_view build_mark = "%build%";

/// Leaves alone a folder whose name only starts like this one's.
std::string with_mark(std::string text, const std::string& folder, std::string_view mark) {
  constexpr std::string_view ends_of_name("/;:,\"' \n\0", 9);
  for (auto at = text.find(folder); folder.size() > 1 && at != std::string::npos; at = text.find(folder, at + 1))
    if (const auto end = at + folder.size(); end == text.size() || contains(ends_of_name, {&text[end], 1}))
      text.replace(at, folder.size(), mark);
  return text;
}

} // namespace

std::string Folders::portable(std::string_view text) const {
  // The inner one comes first.
  if (builds_apart())
    return with_mark(with_mark(std::string(text), build, build_mark), source, source_mark);
  return with_mark(with_mark(std::string(text), source, source_mark), build, build_mark);
}

std::string Folders::local(std::string_view text) const {
  return replace_all(replace_all(text, source_mark, source), build_mark, build);
}

} // namespace buildprobe::cmake
