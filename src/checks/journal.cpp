#include "checks/journal.hpp"

#include "base/quote.hpp"

namespace buildprobe::cmake {

std::string describe_build(const Build& build, const Answer& answer, const std::string& source_name) {
  // Named as CMake names them, which is how readers of its logs find the commands.
  const auto object = "CMakeFiles/cmTC_00000.dir/" + path_text(to_path(source_name).filename()) + ".o";
  auto text =
      quote_command(concat(concat(build.compiler.program, build.compile.flags), {"-o", object, "-c", source_name})) +
      "\n" + answer.compile_messages;
  if (answer.compiles && build.link)
    text += quote_command(concat(concat(build.linker.program, build.link->flags),
                                 concat({object, "-o", "cmTC_00000"}, build.link->link_flags))) +
            "\n" + answer.link_messages;
  return text;
}

void Tally::add_answer(const std::string& variable, const Build& build, const Answer& answer) {
  std::string how;
  switch (answer.source) {
  case Answer::Source::cache: ++from_cache, how = "from the cache"; break;
  case Answer::Source::batch: ++batched, how = "in a batch"; break;
  case Answer::Source::compiler: ++compiled, how = "compiled alone"; break;
  case Answer::Source::cmake: ++passed_on, how = "passed on, because the project reads the build's output"; break;
  }
  const auto source = build.compile.path.empty()
                          ? "check" + std::string(build.compiler.language == Language::c ? ".c" : ".cpp")
                          : build.compile.path;
  log += "== " + variable + ": " + (answer.builds ? "builds" : "does not build") + " (" + how + ")\n";
  log += build.output_use == OutputUse::always ? answer.compile_messages : describe_build(build, answer, source);
  log += answer.builds || build.compile.code.empty() ? "\n" : "-- " + source + ":\n" + build.compile.code + "\n\n";
}

void Tally::add_passed_on(const std::string& variable, const std::string& reason) {
  ++passed_on;
  log += "== " + variable + ": passed on, because " + reason + "\n\n";
}

} // namespace buildprobe::cmake
