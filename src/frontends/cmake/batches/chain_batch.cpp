#include "frontends/cmake/batches/chain_batch.hpp"

#include "base/hash.hpp"
#include "checks/source_form.hpp"

#include <algorithm>
#include <numeric>

namespace buildprobe::cmake {
namespace {

constexpr const char* empty_main = "\n\nint main(void){return 0;}\n";

std::string include_line(const std::string& header) { return "#include <" + header + ">\n"; }

Build with_code(Build build, std::string code) {
  build.compile.code = std::move(code);
  return build;
}

/// After each header comes what stands for the end of a shorter check: a function, which a half-open one rejects.
std::string chain_source(const Words& headers) {
  std::string code;
  for (std::size_t index = 0; index < headers.size(); ++index)
    code += include_line(headers[index]) + "#ifdef main\n#error main is renamed\n#endif\n" +
            "static __inline__ __attribute__((__unused__)) int buildprobe_end_" + std::to_string(index) +
            "(void) { return 0; }\n";
  return code + empty_main;
}

std::optional<std::string> silent_object(Invoker& invoker, const Build& build, const std::string& code) {
  const auto object = invoker.compile(build.compiler, {.flags = concat(build.compile.flags, {"-g0"}), .code = code});
  return object.ok() && object.step.output.empty() ? std::optional(*object.artifact.bytes) : std::nullopt;
}

} // namespace

std::string chain_batch_key(const Build& build) {
  const auto headers = opening_headers(build.compile.code);
  std::string code = "/* */\n";
  for (const auto& header : headers)
    code += include_line(header);
  // Outside system headers, a later header can silence a warning of an earlier one, by using what that left unused.
  const auto& flags = build.compile.flags;
  const auto has = [&](std::initializer_list<std::string_view> prefixes) {
    return std::any_of(flags.begin(), flags.end(), [&](const auto& flag) { return starts_with_any(flag, prefixes); });
  };
  if (headers.size() < 2 || build.compile.code != code + empty_main || build.output_use != OutputUse::never ||
      (build.link && build.link->keeps_output) ||
      (has({"-Werror", "-pedantic-errors"}) && has({"-I", "-include", "@", "-Wsystem-headers"})))
    return "";
  return Hasher().add("chain").add(with_code(build, headers.front()).key()).digest();
}

std::vector<std::optional<Answer>> answer_chain(Invoker& invoker, const std::vector<const Build*>& builds) {
  std::vector<std::optional<Answer>> answers(builds.size());
  std::vector<Words> lists;
  lists.reserve(builds.size());
  for (const auto* build : builds)
    lists.push_back(opening_headers(build->compile.code));
  const auto is_part = [&](const Words& part, const Words& whole) {
    return part.size() <= whole.size() && std::equal(part.begin(), part.end(), whole.begin());
  };
  std::vector<std::size_t> longest_first(builds.size());
  std::iota(longest_first.begin(), longest_first.end(), 0);
  std::stable_sort(longest_first.begin(), longest_first.end(),
                   [&](std::size_t left, std::size_t right) { return lists[left].size() > lists[right].size(); });

  const auto& first = *builds.front();
  for (std::size_t attempt = 0; attempt < std::min<std::size_t>(3, builds.size()); ++attempt) {
    const auto& whole = lists[longest_first[attempt]];
    if (std::count_if(lists.begin(), lists.end(), [&](const Words& list) { return is_part(list, whole); }) < 4)
      break;
    const auto object = silent_object(invoker, first, chain_source(whole));
    if (!object)
      continue;
    const auto control = answer_alone(invoker, with_code(first, empty_main));
    if (control && control->builds && object == silent_object(invoker, first, empty_main))
      for (std::size_t index = 0; index < builds.size(); ++index)
        if (is_part(lists[index], whole))
          answers[index] = Answer{.builds = true, .compiles = true, .source = Answer::Source::batch};
    break;
  }
  return answers;
}

} // namespace buildprobe::cmake
