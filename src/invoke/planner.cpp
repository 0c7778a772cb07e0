#include "invoke/planner.hpp"

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/limits.hpp"
#include "model/language.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

using FlagTest = std::function<bool(const Words& group)>;

FlagTest matters_to_bare_driver(const Compiler& compiler) {
  return [&compiler](const Words& group) {
    // An absolute path can look like an option of cl's.
    const bool is_file = group.front().starts_with('/') && compiler.dialect != DialectId::cl;
    return is_file || !leaves_plan_alone(group, compiler.target);
  };
}

/// Whether specs or a script could act on a flag: by its name, or by a pattern such as `mavx*`.
bool rules_speak_of(const std::string& rules, const Words& group) {
  // The letter after the dash tells the family. A flag cancels the one that differs from it by `no-`.
  const std::string flag = join(group, "");
  const std::string family = flag.substr(1, 1);
  const std::string name = flag.substr(2, flag.find('=') - 2);
  const std::string stem = name.starts_with("no-") ? name.substr(3) : name;
  if (contains_any(rules, {family + stem, family + "no-" + stem}) || (family == "D" && contains(rules, name)))
    return true;
  for (std::size_t length = 1; length < name.size(); ++length)
    if (contains(rules, family + name.substr(0, length) + "*"))
      return true;
  // A whole family in braces, as in %{W*}, is only passed on.
  for (std::size_t at = rules.find(family + "*"); at != std::string::npos; at = rules.find(family + "*", at + 1))
    if (!starts_with_any(std::string_view(rules).substr(at + 2), {"}", "&"}))
      return true;
  return false;
}

/// Checks differ from each other in the flags that are left out here, so that each would otherwise need its own plan.
/// Specs name all that they test. A wrapper may not, and is trusted only with definitions.
FlagTest matters_under_rules(const Driver& driver, const Target& target) {
  return [&driver, &target](const Words& group) {
    const std::string& flag = group.front();
    const bool is_plain = starts_with_any(flag, {"-W", "-f", "-m", "-l"}) && leaves_plan_alone(group, target);
    const bool may_be_left_out = flag.starts_with("-D") || (is_plain && driver.plan && !driver.is_wrapped);
    return !may_be_left_out || rules_speak_of(driver.rules, group);
  };
}

Words flags_failing(const Words& flags, const FlagTest& test) { return filter_flags(flags, std::not_fn(test)); }

} // namespace

ReadResponseFile SharedFiles::response_file_reader() {
  return [this](const std::string& path) -> std::optional<std::string> {
    const std::lock_guard lock(mutex);
    if (!observer.is_file(path) || observer.state(path).size > mebibyte)
      return std::nullopt;
    return observer.text(path);
  };
}

ToolResult Planner::ask(const Compiler& compiler, const Words& words) {
  return tool_runner_.run(
      {.words = words, .context = compiler.context, .files = {make_artifact(source_name(compiler.language), "\n")}});
}

/// A driver leaves an absent folder out of its plan, or gives none for an absent file, so a refresh must see them come.
void Planner::watch_named_paths(const Words& arguments) {
  const std::lock_guard lock(files_.mutex);
  for (const std::string& argument : arguments)
    for (const std::string_view part : split(argument, ','))
      if (const std::size_t slash = part.find('/'); slash != std::string::npos)
        files_.observer.state(std::string(part.substr(slash)));
}

void Planner::read_rules(const DriverPlan& plan, Driver& driver) {
  const auto path_of = [&](const std::string& program) {
    return path_text(find_program(program, driver.compiler.context).value_or(to_path(program)));
  };
  const std::string program = path_of(driver.compiler.program.front());
  const std::string planner = plan.driver.empty() ? program : path_of(plan.driver);
  const std::lock_guard lock(files_.mutex);
  FileObserver& files = files_.observer;
  const bool is_script = files.format(program).kind == FileFormat::Kind::script;
  driver.is_wrapped = is_script || files.state(program) != files.state(planner);
  // Clang edits its own command line as this says.
  const std::string edits = driver.compiler.context.environment.get("CCC_OVERRIDE_OPTIONS").value_or("");
  driver.is_bare = !driver.is_wrapped && plan.rule_files.empty() && edits.empty();
  driver.rules = edits;
  if (is_script)
    driver.rules += files.text(program);
  for (const std::string& path : plan.rule_files)
    driver.rules += files.text(path);
}

