#include "invoke/input_finder.hpp"

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/record.hpp"
#include "cache/binary_closure.hpp"
#include "model/language.hpp"
#include "model/names.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/variables.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr const char* no_plan = "the compiler does not tell which tools it runs";

void append_fields(Fingerprint& fingerprint, const Fingerprint& more) {
  fingerprint.insert(fingerprint.end(), more.begin(), more.end());
}

void merge_places(NamedPlaces& places, const NamedPlaces& more) {
  append_new(places.include_folders, more.include_folders);
  append_new(places.forced_includes, more.forced_includes);
  append_new(places.library_folders, more.library_folders);
  append_new(places.libraries, more.libraries);
  append_new(places.paths, more.paths);
  places.uses_frameworks = places.uses_frameworks || more.uses_frameworks;
}

/// The files that a compile reads without an `#include` of its own, and those that may replace one that has.
void add_unwritten_mentions(const Words& forced_includes, IncludeScan& source) {
  // A precompiled header takes the place of the first one, whatever that holds.
  if (!source.mentions.empty())
    source.mentions.push_back({source.mentions.front().name + ".gch"});
  for (const std::string& name : forced_includes)
    for (const char* suffix : {"", ".gch", ".pch"})
      source.mentions.push_back({name + suffix});
  source.mentions.push_back({"stdc-predef.h"}); // GCC includes this one before every source.
}

bool is_source_or_header(const std::string& path) {
  return path.ends_with(".h") || path.ends_with(".hpp") || language_of_file(path).has_value();
}

} // namespace

ToolResult InputFinder::ask(const Compiler& compiler, const Words& words) {
  return tool_runner_.run(
      {.words = words, .context = compiler.context, .files = {make_artifact(source_name(compiler.language), "\n")}});
}

/// A driver leaves an absent folder out of its plan, or gives none for an absent file, so `refresh` must see them come.
void InputFinder::watch_named_paths(const Words& flags) {
  const std::lock_guard lock(files_mutex_);
  for (const std::string& flag : flags)
    for (const std::string_view part : split(flag, ','))
      if (const std::size_t slash = part.find('/'); slash != std::string::npos)
        files_.state(std::string(part.substr(slash)));
}

std::shared_ptr<const InputFinder::Driver> InputFinder::driver_of(const Compiler& compiler, const Words& flags,
                                                                  const Words& link_flags) {
  const auto may_change_plan = [&](const Words& group) { return !leaves_plan_alone(group, compiler.target); };
  const LinkLine line{.flags = filter_flags(flags, may_change_plan),
                      .inputs = {source_name(compiler.language)},
                      .link_flags = filter_flags(link_flags, may_change_plan),
                      .output = "probe"};
  const Dialect& dialect = dialect_of(compiler);
  const Words words = concat(concat(compiler.program, {dialect.plan_flag()}), dialect.link_arguments(compiler, line));
  const std::string lasting_key = Hasher().add_all(compiler.launcher).add_all(words).digest();
  const std::string key = lasting_key + compiler.context.environment.digest();
  return drivers_.get(key, [&] {
    Driver driver{std::nullopt, compiler, line.flags, lasting_key, key};
    watch_named_paths(concat(line.flags, line.link_flags));
    if (const ToolResult asked = ask(compiler, words); asked.ok())
      driver.plan = read_driver_plan(asked.step.output, tool_runner_.root());
    return driver;
  });
}

std::shared_ptr<const InputFinder::Driver> InputFinder::host_of(const Driver& driver) {
  if (!driver.plan || driver.plan->host_compiler.empty())
    return nullptr;
  const std::string& name = driver.plan->host_compiler;
  const WorkingContext& context = driver.compiler.context;
  const Compiler host{.language = info_of(driver.compiler.language).host.value_or(Language::cxx),
                      .program = {path_text(find_program(name, context).value_or(to_path(name)))},
                      .context = context};
  return driver_of(host, {}, {});
}

