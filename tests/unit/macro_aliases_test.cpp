// Which macros stand for another function.
#include "probe/questions/macro_aliases.hpp"
#include "support/test.hpp"

namespace buildprobe::test {

TEST_CASE("macro aliases: a name or one whole call is an alias, and nothing else is") {
  const auto [definition, alias] = GENERATE(table<std::string, std::string>({
      {" libiconv_open", "libiconv_open"},
      {" ((open64))", "open64"},
      {"(a,b) (open_v2((a), (b), 0))", "open_v2"},
      {"() now()", "now"},
      {"", ""},
      {" 3", ""},
      {" (*errno_location())", ""},
      {"(f) f(0)", ""},
      {"(a) low(a) + high(a)", ""},
      {"(", ""},
  }));
  INFO(definition);
  CHECK(alias_in_definition(definition) == alias);
}

} // namespace buildprobe::test
