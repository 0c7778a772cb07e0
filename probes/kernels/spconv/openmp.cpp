// OpenMP. Like most real code, it trusts the runtime twice: threads find their own scratch space by their number, and
// a barrier stands between multiplying and scattering. A second runtime in the process breaks the first of these.
#include "../openmp.hpp"
#include "steps.hpp"

namespace kernels {
namespace KERNEL_BACKEND {

Status spconv(const SparseConv& problem) {
  const Team team(problem.threads);
  const int parts = team.size();
  const size_t pairs = problem.rules.starts[problem.rules.offsets], sites = problem.rules.output_sites;
  // Whole cache lines for each thread.
  const size_t scratch = round_up(batch * problem.inputs, 16);
  const Workspace<float> gathered(scratch * static_cast<size_t>(parts)), products(pairs * problem.outputs);
  if (gathered.data() == nullptr || products.data() == nullptr)
    return Status::Failed;
#pragma omp parallel num_threads(parts)
  {
    float* own = gathered.data() + scratch * static_cast<size_t>(omp_get_thread_num());
#pragma omp for schedule(static)
    for (int part = 0; part < parts; ++part)
      gather_and_multiply(problem, share_start(pairs, part, parts), share_start(pairs, part + 1, parts), own,
                          products.data());
#pragma omp for schedule(static) nowait
    for (int part = 0; part < parts; ++part)
      scatter(problem, share_start(sites, part, parts), share_start(sites, part + 1, parts), products.data());
  }
  return Status::DoneOnThreads;
}

Status max_pool(const SparsePool& problem) {
  const Team team(problem.threads);
  const int parts = team.size();
  const size_t sites = problem.rules.output_sites;
#pragma omp parallel for num_threads(parts) schedule(static)
  for (int part = 0; part < parts; ++part)
    pool(problem, share_start(sites, part, parts), share_start(sites, part + 1, parts));
  return Status::DoneOnThreads;
}

} // namespace KERNEL_BACKEND
} // namespace kernels
