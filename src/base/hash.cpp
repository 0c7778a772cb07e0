#include "base/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace buildprobe {

std::string digest_of(std::string_view bytes) {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, XXH3_128bits(bytes.data(), bytes.size()));
  std::string digits;
  digits.reserve(2 * sizeof canonical.digest);
  for (const unsigned char byte : canonical.digest) {
    digits += "0123456789abcdef"[byte / 16];
    digits += "0123456789abcdef"[byte % 16];
  }
  return digits;
}

} // namespace buildprobe
