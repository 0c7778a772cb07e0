#include "invoke/input_finder.hpp"

#include "base/hash.hpp"
#include "base/host.hpp"
#include "cache/binary_closure.hpp"
#include "toolchain/flags.hpp"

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

} // namespace

Outcome Dependencies::ask(const Words& words, Language language) {
  const fs::path folder = scratch_.make_folder();
  write_file(folder / source_name(language), "\n");
  return runner_.run(Scratch::tool_command(words, folder, timeout_));
}

/// A driver leaves an absent folder out of its plan, or gives none for an absent file, so `refresh` must see them come.
void Dependencies::watch_named_paths(const Words& flags) {
  const std::lock_guard lock(files_mutex_);
  for (const std::string& flag : flags)
    for (const std::string_view part : split(flag, ','))
      if (const std::size_t slash = part.find('/'); slash != std::string::npos)
        files_.state(std::string(part.substr(slash)));
}

std::shared_ptr<const Dependencies::View> Dependencies::view_of(const Compiler& compiler, const Words& flags,
                                                                const Words& link_flags) {
  const auto telling = [&](const Words& group) { return !leaves_plan_alone(group, compiler.target); };
  LinkLine line{
      filter_flags(flags, telling), {source_name(compiler.language)}, filter_flags(link_flags, telling), {}, "probe"};
  const Words words = concat(concat(compiler.program, {compiler.dialect == DialectId::nvcc ? "--dryrun" : "-###"}),
                             dialect_of(compiler).link_arguments(compiler, line));
  const std::string key = Hasher().add_all(compiler.launcher).add_all(words).digest();
  return views_.get(key, [&] {
    View view{std::nullopt, compiler, line.flags, key};
    watch_named_paths(concat(line.flags, line.link_flags));
    const Outcome outcome = ask(words, compiler.language);
    // Clang names a linker that it cannot find in an error, and goes on.
    if (outcome.succeeded() && !contains(outcome.errors, "error: "))
      view.plan = read_driver_plan(outcome.errors + outcome.output, scratch_.root());
    return view;
  });
}

std::shared_ptr<const Dependencies::View> Dependencies::host_view_of(const View& view) {
  if (!view.plan || view.plan->host_compiler.empty())
    return nullptr;
  Compiler host;
  host.language = Language::cxx;
  host.program = {path_text(find_program(view.plan->host_compiler).value_or(to_path(view.plan->host_compiler)))};
  return view_of(host, {}, {});
}

/// Every place where a tool of that name could be found, so that one that newly shadows another counts.
Words Dependencies::tool_paths(const View& view, const Words& names) {
  Words paths;
  for (const std::string& name : names) {
    if (!contains(name, "/") && view.plan)
      for (const std::string& folder : view.plan->tool_folders)
        paths.push_back(folder + (folder.ends_with('/') ? "" : "/") + name + (host_os() == "windows" ? ".exe" : ""));
    const std::optional<fs::path> found = find_program(name);
    paths.push_back(found ? path_text(*found) : name.starts_with('/') ? name : "");
  }
  std::erase(paths, "");
  return paths;
}

void Dependencies::add_named_files(const Words& paths, Fingerprint& fingerprint) {
  for (const std::string& path : paths)
    if (files_.is_file(path))
      fingerprint.emplace_back(path, files_.digest(path));
}

Fingerprint Dependencies::tools_of(const View& view, bool for_link) {
  Fingerprint fingerprint = *tools_.get(view.key + (for_link ? "link" : ""), [&] {
    const DriverPlan plan = view.plan.value_or(DriverPlan{});
    Fingerprint fields{{"the driver's plan", digest_of(plan.text)}};
    add_tool_environment(fields);
    // With link-time optimisation the link compiles too.
    Words names = concat(concat(view.compiler.launcher, view.compiler.program), plan.compile_tools);
    const Words paths = tool_paths(view, for_link ? concat(names, plan.link_tools) : names);
    const std::lock_guard lock(files_mutex_);
    for (const std::string& path : paths)
      add_tool(path, files_, fields);
    add_named_files(plan.compile.paths, fields);
    return fields;
  });
  if (const auto host = host_view_of(view))
    append_fields(fingerprint, tools_of(*host, for_link));
  return fingerprint;
}

/// A list that depends only on the tools. An empty one may be a passing fault, and is not kept.
Words Dependencies::remembered(const View& view, const std::string& what, bool for_link,
                               const std::function<Words()>& find_out) {
  const std::string slot = Hasher().add(what).add(view.key).digest();
  return *folders_.get(slot, [&] {
    const Fingerprint tools = tools_of(view, for_link);
    Words lines;
    if (const auto stored = cache_.load(slot, tools)) {
      for (const std::string_view line : split_lines(*stored))
        lines.emplace_back(line);
    } else if (lines = find_out(); !lines.empty()) {
      cache_.store(slot, tools, join(lines, "\n"));
    }
    return lines;
  });
}

Words Dependencies::include_folders(const View& view) {
  if (const auto host = host_view_of(view))
    return host->plan ? include_folders(*host) : Words{};
  return remembered(view, "include folders", false, [&] {
    const Language language = view.compiler.language;
    return read_include_folders(
        ask(concat(concat(view.compiler.program, view.flags), {"-E", "-v", source_name(language)}), language).errors);
  });
}

