#include "format/json.hpp"

#include <nlohmann/json.hpp>

namespace buildprobe {
namespace {

using Foreign = nlohmann::ordered_json;

Foreign to_foreign(const Json& json) {
  return std::visit(
      [](const auto& value) {
        using Type = std::decay_t<decltype(value)>;
        Foreign foreign;
        if constexpr (std::is_same_v<Type, Json::Array>) {
          foreign = Foreign::array();
          for (const Json& element : value)
            foreign.push_back(to_foreign(element));
        } else if constexpr (std::is_same_v<Type, Json::Object>) {
          foreign = Foreign::object();
          for (const Json::Member& member : value)
            foreign[member.key] = to_foreign(member.value);
        } else {
          foreign = value;
        }
        return foreign;
      },
      json.value);
}

template <class Type>
const Type& held_or_empty(const Json& json) {
  static const Type empty;
  const Type* held = std::get_if<Type>(&json.value);
  return held != nullptr ? *held : empty;
}

} // namespace

const Json& Json::operator[](std::string_view key) const {
  static const Json null{};
  for (const Member& member : object())
    if (member.key == key)
      return member.value;
  return null;
}

const std::string& Json::text() const { return held_or_empty<std::string>(*this); }
const Json::Array& Json::array() const { return held_or_empty<Array>(*this); }
const Json::Object& Json::object() const { return held_or_empty<Object>(*this); }

Json json_array(const Words& words) {
  Json::Array elements;
  for (const std::string& word : words)
    elements.push_back({word});
  return {std::move(elements)};
}

std::string json_text(const Json& json) {
  return to_foreign(json).dump(2, ' ', false, Foreign::error_handler_t::replace) + "\n";
}

} // namespace buildprobe
