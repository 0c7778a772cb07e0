#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/quote.hpp"
#include "support/property.hpp"

namespace buildprobe::test {

TEST_CASE("words are split as a shell splits them") {
  CHECK(split_words(R"( a  'b c' "d \" \n" e\ f '' $HOME*)") == Words{"a", "b c", R"(d " \n)", "e f", "", "$HOME*"});
  CHECK(split_words("-DA=\"x\"y \\\n -g") == Words{"-DA=xy", "-g"});
  CHECK_THROWS_WITH(split_words("a 'b", {"flags.txt", 3}), StartsWith("flags.txt:3: unclosed quote"));
}

TEST_CASE("a quoted command splits into the words that it was made of") {
  check_property([](const Words& words) { RC_ASSERT(split_words(quote_command(words)) == words); });
}

TEST_CASE("lines end at LF or CRLF") {
  CHECK(split_lines("a\r\n\nb\n") == std::vector<std::string_view>{"a", "", "b"});
  CHECK(split_lines("").empty());
}

TEST_CASE("versions are ordered by number") {
  CHECK(compare_versions("9.1", "10") < 0);
  CHECK(compare_versions("12", "12.0.0") == 0);
  CHECK(compare_versions("12.10", "12.9") > 0);
  CHECK(compare_versions("19.1.7-rc1", "19.01.7") == 0);
  CHECK(compare_versions("99999999999999999999999", "99999999999999999999998") > 0);
}

TEST_CASE("globs match whole texts") {
  CHECK(glob_matches("x86.*", "x86.avx2"));
  CHECK(glob_matches("*.a?x*2", "kernel.a.avx512"));
  CHECK_FALSE(glob_matches("x86.?", "x86.avx"));
  CHECK_FALSE(glob_matches("*a*a*a*a*a*a*a*a*a*a*b", std::string(200, 'a')));
}

TEST_CASE("only plausible names are suggested") {
  const Words names{"x86.avx512f", "x86.avx512bw", "x86.avx2", "openmp"};
  CHECK(suggestion("x86.avx521f", names) == "; did you mean 'x86.avx512f'?");
  CHECK(suggestion("OpenMP", names) == "; did you mean 'openmp'?");
  CHECK(suggestion("avx2", names) == "; did you mean 'x86.avx2'?");
  CHECK(suggestion("cuda", names).empty());
}

TEST_CASE("digests are XXH3's, and fields keep their bounds") {
  CHECK(digest_of("") == "99aa06d3014798d86001c324468d497f");
  CHECK(Hasher().add("ab").add("c").digest() != Hasher().add("a").add("bc").digest());
}

TEST_CASE("text reads the same however it was saved") {
  using namespace std::string_literals;
  const std::string clean = "a\xC3\xA9\n\xF0\x9F\x98\x80";
  CHECK(decode_text("\xEF\xBB\xBF"
                    "a\xC3\xA9\r\n\xF0\x9F\x98\x80",
                    "f") == clean);
  CHECK(decode_text("\xFF\xFE"
                    "a\0\xE9\0\r\0\n\0\x3D\xD8\0\xDE"s,
                    "f") == clean);
  CHECK(decode_text("\xFE\xFF\0a\0\xE9\0\n\xD8\x3D\xDE\0"s, "f") == clean);
  CHECK(decode_text("a\0\xE9\0\r\0\x3D\xD8\0\xDE"s, "f") == clean);
  CHECK_THROWS_WITH(decode_text("text\nmore\0"s, "f"), StartsWith("f:2: this is not a text file"));
  CHECK_THROWS_WITH(decode_text("\xFF\xFE\0\0a\0\0\0"s, "f"), ContainsSubstring("UTF-32"));
}

TEST_CASE("nothing that reaches the terminal can control it") {
  CHECK(escape_terminal("\x1b[2J\r\xC2\x9B\xFF caf\xC3\xA9\t\n") == "\\x1b[2J\\x0d\\xc2\\x9b\\xff caf\xC3\xA9\t\n");
  check_property([](const std::string& text) {
    const std::string shown = escape_terminal(text);
    RC_ASSERT(valid_utf8(shown) == shown);
    RC_ASSERT(shown.find_first_of("\a\b\r\x1b\x7f") == std::string::npos);
  });
}

TEST_CASE("overlong forms and surrogates are not UTF-8") {
  CHECK(valid_utf8("\xC0\xAF") == "\xEF\xBF\xBD\xEF\xBF\xBD");
  CHECK(valid_utf8("\xED\xA0\x80").size() == 9);
  CHECK(valid_utf8("\xF4\x8F\xBF\xBF") == "\xF4\x8F\xBF\xBF");
}

} // namespace buildprobe::test
