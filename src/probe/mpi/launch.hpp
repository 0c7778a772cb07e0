#pragma once

#include "probe/context.hpp"

// Starts two ranks on this machine, and nowhere else.
namespace buildprobe {

/// Nothing unless `program` is a launcher that we know how to keep to this machine: Open MPI's, or MPICH's Hydra.
std::optional<JobLauncher> local_mpi_launcher(const ProbeContext& context, const std::string& program);

/// Whether the mpi.h that these flags find is of an MPI that heeds those settings. Others may open a fabric.
bool is_confinable_mpi(const ProbeContext& context, const Words& flags);

} // namespace buildprobe
