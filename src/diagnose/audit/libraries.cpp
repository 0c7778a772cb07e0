// The faults that stop a loader, other than a symbol that it cannot find.
#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/audit/checks.hpp"
#include "diagnose/demangle.hpp"
#include "diagnose/wording.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

void check_versions(const Loaded& user, const Dependency& dependency, const Binary& library, Findings& findings) {
  constexpr std::size_t most_listed = 200;
  Words missing;
  for (const std::string& version : dependency.versions)
    if (!library.versions.contains(version))
      missing.push_back(version);
  if (!dependency.compatibility_version.empty() &&
      compare_versions(library.current_version, dependency.compatibility_version) < 0)
    missing.push_back("version " + dependency.compatibility_version);
  if (missing.empty())
    return;
  Words lines;
  for (const Import& symbol : user.binary.imports)
    if (has_word(missing, symbol.version))
      lines.push_back(format_text("{}@{}", demangle(symbol.name), symbol.version));
  const bool unversioned = library.format == BinaryFormat::elf && library.versions.empty();
  // For a library that has no versions at all, the loader only warns.
  const Severity severity = unversioned ? Severity::warning : Severity::error;
  findings.push_back(
      {.code = "missing-symbol-version",
       .severity = severity,
       .message = format_text("{} needs {} of {}, which {} lacks", display_name(user), listing(missing),
                              dependency.name, library.path),
       .fix = format_text("Ship the {} that it was linked with, or link against the older one", dependency.name),
       .evidence = limited_lines(lines, most_listed),
       .reproduce = quote_command(BinaryTools::imports_command(library))});
}

Finding absent_library_finding(const Loaded& user, const std::string& name) {
  return {.code = "missing-library",
          .severity = Severity::error,
          .message = format_text("{} needs {}, which cannot be found", display_name(user), name),
          .fix = "Install or ship it. If it will be found at run time, name it too, or give its folder "
                 "with --library-dir",
          .evidence = "depends on " + name,
          .reproduce = quote_command(BinaryTools::imports_command(user.binary))};
}

/// Whatever loads a library may have loaded its dependencies already, or have a run path for them. So one that is out
/// of reach is only a note, unless a program needs it to start.
Finding missed_library_finding(const Loaded& user, const std::string& name, const Miss& miss) {
  const bool is_elf = user.binary.format == BinaryFormat::elf;
  Finding finding{.code = "library-not-on-path",
                  .severity = is_elf && user.starts_with_program() ? Severity::error : Severity::note,
                  .message = format_text("{} needs {}, ", display_name(user), name),
                  .reproduce = quote_command(BinaryTools::imports_command(user.binary))};
  switch (miss.cause) {
  case Miss::Cause::only_beside:
    finding.message += "which lies beside it, where the loader is not told to look";
    finding.fix = format_text("Link {} with -Wl,-rpath,{}", display_name(user), is_elf ? "'$ORIGIN'" : "@loader_path");
    if (user.parent != nullptr && user.parent->binary.own_search_path)
      finding.message +=
          format_text(". The RUNPATH of {} serves only that file's own dependencies", display_name(*user.parent));
    break;
  case Miss::Cause::not_in_cache:
    finding.message += format_text("but the loader's cache does not know {}", miss.path);
    finding.fix = "Run ldconfig";
    break;
  case Miss::Cause::folder_shunned:
    finding.message += format_text("but forbids the loader its default folders, and so {}", miss.path);
    finding.fix = "Link it without -z nodefaultlib, or with a run path for that folder";
    break;
  case Miss::Cause::no_library_first:
    finding.code = "missing-library";
    finding.severity = Severity::error;
    finding.message += format_text("and the loader stops at {}, which is no shared library", miss.path);
    finding.fix = "Replace that file with the library, or take it off the search path";
    break;
  }
  return finding;
}

