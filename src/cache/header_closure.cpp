#include "cache/header_closure.hpp"

#include "base/hash.hpp"

#include <unordered_set>

namespace buildprobe {

void HeaderClosure::add_if_there(const std::string& path, Headers& found) {
  if (!files_.is_file(path))
    return;
  // One spelling for each file, or headers that include each other through ".." would never end.
  const std::string folder = folder_of(path);
  const std::string real = contains(path, "./") ? files_.real_folder(folder) + path.substr(folder.size()) : path;
  const auto [entry, is_new] = headers_.try_emplace(real);
  if (is_new) {
    files_.state(real);
    const std::optional<std::string> content = read_file(to_path(real));
    entry->second = {real, content ? digest_of(*content) : "unreadable", scan_includes(content.value_or(""))};
  }
  found.push_back(&entry->second);
}

HeaderClosure::Headers HeaderClosure::resolve(const IncludeScan& scan, const std::string& own_folder, Search& search) {
  Headers found;
  for (const auto& [name, quoted] : scan.mentions) {
    if (name.starts_with('/') || (name.size() > 1 && name[1] == ':')) {
      add_if_there(name, found);
      continue;
    }
    if (quoted && !own_folder.empty())
      add_if_there(own_folder + "/" + name, found);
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

bool HeaderClosure::add(const IncludeScan& source, std::string_view code, std::string_view command,
                        const Words& search_folders, Fingerprint& fingerprint, std::string& obstacle) {
  const auto [entry, is_new] = searches_.try_emplace(search_folders);
  Search& search = entry->second;
  for (std::size_t index = 0; is_new && index < search_folders.size(); ++index)
    if (files_.state(search_folders[index]).kind == FileState::Kind::folder)
      append_new(search.folders, {files_.real_folder(search_folders[index])});

  obstacle = "the source";
  if (source.opaque)
    return false;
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
        obstacle = header->path;
        return false;
      }
      fingerprint.emplace_back(header->path, header->digest);
      closure.push_back(header);
      if (!header->scan.computed.empty())
        computing.push_back(header);
      if (!search.included_by.contains(header))
        search.included_by[header] = resolve(header->scan, folder_of(header->path), search);
      const Headers& included = search.included_by[header];
      pending.insert(pending.end(), included.begin(), included.end());
    }
    return true;
  };
  // A header that is found through a macro may define such macros in turn.
  do {
    if (!follow_pending())
      return false;
    for (const Header* header : computing) {
      obstacle = header->path;
      const auto mentions = computed_mentions(header->scan.computed, code, command, closure);
      if (!mentions)
        return false;
      for (const Header* found : resolve(*mentions, header == &top ? "" : folder_of(header->path), search))
        if (!visited.contains(found))
          pending.push_back(found);
    }
  } while (!pending.empty());
  return true;
}

void HeaderClosure::forget(const Words& changed) {
  searches_.clear();
  for (const std::string& path : changed)
    headers_.erase(path);
}

} // namespace buildprobe
