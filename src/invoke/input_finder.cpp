#include "invoke/input_finder.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/record.hpp"
#include "cache/link_closure.hpp"
#include "cache/tool_closure.hpp"
#include "model/language.hpp"
#include "model/names.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/variables.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr const char* no_plan = "the compiler does not tell which tools it runs";

void add_obstacle(Inputs& inputs, const std::string& obstacle) {
  if (inputs.known())
    inputs.obstacle = obstacle;
}

void add_inputs(Inputs& inputs, const Inputs& more) {
  inputs.fingerprint.insert(inputs.fingerprint.end(), more.fingerprint.begin(), more.fingerprint.end());
  add_obstacle(inputs, more.obstacle);
}

void merge_link_places(NamedPlaces& places, const NamedPlaces& more) {
  for (const auto list : {&NamedPlaces::library_folders, &NamedPlaces::libraries, &NamedPlaces::link_inputs,
                          &NamedPlaces::data_files, &NamedPlaces::plugins, &NamedPlaces::unexplained})
    append_new(places.*list, more.*list);
  for (const auto text : {&NamedPlaces::sysroot, &NamedPlaces::emulation, &NamedPlaces::obstacle})
    if ((places.*text).empty())
      places.*text = more.*text;
}

/// Every place where a tool of that name could be found, so that one that newly shadows another counts.
Words tool_paths(const Words& names, const Words& tool_folders, const WorkingContext& context) {
  const std::string suffix = host_os() == "windows" ? ".exe" : "";
  Words paths;
  for (const std::string& name : names) {
    if (!contains(name, "/"))
      for (const std::string& folder : tool_folders)
        paths.push_back(path_text(to_path(folder) / to_path(name + suffix)));
    if (const std::optional<fs::path> found = find_program(name, context))
      paths.push_back(path_text(*found));
    else if (name.starts_with('/'))
      paths.push_back(name);
  }
  return paths;
}

/// The files that a compile reads without an `#include` of its own, and those that may replace one that has.
void add_unwritten_mentions(const Words& forced_includes, IncludeScan& source) {
  // A precompiled header takes the place of the first one, whatever that holds.
  if (!source.mentions.empty())
    source.mentions.push_back({source.mentions.front().name + ".gch"});
  for (const std::string& name : forced_includes)
    for (const char* suffix : {"", ".gch", ".pch"})
      source.mentions.push_back({name + suffix});
  // GCC includes this one before every source.
  for (const char* name : {"stdc-predef.h", "stdc-predef.h.gch"})
    source.mentions.push_back({name});
}

/// Flang lists no folders, and has its own beside the program. Empty if its basic module is not where we expect it,
/// since it must then search others.
Words folders_of_flang(const DriverPlan& plan) {
  const std::string own = folder_of(plan.compile_tools.front()) + "/../include/flang";
  if (file_state(own + "/__fortran_builtins.mod").kind != FileState::Kind::file)
    return {};
  return {own + "/OpenMP", own};
}

bool is_source_or_header(const std::string& path) {
  return path.ends_with(".h") || path.ends_with(".hpp") || language_of_file(path).has_value();
}

} // namespace

std::shared_ptr<const Inputs> InputFinder::programs_of(const Driver& driver, Stage stage) {
  const WorkingContext& context = driver.compiler.context;
  Words names = concat(driver.compiler.launcher, driver.compiler.program);
  Words folders;
  if (driver.plan) {
    folders = driver.plan->tool_folders;
    append_new(names, concat({driver.plan->driver}, driver.plan->compile_tools));
    // With link-time optimisation the link compiles too, so it has the compile's tools as well.
    if (stage == Stage::link)
      append_new(names, concat(driver.plan->link_tools, {"lto1"}));
  }
  std::erase(names, "");
  return programs_.get(Hasher().add_all(names).add_all(folders).add(context.environment.digest()).digest(), [&] {
    Inputs found;
    add_variables(tool_variables(), context.environment, found.fingerprint);
    const Words paths = tool_paths(names, folders, context);
    const std::lock_guard lock(files_.mutex);
    found.obstacle = add_tools(paths, context, files_.observer, found.fingerprint);
    return found;
  });
}

