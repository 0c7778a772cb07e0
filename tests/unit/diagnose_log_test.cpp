#include "diagnose/log/line_stream.hpp"
#include "diagnose/log/log_diagnosis.hpp"
#include "format/diagnosis_data.hpp"
#include "support/test.hpp"

#include "base/files.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

Findings findings_in_log(std::string_view bytes) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "build.log", bytes);
  return diagnose_log(path_text(scratch.path() / "build.log")).findings;
}

Words codes_in_log(std::string_view bytes) {
  Words codes;
  for (const Finding& finding : findings_in_log(bytes))
    codes.push_back(finding.code + (finding.severity == Severity::error ? "!" : ""));
  return codes;
}

std::string as_utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xFF);
    bytes += static_cast<char>(big_endian ? unit & 0xFF : unit >> 8);
  }
  return bytes;
}

TEST_CASE("each log signature knows the example of each of its patterns") {
  const std::vector<LogSignature> signatures = builtin_log_signatures();
  const auto signature_called = [&](const std::string& code) {
    return std::find_if(signatures.begin(), signatures.end(),
                        [&](const LogSignature& one) { return one.code == code; });
  };
  REQUIRE(signatures.size() > 50);
  for (const LogSignature& signature : signatures) {
    INFO(signature.code);
    REQUIRE(signature.examples.size() == signature.patterns.size());
    for (const std::string& code : signature.explains)
      CHECK(signature_called(code) != signatures.end());
    for (std::size_t index = 0; index < signature.examples.size(); ++index) {
      const std::string& example = signature.examples[index];
      INFO(example);
      LogSignature alone = signature;
      alone.patterns = {signature.patterns[index]};
      alone.after.clear();
      CHECK(LogDiagnosis({alone}, "log").read(example, 1) != nullptr);

      LogDiagnosis diagnosis(signatures, "log");
      if (!signature.after.empty())
        diagnosis.read(signature_called(signature.after)->examples.front(), 1);
      const LogSignature* found = diagnosis.read(example, 2);
      CHECK((found == nullptr ? "none" : found->code) == signature.code);
      for (const Finding& finding : diagnosis.findings())
        CHECK_FALSE(glob_matches(
            "*{?*}*", replace_all(finding.message + finding.fix + finding.reproduce, "{standard input}", "")));
    }
  }
}

TEST_CASE("the cause in a log comes before noise and consequences") {
  CHECK(codes_in_log("clang: error: unknown argument: '-print-multiarch'\n"
                     "clang: error: no input files\n"
                     "a.c:1:10: fatal error: zlib.h: No such file or directory\n"
                     "b.c:9:1: error: unknown type name 'z_stream'\n"
                     "make: *** [Makefile:4: all] Error 1\n") == Words{"missing-header!", "print-multiarch"});
  CHECK(codes_in_log("{standard input}:9: Error: unknown pseudo-op: `.l'\n"
                     "c++: fatal error: Killed signal terminated program cc1plus\n") == Words{"out-of-memory!"});
}

TEST_CASE("an error that the build survived is noise, unless the build stopped") {
  const std::string error = "probe.c:1:10: fatal error: omp_x.h: No such file or directory\n";
  const std::string end =
      "Successfully installed demo\nOMP: Error #15: Initializing a.so, but found b.so already initialized\n";
  CHECK(codes_in_log(error + end) == Words{"two-openmp-runtimes!", "missing-header"});
  CHECK(codes_in_log(error + "ninja: build stopped\n" + end) == Words{"missing-header!", "two-openmp-runtimes!"});
}

TEST_CASE("a log without a known cause is said to have none") {
  const Findings failed = findings_in_log("building\nsomething odd\nmake: *** [all] Error 3\n");
  REQUIRE(failed.size() == 1);
  CHECK(failed[0].severity == Severity::warning);
  CHECK_THAT(failed[0].message, StartsWith("Cannot tell") && ContainsSubstring("line 3"));
  CHECK(codes_in_log("cc -Werror -c error.c\nall good\n") == Words{"unknown-cause"});
  CHECK_THAT(findings_in_log("a.c:4:3: error: odd\na.c:5:3: error: odder\n").at(0).message,
             EndsWith("4:3: error: odd"));
}

TEST_CASE("colours, timestamps, CRLF and UTF-16 do not change what a log says") {
  const std::string message = "The header z\xC3\xA9\xF0\x9F\x98\x80.h cannot be found";
  const std::u16string wide = u"start\r\n2026-01-02T03:04:05.6Z a.c:1:1: \x1B[1;31mfatal error: \x1B[0m"
                              u"\u2018z\u00E9\U0001F600.h\u2019 file not found\r\n";
  for (const bool big_endian : {false, true})
    for (const std::u16string_view mark : {u"", u"\uFEFF"}) {
      const Finding finding = findings_in_log(as_utf16(std::u16string(mark) + wide, big_endian)).at(0);
      CHECK(finding.message == message);
      CHECK_THAT(finding.evidence, ContainsSubstring("build.log:2: a.c:1:1: fatal error: '"));
    }
  CHECK(codes_in_log("ld: cannot\u00A0find\u00A0-lz") == Words{"missing-library!"});
  CHECK(codes_in_log("#7 12.5 [1/9] a.o\r[2/9] b.o\rld: cannot find -lz") == Words{"missing-library!"});
}

TEST_CASE("a message is found across blocks and inside an endless line") {
  const std::string message = " ld: cannot find -lzstd: No such file ";
  for (const std::size_t before : {(std::size_t{1} << 16) - 12, (std::size_t{1} << 20) - 12})
    CHECK_THAT(findings_in_log(std::string(before, '.') + message + std::string(70000, '.')).at(0).message,
               ContainsSubstring("library zstd "));
}

TEST_CASE("what is no log is refused") {
  CHECK_THROWS_WITH(findings_in_log(""), ContainsSubstring("empty"));
  CHECK_THROWS_WITH(findings_in_log("\x1F\x8B\x08 data"), ContainsSubstring("compressed"));
  CHECK_THROWS_WITH(findings_in_log("\177ELF\2\1\1" + std::string(64, '\0')), ContainsSubstring("binary"));
  CHECK_THROWS_WITH(diagnose_log("."), ContainsSubstring("--build-dir"));
  CHECK_THROWS_WITH(diagnose_log("absent.log"), "absent.log: no such file");
}

} // namespace
} // namespace buildprobe
