#include "diagnose/toolchain/cpu_flags.hpp"

#include "base/format.hpp"
#include "model/language.hpp"
#include "model/macro_tests.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {

std::string script_testing_macro(Compiler compiler, const std::string& macro, bool wanted, const std::string& error) {
  // gfortran defines these macros only for C.
  if (!is_c_or_cxx(compiler.language))
    compiler.language = Language::c;
  const std::string source =
      format_text("#if {}({})\n#error {}\n#endif\nextern int probe;", wanted ? "!" : "", macro_condition(macro), error);
  return script_for(compiler, source, compiler.user_flags(), std::nullopt);
}

std::string script_testing_feature(const ToolchainUnderTest& tested, const Compiler& compiler,
                                   const std::string& feature, bool wanted) {
  return script_testing_macro(compiler, tested.catalog.probes.at(feature).macro, wanted,
                              feature + (wanted ? " is off" : " is on"));
}

Words features_of(const ToolchainUnderTest& tested, const Compiler& variant) {
  return targeted_features(tested.catalog, tested.identify(variant));
}

Words words_except(Words words, const Words& others) {
  std::erase_if(words, [&](const std::string& word) { return has_word(others, word); });
  return words;
}

bool is_cpu_flag(const Words& group) {
  return role_of(group) == FlagRole::other && starts_with_any(group[0], {"-m", "/arch:", "-arch:"}) &&
         !starts_with_any(group[0], {"-mtune=", "-mllvm", "-mmacos"});
}

Compiler with_cpu_flags(const Compiler& compiler, const Words& flags) {
  Compiler variant = without_flags(compiler, filter_flags(compiler.user_flags(), is_cpu_flag));
  append(variant.flags, flags);
  return variant;
}

} // namespace buildprobe
