#include "probe/libraries/pkg_config.hpp"

#include "base/host.hpp"

namespace buildprobe {

Words find_pkg_config(const Compiler& compiler) {
  const Environment& environment = compiler.context.environment;
  if (Words named = split_words(environment.get("PKG_CONFIG").value_or("")); !named.empty())
    return named;
  Words names;
  const bool is_foreign = compiler.target.arch != host_arch() || compiler.target.os != host_os();
  if (is_foreign)
    names = {compiler.triple + "-pkg-config", replace_all(compiler.triple, "-unknown-", "-") + "-pkg-config"};
  if (!is_foreign || environment.get("PKG_CONFIG_LIBDIR") || environment.get("PKG_CONFIG_SYSROOT_DIR") ||
      environment.get("PKG_CONFIG_PATH"))
    append(names, {"pkg-config", "pkgconf"});
  for (const std::string& name : names)
    if (const std::optional<fs::path> program = find_program(name, compiler.context))
      return {path_text(*program)};
  return {};
}

PkgConfigRun run_pkg_config(const ProbeContext& context, const Compiler& compiler, const Words& words) {
  Outcome outcome = context.invoker.execute({.words = words,
                                             .folder = to_path(compiler.context.folder),
                                             .environment = {{"LC_ALL", "C"}},
                                             .timeout = context.invoker.settings().timeout,
                                             .inherited = compiler.context.environment});
  Step step{Stage::preprocess, words, "", outcome.output + outcome.errors, describe_end(outcome)};
  return {std::move(outcome), std::move(step)};
}

LibraryLine static_line_of_package(const ProbeContext& context, const Compiler& compiler, const std::string& name) {
  const Words tool = find_pkg_config(compiler);
  if (tool.empty())
    return {};
  const Outcome outcome = run_pkg_config(context, compiler, concat(tool, {"--static", "--libs", name})).outcome;
  return outcome.succeeded() ? parse_library_line(split_words(outcome.output)) : LibraryLine{};
}

} // namespace buildprobe
