#pragma once

#include "cache/cache.hpp"
#include "cache/include_scan.hpp"
#include "cache/observer.hpp"

namespace buildprobe {

/// Finds every file that a compile could read, by following each name that a source mentions into every search folder.
///
/// A compiler's own dependency output would not do: it is missing when the compile fails, and silent on the places
/// where a header was looked for in vain. Here a header that appears, vanishes, changes or shadows another changes the
/// list. Not for threads.
class HeaderClosure {
public:
  using Scanner = IncludeScan (*)(std::string_view source);

  explicit HeaderClosure(FileObserver& files, Scanner scan = scan_includes) : files_(files), scan_(scan) {}

  /// Adds each file, labelled by its path. Returns the obstacle, if one hides what it reads.
  /// `code` and `command` are searched for the macros of computed includes.
  std::string add(const IncludeScan& source, std::string_view code, std::string_view command,
                  const Words& search_folders, Fingerprint& fingerprint);
  /// After `FileObserver::refresh`.
  void forget(const Words& changed);

private:
  struct Header {
    std::string path, digest;
    IncludeScan scan;
    mutable std::map<std::string, std::optional<Words>> file_names; ///< By macro, as far as asked.
  };
  using Headers = std::vector<const Header*>;
  /// Look-ups under one list of folders.
  struct Search {
    Words folders;
    Fingerprint links;
    std::string obstacle;
    std::unordered_map<std::string, Headers> by_name;
    std::unordered_map<const Header*, Headers> included_by;
  };

  void add_if_there(const std::string& path, Headers& found);
  Search& search_in(const Words& folders);
  /// `includer` is the file that holds the mentions, or empty for the source.
  Headers resolve(const IncludeScan& scan, const std::string& includer, Search& search);
  static std::optional<IncludeScan> computed_mentions(const Words& macros, std::string_view code,
                                                      std::string_view command, const Headers& closure);

  FileObserver& files_;
  Scanner scan_;
  std::unordered_map<std::string, Header> headers_;
  std::map<Words, Search> searches_;
};

} // namespace buildprobe
