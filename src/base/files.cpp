// A run may be killed at any moment, and several may write to one folder at once. So a file that others read is never
// written in place: it is staged under a unique name in the same folder, and then renamed, which is atomic. What
// differs between hosts is behind native.hpp.
#include "base/files.hpp"

#include "base/encoding.hpp"
#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/native.hpp"

#include <atomic>
#include <list>
#include <random>

namespace buildprobe {
namespace {

constexpr std::string_view staging_prefix = ".buildprobe-staged-";

/// Random rather than made from the process id, which containers that share a folder may have in common.
std::string unique_name() {
  constexpr std::size_t digits = 12;
  static const std::string process = [] {
    std::random_device random;
    return format_text("{}-{}-", random(), random());
  }();
  static std::atomic<unsigned> counter;
  return digest_of(process + std::to_string(counter++)).substr(0, digits);
}

void require_written(const fs::path& path, std::error_code error) {
  if (error)
    throw SystemError(format_text("cannot write {}: {}", path_text(path), error.message()));
}

std::error_code make_folders(const fs::path& folder) {
  std::error_code error = native::make_folder(folder, native::Access::usual);
  if (error == std::errc::no_such_file_or_directory && folder.has_relative_path() && folder.has_parent_path()) {
    error = make_folders(folder.parent_path());
    if (!error)
      error = native::make_folder(folder, native::Access::usual);
  }
  if (!error || file_state(path_text(folder)).kind == FileState::Kind::folder)
    return {};
  if (error == std::errc::file_exists)
    return std::make_error_code(std::errc::not_a_directory);
  return error;
}

std::error_code write_with_folders(const fs::path& path, std::string_view bytes, FileMode mode) {
  std::error_code error = native::write_bytes(path, bytes, mode);
  if (error != std::errc::no_such_file_or_directory || !path.has_parent_path())
    return error;
  error = make_folders(path.parent_path());
  if (error)
    return error;
  return native::write_bytes(path, bytes, mode);
}

/// New content that waits beside its destination, and is removed unless committed.
class StagedFile {
public:
  explicit StagedFile(fs::path destination)
      : destination_(std::move(destination)),
        staged_(destination_.parent_path() / (std::string(staging_prefix) + unique_name())) {}
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    if (!committed_)
      native::remove_file(staged_);
  }

  void write(std::string_view bytes, FileMode mode) const {
    require_written(destination_, write_with_folders(staged_, bytes, mode));
  }
  void commit() {
    require_written(destination_, native::rename_over(staged_, destination_));
    committed_ = true;
  }

private:
  fs::path destination_;
  fs::path staged_;
  bool committed_ = false;
};

std::vector<fs::path> folder_entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator(); next.increment(error))
    entries.push_back(next->path());
  return entries;
}

void remove_files_staged_by_killed_runs(const fs::path& folder) {
  for (const auto& entry : folder_entries(folder))
    if (path_text(entry.filename()).starts_with(staging_prefix))
      native::remove_file(entry);
}

/// Unlike `remove_all`, this needs only one descriptor, and gets into folders that a probe has locked.
void remove_tree(const fs::path& path) {
  std::error_code error;
  if (fs::remove(path, error))
    return;
  const fs::file_status status = fs::symlink_status(path, error);
  if (!fs::is_symlink(status))
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, error);
  if (fs::is_directory(status))
    for (const auto& entry : folder_entries(path))
      remove_tree(entry);
  fs::remove(path, error);
}

} // namespace

std::string read_text_file(const fs::path& path) {
  const std::string name = path_text(path);
  const FileState state = file_state(name);
  if (state.kind == FileState::Kind::folder)
    throw InputError({name}, "this is a folder, not a file");
  std::string bytes;
  if (state.size <= max_text_file_size)
    if (const auto error = native::read_stream(path, max_text_file_size, bytes))
      throw InputError({name}, "cannot read it: " + error.message());
  if (state.size > max_text_file_size || bytes.size() > max_text_file_size)
    throw InputError({name}, format_text("the file is over the limit of {} MiB", max_text_file_size / mebibyte));
  return decode_text(std::move(bytes), name);
}

void write_file(const fs::path& path, std::string_view bytes, FileMode mode) {
  require_written(path, write_with_folders(path, bytes, mode));
}

void replace_file(const fs::path& path, std::string_view bytes, FileMode mode) {
  StagedFile staged(path);
  staged.write(bytes, mode);
  staged.commit();
}

void replace_files(const fs::path& folder, const std::map<std::string, std::string>& files) {
  require_written(folder, make_folders(folder));
  const native::FolderLock lock(folder);
  if (lock.held())
    remove_files_staged_by_killed_runs(folder);
  std::list<StagedFile> staged;
  for (const auto& [name, content] : files) {
    const fs::path path = folder / to_path(name);
    if (file_state(path_text(path)).kind == FileState::Kind::folder)
      require_written(path, std::make_error_code(std::errc::is_a_directory));
    if (read_file(path) != content)
      staged.emplace_back(path).write(content, FileMode::data);
  }
  for (auto& file : staged)
    file.commit();
}

ScratchFolder::ScratchFolder() {
  std::error_code error;
  fs::path parent = fs::temp_directory_path(error);
  if (error) // Compilers, too, pass over a TMPDIR that does not exist.
    parent = "/tmp";
  path_ = fs::absolute(parent, error) / ("buildprobe-" + unique_name());
  error = native::make_folder(path_, native::Access::owner_only);
  if (error)
    throw SystemError(
        format_text("cannot create a scratch folder in {}: {}; set TMPDIR to a folder that can be written",
                    path_text(parent), error.message()));
}

ScratchFolder::~ScratchFolder() { remove_tree(path_); }

} // namespace buildprobe