Inputs InputFinder::plugins_of(const NamedPlaces& places, const WorkingContext& context) {
  Inputs found;
  Words paths;
  for (const std::string& plugin : places.plugins) {
    if (is_absolute_path(plugin))
      paths.push_back(plugin);
    else if (!places.plugin_folder.empty() && !contains_any(plugin, {"/", "."}))
      paths.push_back(format_text("{}/{}.so", places.plugin_folder, plugin));
    else
      found.obstacle = format_text("the search for the plug-in {} is not followed", plugin);
  }
  const std::lock_guard lock(files_.mutex);
  add_obstacle(found, add_tools(paths, context, files_.observer, found.fingerprint));
  return found;
}

Inputs InputFinder::files_named_for_compiles(const NamedPlaces& places, const WorkingContext& context) {
  Inputs found = plugins_of(places, context);
  add_obstacle(found, places.obstacle);
  const std::lock_guard lock(files_.mutex);
  FileObserver& files = files_.observer;
  Words unexplained = places.unexplained;
  for (const std::string& path : places.data_files) {
    if (is_absolute_path(path) && files.is_file(path))
      found.fingerprint.emplace_back(path, files.digest(path));
    else
      unexplained.push_back(path);
  }
  for (const std::string& path : unexplained)
    if (is_absolute_path(path) && files.holds_anything(path))
      add_obstacle(found, format_text("what the compiler does with {} is not followed", path));
  return found;
}

std::shared_ptr<const Inputs> InputFinder::tools_of(const Driver& driver, Stage stage) {
  return tools_.get(driver.key + name_of(stage), [&] {
    Inputs found = *programs_of(driver, stage);
    if (!driver.plan) {
      add_obstacle(found, no_plan);
      return found;
    }
    found.fingerprint.emplace_back("the driver's plan", digest_of(driver.plan->text));
    NamedPlaces places = driver.plan->compile;
    append(places.data_files, driver.plan->rule_files);
    add_inputs(found, files_named_for_compiles(places, driver.compiler.context));
    if (const auto host = planner_.host_of(driver))
      add_inputs(found, *tools_of(*host, stage));
    return found;
  });
}

/// GCC looks for a similar name before it rejects a flag, which takes as long as ten plans. So a rejection is kept, for
/// as long as the driver and its plan without the doubtful flags stay the same. That it took the flags is kept too,
/// which spares that second plan.
std::optional<Inputs> InputFinder::inputs_of_rejection(const Compiler& compiler, const Words& flags) {
  const auto is_doubtful = [&](const Words& group) {
    const OptionMatch option = find_option(group.front());
    return group.size() == 1 && group[0].starts_with('-') && !contains(group[0], "/") &&
           option.role == FlagRole::other && option.argument == Argument::unknown &&
           !leaves_plan_alone(group, compiler.target);
  };
  const Words doubtful = filter_flags(flags, is_doubtful);
  if (doubtful.empty())
    return std::nullopt;
  Hasher hasher;
  hasher.add("rejected flags").add_all(compiler.launcher).add_all(compiler.program).add(name_of(compiler.language));
  const auto is_planned = [&](const Words& group) { return !leaves_plan_alone(group, compiler.target); };
  const std::string key = hasher.add_all(filter_flags(flags, is_planned)).digest();
  return *rejections_.get(key + compiler.context.environment.digest(), [&]() -> std::optional<Inputs> {
    const auto driver_itself = [&]() -> std::optional<Inputs> {
      const auto driver = planner_.common_plan(compiler, filter_flags(flags, std::not_fn(is_doubtful)));
      if (!driver->plan || driver->is_wrapped)
        return std::nullopt;
      return *tools_of(*driver, Stage::compile);
    };
    const auto digest = [](const std::optional<Inputs>& inputs) {
      return inputs ? digest_of_fingerprint(inputs->fingerprint) : "";
    };
    const std::optional<std::string> kept = results_.load(key, {});
    if (kept && !kept->empty())
      if (std::optional<Inputs> inputs = driver_itself(); digest(inputs) == *kept)
        return inputs;
    const std::string refusal = read_refusal(planner_.common_plan(compiler, flags)->refusal, doubtful);
    std::optional<Inputs> inputs = refuses_unknown_flag(refusal) ? driver_itself() : std::nullopt;
    if (kept != digest(inputs))
      results_.keep_now(key, {}, digest(inputs));
    return inputs;
  });
}

