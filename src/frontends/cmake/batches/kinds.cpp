#include "frontends/cmake/batches/kinds.hpp"

#include "frontends/cmake/batches/chain_batch.hpp"
#include "frontends/cmake/batches/flag_batch.hpp"
#include "frontends/cmake/batches/source_batch.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe::cmake {

std::span<const BatchKind> batch_kinds() {
  static constexpr BatchKind kinds[] = {{flag_batch_key, answer_flags_together},
                                        {chain_batch_key, answer_chain, true},
                                        {source_batch_key, answer_sources_together}};
  return kinds;
}

bool neighbours_may_hide_warnings(const Check& check) {
  const Words& flags = check.compile.flags;
  if (!has_role(flags, FlagRole::makes_errors) && check.output_use == OutputUse::never)
    return false;
  // Of the ways to add a folder, only these two do not make it the system's.
  const auto is_plain_folder = [](const std::string& flag) { return flag.starts_with("-I"); };
  return std::any_of(flags.begin(), flags.end(), is_plain_folder) || check.compiler.context.environment.get("CPATH") ||
         has_trait(flags, adds_code) || has_trait(flags, sees_system_headers);
}

} // namespace buildprobe::cmake
