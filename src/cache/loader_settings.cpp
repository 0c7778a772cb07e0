#include "cache/loader_settings.hpp"

#include <algorithm>
#include <functional>

namespace buildprobe {
namespace {

/// Ends files that include each other by ever longer paths.
constexpr std::size_t most_settings_files = 1024;

Words files_matching(const std::string& pattern, FileObserver& files) {
  const std::string folder = folder_of(pattern);
  const std::string name_pattern = pattern.substr(pattern.rfind('/') + 1);
  Words paths;
  if (files.state(folder).kind != FileState::Kind::folder)
    return paths;
  std::error_code error;
  for (fs::directory_iterator next(to_path(folder), error); !error && next != fs::directory_iterator();
       next.increment(error))
    if (glob_matches(name_pattern, path_text(next->path().filename())))
      paths.push_back(path_text(next->path()));
  std::sort(paths.begin(), paths.end());
  return paths;
}

} // namespace

std::optional<Words> run_path_folders(const ElfNeeds& needs, const Words& origins) {
  const std::string run_path = replace_all(join(needs.run_paths, ":"), "${ORIGIN}", "$ORIGIN");
  if (contains(replace_all(run_path, "$ORIGIN", ""), "$"))
    return std::nullopt;
  Words folders;
  for (const std::string_view folder : split(run_path, ':'))
    for (const std::string& origin : origins)
      append_new(folders, {replace_all(folder, "$ORIGIN", origin)});
  return folders;
}

Words configured_folders(const std::string& sysroot, FileObserver& files, Fingerprint& fingerprint) {
  const std::string root = sysroot == "/" ? "" : sysroot;
  Words folders;
  // GNU ld first tries the one under its own prefix.
  Words settings{root + "/usr/etc/ld.so.conf", root + "/etc/ld.so.conf"};
  for (std::size_t index = 0; index < std::min(settings.size(), most_settings_files); ++index) {
    const std::string path = settings[index];
    if (!files.is_file(path))
      continue;
    fingerprint.emplace_back(path, files.digest(path));
    for (const std::string_view line : split_lines(files.text(path))) {
      const Words words = tokens_of(line.substr(0, line.find('#')), " \t");
      if (words.empty())
        continue;
      if (words[0] != "include") {
        append_new(folders, {root + words[0].substr(0, words[0].find('='))});
        continue;
      }
      for (std::size_t at = 1; at < words.size(); ++at) {
        const std::string start = words[at].starts_with('/') ? "" : folder_of(path) + "/";
        append_new(settings, files_matching(start + words[at], files));
      }
    }
  }
  return folders;
}

// Each format of the file ends in a table of strings, which holds every path whole and closed by a zero byte.
Words paths_in_loader_cache(std::string_view cache, const std::string& library) {
  const std::string ending = library + '\0';
  // Every name starts with "lib", so a plain search would stop at each.
  const std::boyer_moore_horspool_searcher searcher(ending.begin(), ending.end());
  const auto find_from = [&](std::size_t start) {
    const std::string_view rest = cache.substr(start);
    return start + static_cast<std::size_t>(std::search(rest.begin(), rest.end(), searcher) - rest.begin());
  };
  Words paths;
  for (std::size_t at = find_from(0); at < cache.size(); at = find_from(at + 1)) {
    const std::size_t start = cache.substr(0, at).rfind('\0') + 1;
    if (at > start && cache[start] == '/' && cache[at - 1] == '/')
      append_new(paths, {std::string(cache.substr(start, at - start)) + library});
  }
  return paths;
}

} // namespace buildprobe