/// An empty list may be a passing fault, and is not kept.
Words InputFinder::cached_folders(const Driver& driver, Stage stage, const std::string& question,
                                  const std::function<Words()>& ask_tools) {
  return *folders_.get(driver.key + question, [&] {
    const Compiler& compiler = driver.compiler;
    Hasher key;
    key.add("search folders").add(name_of(stage)).add_all(compiler.launcher).add_all(compiler.program).add(question);
    const auto programs = programs_of(driver, stage);
    Words folders = decode_record(results_.load(key.digest(), *programs).value_or("")).value_or(Words{});
    if (!folders.empty())
      return folders;
    folders = ask_tools();
    if (!folders.empty())
      results_.keep_now(key.digest(), *programs, encode_record(folders));
    return folders;
  });
}

Words InputFinder::include_folders(const Driver& driver) {
  if (const auto host = planner_.host_of(driver))
    return include_folders(*host);
  if (!driver.plan)
    return {};
  const Compiler& compiler = driver.compiler;
  if (contains(driver.plan->text, " -fc1 "))
    return folders_of_flang(*driver.plan);
  // The plan shows only the names of the compiler's response files.
  Hasher question;
  question.add_all(driver.plan->compile_tools).add(driver.plan->header_search);
  if (!driver.plan->compile.data_files.empty())
    question.add(digest_of_fingerprint(tools_of(driver, Stage::compile)->fingerprint));
  return cached_folders(driver, Stage::compile, question.digest(), [&] {
    const Words flags = without_roles(driver.flags, {FlagRole::makes_errors});
    Words words = concat(concat(compiler.program, flags), {"-E", "-v", source_name(compiler.language)});
    // GCC lists its folders before it opens the output, and takes as long again to set itself up after that.
    if (driver.is_bare &&
        is_one_of(path_text(to_path(driver.plan->compile_tools.front()).filename()), {"cc1", "cc1plus"}))
      append(words, {"-o", "absent/probe.i"});
    return read_include_folders(planner_.ask(compiler, words).step.output);
  });
}

/// They depend on the linker and the kind of program that it makes. `=` stands for the sysroot in them.
Words InputFinder::linker_folders(const Driver& driver, const DriverPlan& plan, const std::string& emulation) {
  const std::string question = Hasher().add_all(plan.link_tools).add(emulation).digest();
  return cached_folders(driver, Stage::link, question, [&] {
    Words listed, asked;
    for (const std::string& linker : tool_paths(plan.link_tools, plan.tool_folders, driver.compiler.context)) {
      if (contains(linker, "collect2") || !file_state(linker).executable)
        continue;
      const std::string real = path_text(fs::weakly_canonical(to_path(linker)));
      if (has_word(asked, real))
        continue;
      asked.push_back(real);
      Words words{linker, "--verbose"};
      if (!emulation.empty())
        append(words, {"-m", emulation});
      // Its status means nothing, since some linkers complain that they have no input.
      const ToolResult listing = planner_.ask(driver.compiler, words);
      if (!listing.step.end.starts_with("exit"))
        return Words{};
      append_new(listed, read_linker_folders(listing.printed));
    }
    // Linkers that list none look in these, if anywhere.
    if (listed.empty())
      listed = {"=/lib", "=/usr/lib", "=/usr/local/lib"};
    return listed;
  });
}

