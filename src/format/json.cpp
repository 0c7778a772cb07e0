#include "format/json.hpp"

#include <nlohmann/json.hpp>

namespace buildprobe {
namespace {

using LibraryJson = nlohmann::ordered_json;

LibraryJson to_library_json(const Json& json) {
  return std::visit(
      [](const auto& value) {
        using Type = std::decay_t<decltype(value)>;
        LibraryJson converted;
        if constexpr (std::is_same_v<Type, Json::Array>) {
          converted = LibraryJson::array();
          for (const Json& element : value)
            converted.push_back(to_library_json(element));
        } else if constexpr (std::is_same_v<Type, Json::Object>) {
          converted = LibraryJson::object();
          // Its keys are constant, so growing would copy every member whole.
          converted.get_ref<LibraryJson::object_t&>().reserve(value.size());
          for (const Json::Member& member : value)
            converted[member.key] = to_library_json(member.value);
        } else {
          converted = value;
        }
        return converted;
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
  constexpr int indent = 2;
  constexpr bool ascii_only = false;
  // Tools print any bytes, and JSON holds only UTF-8.
  return to_library_json(json).dump(indent, ' ', ascii_only, LibraryJson::error_handler_t::replace) + "\n";
}

} // namespace buildprobe
