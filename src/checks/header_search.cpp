#include "checks/header_search.hpp"

namespace buildprobe {

std::map<std::string, Step> find_absent_headers(Invoker& invoker, const Compiler& compiler, const Words& flags,
                                                const Words& headers) {
  const auto test = [](const std::string& header, const std::string& mark) {
    return "#if !__has_include(<" + header + ">)\n" + mark + "\n#endif\n";
  };
  const auto numbered_mark = [](std::size_t index) { return "buildprobe_absent_" + std::to_string(index) + "_"; };
  std::string source;
  for (std::size_t index = 0; index < headers.size(); ++index)
    source += test(headers[index], numbered_mark(index));
  const ToolResult searched = invoker.compile(compiler, {Depth::preprocess, flags, source});

  std::map<std::string, Step> absent;
  for (std::size_t index = 0; searched.ok() && index < headers.size(); ++index)
    if (contains(searched.printed, numbered_mark(index))) {
      Step& step = absent[headers[index]] = searched.step;
      step.source = test(headers[index], "buildprobe_absent");
      step.output = "buildprobe_absent\n";
    }
  return absent;
}

} // namespace buildprobe
