#pragma once

#include "support/test.hpp"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#include <sstream>

namespace buildprobe::test {

/// The same in every run, unless BUILDPROBE_TEST_SEED gives another.
std::uint64_t test_seed();

/// Holds `property`, a function whose arguments RapidCheck generates and which uses RC_ASSERT, for `runs` seeded cases.
template <class Property>
void check_property(Property property, int runs = 100) {
  rc::detail::TestParams parameters;
  parameters.seed = test_seed();
  parameters.maxSuccess = runs;
  rc::detail::TestListenerAdapter silent;
  const auto result = rc::detail::checkTestable(std::move(property), rc::detail::TestMetadata{}, parameters, silent);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  INFO(message.str());
  CHECK(result.template is<rc::detail::SuccessResult>());
}

} // namespace buildprobe::test
