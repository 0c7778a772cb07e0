#include "model/ranking.hpp"
#include "support/test.hpp"

namespace buildprobe::test {
namespace {

Result measured_at(double speed, const Words& instruction_sets, const Words& other_needs = {}) {
  return {.needs = concat(instruction_sets, other_needs),
          .instruction_sets = instruction_sets,
          .speed = speed,
          .speed_unit = "GFLOP/s"};
}

} // namespace

TEST_CASE("speeds are ranked within each family") {
  const Results results{{"k.dot.narrow", measured_at(9, {})},
                        {"k.dot.wide", measured_at(80, {})},
                        {"k.dot.unmeasured", {}},
                        {"alone", measured_at(1, {})}};
  CHECK(rank_by_speed(results) ==
        std::map<std::string, Words>{{"alone", {"alone"}}, {"k.dot", {"k.dot.wide", "k.dot.narrow"}}});
}

TEST_CASE("only a clearly faster kernel that needs less makes another pointless") {
  Results results{{"dot.plain", measured_at(10, {})},
                  {"dot.threads", measured_at(900, {}, {"openmp"})},
                  {"dot.narrow", measured_at(50, {"narrow"})},
                  {"dot.other", measured_at(500, {"other"})},
                  {"dot.wide", measured_at(45, {"narrow", "wide"})},
                  {"sum.plain", measured_at(900, {})}};
  for (const auto& [id, result] : results)
    CHECK(faster_with_less(id, results).empty());
  results["dot.wide"].speed = 30;
  CHECK(faster_with_less("dot.wide", results) == "dot.narrow");
  results["dot.wide"].speed_unit = "TFLOP/s";
  CHECK(faster_with_less("dot.wide", results).empty());
}

TEST_CASE("a speed is shown with the digits that mean something") {
  CHECK(speed_text(measured_at(81.537, {})) == "81.5 GFLOP/s");
  CHECK(speed_text(measured_at(12000, {})) == "12000 GFLOP/s");
}

} // namespace buildprobe::test
