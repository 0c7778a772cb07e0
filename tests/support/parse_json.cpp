#include "support/parse_json.hpp"

#include <nlohmann/json.hpp>

namespace buildprobe::test {
namespace {

Json from_foreign(const nlohmann::ordered_json& foreign) {
  if (foreign.is_object()) {
    Json::Object members;
    for (auto member = foreign.begin(); member != foreign.end(); ++member)
      members.push_back({member.key(), from_foreign(member.value())});
    return {std::move(members)};
  }
  if (foreign.is_array()) {
    Json::Array elements;
    for (const nlohmann::ordered_json& element : foreign)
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

} // namespace

Json parse_json(std::string_view text) { return from_foreign(nlohmann::ordered_json::parse(text)); }

} // namespace buildprobe::test
