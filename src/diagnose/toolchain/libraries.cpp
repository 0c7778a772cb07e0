// The libraries that the user has configured. Their probes already explain their own faults, so these passes only
// decide which to ask. One that merely lies on the machine is no part of the toolchain.
#include "diagnose/toolchain/passes.hpp"
#include "probe/libraries/library_probe.hpp"
#include "probe/libraries/static_libraries.hpp"
#include "probe/mpi/tools.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr const char* libraries_need_c = "there is no C compiler";

/// The findings of these probes and of their cross-checks.
Findings faults_of_probes(const ToolchainUnderTest& tested, const Words& ids) {
  Words companions; // The other needs of the cross-checks, which have passes of their own.
  for (const auto& [id, probe] : tested.catalog.probes)
    if (probe.cross_check && has_word(ids, probe.needs.front()))
      append_new(companions, {probe.needs.begin() + 1, probe.needs.end()});
  Engine engine(tested.invoker, tested.toolchain, tested.catalog, tested.executor);
  engine.answer(companions);
  const Findings of_companions = engine.findings();
  engine.answer(ids);
  Findings findings = engine.findings();
  std::erase_if(findings, [&](const Finding& finding) {
    const auto is_same = [&](const Finding& other) { return finding.message.starts_with(other.message); };
    return finding.code == "no-runner" || std::any_of(of_companions.begin(), of_companions.end(), is_same);
  });
  return findings;
}

} // namespace

Findings check_static_libraries(const ToolchainUnderTest& tested) {
  if (!tested.toolchain.compilers.contains(Language::c))
    return {not_examined(libraries_need_c)};
  return faults_of_named_archives({tested.invoker, tested.toolchain, tested.catalog});
}

Findings check_linear_algebra(const ToolchainUnderTest& tested) {
  if (!tested.toolchain.compilers.contains(Language::c))
    return {not_examined(libraries_need_c)};
  Words ids;
  for (const auto& [id, probe] : tested.catalog.probes)
    if (!probe.procedure.empty() && is_library_configured({tested.invoker, tested.toolchain, tested.catalog}, probe))
      ids.push_back(id);
  if (ids.empty())
    return {not_examined("neither BLAS_LIBS nor the link flags name one")};
  return faults_of_probes(tested, ids);
}

Findings check_mpi(const ToolchainUnderTest& tested) {
  if (!is_mpi_configured(tested.toolchain.request))
    return {not_examined("MPICC is not set")};
  if (!tested.toolchain.compilers.contains(Language::c))
    return {not_examined(libraries_need_c)};
  Words ids;
  for (const auto& [id, probe] : tested.catalog.probes)
    if (probe.mpi && probe.needs.empty())
      ids.push_back(id);
  return faults_of_probes(tested, ids);
}

} // namespace buildprobe
