#pragma once

#include "cache/cache.hpp"

#include <mutex>

// The one layer through which results of tools reach the disk and come back.
//
// A result may be stored only under the state of the files that the tool really read. We look at those files before
// the tool runs, and somebody may change one in between: the result of the new content would then be served for the
// old. Locking the system's files is not possible, and hashing them again after each command would cost more than a
// short compile. So a new result waits in memory until the next `refresh`, which looks at every known file once. If
// none has changed since the result's inputs were taken, it is stored. Otherwise its inputs are taken again, and it is
// stored only if they are the same.
//
// A key may stand for one invocation, or for a whole check whose answer came from a batch.
namespace buildprobe {

/// The outside files, tools and variables that a result depends on, or why they cannot be known.
struct Inputs {
  Fingerprint fingerprint;
  std::string obstacle; ///< If not empty, the result must not be cached.

  bool known() const { return obstacle.empty(); }
};

using FindInputs = std::function<Inputs()>;

/// Inputs as they were at one time, and how to take them again.
struct SeenInputs : Inputs {
  FindInputs find;
  unsigned generation = 0;
};

/// Safe for threads.
class ResultCache {
public:
  /// `refresh_files` looks again at the files behind all inputs, but for those that pass the filter, and returns
  /// whether any had changed.
  ResultCache(Cache& store, std::function<bool(const PathFilter&)> refresh_files)
      : store_(store), refresh_files_(std::move(refresh_files)) {}

  /// Call this before running the tool.
  SeenInputs see(FindInputs find) const;
  /// Nothing if the inputs are unknown, or not those that the value was stored under. `why_missed` may be null.
  std::optional<std::string> load(const std::string& key, const Inputs& inputs, std::string* why_missed = nullptr);
  /// Stores the value at a later `refresh`, as described above. Does nothing if the inputs are unknown.
  void keep(const std::string& key, SeenInputs inputs, std::string value);
  /// For a result whose inputs will be gone by then, such as a source that its configure removes.
  void keep_now(const std::string& key, const Inputs& inputs, std::string_view value);

  /// With a filter, some changes may go unseen, so nothing is stored. Returns whether any file had changed.
  bool refresh(const PathFilter& unchanged = {});
  /// How many refreshes have found a change.
  unsigned generation() const { return generation_; }
  bool has_unstored() const;

private:
  struct Unstored {
    std::string key, value;
    SeenInputs inputs;
  };

  Cache& store_;
  std::function<bool(const PathFilter&)> refresh_files_;
  std::atomic<unsigned> generation_{0};
  mutable std::mutex mutex_; ///< Guards `unstored_`.
  std::vector<Unstored> unstored_;
};

} // namespace buildprobe