Inputs InputFinder::find(const Compiler& compiler, const CompileJob& job) {
  if (std::optional<Inputs> rejection = inputs_of_rejection(compiler, job.flags))
    return std::move(*rejection);
  const PlannedJob planned = planner_.plan(compiler, job);
  const Driver& driver = *planned.driver;
  // The driver runs no tool then, and was asked in this very run.
  if (!driver.refusal.empty()) {
    Inputs found = *programs_of(driver, Stage::compile);
    found.fingerprint.emplace_back("the driver's refusal", digest_of(driver.refusal));
    return found;
  }
  if (!driver.plan)
    return {{}, no_plan};
  const DriverPlan& plan = *driver.plan;
  NamedPlaces places, ignored;
  add_places_of_flags(planned.other_flags, files_.response_file_reader(), places, ignored);
  Inputs found = *tools_of(driver, Stage::compile);
  add_inputs(found, files_named_for_compiles(places, compiler.context));

  const Words named_folders = concat(plan.compile.include_folders, places.include_folders);
  const Words system_folders = include_folders(driver);
  if (system_folders.empty())
    add_obstacle(found, "the compiler does not list its header folders");
  Words folders = concat(named_folders, system_folders);
  const bool is_fortran = compiler.language == Language::fortran;
  // Modules and INCLUDE files are looked for beside the source, whichever file names them.
  if (is_fortran && !job.path.empty())
    folders.push_back(folder_of(job.path));
  for (std::string& folder : folders)
    folder = tool_runner_.absolute(folder);

  IncludeScan source =
      is_fortran ? scan_fortran_includes(job.code) : scan_includes(job.code + join(job.more_code, "\n"));
  if (contains_any(job.code, {"__DATE__", "__TIME"}))
    add_obstacle(found, "the source reads the clock");
  const Words forced_includes = concat(plan.compile.forced_includes, places.forced_includes);
  if (is_fortran)
    for (const std::string& name : forced_includes)
      source.mentions.push_back({name});
  else
    add_unwritten_mentions(forced_includes, source);
  if (!job.path.empty())
    source.mentions.push_back({tool_runner_.absolute(job.path)});
  const std::string definitions = join(concat(plan.compile.definitions, places.definitions), " ");
  source.opaque = source.opaque || assembler_reads_file(definitions) || contains(definitions, "__has_include") ||
                  (is_fortran && may_expand_to_include(definitions));

  const std::lock_guard lock(files_.mutex);
  // gfortran always warns of a folder that is not there.
  if (has_trait(job.flags, sees_folders) || plan.sees_folders || is_fortran)
    for (const std::string& folder : named_folders)
      if (files_.observer.state(folder).kind == FileState::Kind::folder)
        found.fingerprint.emplace_back(folder + "/", "folder");
  const std::string command = join(job.flags, " ") + definitions;
  HeaderClosure& closure = is_fortran ? fortran_includes_ : headers_;
  const std::string hidden = closure.add(source, job.code, command, folders, found.fingerprint);
  if (!hidden.empty() && contains(plan.text, " -flto"))
    links_may_assemble_files_ = true;
  add_obstacle(found, hidden);
  if (is_fortran)
    add_obstacle(found, add_module_files(folders, files_.observer, found.fingerprint));
  if (!found.known())
    return {{}, found.obstacle};
  // The built-in sources lie in another scratch folder in each run.
  for (auto& field : found.fingerprint)
    if (field.first.starts_with(tool_runner_.root()))
      field.first.erase(0, tool_runner_.root().size() + 1);
  return found;
}

/// No plan shows the flags that such a script adds, so all its words are taken for flags.
void InputFinder::add_places_of_linker_wrappers(const Driver& driver, const DriverPlan& plan, NamedPlaces& places) {
  const auto programs = programs_of(driver, Stage::link);
  Words words;
  {
    const std::lock_guard lock(files_.mutex);
    for (const auto& [path, digest] : programs->fingerprint) {
      const auto is_named = [&file = path](const std::string& name) {
        return file == name || file.ends_with("/" + name);
      };
      if (std::any_of(plan.link_tools.begin(), plan.link_tools.end(), is_named) &&
          files_.observer.format(path).kind == FileFormat::Kind::script)
        append(words, tokens_of(files_.observer.text(path), "\"'`;|&()<> \t\r\n"));
    }
  }
  for (const std::string& word : words)
    if (word.starts_with('-') && contains(word, "$"))
      places.obstacle = "a script around the linker computes its flags";
  add_named_places(words, Tool::linker, files_.response_file_reader(), places);
}

