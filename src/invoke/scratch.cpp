#include "invoke/scratch.hpp"

#include "base/builtin_files.hpp"
#include "base/host.hpp"

namespace buildprobe {

Scratch::Scratch() : root_(path_text(fs::weakly_canonical(folder_.path()))) {}

fs::path Scratch::make_folder() {
  fs::path folder = to_path(root_) / std::to_string(++folders_made_);
  std::error_code error;
  if (fs::create_directory(folder, error); error)
    throw SystemError("cannot create " + path_text(folder) + ": " + error.message());
  return folder;
}

std::string Scratch::builtin_path(const std::string& path) {
  const std::lock_guard lock(builtin_mutex_);
  if (!builtin_written_)
    for (const BuiltinFile& file : builtin_files())
      if (file.path.starts_with("probes/") && !file.path.ends_with(".toml"))
        write_file(to_path(root_) / "builtin" / to_path(file.path), file.content);
  builtin_written_ = true;
  return std::string(builtin_prefix) + path;
}

std::string Scratch::absolute(const std::string& path) const {
  return path.starts_with(builtin_prefix) ? root_ + path.substr(2) : path;
}

Command Scratch::tool_command(Words words, const fs::path& folder, std::chrono::milliseconds timeout) {
  Command command{std::move(words), folder};
  const std::string temporary = path_text(folder);
  command.environment = {{"LC_ALL", "C"},
                         {"LANGUAGE", std::nullopt},
                         {"VSLANG", "1033"},
                         {"TMPDIR", temporary},
                         {"TMP", temporary},
                         {"TEMP", temporary},
                         {"DEPENDENCIES_OUTPUT", std::nullopt},
                         // ccache's direct mode overlooks a header that newly appears.
                         {"CCACHE_NODIRECT", "1"},
                         {"CCACHE_DIRECT", std::nullopt}};
  // Without a local retry, distcc takes a probe that rightly fails for a bad host, and shuns it in the build too.
  if (environment_variable("DISTCC_FALLBACK") == "0")
    command.environment["DISTCC_BACKOFF_PERIOD"] = "0";
  command.timeout = timeout;
  return command;
}

} // namespace buildprobe
