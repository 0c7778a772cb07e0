// Whether each language's standard headers compile.
//
// <stdio.h> alone shows little. `-isystem /usr/include` breaks the #include_next in <cstdlib>, and a library's own
// time.h in an include folder hides the standard one. So the sources include many headers, and use a name of each that
// a header of the same name but of another meaning would lack.
#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/toolchain/project.hpp"
#include "diagnose/wording.hpp"
#include "model/language.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/variables.hpp"

namespace buildprobe {
namespace {

struct StandardHeader {
  Language language;
  std::string_view name;
  std::string_view use;       ///< An operand of sizeof.
  std::string_view condition; ///< For an #if, where not every standard or target has it.
};

constexpr std::string_view since_c99 = "__STDC_VERSION__ >= 199901L";
constexpr std::string_view since_cxx11 = "__cplusplus >= 201103L";
constexpr StandardHeader standard_headers[] = {
    {Language::c, "assert.h"},
    {Language::c, "ctype.h", "&isalpha"},
    {Language::c, "errno.h", "EDOM"},
    {Language::c, "float.h", "DBL_MAX"},
    {Language::c, "limits.h", "INT_MAX"},
    {Language::c, "locale.h", "struct lconv"},
    {Language::c, "math.h", "&sqrt"},
    {Language::c, "signal.h", "sig_atomic_t", "!defined __wasi__"},
    {Language::c, "stdarg.h", "va_list"},
    {Language::c, "stddef.h", "ptrdiff_t"},
    {Language::c, "stdio.h", "&puts"},
    {Language::c, "stdlib.h", "&strtod"},
    {Language::c, "string.h", "&strlen"},
    {Language::c, "time.h", "&mktime"},
    {Language::c, "inttypes.h", "PRId32", since_c99},
    {Language::c, "stdint.h", "int32_t", since_c99},
    {Language::c, "wchar.h", "mbstate_t", since_c99},
    {Language::cxx, "algorithm"},
    {Language::cxx, "cmath", "std::sqrt(2.0)"},
    {Language::cxx, "complex", "std::complex<double>"},
    {Language::cxx, "cstdlib", "std::div_t"},
    {Language::cxx, "cstring", "&std::strlen"},
    {Language::cxx, "ctime", "std::tm"},
    {Language::cxx, "limits", "std::numeric_limits<int>::max()"},
    {Language::cxx, "memory", "std::allocator<int>"},
    {Language::cxx, "string", "std::string"},
    {Language::cxx, "vector", "std::vector<int>"},
    {Language::cxx, "atomic", "std::atomic<int>", since_cxx11},
    {Language::cxx, "cstdint", "std::int32_t", since_cxx11},
};

std::string source_with_headers(Language language) {
  if (language == Language::fortran)
    return "      subroutine probe\n      use iso_c_binding\n      use iso_fortran_env\n      integer(c_int) n\n"
           "      n = output_unit\n      end";
  std::string source;
  int count = 0;
  for (const StandardHeader& header : standard_headers) {
    if (header.language != language)
      continue;
    std::string lines = format_text("#include <{}>\n", header.name);
    if (!header.use.empty())
      lines += format_text("int n{} = sizeof({});\n", ++count, header.use);
    source += header.condition.empty() ? lines : format_text("#if {}\n{}#endif\n", header.condition, lines);
  }
  return source;
}

bool is_include_folder(const Words& group) { return find_option(group[0]).argument == Argument::include_folder; }

/// The user may need other headers of a folder that is to blame, and has them still if it is searched last.
void offer_later_search(Finding& finding, const Compiler& compiler, const FaultTest& fails) {
  const std::vector<Words> folders = group_flags(filter_flags(finding.culprits, is_include_folder));
  if (folders.size() != 1 || compiler.dialect != DialectId::gnu)
    return;
  const Words later{"-idirafter", argument_of(folders.front())};
  Compiler variant = without_flags(compiler, folders.front());
  append(variant.flags, later);
  if (!fails(variant))
    finding.fix += format_text("; if you need other headers of that folder, write {}", quote_command(later));
}

std::optional<Finding> broken_headers(const ToolchainUnderTest& tested, const Compiler& compiler) {
  const std::string& title = info_of(compiler.language).title;
  const std::string source = source_with_headers(compiler.language);
  const auto flags_of = [](const Compiler& variant) {
    return concat(project_flags(variant), dialect_of(variant).quiet_flags());
  };
  const auto compile = [&](const Compiler& variant) {
    return tested.invoker.compile(variant, {.depth = Depth::syntax, .flags = flags_of(variant), .code = source});
  };
  const ToolResult compiled = compile(compiler);
  if (compiled.ok())
    return std::nullopt;
  Finding finding{.code = "broken-headers",
                  .severity = Severity::error,
                  .evidence = excerpt(compiled.step.output),
                  .reproduce = script_for(compiler, source, flags_of(compiler), std::nullopt)};
  const FaultTest fails = [&](const Compiler& variant) { return !compile(variant).ok(); };
  if (!compiled.broke() && blame_setting(finding, compiler, fails) && !has_trait(finding.culprits, selects_target)) {
    offer_later_search(finding, compiler, fails);
  } else if (tested.toolchain.request.compile_only || compiler.target.os == "none") {
    return not_examined(format_text("this target lacks some of {}'s, as it may", title));
  } else {
    finding.fix = format_text("Install the {} library that belongs to this compiler and target", title);
    finding.fix_tested = false;
  }
  const char* kind = compiler.language == Language::fortran ? "intrinsic modules" : "standard headers";
  const std::string cause = finding.culprits.empty() ? "" : " with " + join(finding.culprits, " ");
  finding.message = format_text("The {} of {} do not compile{} (stage: compiler)", kind, title, cause);
  return finding;
}

} // namespace

Findings check_headers(const ToolchainUnderTest& tested) {
  Findings findings;
  for (const Compiler& compiler : tested.standalone_compilers()) {
    if (has_trait(compiler.user_flags(), hides_headers))
      findings.push_back(not_examined(
          format_text("the {} flags ask for a build without the standard headers", info_of(compiler.language).title)));
    else if (std::optional<Finding> finding = broken_headers(tested, compiler))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

bool may_hide_standard_headers(const ToolchainUnderTest& tested) {
  for (const Compiler& compiler : tested.compilers()) {
    Words folders;
    for (const Words& group : group_flags(anchored_flags(compiler, compiler.user_flags())))
      if (is_include_folder(group))
        folders.push_back(argument_of(group));
    for (const std::string& name : tool_variables(VariableUse::include_folders))
      if (const std::string value = compiler.context.environment.get(name).value_or(""); !value.empty())
        append(folders, split_search_path(value));
    for (const std::string& folder : folders)
      for (const StandardHeader& header : standard_headers)
        if (file_state(format_text("{}/{}", folder, header.name)).kind == FileState::Kind::file)
          return true;
  }
  return false;
}

} // namespace buildprobe