std::shared_ptr<const Driver> Planner::driver_of(const Compiler& compiler, const Words& flags, const Words& arguments,
                                                 Stage stage) {
  const Words words = concat(concat(compiler.program, {dialect_of(compiler).plan_flag()}), arguments);
  const std::string key =
      Hasher().add_all(compiler.launcher).add_all(words).add(compiler.context.environment.digest()).digest();
  return drivers_.get(key, [&] {
    Driver driver{.compiler = compiler, .flags = flags, .key = key};
    driver.compiler.target = {};
    watch_named_paths(arguments);
    const ToolResult asked = ask(compiler, words);
    if (asked.ok())
      driver.plan = read_driver_plan(asked.step.output,
                                     {tool_runner_.root(), stage == Stage::link, files_.response_file_reader()});
    if (driver.plan)
      read_rules(*driver.plan, driver);
    else if (!asked.broke())
      driver.refusal = read_refusal(asked.step.output, flags);
    return driver;
  });
}

std::shared_ptr<const Driver> Planner::link_plan(const Compiler& compiler, const Words& flags, const Words& link_flags,
                                                 bool shared) {
  const LinkLine line{.flags = flags,
                      .inputs = {source_name(compiler.language)},
                      .link_flags = link_flags,
                      .output = "probe",
                      .shared = shared};
  return driver_of(compiler, flags, dialect_of(compiler).link_arguments(compiler, line), Stage::link);
}

std::shared_ptr<const Driver> Planner::common_plan(const Compiler& compiler, const Words& flags) {
  return link_plan(compiler, filter_flags(flags, matters_to_bare_driver(compiler)), {}, false);
}

PlannedJob Planner::plan(const Compiler& compiler, const CompileJob& job) {
  const auto common = common_plan(compiler, job.flags);
  // A flag that is refused for a link may still be good for a compile.
  if (common->is_bare || (!common->plan && common->refusal.empty()))
    return {common, flags_failing(job.flags, matters_to_bare_driver(compiler))};
  const FlagTest matters = matters_under_rules(*common, compiler.target);
  const Words flags = filter_flags(job.flags, matters);
  const Dialect& dialect = dialect_of(compiler);
  const Words arguments = dialect.compile_arguments(compiler, job.depth, flags, source_name(compiler.language),
                                                    "probe" + dialect.object_suffix());
  return {driver_of(compiler, flags, arguments, Stage::compile), flags_failing(job.flags, matters)};
}

PlannedJob Planner::plan(const Compiler& compiler, const LinkJob& job) {
  const auto plan_with = [&](const FlagTest& matters) {
    return PlannedJob{link_plan(compiler, filter_flags(job.flags, matters), filter_flags(job.link_flags, matters),
                                !job.shared_name.empty()),
                      flags_failing(concat(job.flags, job.link_flags), matters)};
  };
  PlannedJob common = plan_with(matters_to_bare_driver(compiler));
  if (common.driver->is_bare || !common.driver->plan)
    return common;
  return plan_with(matters_under_rules(*common.driver, compiler.target));
}

std::shared_ptr<const Driver> Planner::host_of(const Driver& driver) {
  if (!driver.plan || driver.plan->host_compiler.empty())
    return nullptr;
  const std::string& name = driver.plan->host_compiler;
  const WorkingContext& context = driver.compiler.context;
  const Compiler host{.language = info_of(driver.compiler.language).host.value_or(Language::cxx),
                      .program = {path_text(find_program(name, context).value_or(to_path(name)))},
                      .context = context};
  return common_plan(host, driver.plan->host_flags);
}

} // namespace buildprobe
