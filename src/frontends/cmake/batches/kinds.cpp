#include "frontends/cmake/batches/kinds.hpp"

#include "frontends/cmake/batches/chain_batch.hpp"
#include "frontends/cmake/batches/flag_batch.hpp"
#include "frontends/cmake/batches/source_batch.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe::cmake {

std::span<const BatchKind> batch_kinds() {
  static constexpr BatchKind kinds[] = {{flag_batch_key, answer_flags_together},
                                        {chain_batch_key, answer_chain, true},
                                        {source_batch_key, answer_sources_together}};
  return kinds;
}

bool warnings_may_decide(const Check& check) {
  return has_role(check.compile.flags, FlagRole::makes_errors) || check.output_use != OutputUse::never;
}

} // namespace buildprobe::cmake
