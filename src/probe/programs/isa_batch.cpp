// Parsing immintrin.h is nearly all that an x86 probe costs. So the probes become functions of one translation unit,
// each with a target attribute in place of its flags, and each one's real flags are tried on a source without that
// header. A batch only ever says "yes": every other answer is found alone.
#include "probe/programs/isa_batch.hpp"

#include "exec/parallel.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

using Members = std::vector<const Probe*>;

Words flags_of(const Probe& probe, const Compiler& compiler) {
  for (const Candidate& candidate : probe.candidates)
    if (applies_to(candidate, compiler))
      return candidate.link_flags.empty() && candidate.libraries.empty() ? candidate.flags : Words{};
  return {};
}

std::string function_of(const Probe& probe) {
  return "probe_" + replace_all(replace_all(probe.id, ".", "_"), "-", "_") + "_";
}

std::string batch_source(const Members& members, const Compiler& compiler) {
  std::string source;
  Words functions;
  for (const Probe* probe : members) {
    const std::string& name = functions.emplace_back(function_of(*probe));
    Words features;
    for (const std::string& flag : flags_of(*probe, compiler))
      features.push_back(flag.substr(2));
    source += replace_all("#line 1 \"@\"\n__attribute__((noinline, target(\"" + join(features, ",") +
                              "\"))) int @(void);\n#define probe @\n",
                          "@", name);
    source += probe->code + "\n#undef probe\n";
  }
  const std::string main = dispatching_main(functions);
  return source + "#line 1 \"main\"\n" + main.substr(main.find("int main"));
}

} // namespace

bool can_batch_instruction_set(const ProbeContext& context, const Probe& probe) {
  if (!probe.builtin || probe.kind != ProbeKind::instruction_set || probe.stage != Stage::run || !probe.needs.empty() ||
      !probe.sources.empty() || !probe.flags.empty() || !applies_to(probe, context.toolchain.target))
    return false;
  const Compiler& compiler = context.compiler(probe.language);
  const Words flags = flags_of(probe, compiler);
  const auto is_feature_flag = [](const std::string& flag) { return flag.starts_with("-m") && !contains(flag, "="); };
  return is_one_of(compiler.id, {"gcc", "clang", "apple-clang"}) &&
         is_one_of(compiler.target.arch, {"x86", "x86_64"}) && probe.language == Language::c && !flags.empty() &&
         std::all_of(flags.begin(), flags.end(), is_feature_flag);
}

std::map<std::string, BuiltProbe> build_instruction_sets(const ProbeContext& context, const Members& probes) {
  Invoker& invoker = context.invoker;
  const Compiler& compiler = context.compiler(Language::c);
  const BaseFlags base = base_flags(Purpose::feature, compiler, context.toolchain);
  const auto compile = [&](const Members& members) {
    return invoker.compile(compiler, {Depth::object, base.compile, batch_source(members, compiler)});
  };

  std::vector<ToolResult> flag_checks(probes.size());
  parallel_for(probes.size() + 1, invoker.settings().jobs, [&](std::size_t task) {
    if (task == 0) {
      compile(probes);
      return;
    }
    const Probe& probe = *probes[task - 1];
    flag_checks[task - 1] =
        invoker.compile(compiler, {Depth::preprocess, concat(base.compile, flags_of(probe, compiler)),
                                   require_any_macro({probe.macro})});
  });
  std::map<std::string, BuiltProbe> built;
  for (std::size_t index = 0; index < probes.size(); ++index)
    if (flag_checks[index].ok() && new_complaints(context, compiler, base, flag_checks[index].step).empty())
      built[probes[index]->id].result = yes_because({flag_checks[index].step});

  const std::function<void(Members)> settle = [&](Members members) {
    const ToolResult compiled = compile(members);
    const ToolResult last = compiled.ok() && context.can_link()
                                ? invoker.link(compiler, {base.compile, base.link, {}, {compiled.artifact}, "", true})
                                : compiled;
    for (std::size_t index = 0; index < members.size(); ++index) {
      const Probe& probe = *members[index];
      if (!last.ok() &&
          (members.size() <= 2 || last.broke() || contains("\n" + last.step.output, "\n" + function_of(probe) + ":")))
        built.erase(probe.id);
      if (!last.ok() || !built.contains(probe.id))
        continue;
      BuiltProbe& one = built[probe.id];
      one.result.flags = flags_of(probe, compiler);
      one.result.evidence.push_back(compiled.step);
      one.result.evidence.back().source = probe.code;
      if (context.can_link())
        one.program = RunJob{last.artifact, {}, {std::to_string(index)}};
    }
    if (last.ok())
      return;
    const bool blamed = std::erase_if(members, [&](const Probe* probe) { return !built.contains(probe->id); }) > 0;
    const auto middle = blamed ? members.end() : members.begin() + static_cast<std::ptrdiff_t>(members.size() / 2);
    for (const Members& part : {Members(members.begin(), middle), Members(middle, members.end())})
      if (!part.empty())
        settle(part);
  };
  settle(probes);
  return built;
}

} // namespace buildprobe
