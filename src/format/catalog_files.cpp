#include "format/catalog_files.hpp"

#include "base/builtin_files.hpp"
#include "base/files.hpp"
#include "base/format.hpp"
#include "base/host.hpp"
#include "exec/parallel.hpp"
#include "format/detection_tables.hpp"
#include "format/probe_tables.hpp"
#include "format/rule_tables.hpp"
#include "model/question.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

/// Bounds the recursion of `ProfileLoader::load`.
constexpr std::size_t max_extends_depth = 32;

Words toml_files_in(const std::string& folder) {
  Words files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(to_path(folder), error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = path_text(entry->path().filename());
    const std::string path = path_text(entry->path());
    // An output folder may lie among the probes, and holds a resolved profile.
    const bool is_output = name == "profile.toml" && fs::exists(entry->path().parent_path() / "cache.cmake");
    if (name.starts_with('.'))
      entry.disable_recursion_pending();
    else if (name.ends_with(".toml") && !is_output && file_state(path).kind != FileState::Kind::folder)
      files.push_back(path);
  }
  if (error)
    throw InputError({folder}, "cannot read the folder: " + error.message());
  if (files.empty())
    throw InputError({folder}, "the folder holds no .toml file");
  std::sort(files.begin(), files.end());
  return files;
}

/// Every command waits for these, and parsing them is a fifth of a warm `check`.
std::vector<std::optional<Document>> builtin_probe_files() {
  constexpr int most_threads = 4; // More take longer to start than they save.
  Words paths;
  for (const BuiltinFile& file : builtin_files())
    if (file.path.starts_with("probes/") && file.path.ends_with(".toml"))
      paths.emplace_back(file.path);
  std::vector<std::optional<Document>> documents(paths.size());
  parallel_for(paths.size(), std::min(allowed_cpus(), most_threads),
               [&](std::size_t index) { documents[index] = Document::from_builtin(paths[index]); });
  return documents;
}

void check_catalog(const Catalog& catalog) {
  check_needs(catalog);
  check_implied_sets(catalog);
  for (const auto& [name, baseline] : catalog.baselines) {
    baseline_features(catalog, name, baseline.where);
    for (const std::string& id : baseline.features) {
      const Question question = parse_question(id, catalog, baseline.where);
      if (question.kind != CheckKind::probe || question.must_run)
        throw InputError(baseline.where,
                         format_text("a baseline's features are instruction-set probes, and '{}' is none", id));
    }
  }
}

/// Follows `extends` depth first, and reads each file once.
class ProfileLoader {
public:
  explicit ProfileLoader(Catalog& catalog) : catalog_(catalog) {}

  void load(const Sourced& name, const Document* parent) {
    const auto [path, builtin] = find(name, parent);
    std::error_code ignored;
    const std::string identity = builtin ? path : path_text(fs::weakly_canonical(fs::absolute(to_path(path)), ignored));
    if (has_word(open_identities_, identity))
      throw InputError(name.where,
                       format_text("profiles extend each other in a cycle: {} -> {}", join(open_paths_, " -> "), path));
    if (open_paths_.size() >= max_extends_depth)
      throw InputError(name.where, format_text("`extends` is nested more than {} deep", max_extends_depth));
    if (!loaded_.insert(identity).second)
      return;

    const Document document = builtin ? Document::from_builtin(path) : Document::from_disk(path);
    open_identities_.push_back(identity);
    open_paths_.push_back(path);
    for (const Sourced& extended : document.root().sourced_words("extends"))
      load(extended, &document);
    open_identities_.pop_back();
    open_paths_.pop_back();

    if (!builtin)
      profile.files.push_back(identity);
    changed_catalog = changed_catalog || document.root().has("probe") || document.root().has("baselines");
    add_to_catalog(document, catalog_);
    add_to_profile(document, profile);
  }

  Profile profile;
  bool changed_catalog = false;

private:
  /// The path, and whether it is a built-in one.
  static std::pair<std::string, bool> find(const Sourced& name, const Document* parent) {
    const bool is_path = contains_any(name.text, {"/", "\\"}) || name.text.ends_with(".toml");
    if (const std::string builtin = format_text("profiles/{}.toml", name.text); !is_path && builtin_content(builtin))
      return {builtin, true};
    const std::string path = parent != nullptr ? parent->beside(name.text) : name.text;
    if (parent != nullptr && parent->builtin())
      return {path, true};
    for (const std::string& file : {path, path + ".toml"})
      if (const auto kind = file_state(file).kind; kind == FileState::Kind::file || kind == FileState::Kind::other)
        return {file, false};
    // A file of the user's own goes before a built-in part of the same name.
    for (const std::string& part : {"profiles/" + name.text, "profiles/" + name.text + ".toml"})
      if (name.text.starts_with("parts/") && builtin_content(part))
        return {part, true};
    if (is_path && !name.text.starts_with("parts/"))
      throw InputError(name.where, format_text("cannot read the profile '{}': there is no file {}", name.text, path));
    Words known;
    for (const auto& entry : builtin_profiles())
      known.push_back(entry.first);
    std::string hint = suggestion(name.text, known);
    if (hint.empty())
      hint = "; the built-in ones are " + join(known, ", ");
    throw InputError(name.where, format_text("unknown profile '{}'{}", name.text, hint));
  }

  Catalog& catalog_;
  std::set<std::string> loaded_;
  Words open_identities_, open_paths_; ///< The chain of `extends` being read: with links resolved, and as written.
};

} // namespace

Catalog load_catalog(const Words& probe_paths) {
  Catalog catalog;
  for (const std::optional<Document>& document : builtin_probe_files())
    add_to_catalog(*document, catalog);
  for (const std::string& path : probe_paths) {
    const Words files = file_state(path).kind == FileState::Kind::folder ? toml_files_in(path) : Words{path};
    for (const std::string& file : files)
      add_to_catalog(Document::from_disk(file), catalog);
  }
  check_catalog(catalog);
  return catalog;
}

Profile load_profiles(const Words& names, Catalog& catalog) {
  ProfileLoader loader(catalog);
  for (const std::string& name : names)
    loader.load({name, {}}, nullptr);
  if (loader.changed_catalog)
    check_catalog(catalog);
  loader.profile.names = names;
  return std::move(loader.profile);
}

std::map<std::string, std::string> builtin_profiles() {
  std::map<std::string, std::string> summaries;
  for (const BuiltinFile& file : builtin_files()) {
    fs::path path = to_path(file.path);
    if (!file.path.starts_with("profiles/") || path.extension() != ".toml")
      continue;
    const Document document(std::string(file.path), file.content, true);
    const Words checked = document.root().words("checked_against");
    std::string summary = document.root().text("summary");
    if (!checked.empty())
      summary += format_text(" (checked against {})", join(checked, ", "));
    summaries[path_text(path.replace_extension().lexically_relative("profiles"))] = summary;
  }
  return summaries;
}

} // namespace buildprobe
