#include "invoke/added_libraries.hpp"

#include "toolchain/flags.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

bool may_bring_libraries(const Words& group) {
  const std::string& flag = group.front();
  const OptionMatch option = find_option(flag);
  return !flag.starts_with('-') || option.role == FlagRole::library || option.argument == Argument::options ||
         option.argument == Argument::file || option.argument == Argument::library_folder ||
         starts_with_any(flag, {"-B", "--specs", "--config", "--ld-path", "-fuse-ld=/", "-wrapper"});
}

/// Without folders and suffixes, since specs may choose another C library. GCC's runtime goes by several names.
std::set<std::string> library_names(const Words& paths) {
  std::set<std::string> names;
  for (const std::string& path : paths) {
    const std::string file = path_text(to_path(path).filename());
    if (role_of({file}) == FlagRole::library && !file.ends_with(".o") && !file.starts_with("libgcc"))
      names.insert(file.substr(0, file.find('.')));
  }
  return names;
}

} // namespace

bool adds_libraries(InputFinder& finder, const Compiler& compiler, const LinkJob& job) {
  const auto driver = finder.driver_of(compiler, job);
  const LinkJob plain_job{filter_flags(job.flags, std::not_fn(may_bring_libraries)),
                          filter_flags(job.link_flags, std::not_fn(may_bring_libraries))};
  Compiler plain = compiler;
  bool is_plain = driver->is_bare && plain_job.flags == job.flags && plain_job.link_flags == job.link_flags;
  for (const char* variable : {"CCC_OVERRIDE_OPTIONS", "COMPILER_PATH"})
    if (compiler.context.environment.get(variable)) {
      plain.context.environment = plain.context.environment.without(variable);
      is_plain = false;
    }
  if (is_plain || !driver->plan)
    return false;
  if (driver->is_wrapped)
    plain.program = {driver->plan->driver};
  // A wrapper that chooses the target leaves nothing to compare with.
  if (finder.triple(plain, plain_job.flags) != finder.triple(compiler, job.flags))
    return false;
  const std::optional<Words> usual = finder.files_linked(plain, plain_job), all = finder.files_linked(compiler, job);
  if (!usual || !all)
    return usual.has_value();
  const std::set<std::string> usual_names = library_names(*usual), names = library_names(*all);
  return !std::includes(usual_names.begin(), usual_names.end(), names.begin(), names.end());
}

} // namespace buildprobe
