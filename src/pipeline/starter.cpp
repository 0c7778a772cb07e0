#include "pipeline/starter.hpp"

#include "format/document.hpp"

namespace buildprobe {
namespace {

fs::path starter_path(const std::string& place) {
  if (place.empty())
    return local_profile_file;
  fs::path given = to_path(place);
  const bool is_folder = given.extension() != ".toml" && file_state(place).kind != FileState::Kind::file;
  if (is_folder)
    return (given / local_profile_file).lexically_normal();
  return given;
}

} // namespace

std::string_view starter_text() { return builtin_content("data/starter.toml").value_or(""); }

fs::path write_new_profile(const std::string& place, std::string_view text) {
  fs::path path = starter_path(place);
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(path, ignored)))
    throw InputError(path_text(path) +
                     " exists already, and is left as it is; name another file, as in `buildprobe init new.toml`");
  write_file(fs::absolute(path), text);
  return path;
}

} // namespace buildprobe
