#include "format/json.hpp"
#include "model/names.hpp"
#include "model/ranking.hpp"

namespace buildprobe {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json{} : Json{text}; }

Json value_json(const std::optional<std::string>& value, bool is_number) {
  if (!value)
    return {};
  if (const std::optional<long long> number = parse_integer(*value); number && is_number)
    return {*number};
  return {*value};
}

Json target_json(const Target& target) {
  return {Json::Object{{"arch", {target.arch}},
                       {"os", {target.os}},
                       {"endian", {target.endian}},
                       {"libc", {target.libc}},
                       {"pointer_size", {static_cast<long long>(target.pointer_size)}}}};
}

Json compilers_json(const Toolchain& toolchain) {
  Json::Object members;
  for (const auto& [language, compiler] : toolchain.compilers)
    members.push_back(
        {language_key(language),
         {Json::Object{{"id", {compiler.id}},
                       {"version", {compiler.version}},
                       {"command", json_array(concat(concat(compiler.launcher, compiler.program), compiler.arguments))},
                       {"flags", json_array(compiler.flags)},
                       {"link_flags", json_array(compiler.link_flags)},
                       {"libs", json_array(compiler.libs)},
                       {"triple", text_or_null(compiler.triple)},
                       {"cxx_library", text_or_null(compiler.cxx_library)},
                       {"linker", text_or_null(compiler.linker)}}}});
  return {std::move(members)};
}

Json result_json(const Result& result) {
  Json::Object members{{"builds", {name_of(result.builds)}},
                       {"runs", text_or_null(name_of(result.runs))},
                       {"cause", text_or_null(name_of(result.cause))},
                       {"value", value_json(result.value, result.value_is_number)},
                       {"flags", json_array(result.flags)},
                       {"definitions", json_array(result.definitions)},
                       {"libraries", json_array(result.libraries)},
                       {"link_flags", json_array(result.link_flags)},
                       {"reason", text_or_null(result.reason)}};
  if (result.speed) {
    members.push_back({"speed", {*result.speed}});
    members.push_back({"speed_unit", {result.speed_unit}});
  }
  return {std::move(members)};
}

Json with_delivery(Json::Object members, const Delivery& delivery) {
  members.push_back({"private", {delivery.is_private}});
  members.push_back({"arguments", json_array(delivery.arguments)});
  return {std::move(members)};
}

Json option_json(const Decision& decision) {
  return with_delivery({{"value", {decision.value}}, {"because", json_array(decision.because)}}, decision.delivery);
}

Json backend_json(const Decision& decision) {
  return with_delivery({{"value", {decision.value}},
                        {"verified", {decision.verified}},
                        {"payload_ran", {decision.payload_ran}},
                        {"dispatch", {decision.dispatch}},
                        {"instruction_sets", json_array(decision.instruction_sets)},
                        {"flags", json_array(decision.flags)},
                        {"definitions", json_array(decision.definitions)},
                        {"libraries", json_array(decision.libraries)},
                        {"link_flags", json_array(decision.link_flags)},
                        {"because", json_array(decision.because)}},
                       decision.delivery);
}

Json variable_json(const Variable& variable) {
  return with_delivery({{"value", value_json(variable.value, variable.is_number)},
                        {"seed", {variable.is_seed}},
                        {"elements", variable.elements ? json_array(*variable.elements) : Json{}},
                        {"because", json_array(variable.because)}},
                       variable.delivery);
}

Json findings_json(Findings findings) {
  sort_findings(findings);
  Json::Array elements;
  for (const Finding& finding : findings)
    elements.push_back({Json::Object{{"code", {finding.code}},
                                     {"severity", {name_of(finding.severity)}},
                                     {"message", {finding.message}},
                                     {"culprits", json_array(finding.culprits)},
                                     {"fix", {finding.fix}},
                                     {"fix_tested", {finding.fix_tested}},
                                     {"evidence", {finding.evidence}},
                                     {"reproduce", {finding.reproduce}}}});
  return {std::move(elements)};
}

template <class Value>
Json keyed_json(const std::map<std::string, Value>& values, Json (*convert)(const Value&)) {
  Json::Object members;
  for (const auto& [name, value] : values)
    members.push_back({name, convert(value)});
  return {std::move(members)};
}

} // namespace

Json report_json(const Report& report) {
  Json::Object members;
  const auto add = [&](const char* key, Json value) { members.push_back({key, std::move(value)}); };
  add("format", {1LL});
  add("target", target_json(report.toolchain.target));
  add("compilers", compilers_json(report.toolchain));
  add("probes", keyed_json(report.probes, result_json));
  add("options", keyed_json(report.options, option_json));
  add("backends", keyed_json(report.backends, backend_json));
  add("variables", keyed_json(report.variables, variable_json));
  add("findings", findings_json(report.findings));
  if (!report.profiles.empty()) {
    add("profiles", json_array(report.profiles));
    add("baseline", text_or_null(report.baseline));
    add("baseline_features", json_array(report.baseline_features));
    add("baseline_flags", json_array(report.baseline_flags));
    add("checked_against", json_array(report.checked_against));
    add("inputs", json_array(report.inputs));
  }
  if (const auto rankings = rank_by_speed(report.probes); !rankings.empty())
    add("ranking", keyed_json(rankings, json_array));
  if (!report.slices.empty()) {
    Json::Object slices;
    for (const Report& slice : report.slices)
      slices.push_back({slice.slice, report_json(slice)});
    add("slices", {std::move(slices)});
  }
  return {std::move(members)};
}

} // namespace buildprobe
