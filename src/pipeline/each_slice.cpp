#include "pipeline/each_slice.hpp"

#include "probe/sanity.hpp"
#include "resolve/join_slices.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/slices.hpp"

namespace buildprobe {
namespace {

/// The real build needs lipo to join the slices. Building each alone did not show whether it is there.
void check_that_slices_join(Invoker& invoker, Report& report) {
  const Compiler& compiler = report.toolchain.compilers.begin()->second;
  const ToolResult control = build_control(invoker, compiler, report.toolchain.request.compile_only);
  if (!control.ok())
    report.findings.push_back({.code = "slices-do-not-join",
                               .message = "Each -arch builds alone, but not all in one command, which needs lipo: " +
                                          decisive_line(control.step.output),
                               .fix = "Put a lipo on PATH; LLVM's llvm-lipo will do under that name",
                               .evidence = control.step.output});
  sort_findings(report.findings);
}

} // namespace

void for_each_slice(Workspace& workspace, Report& report, const SliceWork& work) {
  const ToolchainRequest whole = workspace.request();
  const Words names = slice_names(whole);
  if (names.size() < 2)
    return work(whole, report);
  std::vector<Report> slices(names.size(), report);
  for (std::size_t index = 0; index < names.size(); ++index) {
    slices[index].slice = names[index];
    work(request_for_slice(whole, names[index]), slices[index]);
  }
  report = join_slices(std::move(slices));
  report.toolchain = with_all_slices(report.toolchain, whole);
  const bool is_sound = report.findings.empty() || report.findings.front().severity != Severity::error;
  if (is_sound && !report.toolchain.compilers.empty())
    check_that_slices_join(workspace.invoker, report);
}

} // namespace buildprobe
