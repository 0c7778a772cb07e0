#pragma once

#include "base/files.hpp"

#include <atomic>
#include <functional>

namespace buildprobe {

using PathFilter = std::function<bool(std::string_view path)>;

/// All that an entry depends on: digests, labelled so that a miss can name what changed.
using Fingerprint = std::vector<std::pair<std::string, std::string>>;

std::string digest_of_fingerprint(const Fingerprint& fingerprint);

struct CacheStatistics {
  std::uint64_t entries = 0, bytes = 0, limit_bytes = 0, hits = 0, misses = 0;
};

/// Bytes on disk, shared by all of a user's runs. Safe for threads and concurrent processes. It never throws for the
/// state of its folder: a damaged entry is a miss, and a store that fails is dropped.
class Cache {
public:
  /// Without a folder, or with one that is not the user's own, nothing is kept.
  explicit Cache(std::optional<fs::path> folder);
  /// Adds this run's counts to the statistics, and evicts the least recently used entries beyond the size limit.
  ~Cache();
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;

  bool enabled() const { return folder_.has_value(); }
  const std::optional<fs::path>& folder() const { return folder_; }

  /// `slot` is a digest of what was asked. A slot holds one entry, which is a hit only under the same fingerprint.
  /// `why_missed`, if given, receives the reason for a miss.
  std::optional<std::string> load(const std::string& slot, const Fingerprint& fingerprint,
                                  std::string* why_missed = nullptr);
  void store(const std::string& slot, const Fingerprint& fingerprint, std::string_view value);

  CacheStatistics statistics() const;
  /// Removes what we wrote and nothing else.
  void clear();

private:
  fs::path entry_path(const std::string& slot) const;
  void update_ledger();

  std::optional<fs::path> folder_;
  std::uint64_t limit_bytes_;
  std::atomic<std::uint64_t> hits_{0}, misses_{0}, stored_bytes_{0};
};

} // namespace buildprobe
