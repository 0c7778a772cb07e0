#pragma once

#include <string>
#include <string_view>

namespace buildprobe {

/// A 128-bit hash as 32 hexadecimal digits. Guards against accidents, not against attackers.
std::string digest_of(std::string_view bytes);

/// Hashes a sequence of fields, so that ("ab", "c") and ("a", "bc") differ.
class Hasher {
public:
  Hasher& add(std::string_view field) {
    fields_ += std::to_string(field.size());
    fields_ += ':';
    fields_ += field;
    return *this;
  }
  template <class Range>
  Hasher& add_all(const Range& fields) {
    add(std::to_string(fields.size()));
    for (const auto& field : fields)
      add(field);
    return *this;
  }
  std::string digest() const { return digest_of(fields_); }

private:
  std::string fields_;
};

} // namespace buildprobe
