#include "probe/libraries/link_trial.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {

Words LibraryLine::words() const {
  Words all = link_flags;
  for (const std::string& library : libraries)
    all.push_back("-l" + library);
  return all;
}

LibraryLine parse_library_line(const Words& words) {
  const auto is_movable = [](const std::string& word) {
    return (starts_with_any(word, {"-l", "-L"}) && word.size() > 2) || word == "-pthread";
  };
  const auto tail = std::find_if_not(words.rbegin(), words.rend(), is_movable).base();
  LibraryLine line{{words.begin(), tail}};
  for (auto word = tail; word != words.end(); ++word) {
    if (word->starts_with("-l"))
      line.libraries.push_back(word->substr(2));
    else
      line.link_flags.push_back(*word);
  }
  return line;
}

LibraryLine followed_by(const LibraryLine& first, const LibraryLine& second) {
  if (has_role(second.link_flags, FlagRole::library))
    return {concat(first.words(), second.link_flags), second.libraries};
  return {concat(first.link_flags, second.link_flags), concat(first.libraries, second.libraries)};
}

bool is_archive(std::string_view path) { return path.ends_with(".a"); }

bool is_same_file(const std::string& first, const std::string& second) {
  std::error_code missing;
  return fs::equivalent(to_path(first), to_path(second), missing);
}

LinkTrial::LinkTrial(const ProbeContext& probe_context)
    : context(probe_context), compiler(context.compiler(Language::c)),
      flags(base_flags(Purpose::declaration, compiler, context.toolchain)) {}

LinkTrial LinkTrial::isolated() const {
  LinkTrial trial = *this;
  trial.flags = {without_roles(flags.compile, {FlagRole::library}), without_roles(flags.link, {FlagRole::library})};
  return trial;
}

ToolResult LinkTrial::link(const Words& functions, const LibraryLine& line) const {
  std::string declarations;
  std::string uses;
  for (const std::string& function : functions) {
    declarations += format_text("char {}(void);\n", function);
    uses += format_text("  buildprobe_sink = (void *)&{};\n", function);
  }
  const std::string code =
      format_text("{}void *volatile buildprobe_sink;\nint main(void) {{\n{}  return 0;\n}}\n", declarations, uses);
  Check check = link_check(compiler, flags.compile, code, concat(flags.link, line.link_flags));
  check.link.libraries = line.libraries;
  std::erase(check.link.flags, "-fno-lto"); // An archive may hold nothing but the optimiser's code.
  return build_check(context.invoker, check).last();
}

ToolResult LinkTrial::trace(const Words& functions, const LibraryLine& line) const {
  LibraryLine traced = line;
  if (is_gnu_compatible_linker(compiler.linker))
    for (const std::string& function : functions)
      traced.link_flags.push_back("-Wl,--trace-symbol=" + function);
  return link(functions, traced);
}

std::string LinkTrial::file_defining(const std::string& function, const LibraryLine& line) const {
  const ToolResult linked = trace({function}, line);
  if (has_word(undefined_in(linked), function))
    return {};
  // Drivers reach their folders by way of "..", which may follow a link.
  const fs::path file = to_path(traced_definition(linked.step.output, function));
  std::error_code ignored;
  return file.empty() ? "" : path_text(fs::weakly_canonical(file.parent_path(), ignored) / file.filename());
}

Words LinkTrial::undefined_in(const ToolResult& linked) const {
  return undefined_symbols(linked.step.output, has_leading_underscore(compiler.target));
}

LibraryLine LinkTrial::libs() const {
  return parse_library_line(anchor_paths(compiler.libs, context.toolchain.folder));
}

Words LinkTrial::named_folders() const {
  Words folders;
  for (const Words& group : group_flags(anchor_paths(concat(flags.compile, flags.link), context.toolchain.folder)))
    if (find_option(group.front()).argument == Argument::library_folder)
      folders.push_back(argument_of(group));
  if (const std::string path = compiler.context.environment.get("LIBRARY_PATH").value_or(""); !path.empty())
    append(folders, split_search_path(path));
  return folders;
}

} // namespace buildprobe
