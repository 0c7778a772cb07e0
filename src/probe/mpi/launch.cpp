// Left alone, a launcher takes the hosts of a batch job or a host file, logs in to them, and lets its ranks try every
// network device. A probe has no business with any of that. So the user's own arguments to the launcher are dropped,
// and these settings replace theirs. Those of both MPIs are always given, since the launcher may be one's and the
// library the other's.
#include "probe/mpi/launch.hpp"

#include "base/host.hpp"
#include "probe/mpi/wrappers.hpp"
#include "toolchain/messages/mpi.hpp"

namespace buildprobe {
namespace {

std::map<std::string, std::string> local_mpi_variables() {
  const std::string loopback = host_os() == "linux" ? "lo" : "lo0";
  std::map<std::string, std::string> variables{
      // Open MPI: messages go through shared memory, and a rank without its launcher starts none.
      {"OMPI_MCA_pml", "ob1"},
      {"OMPI_MCA_btl", "self,vader"},
      {"OMPI_MCA_osc", "sm"},
      {"OMPI_MCA_coll", "^hcoll,ucc"},
      {"OMPI_MCA_ess_singleton_isolated", "1"},
      {"OMPI_MCA_orte_default_hostfile", "none"},
      // A builder is often root in a container, with fewer cores than ranks.
      {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
      {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
      {"OMPI_MCA_hwloc_base_binding_policy", "none"},
      {"OMPI_MCA_mpi_yield_when_idle", "1"},
      // MPICH, over UCX, libfabric or its own sockets.
      {"UCX_TLS", "self,sm"},
      {"FI_PROVIDER", "tcp,sockets"},
      {"FI_TCP_IFACE", loopback},
      {"FI_SOCKETS_IFACE", loopback},
      {"MPIR_CVAR_CH3_INTERFACE_HOSTNAME", "127.0.0.1"},
      {"MPIR_CVAR_NOLOCAL", "0"},
      // hwloc would look for GPUs by connecting to X servers.
      {"HWLOC_COMPONENTS", "-gl"}};
  // Open MPI's launcher, which has a prefix of its own from version 5 on: no batch system, and no remote shell.
  for (const std::string prefix : {"OMPI_MCA_", "PRTE_MCA_"}) {
    variables[prefix + "ras"] = "^slurm,tm,pbs,lsf,alps,gridengine";
    variables[prefix + "plm"] = "^slurm,tm,lsf,alps,pals";
    variables[prefix + "plm_rsh_agent"] = "false";
  }
  return variables;
}

} // namespace

std::optional<JobLauncher> local_mpi_launcher(const ProbeContext& context, const std::string& program) {
  JobLauncher launcher{{}, local_mpi_variables()};
  // These would make the launcher or its ranks turn to a batch system, or contradict the settings above.
  for (const std::string& name :
       split_words("SLURM_JOBID SLURM_JOB_ID SLURM_NODELIST PBS_JOBID LSB_JOBID PMI_FD PMI_PORT "
                   "OMPI_MCA_oob_tcp_if_exclude"))
    if (context.toolchain.request.context.environment.get(name))
      append(launcher.command, {"-u", name});
  if (!launcher.command.empty())
    launcher.command.insert(launcher.command.begin(), "env");
  launcher.command.push_back(program);
  switch (read_launcher_family(ask_mpi_tool(context, {program, "--version"}).output)) {
  case LauncherFamily::orte:
    // This is for talk between hosts. Version 5 has none on one host either, but refuses to be kept to loopback.
    launcher.variables["OMPI_MCA_oob_tcp_if_include"] = "127.0.0.0/8";
    [[fallthrough]];
  case LauncherFamily::prrte: append(launcher.command, {"--host", "localhost:2", "--oversubscribe"}); break;
  case LauncherFamily::hydra:
    append(launcher.command, {"-launcher", "fork", "-rmk", "user", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1"});
    break;
  case LauncherFamily::unknown: return std::nullopt;
  }
  append(launcher.command, {"-n", "2"});
  return launcher;
}

bool is_confinable_mpi(const ProbeContext& context, const Words& flags) {
  constexpr const char* source = R"(#include <mpi.h>
#if !defined OPEN_MPI && !defined MPICH
#error it is neither Open MPI nor MPICH
#endif
#if defined I_MPI_VERSION || defined MVAPICH_VERSION || defined MVAPICH2_VERSION || defined CRAY_MPICH_VERSION
#error it is made from MPICH, with transports of its own
#endif
int buildprobe_real;
)";
  const Compiler& compiler = context.compiler(Language::c);
  const Words base = base_flags(Purpose::feature, compiler, context.toolchain).compile;
  return context.invoker.compile(compiler, {Depth::syntax, concat(base, flags), source}).ok();
}

} // namespace buildprobe
