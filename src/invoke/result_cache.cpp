#include "invoke/result_cache.hpp"

namespace buildprobe {

SeenInputs ResultCache::see(FindInputs find) const {
  // Read first, so that a refresh while we look makes the inputs doubtful.
  const unsigned generation = generation_;
  Inputs inputs = find();
  return {std::move(inputs), std::move(find), generation};
}

std::optional<std::string> ResultCache::load(const std::string& key, const Inputs& inputs, std::string* why_missed) {
  if (inputs.known())
    return store_.load(key, inputs.fingerprint, why_missed);
  if (why_missed != nullptr)
    *why_missed = inputs.obstacle;
  return std::nullopt;
}

void ResultCache::keep(const std::string& key, SeenInputs inputs, std::string value) {
  if (!inputs.known() || !store_.enabled())
    return;
  const std::lock_guard lock(mutex_);
  unstored_.push_back({key, std::move(value), std::move(inputs)});
}

void ResultCache::keep_now(const std::string& key, const Inputs& inputs, std::string_view value) {
  if (inputs.known())
    store_.store(key, inputs.fingerprint, value);
}

bool ResultCache::refresh(const PathFilter& unchanged) {
  // Taken before the files are looked at: a result that arrives later may be of a change that this look misses.
  std::vector<Unstored> results;
  if (!unchanged) {
    const std::lock_guard lock(mutex_);
    results.swap(unstored_);
  }
  const bool changed = refresh_files_(unchanged);
  if (changed)
    ++generation_;
  for (const auto& [key, value, inputs] : results)
    if (inputs.generation == generation_ || inputs.find().fingerprint == inputs.fingerprint)
      keep_now(key, inputs, value);
  return changed;
}

bool ResultCache::has_unstored() const {
  const std::lock_guard lock(mutex_);
  return !unstored_.empty();
}

} // namespace buildprobe
