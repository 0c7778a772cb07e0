#include "cache/header_closure.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"

#include <unordered_set>

namespace buildprobe {

namespace {

std::string not_followed(const std::string& file) {
  return format_text("{} names a file in a way that is not followed", file);
}

} // namespace

void HeaderClosure::add_if_there(const std::string& path, Headers& found) {
  // GCC tries each file in a folder that is named like a precompiled header.
  if (path.ends_with(".gch") && files_.state(path).kind == FileState::Kind::folder)
    found.push_back(&headers_.try_emplace(path, Header{path, "", {.opaque = true}}).first->second);
  if (!files_.is_file(path))
    return;
  // One spelling for each file, or headers that include each other through ".." would never end.
  const std::string folder = folder_of(path);
  const std::string real = contains(path, "./") ? files_.real_folder(folder) + path.substr(folder.size()) : path;
  const auto [entry, is_new] = headers_.try_emplace(real);
  if (is_new) {
    const FileState state = files_.state(real);
    const std::optional<std::string> content = read_file(to_path(real));
    entry->second = {real, content ? digest_of(*content) : "unreadable", content ? scan_(*content) : IncludeScan{}};
    // Two such files are one header if they are the same file, or for GCC if they are equal and equally old.
    if (content && has_pragma_once(*content))
      entry->second.digest =
          Hasher().add(*content).add(std::to_string(state.inode)).add(std::to_string(state.modified_ns)).digest();
  }
  const Header* header = &entry->second;
  found.push_back(header);
  // The real names alone would not show two links that trade places.
  if (leads_through_link(path, real)) {
    Header& alias = headers_[path];
    alias = {path, digest_of(real)};
    found.push_back(&alias);
  }
}

HeaderClosure::Search& HeaderClosure::search_in(const Words& folders) {
  const auto [entry, is_new] = searches_.try_emplace(folders);
  Search& search = entry->second;
  if (!is_new)
    return search;
  search.folders = files_.existing_folders(folders, search.links);
  for (const std::string& folder : folders)
    if (is_absolute_path(folder) && files_.is_file(folder))
      search.obstacle = not_followed(folder); // Clang takes it for a map of headers.
  return search;
}

HeaderClosure::Headers HeaderClosure::resolve(const IncludeScan& scan, const std::string& includer, Search& search) {
  Headers found;
  for (const auto& [name, quoted] : scan.mentions) {
    if (is_absolute_path(name)) {
      add_if_there(name, found);
      continue;
    }
    if (quoted && !includer.empty()) {
      add_if_there(folder_of(includer) + "/" + name, found);
      // GCC may know a system header by its real name.
      if (const std::string behind = files_.folder_behind_link(includer); behind != folder_of(includer))
        add_if_there(behind + "/" + name, found);
    }
    const auto [entry, is_new] = search.by_name.try_emplace(name);
    const std::size_t slash = name.find('/');
    for (std::size_t index = 0; is_new && index < search.folders.size(); ++index) {
      const std::string& folder = search.folders[index];
      add_if_there(folder + "/" + name, entry->second);
      if (slash != std::string::npos && contains(folder, "Frameworks"))
        add_if_there(folder + "/" + name.substr(0, slash) + ".framework/Headers" + name.substr(slash), entry->second);
    }
    found.insert(found.end(), entry->second.begin(), entry->second.end());
  }
  return found;
}

/// Every file that these macros could name, by any definition in the closure.
std::optional<IncludeScan> HeaderClosure::computed_mentions(const Words& macros, std::string_view code,
                                                            std::string_view command, const Headers& closure) {
  IncludeScan scan;
  for (const std::string& macro : macros) {
    std::optional<Words> names = defined_file_names(code, macro);
    if (!names || contains(command, macro + "="))
      return std::nullopt;
    for (const Header* header : closure) {
      const auto [entry, is_new] = header->file_names.try_emplace(macro);
      if (is_new)
        entry->second = defined_file_names(read_file(to_path(header->path)).value_or(""), macro);
      if (!entry->second)
        return std::nullopt;
      append(*names, *entry->second);
    }
    // Without a definition in sight, one may come from where we cannot look, such as a wrapper's flags.
    if (names->empty())
      return std::nullopt;
    for (const std::string& name : *names)
      scan.mentions.push_back({name, true});
  }
  return scan;
}

std::string HeaderClosure::add(const IncludeScan& source, std::string_view code, std::string_view command,
                               const Words& search_folders, Fingerprint& fingerprint) {
  Search& search = search_in(search_folders);
  if (!search.obstacle.empty())
    return search.obstacle;
  if (source.opaque)
    return not_followed("the source");
  fingerprint.insert(fingerprint.end(), search.links.begin(), search.links.end());
  std::string obstacle;
  Headers pending = resolve(source, "", search);
  std::unordered_set<const Header*> visited;
  const Header top{"the source", "", source};
  Headers closure, computing = {&top};
  const auto follow_pending = [&] {
    while (!pending.empty()) {
      const Header* header = pending.back();
      pending.pop_back();
      if (!visited.insert(header).second)
        continue;
      if (header->scan.opaque) {
        obstacle = not_followed(header->path);
        return false;
      }
      fingerprint.emplace_back(header->path, header->digest);
      closure.push_back(header);
      if (!header->scan.computed.empty())
        computing.push_back(header);
      if (!search.included_by.contains(header))
        search.included_by[header] = resolve(header->scan, header->path, search);
      const Headers& included = search.included_by[header];
      pending.insert(pending.end(), included.begin(), included.end());
    }
    return true;
  };
  // A header that is found through a macro may define such macros in turn.
  do {
    if (!follow_pending())
      return obstacle;
    for (const Header* header : computing) {
      const auto mentions = computed_mentions(header->scan.computed, code, command, closure);
      if (!mentions)
        return not_followed(header->path);
      for (const Header* found : resolve(*mentions, header == &top ? "" : header->path, search))
        if (!visited.contains(found))
          pending.push_back(found);
    }
  } while (!pending.empty());
  return "";
}

void HeaderClosure::forget(const Words& changed) {
  searches_.clear();
  for (const std::string& path : changed)
    headers_.erase(path);
}

} // namespace buildprobe
