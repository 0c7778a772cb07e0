// A payload's "no" is meant to say that the toolchain lacks something. One that fails because the probe file forgot a
// source or a folder looks the same, and turns a backend off for good on every machine.
//
// Which it is depends on what the payload is for. A hand-written check may fail in any way, except for lack of the
// project's own files. A piece of the project's code is built only once its needs have shown that the toolchain has the
// feature, so all that it may still rightly lack is an intrinsic or an instruction.
#include "probe/programs/broken_payload.hpp"

#include "base/files.hpp"
#include "base/format.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/messages/sources.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

bool is_project_code(const Probe& probe, const Result& result) {
  const bool is_set_up_for_it = probe.reads_profile() || !probe.symbols.empty();
  return !result.instruction_sets.empty() || (!probe.sources.empty() && (is_set_up_for_it || !probe.needs.empty()) &&
                                              probe.candidates.empty() && probe.libraries.empty());
}

bool is_existing_file(const fs::path& path) { return file_state(path_text(path)).kind == FileState::Kind::file; }

/// It is included in quotes, or it or its template lies near the probe.
bool is_header_of_project(const MissingInclude& missing, const Probe& probe, const Step& step) {
  const std::string includer = read_file(to_path(missing.file)).value_or("");
  const std::string quoted = format_text("\"{}\"", missing.header);
  if (contains(step.output, quoted) || contains(step.source, quoted) || contains(includer, quoted))
    return true;
  std::vector<fs::path> folders{to_path(probe.where.file).parent_path()};
  folders.push_back(folders.front() / "include");
  for (const SourceFile& source : probe.sources)
    folders.push_back(to_path(source.path).parent_path());
  for (const std::string& folder : probe.include_dirs)
    folders.push_back(to_path(folder));
  return std::any_of(folders.begin(), folders.end(), [&](const fs::path& folder) {
    return is_existing_file(folder / to_path(missing.header)) ||
           is_existing_file(folder / to_path(missing.header + ".in"));
  });
}

// Each of these gives the fix, or nothing if the failure may be the answer.

std::optional<std::string> fix_for_header(const ProbeContext& context, const Probe& probe, const Result& result) {
  const Step& step = result.evidence.back();
  const std::optional<MissingInclude> missing = missing_include(step.output);
  if (!missing)
    return std::nullopt;
  if (contains_any(decisive_line(step.output), {"module file", "Module file"})) {
    if (!is_project_code(probe, result))
      return std::nullopt;
    return "Add the module's source to the probe's `sources`, or the folder of its .mod file to `include_dirs`";
  }
  if (context.catalog.templates.contains(missing->header))
    return format_text("Add \"{}\" to the probe's `templates`", missing->header);
  if (is_name_of_intrinsic(missing->header) && !missing->header.starts_with('_'))
    return std::nullopt;
  if (is_header_of_project(*missing, probe, step))
    return format_text("Add the folder of {} to the probe's `include_dirs`, or if a configure makes it, a [template]",
                       missing->header);
  if (!is_project_code(probe, result))
    return std::nullopt;
  return format_text(
      "Add the folder of {0} to the probe's `include_dirs`, or if it is optional, header:{0} to its `needs`",
      missing->header);
}

std::optional<std::string> fix_for_link(const ProbeContext& context, const Probe& probe, const Result& result) {
  const Words undefined =
      undefined_symbols(result.evidence.back().output, has_leading_underscore(context.toolchain.target));
  if (has_word(undefined, "main") || has_word(undefined, "WinMain") || has_word(undefined, "WinMain@16"))
    return "Add a source with a `main`, or set stage = \"compile\"";
  if (!is_project_code(probe, result) || std::any_of(undefined.begin(), undefined.end(), is_name_of_intrinsic))
    return std::nullopt;
  return "Add what is missing to the probe's `sources` or `libraries`";
}

std::optional<std::string> fix_for(const ProbeContext& context, const Probe& probe, const Result& result) {
  const Step& step = result.evidence.back();
  const bool is_unmet_demand = step.end == "exit 0";
  if (is_unmet_demand && result.cause == Cause::missing_symbol)
    return "If the code is inside an #ifdef, add that macro to the probe's `definitions`";
  if (is_unmet_demand)
    return std::nullopt;
  if (result.cause == Cause::missing_header)
    return fix_for_header(context, probe, result);
  if (result.cause != Cause::missing_symbol && result.cause != Cause::compiler_rejects)
    return std::nullopt;
  if (step.stage == Stage::link)
    return fix_for_link(context, probe, result);
  if (!is_project_code(probe, result) || blames_intrinsics(step.output))
    return std::nullopt;
  return "Correct the source, or give the probe the `definitions` and `templates` that the project's build has";
}

} // namespace

std::optional<Finding> broken_payload(const ProbeContext& context, const Probe& probe, const Result& result) {
  if (probe.builtin || probe.kind != ProbeKind::payload || result.builds != Builds::no || result.evidence.empty())
    return std::nullopt;
  const std::optional<std::string> fix = fix_for(context, probe, result);
  if (!fix)
    return std::nullopt;
  return Finding{.code = "broken-payload",
                 .message = format_text("{} is a no, but not for lack of a feature: {}", probe.id, result.reason),
                 .fix = *fix};
}

std::optional<Finding> shadowed_template(const Probe& probe) {
  if (!probe.profile_inputs)
    return std::nullopt;
  for (const SourceFile& source : probe.sources)
    for (const auto& [name, text] : probe.profile_inputs->files)
      if (const fs::path beside = to_path(source.path).parent_path() / to_path(name);
          is_existing_file(beside) && read_file(beside) != text)
        return Finding{.code = "template-is-shadowed",
                       .message = format_text("{} lies beside a source of {}, so #include \"{}\" finds it and not the "
                                              "filled template",
                                              path_text(beside), probe.id, name),
                       .fix = "Remove that file, which an earlier configure may have left"};
  return std::nullopt;
}

} // namespace buildprobe