/// Every place where a tool of that name could be found, so that one that newly shadows another counts.
Words InputFinder::tool_paths(const Driver& driver, const Words& names) {
  const std::string suffix = host_os() == "windows" ? ".exe" : "";
  Words paths;
  for (const std::string& name : names) {
    if (!contains(name, "/") && driver.plan)
      for (const std::string& folder : driver.plan->tool_folders)
        paths.push_back(path_text(to_path(folder) / to_path(name + suffix)));
    if (const std::optional<fs::path> found = find_program(name, driver.compiler.context))
      paths.push_back(path_text(*found));
    else if (name.starts_with('/'))
      paths.push_back(name);
  }
  return paths;
}

void InputFinder::add_named_files(const Words& paths, Fingerprint& fingerprint) {
  for (const std::string& path : paths)
    if (files_.is_file(path))
      fingerprint.emplace_back(path, files_.digest(path));
}

Fingerprint InputFinder::tools_of(const Driver& driver, Stage stage) {
  Fingerprint fingerprint = *tools_.get(driver.key + name_of(stage), [&] {
    const DriverPlan plan = driver.plan.value_or(DriverPlan{});
    const WorkingContext& context = driver.compiler.context;
    Fingerprint fields{{"the driver's plan", digest_of(plan.text)}};
    add_variables(tool_variables(), context.environment, fields);
    // With link-time optimisation the link compiles too, so it has the compile's tools as well.
    Words names = concat(concat(driver.compiler.launcher, driver.compiler.program), plan.compile_tools);
    if (stage == Stage::link)
      append(names, plan.link_tools);
    const Words paths = tool_paths(driver, names);
    const std::lock_guard lock(files_mutex_);
    for (const std::string& path : paths)
      add_tool(path, context, files_, fields);
    add_named_files(plan.compile.paths, fields);
    return fields;
  });
  if (const auto host = host_of(driver))
    append_fields(fingerprint, tools_of(*host, stage));
  return fingerprint;
}

/// The search folders of a stage depend only on its tools. An empty list may be a passing fault, and is not kept.
Words InputFinder::cached_folders(const Driver& driver, Stage stage, const std::function<Words()>& ask_tools) {
  return *folders_.get(driver.key + name_of(stage), [&] {
    const std::string key = Hasher().add("search folders").add(name_of(stage)).add(driver.lasting_key).digest();
    const Inputs tools{tools_of(driver, stage)};
    Words folders = decode_record(results_.load(key, tools).value_or("")).value_or(Words{});
    if (!folders.empty())
      return folders;
    folders = ask_tools();
    if (!folders.empty())
      results_.keep_now(key, tools, encode_record(folders));
    return folders;
  });
}

Words InputFinder::include_folders(const Driver& driver) {
  if (const auto host = host_of(driver))
    return host->plan ? include_folders(*host) : Words{};
  return cached_folders(driver, Stage::compile, [&] {
    const Compiler& compiler = driver.compiler;
    const Words words = concat(concat(compiler.program, driver.flags), {"-E", "-v", source_name(compiler.language)});
    return read_include_folders(ask(compiler, words).step.output);
  });
}

Words InputFinder::linker_folders(const Driver& driver) {
  if (const auto host = host_of(driver))
    return host->plan ? linker_folders(*host) : Words{};
  return cached_folders(driver, Stage::link, [&] {
    const DriverPlan plan = driver.plan.value_or(DriverPlan{});
    const std::string& sysroot = plan.link.sysroot;
    Words folders;
    Words asked;
    for (const std::string& linker : tool_paths(driver, plan.link_tools)) {
      if (contains(linker, "collect2") || !file_state(linker).executable)
        continue;
      const std::string real = path_text(fs::weakly_canonical(to_path(linker)));
      if (has_word(asked, real))
        continue;
      asked.push_back(real);
      // Its status means nothing, since some linkers complain that they have no input.
      const ToolResult listing = ask(driver.compiler, {linker, "--verbose"});
      if (!listing.step.end.starts_with("exit"))
        return Words{};
      append_new(folders, read_linker_folders(listing.printed, sysroot));
    }
    // Linkers that list none look in these, if anywhere.
    if (folders.empty())
      folders = {sysroot + "/lib", sysroot + "/usr/lib", sysroot + "/usr/local/lib"};
    return folders;
  });
}

