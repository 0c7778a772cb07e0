#include "format/document.hpp"

#include "base/builtin_files.hpp"
#include "base/files.hpp"

#include <algorithm>

namespace buildprobe {

std::optional<std::string_view> builtin_content(std::string_view path) {
  const auto files = builtin_files();
  const auto found =
      std::find_if(files.begin(), files.end(), [&](const BuiltinFile& file) { return file.path == path; });
  return found != files.end() ? std::optional(found->content) : std::nullopt;
}

Document Document::from_disk(const std::string& path) { return {path, read_text_file(to_path(path)), false}; }

Document Document::from_builtin(const std::string& path) { return {path, builtin_content(path).value_or(""), true}; }

Document::Document(std::string path, std::string_view text, bool builtin)
    : path_(std::move(path)), builtin_(builtin), root_(parse_toml(text, path_)) {
  root().check_format();
  if (root().has("toolchain") && root().has("target"))
    throw InputError({path_, 1}, "this is a resolved profile, which `run` wrote; `explain` and `diff` read those");
  root().allow_only({"format", "summary", "extends", "baseline", "usage", "checked_against", "env_loads_cache", "probe",
                     "baselines", "option", "backend", "variable", "seed"},
                    "the file");
}

std::string Document::beside(const std::string& path) const {
  const fs::path joined = to_path(path_).parent_path() / to_path(path);
  // On disk, `..` may follow a link, so only the system can resolve it.
  std::string text = path_text(builtin_ ? joined.lexically_normal() : joined);
  if (builtin_ && text.ends_with('/'))
    text.pop_back();
  return text;
}

std::string Document::locate(const std::string& path) const {
  if (builtin_)
    return beside(path);
  const fs::path full = fs::current_path() / to_path(beside(path));
  const bool climbs = std::find(full.begin(), full.end(), "..") != full.end();
  return path_text(climbs ? full : full.lexically_normal());
}

} // namespace buildprobe
