// dispatch.h is data/dispatch/runtime.h, which can ask the CPU and each system, and then one check for each backend.
// A check has a branch for each group of architectures, with a line for each instruction set. A source that the system
// lacks answers 0, so the ways of all systems stand side by side, and a set with no way at all is never found.
#include "emit/dispatch.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/quote.hpp"
#include "emit/cpu_needs.hpp"
#include "emit/outputs.hpp"
#include "format/document.hpp"

#include <algorithm>
#include <utility>

namespace buildprobe {
namespace {

/// The architectures and systems that probe files may name, as a C preprocessor tells them.
const std::map<std::string, std::string>& target_conditions() {
  static const std::map<std::string, std::string> conditions{
      {"x86", "defined(__i386__) || defined(_M_IX86)"},
      {"x86_64", "(defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)"},
      {"arm", "defined(__arm__) || defined(_M_ARM)"},
      {"aarch64", "defined(__aarch64__) || defined(_M_ARM64) || defined(_M_ARM64EC)"},
      {"riscv32", "defined(__riscv) && !defined(__LP64__)"},
      {"riscv64", "defined(__riscv) && defined(__LP64__)"},
      {"ppc", "defined(__powerpc__) && !defined(__powerpc64__)"},
      {"ppc64", "defined(__powerpc64__) && !defined(__LITTLE_ENDIAN__)"},
      {"ppc64le", "defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)"},
      {"s390", "defined(__s390__) && !defined(__s390x__)"},
      {"s390x", "defined(__s390x__)"},
      {"loongarch64", "defined(__loongarch64)"},
      {"mips", "defined(__mips__) && !defined(__mips64)"},
      {"mips64", "defined(__mips64)"},
      {"sparc", "defined(__sparc__)"},
      {"wasm32", "defined(__wasm32__)"},
      {"wasm64", "defined(__wasm64__)"},
      {"avr", "defined(__AVR__)"},
      {"android", "defined(__ANDROID__)"},
      {"linux", "defined(__linux__) && !defined(__ANDROID__)"},
      {"ios", "defined(__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__)"},
      {"macos", "defined(__APPLE__) && !defined(__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__)"},
      {"cygwin", "defined(__CYGWIN__)"},
      {"windows", "defined(_WIN32) && !defined(__CYGWIN__)"},
      {"freebsd", "defined(__FreeBSD__)"},
      {"openbsd", "defined(__OpenBSD__)"},
      {"netbsd", "defined(__NetBSD__)"},
      {"solaris", "defined(__sun)"},
      {"aix", "defined(_AIX)"},
      {"emscripten", "defined(__EMSCRIPTEN__)"},
      {"wasi", "defined(__wasi__)"},
      {"unix", "defined(__unix__) && !defined(__linux__) && !defined(__CYGWIN__) && !defined(__FreeBSD__) && "
               "!defined(__OpenBSD__) && !defined(__NetBSD__) && !defined(__sun) && !defined(_AIX) && "
               "!defined(__EMSCRIPTEN__)"},
      {"none", "!defined(__unix__) && !defined(__APPLE__) && !defined(_WIN32) && !defined(__wasi__)"}};
  return conditions;
}

/// Macros that are 1 on one of these architectures or systems, and 0 elsewhere.
std::string is_target_among(const Words& names) {
  Words macros;
  for (const std::string& name : names)
    macros.push_back(format_text("BUILDPROBE_ON_{}_", name));
  return join(macros, " || ");
}

/// Defines those of the macros that `checks` uses.
std::string target_macros(const std::string& checks) {
  std::string text;
  for (const auto& [name, condition] : target_conditions()) {
    const std::string macro = is_target_among({name});
    if (contains_any(checks, {macro + " ", macro + ")", macro + "\n"}))
      text += format_text("#if {1}\n#define {0} 1\n#else\n#define {0} 0\n#endif\n", macro, condition);
  }
  return text;
}

Words test_terms(const CpuTest& test) {
  using Source = CpuTest::Source;
  const auto cpuid = [&](const char* name) {
    return format_text("CPUID(0x{:x}u, {}u, BUILDPROBE_{}, ", test.leaf, test.subleaf, name);
  };
  std::string call;
  switch (test.source) {
  case Source::xcr0: return {format_text("BUILDPROBE_XCR0(0x{:x}u)", test.mask)};
  case Source::avx10: return {format_text("BUILDPROBE_AVX10({}u)", test.mask)};
  case Source::sysctl: return {format_text("BUILDPROBE_SYSCTL({})", quote_c(test.name))};
  case Source::windows: return {format_text("BUILDPROBE_WINDOWS({})", test.mask)};
  case Source::eax: call = cpuid("EAX"); break;
  case Source::ebx: call = cpuid("EBX"); break;
  case Source::ecx: call = cpuid("ECX"); break;
  case Source::edx: call = cpuid("EDX"); break;
  case Source::hwcap: call = "HWCAP("; break;
  case Source::hwcap2: call = "HWCAP2("; break;
  case Source::hwprobe: call = "HWPROBE("; break;
  }
  Words terms;
  for (unsigned bit = 0; bit < 64; ++bit)
    if ((test.mask >> bit & 1U) != 0)
      terms.push_back(format_text("BUILDPROBE_{}{})", call, bit));
  return terms;
}

std::string joined_in_brackets(const Words& terms, std::string_view separator) {
  if (terms.size() == 1)
    return terms.front();
  return format_text("({})", join(terms, separator));
}

std::string set_line(const Probe& set, const std::string& arch) {
  Words ways;
  for (const Detection* way : ways_on(set, arch)) {
    Words terms;
    if (!way->os.empty())
      terms.push_back(format_text("({})", is_target_among(way->os)));
    for (const CpuTest& test : way->tests)
      append(terms, test_terms(test));
    ways.push_back(terms.empty() ? "1" : joined_in_brackets(terms, " && "));
  }
  if (ways.empty())
    return format_text("  found = 0; /* No way to detect {} is known. */\n", set.id);
  return format_text("  found = found && {}; /* {} */\n", joined_in_brackets(ways, " || "), set.id);
}

Words need_lines(const Words& questions, const Catalog& catalog, const std::string& arch, DialectId dialect) {
  const CpuNeeds needs = cpu_needs(questions, catalog, arch, dialect);
  Words lines;
  if (!needs.unexplained_flags.empty())
    lines.emplace_back("  found = 0; /* One of its flags may allow instructions that no probe stands for. */\n");
  for (const Probe* set : needs.sets)
    lines.push_back(set_line(*set, arch));
  return lines;
}

/// The statements that check the CPU on one architecture.
std::string architecture_branch(const std::optional<Words>& questions, const Catalog& catalog, const std::string& arch,
                                const std::string& variable) {
  if (!questions)
    return "  found = 0;\n";
  const Words lines = need_lines(*questions, catalog, arch, DialectId::gnu);
  Words cl_lines;
  if (is_one_of(arch, {"x86", "x86_64", "arm", "aarch64"}))
    cl_lines = need_lines(*questions, catalog, arch, DialectId::cl);
  std::erase_if(cl_lines, [&](const std::string& line) { return has_word(lines, line); });
  std::string text = join(lines, "");
  if (!cl_lines.empty())
    text += format_text("#ifdef _MSC_VER /* Its /arch flags allow more. */\n{}#endif\n", join(cl_lines, ""));
  if (text.empty())
    return text;
  return format_text("  found = found && !BUILDPROBE_LISTS({}, \"all\");\n{}", quote_c(variable), text);
}

std::string backend_check(const DispatchBackend& backend, const Catalog& catalog, const std::string& prefix,
                          const std::string& is_on) {
  const std::string variable = (prefix.empty() ? "BUILDPROBE_" : prefix) + "DISABLE_BACKENDS";
  const std::string elsewhere = architecture_branch(backend.questions_on(""), catalog, "", variable);
  std::map<std::string, Words> architectures; // By their statements.
  for (const auto& [arch, questions] : backend.questions)
    if (const std::string branch = architecture_branch(questions, catalog, arch, variable); branch != elsewhere)
      architectures[branch].push_back(arch);

  const std::string name = prefix + backend.name;
  std::string text = format_text("\nBUILDPROBE_FUNCTION int buildprobe_check_{}(void) {{\n  int found = 1;\n", name);
  for (const std::string& other : backend.switches)
    text += format_text("  found = found && !BUILDPROBE_LISTS({}, {});\n", quote_c(variable), quote_c(other));
  const char* directive = "#if";
  for (const auto& [branch, names] : architectures)
    text += format_text("{} {}\n{}", std::exchange(directive, "#elif"), is_target_among(names), branch);
  text += architectures.empty() ? elsewhere : format_text("#else\n{}#endif\n", elsewhere);
  return text + format_text("  return found;\n}}\n#if {1} /* Whether it was built. */\n"
                            "BUILDPROBE_DEFINE_AVAILABLE({0}_available, buildprobe_check_{0})\n#else\n"
                            "BUILDPROBE_FUNCTION int {0}_available(void) {{ return 0; }}\n#endif\n",
                            name, is_on);
}

std::string is_on_condition(const Report& report, const std::string& name) {
  if (report.slices.empty())
    return report.backends.at(name).value ? "1" : "0";
  Words architectures;
  for (const Report& slice : report.slices)
    if (slice.backends.at(name).value)
      append_new(architectures, {slice.toolchain.target.arch});
  return architectures.empty() ? "0" : is_target_among(architectures);
}

std::optional<Finding> find_undetectable(const DispatchBackend& backend, const Catalog& catalog,
                                         const Toolchain& toolchain) {
  const Target& target = toolchain.target;
  const auto is_cl = [](const auto& entry) { return entry.second.dialect == DialectId::cl; };
  const bool uses_cl = std::any_of(toolchain.compilers.begin(), toolchain.compilers.end(), is_cl);
  const std::optional<Words>& questions = backend.questions_on(target.arch);
  const CpuNeeds needs =
      cpu_needs(questions.value_or(Words{}), catalog, target.arch, uses_cl ? DialectId::cl : DialectId::gnu);
  Words sets;
  for (const Probe* set : needs.sets)
    if (!is_detectable(*set, target))
      sets.push_back(set->id);

  Finding finding{"no-detection", backend.dispatch ? Severity::warning : Severity::note,
                  backend.name + " is on, but dispatch.h will never call it available: "};
  if (!questions) {
    finding.message += "it is not meant for " + target.arch;
  } else if (!sets.empty()) {
    finding.message += format_text("no way to detect {} is known for {} {}", join(sets, ", "), target.arch, target.os);
    finding.fix = "Say how a program detects it, in the `detect` of its probe";
  } else if (!needs.unexplained_flags.empty()) {
    finding.message += format_text("{} may allow instructions that no instruction-set probe stands for",
                                   join(needs.unexplained_flags, " "));
    finding.fix = "Take the flag from an instruction-set probe with a `detect`, and make that probe a need";
  } else {
    return std::nullopt;
  }
  return finding;
}

} // namespace

std::string dispatch_header_text(const std::vector<DispatchBackend>& backends, const Catalog& catalog,
                                 const std::string& prefix, const std::map<std::string, std::string>& is_on) {
  std::string checks;
  Words names;
  for (const DispatchBackend& backend : backends) {
    checks += backend_check(backend, catalog, prefix, is_on.at(backend.name));
    names.push_back(prefix + backend.name);
  }
  // The guard differs between libraries, so that one file can include the headers of two.
  constexpr std::size_t guard_digits = 12;
  return format_text(
      "/* {0}.\n *\n"
      " * For each backend, int {1}NAME_available(void) is 1 if it was built and this machine can run it.\n"
      " * The environment variable {2}DISABLE_BACKENDS lists names, or `all`, to turn off. */\n"
      "#ifndef BUILDPROBE_DISPATCH_{3}\n#define BUILDPROBE_DISPATCH_{3}\n\n{4}\n{5}{6}\n#endif\n",
      generated_mark, prefix, prefix.empty() ? "BUILDPROBE_" : prefix,
      digest_of(join(names, " ")).substr(0, guard_digits), builtin_content("data/dispatch/runtime.h").value_or(""),
      target_macros(checks), checks);
}

std::string_view backend_sources_function() { return builtin_content("data/dispatch/sources.cmake").value_or(""); }

std::map<std::string, std::string> dispatch_files(const std::vector<DispatchBackend>& backends, const Catalog& catalog,
                                                  const Report& report) {
  std::map<std::string, std::string> is_on;
  for (const DispatchBackend& backend : backends)
    is_on[backend.name] = is_on_condition(report, backend.name);
  return {{dispatch_header_name, dispatch_header_text(backends, catalog, report.name_prefix, is_on)},
          {"dispatch.cmake", format_text("# {}.\n{}", generated_mark, backend_sources_function())}};
}

Findings undetectable_backends(const std::vector<DispatchBackend>& backends, const Catalog& catalog,
                               const Report& report) {
  Findings findings;
  for (const Report& slice : report.slices)
    for (Finding& finding : undetectable_backends(backends, catalog, slice))
      findings.push_back(std::move(finding));
  for (const DispatchBackend& backend : backends)
    if (report.slices.empty() && report.backends.at(backend.name).value)
      if (std::optional<Finding> finding = find_undetectable(backend, catalog, report.toolchain))
        findings.push_back(std::move(*finding));
  return findings;
}

} // namespace buildprobe