Inputs InputFinder::find(const Compiler& compiler, const CompileJob& job) {
  const auto driver = driver_of(compiler, job.flags, {});
  if (!driver->plan)
    return {{}, no_plan};
  NamedPlaces places = driver->plan->compile;
  places.paths.clear();
  add_named_places(job.flags, places);
  const Words system_folders = include_folders(*driver);
  if (system_folders.empty())
    return {{}, "the compiler does not list its header folders"};
  Words folders = concat(places.include_folders, system_folders);
  for (std::string& folder : folders)
    folder = tool_runner_.absolute(folder);

  IncludeScan source = scan_includes(job.code + join(job.more_code, "\n"));
  if (contains_any(job.code, {"__DATE__", "__TIME"}))
    return {{}, "the source reads the clock"};
  add_unwritten_mentions(places.forced_includes, source);
  if (!job.path.empty())
    source.mentions.push_back({tool_runner_.absolute(job.path)});

  Inputs found{tools_of(*driver, Stage::compile), ""};
  const std::lock_guard lock(files_mutex_);
  add_named_files(places.paths, found.fingerprint);
  const std::string command = join(job.flags, " ") + driver->plan->text;
  if (has_trait(job.flags, sees_folders) || driver->plan->sees_folders)
    for (const std::string& folder : places.include_folders)
      if (files_.state(folder).kind == FileState::Kind::folder)
        found.fingerprint.emplace_back(folder + "/", "folder");
  if (std::string file; !headers_.add(source, job.code, command, folders, found.fingerprint, file))
    return {{}, file + " names a file through a macro"};
  // The built-in sources lie in another scratch folder in each run.
  for (auto& field : found.fingerprint)
    if (field.first.starts_with(tool_runner_.root()))
      field.first.erase(0, tool_runner_.root().size() + 1);
  return found;
}

Inputs InputFinder::find(const Compiler& compiler, const LinkJob& job) {
  const auto driver = driver_of(compiler, job.flags, job.link_flags);
  if (!driver->plan || driver->plan->link_tools.empty())
    return {{}, no_plan};
  if (compiler.dialect == DialectId::cl)
    return {{}, "objects for this linker may name libraries themselves"};
  NamedPlaces places;
  add_named_places(concat(job.flags, job.link_flags), places);
  append(places.libraries, job.libraries);
  Hasher key;
  key.add(driver->key).add_all(places.library_folders).add_all(places.libraries).add_all(places.paths);
  merge_places(places, driver->plan->link);
  if (places.uses_frameworks)
    return {{}, "frameworks are not followed"};
  return *links_.get(key.digest(), [&] {
    if (const auto host = host_of(*driver); host && host->plan)
      merge_places(places, host->plan->link);
    const Words builtin_folders = linker_folders(*driver);
    LinkInputs inputs{concat(places.library_folders, builtin_folders), places.libraries, places.paths};
    for (const std::string& variable : tool_variables(VariableUse::library_folders))
      if (const auto value = compiler.context.environment.get(variable))
        append(inputs.folders, split_search_path(*value));
    Inputs found{tools_of(*driver, Stage::link)};
    if (builtin_folders.empty())
      found.obstacle = "the linker did not answer";
    const std::lock_guard lock(files_mutex_);
    if (!add_link_inputs(inputs, compiler.target.os, files_, found.fingerprint))
      found.obstacle = "a thin archive does not hold its members";
    return found;
  });
}

std::string InputFinder::triple(const Compiler& compiler, const Words& flags) {
  return driver_of(compiler, flags, {})->plan.value_or(DriverPlan{}).triple;
}

bool InputFinder::refresh(const PathFilter& unchanged) {
  const std::lock_guard lock(files_mutex_);
  const Words changed = files_.refresh(unchanged);
  if (changed.empty())
    return false;
  headers_.forget(changed);
  // A configure rewrites its test sources all the time, and they cannot change what the driver does.
  if (std::all_of(changed.begin(), changed.end(), is_source_or_header))
    return true;
  drivers_.clear();
  tools_.clear();
  folders_.clear();
  links_.clear();
  return true;
}

} // namespace buildprobe
