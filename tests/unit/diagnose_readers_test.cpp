#include "base/files.hpp"
#include "diagnose/audit/disassembly.hpp"
#include "diagnose/audit/listings.hpp"
#include "format/catalog_files.hpp"
#include "format/diagnosis_data.hpp"
#include "frontends/cmake/logs/call_reader.hpp"
#include "frontends/cmake/logs/commands.hpp"
#include "frontends/cmake/logs/log_entry.hpp"
#include "support/test.hpp"

namespace buildprobe {
namespace {

std::string feature_of_instruction(const std::string& arch, const std::string& line) {
  static const InstructionTable table = builtin_instruction_table();
  DisassemblyScan scan(table, arch, {"x86.sse2"});
  scan.read("0000000000001000 <f@@Base>:");
  scan.read("    1000:\t" + line);
  return scan.functions().empty() ? "" : *scan.functions().front().features.begin();
}

TEST_CASE("the data of diagnosis names only probes that exist") {
  const Catalog catalog = load_catalog({});
  for (const InstructionRule& rule : builtin_instruction_table().rules)
    CHECK((rule.feature.empty() || catalog.probes.contains(rule.feature)));
  for (const ProbeRule& rule : builtin_probe_rules()) {
    CHECK(catalog.probes.contains(rule.probe));
    CHECK(is_one_of(rule.when, {"builds", "fails", "runs-wrong", "needs-library", "audited"}));
  }
}

TEST_CASE("instructions are told apart by operands and encoding") {
  CHECK(feature_of_instruction("x86_64", "c5 f1 fe c2 \tvpaddd %xmm2,%xmm1,%xmm0") == "x86.avx");
  CHECK(feature_of_instruction("x86_64", "c5 f5 fe c2 \tvpaddd %ymm2,%ymm1,%ymm0") == "x86.avx2");
  CHECK(feature_of_instruction("x86_64", "62 a1 75 20 fe c2 \tvpaddd %ymm18,%ymm17,%ymm16") == "x86.avx512f");
  CHECK(feature_of_instruction("x86_64", "c4 e2 75 50 c2 \t{vex} vpdpbusd %ymm2,%ymm1,%ymm0") == "x86.avx_vnni");
  CHECK(feature_of_instruction("x86_64", "f3 0f bc c7 \ttzcnt %edi,%eax").empty());
  CHECK(feature_of_instruction("x86_64", "66 0f c5 c0 01 \tpextrw $0x1,%xmm0,%eax").empty());
  CHECK(feature_of_instruction("x86_64", "0f 55 c1 \tandnps %xmm1,%xmm0").empty());
  CHECK(feature_of_instruction("x86_64", "e8 00 00 00 00 \tcall 1005 <vpaddd_ymm>").empty());
  CHECK(feature_of_instruction("aarch64", "4e829420 \tsdot\tv0.4s, v1.16b, v2.16b") == "arm.dotprod");
  CHECK(feature_of_instruction("aarch64", "44820020 \tsdot\tz0.s, z1.b, z2.b") == "arm.sve");
  CHECK(feature_of_instruction("aarch64", "4c407000 \tld1\t{v0.16b}, [x0]").empty());
}

TEST_CASE("GNU objdump's listing of a DLL is read in its old and its new layout") {
  Binary binary;
  read_pe_listing({"a.dll:     file format pei-x86-64", "\tDLL", "\tDLL Name: old.dll",
                   "\tvma:  Hint/Ord Member-Name Bound-To", "\t9210\t  283  add", "\t8000000000000005\t    5  <none>",
                   " 0000903c\t00009070 00000000 00000000", "\tDLL Name: new.dll", "\t00009210  <none>  011b  face",
                   "The Export Tables", "[Ordinal/Name Pointer] Table", "\t[   0] first",
                   "\t[   1] +base[   2]  0001 second", "The Function Table", " 01000:\t01 02 third"},
                  binary);
  CHECK(binary.arch == "x86_64");
  REQUIRE(binary.imports.size() == 2);
  CHECK(binary.imports[0].library + ":" + binary.imports[0].name == "old.dll:add");
  CHECK(binary.imports[1].library + ":" + binary.imports[1].name == "new.dll:face");
  CHECK((binary.exports.contains("first") && binary.exports.contains("second") && !binary.exports.contains("third")));
}

TEST_CASE("a check's arguments are followed through variables and macros") {
  const ScratchFolder project;
  write_file(project.path() / "CMakeLists.txt", R"cmake(#[[ check(no) ]]
macro(need symbol headers)
  set(unrelated 1)
  check(${symbol} "${headers}" HAVE_${symbol})
endmacro()
need(puts "a.h;b.h")
set(text [=[int a = "]]";]=])
string(APPEND text " // \"x\"\n")
CHECK("${text}" X)
check("${unknown}" X)
)cmake");
  cmake::CallReader reader(path_text(project.path()));
  const auto through_macro = reader.arguments({"CMakeLists.txt:4 (check)", "CMakeLists.txt:6 (need)"}, 0, 3);
  REQUIRE(through_macro);
  CHECK(through_macro->values == Words{"puts", "a.h;b.h", "HAVE_puts"});
  CHECK(through_macro->certain);
  const auto through_set = reader.arguments({"CMakeLists.txt:9 (CHECK)"}, 0, 1);
  REQUIRE(through_set);
  CHECK(through_set->values.front() == "int a = \"]]\"; // \"x\"\n");
  CHECK_FALSE(through_set->certain);
  CHECK_FALSE(reader.arguments({"CMakeLists.txt:10 (check)"}, 0, 1));
  CHECK_FALSE(reader.arguments({"CMakeLists.txt:6 (check)"}, 0, 1));
}

TEST_CASE("the YAML log gives a check's commands with their quoting, also when it is cut short") {
  const std::string log = R"yaml(
---
events:
  -
    kind: "try_compile-v1"
    backtrace:
      - "/m/Modules/CheckLibraryExists.cmake:69 (try_compile)"
    checks:
      - "Looking for cos in m"
    buildResult:
      variable: "HAVE_M"
      stdout: |
        [1/2] "/my tools/cc" -DX="\\"a b\\"" -MD -MT cmTC_1.o -o CMakeFiles/cmTC_1.dir/c.o -c /b/Check.c

        [2/2] : && "/my tools/cc" -O2 CMakeFiles/cmTC_1.dir/c.o -o cmTC_1  -lm && :
      exitCode: 0
)yaml";
  const std::vector<cmake::LogEntry> checks = cmake::parse_yaml_log(log + log.substr(0, log.size() - 40));
  REQUIRE(checks.size() == 1);
  CHECK((checks[0].kind == CheckKind::library && checks[0].built));
  CHECK(checks[0].variable + " " + checks[0].subject + " " + checks[0].library == "HAVE_M cos m");
  const auto commands = cmake::find_commands(checks[0].output, {{Language::c, {"/my tools/cc"}}});
  REQUIRE(commands);
  CHECK(commands->check.compile.flags == Words{"-DX=\"a b\""});
  CHECK(commands->check.link.flags == Words{"-O2"});
  CHECK(commands->check.link.link_flags == Words{"-lm"});
}

} // namespace
} // namespace buildprobe
