#include "format/diagnosis_data.hpp"

#include "base/builtin_files.hpp"
#include "format/fields.hpp"

#include <functional>

namespace buildprobe {
namespace {

/// A finding quotes this many lines after a match, at most.
constexpr int max_context_lines = 20;

void for_each_data_file(std::string_view prefix, const std::function<void(const Fields&)>& read) {
  for (const BuiltinFile& file : builtin_files())
    if (file.path.starts_with(prefix)) {
      const std::string path(file.path);
      const TomlValue root = parse_toml(file.content, path);
      read(Fields(root, path));
    }
}

LogSignature read_log_signature(const Fields& table) {
  table.allow_only({"code", "kind", "patterns", "refines", "by", "known", "follows", "after", "unless", "explains",
                    "breaks_checks", "context", "message", "fix", "reproduce", "examples"},
                   "a signature");
  const std::size_t kind = table.choice("kind", {"cause", "suspect", "error", "failure", "warning", "noise", "pardon",
                                                 "hint", "stop", "heading", "milestone", "configure"});
  std::map<std::string, Words> known;
  if (table.has("known")) {
    const Fields lists = table.table("known");
    for (const TomlValue& list : lists.members())
      known[list.key] = split_words(lists.text(list.key));
  }
  return {.code = table.required_text("code"),
          .kind = static_cast<SignatureKind>(kind),
          .patterns = table.words("patterns"),
          .refines = table.words("refines"),
          .by = table.text("by"),
          .known = std::move(known),
          .follows = table.words("follows"),
          .after = table.text("after"),
          .unless = table.text("unless"),
          .explains = table.words("explains"),
          .breaks_checks = table.boolean("breaks_checks"),
          .context = table.integer("context", 0, 0, max_context_lines),
          .message = table.text("message"),
          .fix = table.text("fix"),
          .reproduce = table.text("reproduce"),
          .examples = table.words("examples")};
}

} // namespace

std::vector<LogSignature> builtin_log_signatures() {
  std::vector<LogSignature> signatures;
  for_each_data_file("data/log_signatures/", [&](const Fields& file) {
    for (const Fields& table : file.listed_tables("signature"))
      signatures.push_back(read_log_signature(table));
  });
  return signatures;
}

InstructionTable builtin_instruction_table() {
  InstructionTable instructions;
  for_each_data_file("data/instructions.toml", [&](const Fields& file) {
    instructions.guarded_functions = file.words("guarded_functions");
    for (const Fields& family : file.listed_tables("family"))
      for (const Fields& table : family.listed_tables("rules")) {
        table.allow_only({"feature", "mnemonics", "operands", "first_byte", "after", "name"}, "an instruction rule");
        instructions.rules.push_back({.feature = table.text("feature"),
                                      .arch = family.words("arch"),
                                      .mnemonics = split_words(table.required_text("mnemonics")),
                                      .operands = table.words("operands"),
                                      .first_byte = table.text("first_byte"),
                                      .after = table.text("after"),
                                      .name = table.text("name")});
      }
  });
  return instructions;
}

std::vector<ProbeRule> builtin_probe_rules() {
  std::vector<ProbeRule> rules;
  for_each_data_file("data/probe_rules.toml", [&](const Fields& file) {
    for (const Fields& table : file.listed_tables("rule")) {
      table.allow_only({"probe", "when", "code", "severity", "message", "fix", "remedies"}, "a rule");
      rules.push_back({.probe = table.required_text("probe"),
                       .when = table.required_text("when"),
                       .code = table.required_text("code"),
                       .severity = table.required_text("severity"),
                       .message = table.required_text("message"),
                       .fix = table.text("fix"),
                       .remedies = table.words("remedies")});
    }
  });
  return rules;
}

} // namespace buildprobe
