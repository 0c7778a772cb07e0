#include "support/property.hpp"

#include "base/host.hpp"

namespace buildprobe::test {

std::uint64_t test_seed() {
  return static_cast<std::uint64_t>(
      parse_integer(environment_variable("BUILDPROBE_TEST_SEED").value_or("")).value_or(1));
}

} // namespace buildprobe::test
