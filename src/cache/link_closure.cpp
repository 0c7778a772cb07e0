// A linker takes the first library of a name that it finds, by rules that differ from one to the next. Taking all of
// that name in every folder needs none of those rules, and also notices one that newly shadows another.
#include "cache/link_closure.hpp"

#include "base/format.hpp"
#include "base/limits.hpp"
#include "cache/linker_script.hpp"
#include "cache/loader_settings.hpp"

#include <set>

namespace buildprobe {
namespace {

constexpr std::size_t longest_linker_script = mebibyte;
/// These also end scripts that name each other by ever longer paths.
constexpr std::size_t most_link_files = 4096;
constexpr std::size_t most_script_folders = 256;

class LinkWalk {
public:
  LinkWalk(const LinkInputs& inputs, std::string os, FileObserver& files)
      : inputs_(inputs), os_(std::move(os)), files_(files) {}

  /// A script's SEARCH_DIR also holds for the libraries before it, so the walk starts again while folders are added.
  Fingerprint walk() {
    for (const std::string& folder : inputs_.folders)
      append_new(named_folders_, meanings_of(folder));
    const std::size_t most_folders = named_folders_.size() + most_script_folders;
    std::size_t folder_count = 0;
    do {
      folder_count = named_folders_.size();
      if (folder_count > most_folders)
        obstacle = "linker scripts name too many folders";
      walk_once();
    } while (named_folders_.size() > folder_count && obstacle.empty());
    return std::move(found_);
  }

  std::string obstacle;

private:
  void walk_once() {
    found_.clear();
    seen_.clear();
    folders_ = files_.existing_folders(named_folders_, found_);
    for (const std::string& name : inputs_.files) {
      if (is_absolute_path(name) && files_.state(name).kind == FileState::Kind::folder)
        obstacle = format_text("what the linker reads in {} is not followed", name);
      append(pending_, files_named(name, folders_));
    }
    for (const std::string& library : inputs_.libraries)
      add_library(library);
    for (std::size_t index = 0; index < pending_.size() && obstacle.empty(); ++index)
      add_file(std::string(pending_[index]));
    pending_.clear();
    for (const std::string& name : inputs_.data_files)
      for (const std::string& path : files_named(name, folders_))
        found_.emplace_back(path, files_.digest(path));
    for (const std::string& name : inputs_.unexplained)
      if (!files_named(name, folders_).empty() || (is_absolute_path(name) && files_.holds_anything(name)))
        obstacle = format_text("what the linker does with {} is not followed", name);
  }

  /// Whether an absolute path means the one under the sysroot depends on the linker and on who names it.
  Words meanings_of(const std::string& path) const {
    for (const std::string_view mark : {"=", "$SYSROOT"})
      if (path.starts_with(mark))
        return {inputs_.sysroot + path.substr(mark.size()), inputs_.sysroot + "/" + path.substr(mark.size())};
    if (!is_absolute_path(path))
      return {};
    if (is_one_of(inputs_.sysroot, {"", "/"}) || path.starts_with(inputs_.sysroot + "/"))
      return {path};
    return {path, inputs_.sysroot + path};
  }

  Words files_named(const std::string& name, const Words& folders) {
    Words paths = meanings_of(name);
    if (paths.empty())
      for (const std::string& folder : folders)
        paths.push_back(folder + "/" + name);
    std::erase_if(paths, [&](const std::string& path) { return !files_.is_file(path); });
    return paths;
  }

  void add_library(const std::string& name) {
    Words names{"lib" + name + ".a"};
    if (name.starts_with(':'))
      names = {name.substr(1), "./" + name.substr(1)};
    else if (os_ == "windows")
      append(names, {"lib" + name + ".dll.a", name + ".dll.a", name + ".lib", "lib" + name + ".lib",
                     "lib" + name + ".dll", name + ".dll"});
    else if (is_one_of(os_, {"macos", "ios"}))
      append(names, {"lib" + name + ".tbd", "lib" + name + ".dylib", "lib" + name + ".so"});
    else
      names.push_back("lib" + name + ".so");
    for (const std::string& file : names)
      append(pending_, files_named(file, folders_));
  }

  void add_file(const std::string& path) {
    if (!seen_.insert(path).second)
      return;
    if (seen_.size() > most_link_files)
      obstacle = "the link could read too many files";
    found_.emplace_back(path, files_.digest(path));
    const FileFormat& format = files_.format(path);
    if (format.kind == FileFormat::Kind::thin_archive)
      obstacle = format_text("the thin archive {} does not hold its members", path);
    else if (files_.names_libraries(path))
      obstacle = format_text("{} names libraries itself", path);
    else if (format.kind == FileFormat::Kind::elf)
      add_needs(path, format.needs);
    else if (format.is_text() && !path.ends_with(".tbd"))
      add_script(path);
  }

  /// The file's own, and that of the file which it is a link to.
  Words own_folders(const std::string& path) {
    Words folders{files_.real_folder(folder_of(path))};
    append_new(folders, {files_.folder_behind_link(path)});
    return folders;
  }

  /// GNU ld looks for these as the loader would.
  void add_needs(const std::string& path, const ElfNeeds& needs) {
    if (needs.libraries.empty())
      return;
    if (!system_folders_)
      system_folders_ = files_.existing_folders(configured_folders(inputs_.sysroot, files_, settings_), settings_);
    if (seen_.insert("the loader's settings").second)
      found_.insert(found_.end(), settings_.begin(), settings_.end());
    Words folders = folders_;
    append_new(folders, *system_folders_);
    if (!needs.run_paths.empty()) {
      const std::optional<Words> run_folders = run_path_folders(needs, own_folders(path));
      if (!run_folders)
        obstacle = format_text("the run path of {} is not followed", path);
      for (const std::string& folder : run_folders.value_or(Words{}))
        append_new(folders, meanings_of(folder));
    }
    for (const std::string& library : needs.libraries)
      for (const std::string& candidate : files_named(library, folders)) {
        const FileFormat& format = files_.format(candidate);
        if (format.kind == FileFormat::Kind::elf && format.needs.machine != needs.machine)
          found_.emplace_back(candidate, "foreign");
        else
          pending_.push_back(candidate);
      }
  }

  void add_script(const std::string& path) {
    if (files_.state(path).size > longest_linker_script) {
      obstacle = format_text("the linker script {} is too long to follow", path);
      return;
    }
    const ScriptScan scan = scan_linker_script(files_.text(path));
    for (const std::string& folder : scan.folders)
      append_new(named_folders_, meanings_of(folder));
    for (const std::string& library : scan.libraries)
      add_library(library);
    Words folders = folders_;
    append_new(folders, own_folders(path));
    if (!inputs_.working_folder.empty())
      append_new(folders, {inputs_.working_folder});
    for (const std::string& name : scan.files)
      append(pending_, files_named(name, folders));
  }

  const LinkInputs& inputs_;
  std::string os_;
  FileObserver& files_;
  Words named_folders_;
  Words folders_; ///< Those of them that exist.
  std::optional<Words> system_folders_;
  Fingerprint settings_; ///< What those rest on.
  Words pending_;
  std::set<std::string> seen_;
  Fingerprint found_;
};

} // namespace

std::string add_link_inputs(const LinkInputs& inputs, const std::string& target_os, FileObserver& files,
                            Fingerprint& fingerprint) {
  LinkWalk walk(inputs, target_os, files);
  const Fingerprint found = walk.walk();
  fingerprint.insert(fingerprint.end(), found.begin(), found.end());
  return walk.obstacle;
}

} // namespace buildprobe
