#include "format/json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace buildprobe {
namespace {

using Foreign = nlohmann::ordered_json;
constexpr int max_json_depth = 200;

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

Json from_foreign(const Foreign& foreign) {
  if (foreign.is_object()) {
    Json::Object members;
    for (auto member = foreign.begin(); member != foreign.end(); ++member)
      members.push_back({member.key(), from_foreign(member.value())});
    return {std::move(members)};
  }
  if (foreign.is_array()) {
    Json::Array elements;
    for (const Foreign& element : foreign)
      elements.push_back(from_foreign(element));
    return {std::move(elements)};
  }
  if (foreign.is_string())
    return {foreign.get<std::string>()};
  if (foreign.is_boolean())
    return {foreign.get<bool>()};
  if (foreign.is_number_integer())
    return {foreign.get<long long>()};
  return foreign.is_number() ? Json{foreign.get<double>()} : Json{};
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

Json parse_json(std::string_view text, const std::string& file) {
  const auto limit_depth = [&](int depth, Foreign::parse_event_t, Foreign&) {
    if (depth > max_json_depth)
      throw InputError({file}, "JSON is nested more than " + std::to_string(max_json_depth) + " deep");
    return true;
  };
  const auto cause = [](const Foreign::exception& error) {
    const std::string_view what = error.what();
    const std::size_t colon = what.find(": ");
    return "not valid JSON: " + std::string(colon == std::string::npos ? what : what.substr(colon + 2));
  };
  try {
    return from_foreign(Foreign::parse(text, limit_depth));
  } catch (const Foreign::parse_error& error) {
    const std::string_view before = text.substr(0, error.byte > 0 ? error.byte - 1 : 0);
    throw InputError({file, 1 + static_cast<int>(std::count(before.begin(), before.end(), '\n'))}, cause(error));
  } catch (const Foreign::exception& error) {
    throw InputError({file}, cause(error));
  }
}

} // namespace buildprobe