/// `places` are those of the flags that the plan was made without.
Inputs InputFinder::link_inputs(const Compiler& compiler, const Driver& driver, const DriverPlan& plan,
                                NamedPlaces places) {
  const WorkingContext& context = compiler.context;
  Inputs found = *tools_of(driver, Stage::link);
  merge_link_places(places, plan.link);
  const auto host = planner_.host_of(driver);
  const Driver& linking = host ? *host : driver;
  if (!linking.plan)
    return {{}, no_plan};
  merge_link_places(places, linking.plan->link);
  add_places_of_linker_wrappers(linking, *linking.plan, places);
  add_inputs(found, plugins_of(places, context));
  add_obstacle(found, places.obstacle);

  const Words builtin_folders = linker_folders(linking, *linking.plan, places.emulation);
  if (builtin_folders.empty())
    add_obstacle(found, "the linker did not answer");
  LinkInputs inputs{.folders = concat(places.library_folders, builtin_folders),
                    .libraries = places.libraries,
                    .files = places.link_inputs,
                    .data_files = places.data_files,
                    .unexplained = places.unexplained,
                    .sysroot = places.sysroot,
                    .working_folder = context.absolute_folder()};
  for (const std::string& variable : tool_variables(VariableUse::library_folders))
    if (const auto value = context.environment.get(variable))
      append(inputs.folders, split_search_path(*value));
  const std::lock_guard lock(files_.mutex);
  add_obstacle(found, add_link_inputs(inputs, compiler.target.os, files_.observer, found.fingerprint));
  return found;
}

Inputs InputFinder::find(const Compiler& compiler, const LinkJob& job) {
  if (compiler.dialect == DialectId::cl)
    return {{}, "objects for this linker may name libraries themselves"};
  if (std::optional<Inputs> rejection = inputs_of_rejection(compiler, concat(job.flags, job.link_flags)))
    return std::move(*rejection);
  if (links_may_assemble_files_)
    return {{}, "under link-time optimisation, the link may assemble what a source includes"};
  const PlannedJob planned = planner_.plan(compiler, job);
  const Driver& driver = *planned.driver;
  if (!driver.plan || driver.plan->link_tools.empty())
    return {{}, no_plan};
  NamedPlaces compile, link;
  add_places_of_flags(planned.other_flags, files_.response_file_reader(), compile, link);
  append(link.libraries, job.libraries);
  Hasher key;
  key.add(driver.key).add(compiler.target.os).add(compiler.context.folder);
  key.add(link.sysroot).add(link.emulation).add(link.obstacle);
  for (const Words* list :
       {&link.library_folders, &link.libraries, &link.link_inputs, &link.data_files, &link.plugins, &link.unexplained})
    key.add_all(*list);
  Inputs found = *links_.get(key.digest(), [&] { return link_inputs(compiler, driver, *driver.plan, link); });
  add_inputs(found, files_named_for_compiles(compile, compiler.context));
  if (!found.known())
    return {{}, found.obstacle};
  return found;
}

std::optional<Words> InputFinder::files_linked(const Compiler& compiler, const LinkJob& job) {
  const Inputs inputs = find(compiler, job);
  if (!inputs.known())
    return std::nullopt;
  const auto tools = tools_of(*driver_of(compiler, job), Stage::link);
  Words files;
  // The tools and their own libraries come first.
  for (std::size_t index = tools->fingerprint.size(); index < inputs.fingerprint.size(); ++index)
    files.push_back(inputs.fingerprint[index].first);
  return files;
}

std::string InputFinder::triple(const Compiler& compiler, const Words& flags) {
  const auto driver = planner_.common_plan(compiler, flags);
  return driver->plan ? driver->plan->triple : "";
}

bool InputFinder::is_bare(const Compiler& compiler, const Words& flags) {
  return planner_.common_plan(compiler, flags)->is_bare;
}

bool InputFinder::refresh(const PathFilter& unchanged) {
  const std::lock_guard lock(files_.mutex);
  const Words changed = files_.observer.refresh(unchanged);
  if (changed.empty())
    return false;
  headers_.forget(changed);
  fortran_includes_.forget(changed);
  // A configure rewrites its test sources all the time, and they cannot change what the driver does.
  if (std::all_of(changed.begin(), changed.end(), is_source_or_header))
    return true;
  planner_.forget();
  programs_.clear();
  tools_.clear();
  folders_.clear();
  links_.clear();
  rejections_.clear();
  return true;
}

} // namespace buildprobe
