#include "steps.hpp"

namespace kernels {
namespace KERNEL_BACKEND {

Status spconv(const SparseConv& problem) {
  const size_t pairs = problem.rules.starts[problem.rules.offsets];
  const Workspace<float> gathered(batch * problem.inputs), products(pairs * problem.outputs);
  if (gathered.data() == nullptr || products.data() == nullptr)
    return Status::Failed;
  gather_and_multiply(problem, 0, pairs, gathered.data(), products.data());
  scatter(problem, 0, problem.rules.output_sites, products.data());
  return Status::Done;
}

Status max_pool(const SparsePool& problem) {
  pool(problem, 0, problem.rules.output_sites);
  return Status::Done;
}

} // namespace KERNEL_BACKEND
} // namespace kernels
