// Parsing immintrin.h is nearly all that an x86 probe costs. So the probes become functions of one translation unit,
// each with a target attribute in place of its flags, and each one's real flags are tried on a source without that
// header. A batch only ever says "yes": every other answer is found alone.
#include "probe/programs/isa_batch.hpp"

#include "base/format.hpp"
#include "exec/parallel.hpp"
#include "probe/programs/probe_controls.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

using Probes = std::vector<const Probe*>;

/// Each attempt parses the header again, as each probe alone would. Halving a pair that fails could gain nothing.
constexpr std::size_t largest_not_halved = 2;

Words flags_of(const Probe& probe, const Compiler& compiler) {
  for (const Candidate& candidate : probe.candidates)
    if (applies_to(candidate, compiler)) {
      const bool is_only_flags = candidate.link_flags.empty() && candidate.libraries.empty();
      return is_only_flags ? candidate.flags : Words{};
    }
  return {};
}

std::string function_of(const Probe& probe) {
  return "probe_" + replace_all(replace_all(probe.id, ".", "_"), "-", "_") + "_";
}

std::string batch_source(const Probes& probes, const Members& members, const Compiler& compiler) {
  std::string source;
  Words functions;
  for (const std::size_t member : members) {
    const Probe& probe = *probes[member];
    const std::string& name = functions.emplace_back(function_of(probe));
    Words features;
    for (const std::string& flag : flags_of(probe, compiler))
      features.push_back(flag.substr(std::string_view("-m").size()));
    source += format_text("#line 1 \"{0}\"\n__attribute__((noinline, target(\"{1}\"))) int {0}(void);\n"
                          "#define probe {0}\n{2}\n#undef probe\n",
                          name, join(features, ","), probe.code);
  }
  const std::string main = dispatching_main(functions);
  return source + "#line 1 \"main\"\n" + main.substr(main.find("int main"));
}

class InstructionSetBatch final : public Batch {
public:
  InstructionSetBatch(const ProbeContext& context, const Probes& probes)
      : context_(context), probes_(probes), compiler_(context.compiler(probes.front()->language)),
        base_(probe_flags(context, *probes.front(), compiler_.language)), flag_trials_(probes.size()) {}

  std::map<std::string, BuiltProbe> build() {
    parallel_for(probes_.size(), threads_to_fill(context_.invoker.settings().jobs),
                 [&](std::size_t member) { try_flags(member); });
    // A set that this compiler does not know would cost the others a second parse.
    Members known = all_members(probes_.size());
    std::erase_if(known, [&](std::size_t member) { return !flag_trials_[member]; });
    settle_together(context_.invoker, *this, known, {.smallest = 1});
    return std::move(built_);
  }

  std::optional<Check> combine(const Members& members) override {
    Check check = link_check(compiler_, base_.compile, batch_source(probes_, members, compiler_), base_.link);
    check.last_stage = context_.can_link() ? Stage::run : Stage::compile;
    return check;
  }

  Blame judge(const Members& members, const BuildResult& result) override {
    Blame blame;
    for (std::size_t place = 0; place < members.size(); ++place) {
      const std::size_t member = members[place];
      const bool is_named = mentions_file(result.last().step.output, function_of(*probes_[member]));
      if (result.ok()) {
        accept(member, place, result);
        blame.settled.push_back(member);
      } else if (is_named || members.size() <= largest_not_halved) {
        blame.suspects.push_back(member);
      }
    }
    return blame;
  }

private:
  void try_flags(std::size_t member) {
    const Probe& probe = *probes_[member];
    const ToolResult tried =
        context_.invoker.compile(compiler_, {Depth::preprocess, concat(base_.compile, flags_of(probe, compiler_)),
                                             require_any_macro({probe.macro})});
    if (tried.ok() && new_complaints(context_, compiler_, base_, tried.step).empty())
      flag_trials_[member] = tried.step;
  }

  /// The shared program runs the function at the place that its argument gives.
  void accept(std::size_t member, std::size_t place, const BuildResult& result) {
    const Probe& probe = *probes_[member];
    BuiltProbe& built = built_[probe.id];
    built.result = yes_because({*flag_trials_[member], result.compiled.step});
    built.result.evidence.back().source = probe.code;
    built.result.flags = flags_of(probe, compiler_);
    if (result.linked)
      built.program = RunJob{result.linked->artifact, {}, {std::to_string(place)}};
  }

  const ProbeContext& context_;
  const Probes& probes_;
  const Compiler& compiler_;
  BaseFlags base_;
  std::vector<std::optional<Step>> flag_trials_; ///< Set for each probe whose real flags define its macro.
  std::map<std::string, BuiltProbe> built_;
};

} // namespace

bool can_batch_instruction_set(const ProbeContext& context, const Probe& probe) {
  if (!probe.builtin || probe.kind != ProbeKind::instruction_set || probe.stage != Stage::run || !probe.needs.empty() ||
      !probe.sources.empty() || !probe.flags.empty() || !applies_to(probe, context.toolchain.target))
    return false;
  const Compiler& compiler = context.compiler(probe.language);
  const Words flags = flags_of(probe, compiler);
  const auto is_feature_flag = [](const std::string& flag) { return flag.starts_with("-m") && !contains(flag, "="); };
  return info_of(compiler).has_gnu_driver && is_one_of(compiler.target.arch, {"x86", "x86_64"}) &&
         probe.language == Language::c && !flags.empty() && std::all_of(flags.begin(), flags.end(), is_feature_flag);
}

std::map<std::string, BuiltProbe> build_instruction_sets(const ProbeContext& context, const Probes& probes) {
  return InstructionSetBatch(context, probes).build();
}

} // namespace buildprobe
