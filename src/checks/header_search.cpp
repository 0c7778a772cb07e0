#include "checks/header_search.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "checks/source_form.hpp"
#include "model/names.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

std::string absence_test(const std::string& header, const std::string& mark) {
  return format_text("#if !__has_include(<{}>)\n{}\n#endif\n", header, mark);
}

std::string absence_mark(std::size_t index) { return format_text("buildprobe_absent_{}_", index); }

/// Checks differ in their definitions, which do not move a header.
Words search_flags(const Check& check) {
  return filter_flags(check.compile.flags,
                      [](const Words& group) { return find_option(group.front()).argument != Argument::definition; });
}

} // namespace

std::map<std::string, Step> find_absent_headers(Invoker& invoker, const Compiler& compiler, const Words& flags,
                                                const Words& headers) {
  std::string source;
  for (std::size_t index = 0; index < headers.size(); ++index)
    source += absence_test(headers[index], absence_mark(index));
  // The controls: a header that every compiler has, and one that none has.
  const std::size_t real = headers.size(), made_up = real + 1;
  source += absence_test("stddef.h", absence_mark(real)) + absence_test("buildprobe_made_up.h", absence_mark(made_up));
  const ToolResult searched = invoker.compile(compiler, {Depth::preprocess, flags, source});

  std::map<std::string, Step> absent;
  if (!searched.ok() || contains(searched.printed, absence_mark(real)) ||
      !contains(searched.printed, absence_mark(made_up)))
    return absent;
  for (std::size_t index = 0; index < headers.size(); ++index)
    if (contains(searched.printed, absence_mark(index))) {
      Step& step = absent[headers[index]] = searched.step;
      step.source = absence_test(headers[index], "buildprobe_absent");
      step.output = "buildprobe_absent\n";
    }
  return absent;
}

std::string header_search_key(const Check& check) {
  if (check.output_use == OutputUse::always || opening_headers(check.compile.code).empty())
    return "";
  Hasher key;
  key.add(name_of(check.compiler.language)).add_all(check.compiler.launcher).add_all(check.compiler.program);
  return key.add_all(search_flags(check)).digest();
}

Words absent_headers(Invoker& invoker, const Check& check, const Words& headers) {
  const Words flags = search_flags(check);
  // From here on a refresh notices if one of them appears, even with the cache off.
  invoker.inputs_of(check.compiler, {.flags = flags, .code = include_lines(headers)});
  Words absent;
  for (const auto& [header, step] : find_absent_headers(invoker, check.compiler, flags, headers))
    absent.push_back(header);
  return absent;
}

} // namespace buildprobe
