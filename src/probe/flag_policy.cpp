#include "probe/flag_policy.hpp"

#include "toolchain/compilers.hpp"
#include "toolchain/dialect.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

void drop(BaseFlags& flags, std::initializer_list<FlagRole> roles) {
  flags = {without_roles(flags.compile, roles), without_roles(flags.link, roles)};
}

/// Leaves only the headers and the libraries to answer: not the compiler's builtins, the optimiser or a lenient linker.
void adapt_for_declarations(BaseFlags& flags, const Compiler& compiler) {
  // Our object must hold machine code, but the user's archives may hold the optimiser's, so the link keeps LTO.
  const Words lto = filter_flags(concat(flags.compile, flags.link),
                                 [](const Words& group) { return role_of(group) == FlagRole::link_time_optimisation; });
  drop(flags, {FlagRole::enables_warning, FlagRole::link_time_optimisation, FlagRole::allows_undefined});
  if (compiler.dialect == DialectId::gnu)
    append(flags.link, lto);
  // A sanitizer's runtime defines functions that the C library lacks; but the user's own libraries may need it.
  if (!has_role(flags.link, FlagRole::library))
    drop(flags, {FlagRole::sanitizer});
  std::erase(flags.link, "-shared");
  append(flags.compile, info_of(compiler).no_builtin_flags);
  if (is_one_of(compiler.target.os, {"macos", "ios"}) && info_of(compiler).family == CompilerFamily::clang) {
    // Apple's headers declare what only a later system has, and say so in a warning, which -w would hide.
    append(flags.compile, {"-Wno-everything", "-Werror=unguarded-availability", "-Werror=unguarded-availability-new"});
    return;
  }
  append(flags.compile, dialect_of(compiler).quiet_flags());
}

} // namespace

BaseFlags base_flags(Purpose purpose, const Compiler& compiler, const Toolchain& toolchain) {
  BaseFlags flags{expand_response_files(compiler.user_flags(), toolchain.folder),
                  expand_response_files(compiler.link_flags, toolchain.folder)};
  if (purpose == Purpose::payload) {
    // Without the build type's NDEBUG, which would silence a payload's assertions.
    if (!has_role(flags.compile, FlagRole::optimisation))
      append(flags.compile, filter_flags(dialect_of(compiler).optimisation_flags(toolchain.request.build_type),
                                         [](const Words& group) { return !contains(group.back(), "NDEBUG"); }));
    return flags;
  }
  // A header may compile only because one of these turns off what is an error by default.
  const Words silencers = filter_flags(flags.compile, [](const Words& group) { return group[0].starts_with("-Wno-"); });
  drop(flags, {FlagRole::hides_warning, FlagRole::makes_errors});
  if (purpose == Purpose::declaration) {
    append(flags.compile, silencers);
    adapt_for_declarations(flags, compiler);
    return flags;
  }
  if (purpose == Purpose::feature)
    drop(flags, {FlagRole::enables_warning, FlagRole::standard, FlagRole::link_time_optimisation, FlagRole::sanitizer,
                 FlagRole::allows_undefined});
  // A wrapper may add flags that we cannot see, so what we take out we also countermand.
  append(flags.compile, concat(info_of(compiler).no_error_flags, info_of(compiler).complaint_flags));
  return flags;
}

Compiler with_base_flags(Compiler compiler, const BaseFlags& flags) {
  compiler.arguments.clear();
  compiler.flags = flags.compile;
  compiler.link_flags = flags.link;
  return compiler;
}

} // namespace buildprobe