Words Dependencies::linker_folders(const View& view) {
  if (const auto host = host_view_of(view))
    return host->plan ? linker_folders(*host) : Words{};
  return remembered(view, "linker folders", true, [&] {
    const DriverPlan plan = view.plan.value_or(DriverPlan{});
    Words folders;
    Words asked;
    for (const std::string& linker : tool_paths(view, plan.link_tools)) {
      if (contains(linker, "collect2") || !file_state(linker).executable)
        continue;
      const std::string real = path_text(fs::weakly_canonical(to_path(linker)));
      if (has_word(asked, real))
        continue;
      asked.push_back(real);
      const Outcome outcome = ask({linker, "--verbose"}, Language::c);
      if (outcome.end != Outcome::End::exited)
        return Words{};
      append_new(folders, read_linker_folders(outcome.output, plan.link.sysroot));
    }
    // Linkers that list none look in these, if anywhere.
    if (folders.empty())
      folders = {plan.link.sysroot + "/lib", plan.link.sysroot + "/usr/lib", plan.link.sysroot + "/usr/local/lib"};
    return folders;
  });
}

Dependence Dependencies::of(const Compiler& compiler, const CompileJob& job) {
  const auto view = view_of(compiler, job.flags, {});
  if (!view->plan)
    return {{}, no_plan};
  NamedPlaces places = view->plan->compile;
  places.paths.clear();
  add_named_places(job.flags, places);
  const Words system_folders = include_folders(*view);
  if (system_folders.empty())
    return {{}, "the compiler does not list its header folders"};
  Words folders = concat(places.include_folders, system_folders);
  for (std::string& folder : folders)
    folder = scratch_.absolute(folder);

  IncludeScan source = scan_includes(job.code + join(job.more_code, "\n"));
  if (contains_any(job.code, {"__DATE__", "__TIME"}))
    return {{}, "the source reads the clock"};
  // A precompiled header takes the place of the first one, whatever that holds.
  if (!source.mentions.empty())
    source.mentions.push_back({source.mentions.front().name + ".gch"});
  for (const std::string& name : places.forced_includes)
    for (const char* suffix : {"", ".gch", ".pch"})
      source.mentions.push_back({name + suffix});
  source.mentions.push_back({"stdc-predef.h"});
  if (!job.path.empty())
    source.mentions.push_back({scratch_.absolute(job.path)});

  Dependence dependence{tools_of(*view, false), ""};
  const std::lock_guard lock(files_mutex_);
  add_named_files(places.paths, dependence.fingerprint);
  const std::string command = join(job.flags, " ") + view->plan->text;
  if (contains_any(command, {"missing-include-dirs", "-Weverything"}))
    for (const std::string& folder : places.include_folders)
      if (files_.state(folder).kind == FileState::Kind::folder)
        dependence.fingerprint.emplace_back(folder + "/", "folder");
  if (std::string file; !headers_.add(source, job.code, command, folders, dependence.fingerprint, file))
    return {{}, file + " names a file through a macro"};
  for (auto& field : dependence.fingerprint)
    if (field.first.starts_with(scratch_.root()))
      field.first.erase(0, scratch_.root().size() + 1);
  return dependence;
}

Dependence Dependencies::of(const Compiler& compiler, const LinkJob& job) {
  const auto view = view_of(compiler, job.flags, job.link_flags);
  if (!view->plan || view->plan->link_tools.empty())
    return {{}, no_plan};
  if (compiler.dialect == DialectId::cl)
    return {{}, "objects for this linker may name libraries themselves"};
  NamedPlaces places;
  add_named_places(concat(job.flags, job.link_flags), places);
  append(places.libraries, job.libraries);
  Hasher key;
  key.add(view->key).add_all(places.library_folders).add_all(places.libraries).add_all(places.paths);
  merge_places(places, view->plan->link);
  if (places.uses_frameworks)
    return {{}, "frameworks are not followed"};
  return *links_.get(key.digest(), [&] {
    if (const auto host = host_view_of(*view); host && host->plan)
      merge_places(places, host->plan->link);
    const Words builtin_folders = linker_folders(*view);
    LinkInputs inputs{concat(places.library_folders, builtin_folders), places.libraries, places.paths};
    for (const char* variable : {"LIBRARY_PATH", "LD_LIBRARY_PATH", "LD_RUN_PATH"})
      if (const auto value = environment_variable(variable))
        append(inputs.folders, split_search_path(*value));
    Dependence dependence{tools_of(*view, true), builtin_folders.empty() ? "the linker did not answer" : ""};
    const std::lock_guard lock(files_mutex_);
    if (!add_link_inputs(inputs, compiler.target.os, files_, dependence.fingerprint))
      dependence.obstacle = "a thin archive does not hold its members";
    return dependence;
  });
}

std::string Dependencies::triple(const Compiler& compiler, const Words& flags) {
  return view_of(compiler, flags, {})->plan.value_or(DriverPlan{}).triple;
}

bool Dependencies::refresh(const PathFilter& unchanged) {
  const std::lock_guard lock(files_mutex_);
  const Words changed = files_.refresh(unchanged);
  if (changed.empty())
    return false;
  headers_.forget(changed);
  // A configure rewrites its test sources all the time, and they cannot change what the driver does.
  if (std::all_of(changed.begin(), changed.end(), [](const std::string& path) {
        return is_one_of(path_text(to_path(path).extension()), {".c", ".h", ".cpp", ".cxx", ".hpp"});
      }))
    return true;
  views_.clear();
  tools_.clear();
  folders_.clear();
  links_.clear();
  return true;
}

} // namespace buildprobe
