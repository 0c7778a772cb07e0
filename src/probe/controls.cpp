#include "probe/controls.hpp"

#include "base/format.hpp"
#include "model/language.hpp"
#include "probe/culprits.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/named_places.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// How the linkers that we know are told to refuse undefined symbols. Each is tried, whatever the linker is called.
std::vector<Words> ways_to_be_strict(const Compiler& compiler) {
  if (compiler.dialect == DialectId::cl)
    return {};
  // The first leaves alone what the user's shared libraries lack, as a link without any such flag would.
  return {{"-Wl,--unresolved-symbols=ignore-in-shared-libs,--error-unresolved-symbols"},
          {"-Wl,-z,defs"},
          {"-Wl,-undefined,error"}};
}

bool names_no_place(const Words& flags) {
  const NamedPlaces places = link_places_of(flags);
  return places.library_folders.empty() && places.libraries.empty() && places.link_inputs.empty() &&
         places.obstacle.empty();
}

} // namespace

void Outcomes::add(const ToolResult& result) {
  passed = passed || result.ok();
  failed = failed || result.status == ToolResult::Status::failed;
}

void Outcomes::add(const Outcomes& more) {
  passed = passed || more.passed;
  failed = failed || more.failed;
}

Control compile_control(const Compiler& compiler, const Words& flags, Depth depth) {
  const LanguageInfo& language = info_of(compiler.language);
  Control control{"a compile", compile_check(compiler, {depth, flags, language.trivial_unit}),
                  compile_check(compiler, {depth, flags, language.faulty_unit})};
  if (depth == Depth::syntax)
    control.way = "the syntax check";
  if (depth == Depth::preprocess) {
    control.way = "the preprocessor";
    control.made_up.compile.code = "#include <buildprobe_made_up.h>\n";
  }
  return control;
}

Control link_control(const Compiler& compiler, const BaseFlags& flags) {
  return {"a link", link_check(compiler, flags.compile, info_of(compiler.language).empty_program, flags.link),
          link_check(compiler, flags.compile, info_of(compiler.language).unlinkable_program, flags.link)};
}

Control library_control(const Compiler& compiler, const BaseFlags& flags) {
  Control control = link_control(compiler, flags);
  control.made_up = control.real;
  control.made_up.link.libraries = {"buildprobe_made_up"};
  return control;
}

Control assembler_control(const Compiler& compiler, const Words& flags) {
  const auto with_instruction = [&](const char* instruction) {
    const std::string code =
        format_text("void buildprobe_real(void);\nvoid buildprobe_real(void) {{ __asm__(\"{}\"); }}\n", instruction);
    return compile_check(compiler, {.flags = flags, .code = code});
  };
  return {"a compile of assembly code", with_instruction(""), with_instruction("buildprobe_made_up_instruction")};
}

std::optional<Result> distrust(const ProbeContext& context, const Control& control, const Outcomes& seen) {
  if (seen.passed == seen.failed)
    return std::nullopt;
  const BuildResult built = build_check(context.invoker, seen.passed ? control.made_up : control.real);
  const Step& step = built.last().step;
  if (built.broke())
    return failure_of(built.last());
  if (built.ok() != seen.passed)
    return std::nullopt;
  if (seen.passed)
    return unknown_because(
        format_text("with this toolchain and these flags, {} also passes for something made up", control.way), {step});
  return unknown_because(format_text("with this toolchain and these flags, {} also fails for trivial code: {}",
                                     control.way, decisive_words(step.output)),
                         {step});
}

std::optional<BaseFlags> strict_link_flags(const ProbeContext& context, const Compiler& compiler,
                                           const BaseFlags& flags) {
  const auto lets_anything_through = [&](const BaseFlags& tried) {
    return build_check(context.invoker, link_control(compiler, tried).made_up).ok();
  };
  const auto tells_apart = [&](const BaseFlags& tried) {
    // A link that timed out or was killed has refused nothing.
    const Control control = link_control(compiler, tried);
    return build_check(context.invoker, control.made_up).last().status == ToolResult::Status::failed &&
           build_check(context.invoker, control.real).ok();
  };
  if (!lets_anything_through(flags))
    return flags;
  for (const Words& more : ways_to_be_strict(compiler))
    if (BaseFlags tried{flags.compile, concat(flags.link, more)}; tells_apart(tried))
      return tried;

  const Compiler lenient = with_base_flags(compiler, flags);
  const FaultTest is_lenient = [&](const Compiler& variant) {
    return lets_anything_through({variant.flags, variant.link_flags});
  };
  const Words cure = find_cure(lenient, find_culprits(lenient, is_lenient), is_lenient);
  const Compiler cured = without_flags(lenient, cure);
  // A word such as -Wl,-z,undefs,-lm would take a library with it.
  if (BaseFlags tried{cured.flags, cured.link_flags}; !cure.empty() && names_no_place(cure) && tells_apart(tried))
    return tried;
  return std::nullopt;
}

} // namespace buildprobe