Finding interpreter_finding(const Loaded& program) {
  const bool is_absent = program.interpreter == Loaded::Interpreter::absent;
  return {.code = "missing-interpreter",
          .severity = Severity::error,
          .message = format_text("{} cannot start: its loader {} {}", display_name(program), program.binary.interpreter,
                                 is_absent ? "does not exist" : "is no executable for its architecture"),
          .fix = "Install that loader, or link with the right -Wl,--dynamic-linker. If the program is for another "
                 "system, give that with --sysroot",
          .reproduce = quote_command(BinaryTools::segments_command(program.binary))};
}

} // namespace

std::string display_name(const Loaded& loaded) {
  if (loaded.binary.slice.empty())
    return loaded.binary.path;
  return format_text("{} ({})", loaded.binary.path, loaded.binary.slice);
}

Words absent_dependencies(const Loaded& user, bool of_system) {
  Words names;
  for (const Dependency& dependency : user.binary.dependencies) {
    const bool is_excused =
        is_system_library(dependency.name, user.binary.format) && !user.misses.contains(dependency.name);
    if (user.found.at(dependency.name) == nullptr && !dependency.weak && is_excused == of_system)
      names.push_back(dependency.name);
  }
  return names;
}

Findings check_plug_ins(const LoadSet& set) {
  // What glibc 2.32 and later keep spare for all later libraries together, unless a tunable raises it.
  constexpr std::uint64_t spare_thread_storage = 1664;
  Findings findings;
  if (std::none_of(set.begin(), set.end(), [](const Loaded& one) { return one.origin == Loaded::Origin::host; }))
    return findings;
  Words started_with; // A plug-in may be named that the host is linked to as well.
  for (const Loaded& loaded : set)
    if (loaded.root().origin == Loaded::Origin::host)
      for (const auto& [name, library] : loaded.found)
        if (library != nullptr)
          started_with.push_back(library->binary.path);
  for (const Loaded& loaded : set) {
    const Binary& binary = loaded.binary;
    if (loaded.root().origin == Loaded::Origin::host || loaded.root().binary.is_program ||
        has_word(started_with, binary.path))
      continue;
    Finding finding{.code = "cannot-dlopen",
                    .reproduce = quote_command({"readelf", "--dynamic", "--segments", binary.path})};
    if (binary.refuses_dlopen) {
      finding.severity = Severity::error;
      finding.message = format_text("{} is marked so that no program may open it as a plug-in", display_name(loaded));
      finding.fix = "Link it without -z nodlopen";
    } else if (binary.static_thread_storage > spare_thread_storage) {
      finding.message = format_text("{} needs {} bytes of static thread-local storage, and glibc keeps about {} for "
                                    "all plug-ins together",
                                    display_name(loaded), binary.static_thread_storage, spare_thread_storage);
      finding.fix = "Compile it with -fPIC and without the initial-exec model, or link the host to it";
    } else {
      continue;
    }
    findings.push_back(finding);
  }
  return findings;
}

Findings check_libraries(const LoadSet& set) {
  Findings findings;
  Words absent_system;
  for (const Loaded& user : set) {
    if (user.interpreter == Loaded::Interpreter::of_another_system)
      append_new(absent_system, {user.binary.interpreter});
    else if (user.interpreter != Loaded::Interpreter::usable)
      findings.push_back(interpreter_finding(user));
    append_new(absent_system, absent_dependencies(user, true));
    for (const std::string& name : absent_dependencies(user, false))
      if (!user.misses.contains(name))
        findings.push_back(absent_library_finding(user, name));
    for (const auto& [name, miss] : user.misses)
      findings.push_back(missed_library_finding(user, name, miss));
    for (const Dependency& dependency : user.binary.dependencies)
      if (const Loaded* library = user.found.at(dependency.name))
        check_versions(user, dependency, library->binary, findings);
  }
  if (!absent_system.empty())
    findings.push_back({.code = "system-library-absent",
                        .severity = Severity::note,
                        .message = format_text(
                            "Not on this machine: {}. Symbols bound to a library of the system or compiler are trusted",
                            listing(absent_system)),
                        .fix = "To check them, give their folder with --library-dir or --sysroot"});
  return findings;
}

} // namespace buildprobe
