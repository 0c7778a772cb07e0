#include "base/format.hpp"
#include "format/fields.hpp"
#include "format/resolved_profile.hpp"
#include "model/language.hpp"

// Unknown keys are passed over, so that a later release can add some without a new format.
namespace buildprobe {
namespace {

constexpr int max_pointer_size = 64;

void read_value(const Fields& fields, std::optional<std::string>& value, bool& is_number) {
  const TomlValue* written = fields.find("value");
  is_number = written != nullptr && written->type == TomlValue::Type::integer;
  if (is_number)
    value = std::to_string(written->integer);
  else if (written != nullptr)
    value = fields.text("value");
}

Toolchain read_toolchain(const Fields& root) {
  Toolchain toolchain;
  const Fields target = root.table("target");
  toolchain.target = {target.text("arch"), target.text("os"), target.text("endian"), target.text("libc"),
                      target.integer("pointer_size", 0, 0, max_pointer_size)};
  const Fields request = root.table("toolchain");
  toolchain.request.build_type = request.text("build_type");
  toolchain.request.compile_only = request.boolean("compile_only");
  toolchain.request.runner = request.words("runner");
  toolchain.request.toolchain_file = request.text("file");
  const Fields compilers = root.table("compilers");
  for (const LanguageInfo& row : languages()) {
    if (!compilers.has(row.key))
      continue;
    const Fields fields = compilers.table(row.key);
    toolchain.compilers[row.language] = {.language = row.language,
                                         .launcher = fields.words("launcher"),
                                         .program = fields.words("program"),
                                         .arguments = fields.words("arguments"),
                                         .flags = fields.words("flags"),
                                         .link_flags = fields.words("link_flags"),
                                         .libs = fields.words("libs"),
                                         .id = fields.text("id"),
                                         .version = fields.text("version"),
                                         .dialect = fields.named("dialect", DialectId::gnu),
                                         .target = toolchain.target,
                                         .triple = fields.text("triple"),
                                         .cxx_library = fields.text("cxx_library"),
                                         .linker = fields.text("linker")};
  }
  return toolchain;
}

Delivery read_resolved_delivery(const Fields& fields) {
  return {fields.boolean("private"), fields.boolean("off_is_unset"), fields.words("arguments")};
}

Decision read_decision(const Fields& fields) {
  if (!fields.has("value"))
    throw InputError(fields.where(), format_text("'{}' has no value", fields.key()));
  return {.value = fields.boolean("value"),
          .verified = fields.boolean("verified"),
          .flags = fields.words("flags"),
          .libraries = fields.words("libraries"),
          .link_flags = fields.words("link_flags"),
          .because = fields.words("because"),
          .rule = fields.text("rule"),
          .questions = fields.words("questions"),
          .options = fields.words("options"),
          .definitions = fields.words("definitions"),
          .dispatch = fields.boolean("dispatch"),
          .instruction_sets = fields.words("instruction_sets"),
          .other_architecture = fields.boolean("other_architecture"),
          .payload_ran = fields.boolean("payload_ran"),
          .delivery = read_resolved_delivery(fields)};
}

Result read_result(const Fields& fields) {
  Result result{.builds = fields.named("builds", Builds::unknown),
                .runs = fields.named("runs", Runs::not_applicable),
                .cause = fields.named("cause", Cause::none),
                .flags = fields.words("flags"),
                .link_flags = fields.words("link_flags"),
                .libraries = fields.words("libraries"),
                .definitions = fields.words("definitions"),
                .reason = fields.text("reason"),
                .needs = fields.words("needs"),
                .instruction_sets = fields.words("instruction_sets"),
                .culprits = fields.words("culprits"),
                .speed = fields.number("speed"),
                .speed_unit = fields.text("speed_unit")};
  read_value(fields, result.value, result.value_is_number);
  for (const Fields& step : fields.listed_tables("evidence"))
    result.evidence.push_back({step.named("stage", Stage::compile), step.words("command"), step.text("source"),
                               step.text("output"), step.text("end")});
  return result;
}

/// Files of the first release do not say what ran for a verified backend, but their results nearly do: they only
/// cannot tell a kernel from another probe that runs.
void infer_proof(Decision& backend, const Results& results) {
  for (const std::string& question : backend.questions) {
    const auto found = results.find(question);
    if (found == results.end() || found->second.runs != Runs::yes)
      continue;
    append_new(backend.instruction_sets, found->second.instruction_sets);
    backend.payload_ran = backend.payload_ran || !has_word(found->second.instruction_sets, question);
  }
}

Report read_report(const Fields& root) {
  Report report;
  report.toolchain = read_toolchain(root);
  report.profiles = root.words("profiles");
  report.checked_against = root.words("checked_against");
  report.baseline = root.text("baseline");
  report.baseline_features = root.words("baseline_features");
  report.baseline_flags = root.words("baseline_flags");
  report.name_prefix = root.text("name_prefix");
  report.takes_arguments = root.boolean("takes_arguments");
  for (const Fields& fields : root.named_tables("probes"))
    report.probes[fields.key()] = read_result(fields);
  for (const Fields& fields : root.named_tables("options"))
    report.options[fields.key()] = read_decision(fields);
  for (const Fields& fields : root.named_tables("backends")) {
    Decision& backend = report.backends[fields.key()] = read_decision(fields);
    if (backend.verified && !fields.has("payload_ran"))
      infer_proof(backend, report.probes);
  }
  for (const Fields& fields : root.named_tables("variables")) {
    Variable& variable = report.variables[fields.key()];
    read_value(fields, variable.value, variable.is_number);
    variable.is_seed = fields.boolean("seed");
    variable.because = fields.words("because");
    variable.questions = fields.words("questions");
    variable.is_boolean = fields.boolean("boolean");
    if (fields.boolean("list"))
      variable.elements = fields.words("elements");
    variable.delivery = read_resolved_delivery(fields);
  }
  for (const Fields& fields : root.listed_tables("findings"))
    report.findings.push_back({fields.text("code"), fields.named("severity", Severity::note), fields.text("message"),
                               fields.words("culprits"), fields.text("fix"), fields.boolean("fix_tested"),
                               fields.text("evidence"), fields.text("reproduce")});
  for (const Fields& fields : root.named_tables("slices")) {
    report.slices.push_back(read_report(fields));
    report.slices.back().slice = fields.key();
  }
  return report;
}

} // namespace

Report parse_resolved_profile(std::string_view text, const std::string& file) {
  const TomlValue document = parse_toml(text, file);
  const Fields root(document, file);
  if (root.has("format"))
    root.check_format();
  if (!root.has("format") || !root.has("target") || !root.has("toolchain"))
    throw InputError({file, 1}, "this is no resolved profile; name the profile.toml that `buildprobe run` wrote");
  return read_report(root);
}

Report read_resolved_profile(const fs::path& path) {
  const FileState::Kind kind = file_state(path_text(path)).kind;
  const fs::path file = kind == FileState::Kind::folder ? path / "profile.toml" : path;
  if (file_state(path_text(file)).kind == FileState::Kind::absent)
    throw InputError({path_text(file)}, "there is no resolved profile here; `buildprobe run` writes one");
  return parse_resolved_profile(read_text_file(file), path_text(file));
}

} // namespace buildprobe
