#pragma once

#include "checks/batch.hpp"
#include "model/question.hpp"
#include "probe/flag_policy.hpp"

// What the engine hands to each kind of question, and the results that they all give.
namespace buildprobe {

struct ProbeContext {
  Invoker& invoker;
  const Toolchain& toolchain;
  const Catalog& catalog;

  const Compiler& compiler(Language language) const { return toolchain.compilers.at(language); }
  bool can_link() const { return !toolchain.request.compile_only; }
};

using Questions = std::vector<Question>;
Questions questions_at(const Questions& questions, const Members& members);

Result yes_because(std::vector<Step> evidence);
Result no_because(Cause cause, std::string reason, std::vector<Step> evidence = {});
/// "compiler" or "linker", for a reason.
const char* tool_of(const Step& step);
/// A "no" with the tool's cause and words; or an error, if the tool broke.
Result failure_of(const ToolResult& built);
Result unknown_because(std::string reason, std::vector<Step> evidence = {});
/// For a question in a language that the toolchain has no compiler for.
Result missing_compiler(const ProbeContext& context, Language language);
/// For what only a link could tell, under `--compile-only`.
Result unknown_without_link(std::vector<Step> evidence = {});

/// Source lines that stop the compile, in a way that `failure_of` knows, unless one of these macros is defined.
std::string require_any_macro(const Words& macros);
/// The complaints about flags in a step that the control program, built with `base` alone, does not draw.
Words new_complaints(const ProbeContext& context, const Compiler& compiler, const BaseFlags& base, const Step& step);
Result ignored_flag(const std::string& complaint, const Step& step);

} // namespace buildprobe
