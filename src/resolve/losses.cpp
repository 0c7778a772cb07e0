#include "resolve/losses.hpp"

#include "base/format.hpp"

namespace buildprobe {

Words lost_decisions(const Report& expected, const Report& actual) {
  std::map<std::string, Decision> now = actual.options;
  now.insert(actual.backends.begin(), actual.backends.end());
  Words losses;
  for (const auto* decisions : {&expected.backends, &expected.options})
    for (const auto& [name, before] : *decisions) {
      const auto found = now.find(name);
      if (before.value && found == now.end())
        losses.push_back(name + " was lost: the profile no longer has it");
      else if (before.value && !found->second.value)
        losses.push_back(format_text("{} was lost: {}", name, join(found->second.because, "; ")));
    }
  return losses;
}

} // namespace buildprobe
