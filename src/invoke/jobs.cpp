#include "invoke/jobs.hpp"

#include "base/format.hpp"
#include "invoke/tool_runner.hpp"
#include "model/language.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::string output_name(const Target& target, const std::string& shared_name) {
  if (shared_name.empty())
    return target.os == "windows" ? "probe.exe" : "probe";
  if (target.os == "windows")
    return shared_name + ".dll";
  const char* suffix = is_one_of(target.os, {"macos", "ios"}) ? "dylib" : "so";
  return format_text("lib{}.{}", shared_name, suffix);
}

/// Moves what the job has of LIBS to the end, where a build has it: a static library may need what LIBS names.
void put_libs_last(const Words& libs, LinkJob& job) {
  std::vector<Words> groups = group_flags(job.link_flags);
  const std::vector<Words> wanted = group_flags(libs);
  Words last;
  for (auto group = wanted.rbegin(); group != wanted.rend(); ++group)
    if (const auto found = std::find(groups.rbegin(), groups.rend(), *group); found != groups.rend()) {
      last = concat(*group, last);
      groups.erase(std::next(found).base());
    }
  job.link_flags.clear();
  for (const Words& group : groups)
    append(job.link_flags, group);
  for (const std::string& library : job.libraries)
    job.link_flags.push_back("-l" + library);
  job.libraries.clear();
  append(job.link_flags, last);
}

} // namespace

Compiler command_of(const Compiler& compiler) {
  return {.language = compiler.language,
          .launcher = compiler.launcher,
          .program = compiler.program,
          .libs = compiler.libs,
          .id = compiler.id,
          .dialect = compiler.dialect,
          .target = compiler.target,
          .context = compiler.context};
}

Words anchored_flags(const Compiler& compiler, const Words& flags, FlagsFor tool) {
  const std::string folder = compiler.context.absolute_folder();
  const Words expanded = expand_tool_response_files(expand_response_files(flags, folder), folder);
  Words result = dialect_of(compiler).with_anchored_paths(expanded, tool, folder);
  // The built-in sources lie relative to the scratch folder.
  for (std::size_t index = 0; index < expanded.size(); ++index)
    if (contains(expanded[index], builtin_prefix))
      result[index] = expanded[index];
  return result;
}

CompileJob anchored_job(const Compiler& compiler, CompileJob job) {
  job.flags = anchored_flags(compiler, job.flags);
  return job;
}

LinkJob anchored_job(const Compiler& compiler, LinkJob job) {
  // Microsoft's linkers search every library for every symbol, whatever the order.
  if (!compiler.libs.empty() && compiler.dialect != DialectId::cl)
    put_libs_last(expand_response_files(compiler.libs, compiler.context.absolute_folder()), job);
  job.flags = anchored_flags(compiler, job.flags);
  job.link_flags = anchored_flags(compiler, job.link_flags, FlagsFor::linker);
  return job;
}

Words source_names(Language language, const CompileJob& job) {
  Words names{source_name(language)};
  while (names.size() <= job.more_code.size())
    names.push_back(std::to_string(names.size()) + source_name(language));
  return names;
}

Invocation invocation_of(const Compiler& compiler, const CompileJob& job) {
  const Dialect& dialect = dialect_of(compiler);
  const Words names = source_names(compiler.language, job);
  const std::string& source = job.path.empty() ? names.front() : job.path;
  const std::string object = "probe" + dialect.object_suffix();
  Invocation invocation{.words = concat(compiler.launcher, compiler.program), .context = compiler.context};
  append(invocation.words, dialect.compile_arguments(compiler, job.depth, job.flags, source, object));
  if (job.depth == Depth::preprocess)
    invocation.stage = Stage::preprocess;
  if (job.depth == Depth::object)
    invocation.output = object;
  invocation.files = job.modules;
  invocation.keeps_modules = compiler.language == Language::fortran;
  if (job.path.empty()) {
    invocation.files.push_back(make_artifact(source, job.code));
    invocation.source = job.code;
  }
  for (std::size_t index = 0; index < job.more_code.size(); ++index) {
    invocation.files.push_back(make_artifact(names[index + 1], job.more_code[index]));
    invocation.words.push_back(names[index + 1]);
    invocation.source += job.more_code[index];
  }
  return invocation;
}

Invocation invocation_of(const Compiler& compiler, const LinkJob& job) {
  Invocation invocation{.stage = Stage::link, .context = compiler.context, .keeps_output = job.keeps_output};
  LinkLine line{.flags = job.flags,
                .link_flags = job.link_flags,
                .libraries = job.libraries,
                .output = output_name(compiler.target, job.shared_name),
                .shared = !job.shared_name.empty()};
  // Every compile calls its object probe.o.
  for (Artifact input : job.inputs) {
    while (has_word(line.inputs, input.name))
      input.name.insert(0, std::to_string(line.inputs.size()));
    line.inputs.push_back(input.name);
    invocation.files.push_back(input);
  }
  invocation.words = concat(compiler.program, dialect_of(compiler).link_arguments(compiler, line));
  // A link of nothing is a question to the linker, such as for its version.
  if (!job.inputs.empty())
    invocation.output = job.gives_import_library ? job.shared_name + ".lib" : line.output;
  return invocation;
}

} // namespace buildprobe
