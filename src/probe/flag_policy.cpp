#include "probe/flag_policy.hpp"

#include "toolchain/dialect.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

void drop(BaseFlags& flags, std::initializer_list<FlagRole> roles) {
  flags = {without_roles(flags.compile, roles), without_roles(flags.link, roles)};
}

/// A wrapper may add flags that we cannot see, so what we take out we also countermand.
Words candid_and_lenient(const Compiler& compiler) {
  const bool knows_no_error = is_one_of(compiler.id, {"gcc", "clang", "apple-clang", "clang-cl"});
  return concat(knows_no_error ? Words{"-Wno-error"} : Words{}, dialect_of(compiler).candid_flags(compiler));
}

void make_literal(BaseFlags& flags, const Compiler& compiler) {
  drop(flags, {FlagRole::enables_warning, FlagRole::link_time_optimisation, FlagRole::allows_undefined});
  // A sanitizer's runtime defines functions that the C library lacks; but the user's own libraries may need it.
  if (!has_role(flags.link, FlagRole::library))
    drop(flags, {FlagRole::sanitizer});
  std::erase(flags.link, "-shared");
  append(flags.compile, dialect_of(compiler).literal_flags(compiler));
  if (is_one_of(compiler.target.os, {"macos", "ios"}) && contains(compiler.id, "clang")) {
    append(flags.compile, {"-Wno-everything", "-Werror=unguarded-availability", "-Werror=unguarded-availability-new"});
    flags.link.emplace_back("-Wl,-undefined,error");
    return;
  }
  append(flags.compile, dialect_of(compiler).quiet_flags());
  if (compiler.target.os == "linux" && starts_with_any(compiler.linker, {"bfd", "gold", "lld", "mold"}) &&
      !has_role(flags.link, FlagRole::library))
    flags.link.emplace_back("-Wl,--unresolved-symbols=report-all,--error-unresolved-symbols");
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
  drop(flags, {FlagRole::hides_warning, FlagRole::makes_errors});
  if (purpose == Purpose::declaration) {
    make_literal(flags, compiler);
    return flags;
  }
  if (purpose == Purpose::feature)
    drop(flags, {FlagRole::enables_warning, FlagRole::standard, FlagRole::link_time_optimisation, FlagRole::sanitizer,
                 FlagRole::allows_undefined});
  append(flags.compile, candid_and_lenient(compiler));
  return flags;
}

Compiler with_base_flags(Compiler compiler, const BaseFlags& flags) {
  compiler.arguments.clear();
  compiler.flags = flags.compile;
  compiler.link_flags = flags.link;
  return compiler;
}

} // namespace buildprobe
