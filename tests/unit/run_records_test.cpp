#include "probe/remote/records.hpp"
#include "support/test.hpp"

namespace buildprobe {
namespace {

TEST_CASE("records tell exits, signals and time-outs apart, among a console's noise") {
  const RunRecords records = parse_records("Welcome\r\nprogram a 77\r\nout\r\n 68 69\r\n 0a\r\nerr\r\ndone\r\n# \n"
                                           "program a 132\nout\nerr\n 21\ndone\nprogram b timeout\nout\nerr\ndone\n",
                                           "r.txt");
  const auto& runs = records.at("a");
  REQUIRE(runs.size() == 2);
  CHECK((runs[0].end == Outcome::End::exited && runs[0].code == 77 && runs[0].output == "hi\n"));
  CHECK((runs[1].end == Outcome::End::signalled && runs[1].code == 4 && runs[1].errors == "!"));
  CHECK(records.at("b").at(0).end == Outcome::End::timed_out);
}

TEST_CASE("a damaged record is refused with its line") {
  CHECK_THROWS_WITH(parse_records("program a 0\nout\n 68\n", "r.txt"), "r.txt:3: the last record is cut short");
  CHECK_THROWS_WITH(parse_records("program a 0\nout\n 6g\nerr\ndone\n", "r.txt"), StartsWith("r.txt:3:"));
  CHECK_THROWS_WITH(parse_records("program a 0\ndone\n", "r.txt"), StartsWith("r.txt:2:"));
  CHECK_THROWS_WITH(parse_records("\nprogram a -1\nout\nerr\ndone\n", "r.txt"), StartsWith("r.txt:2:"));
}

} // namespace
} // namespace buildprobe
