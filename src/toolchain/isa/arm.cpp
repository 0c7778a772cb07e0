// On Arm a later -march, -mcpu or -mfpu replaces an earlier one, and -march also cancels what -mcpu or the compiler's
// default had enabled. So the features are added to what the user already has: to their own flag where it can take
// them, else to an -march rebuilt from the compiler's macros.
//
// GCC's intrinsics also demand a least version of the architecture, and GCC warns when -march and -mcpu disagree on
// it. An -mcpu cannot be taken back, so a too old one is overridden by a core of the right version, and kept as -mtune.
#include "base/format.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/isa/selection.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

// A version of the architecture is ten times the major number plus the minor one.
constexpr int armv8_0 = 80, armv8_2 = 82, armv9_0 = 90;
/// Armv9.0 holds Armv8.5, Armv9.1 holds Armv8.6, and so on.
constexpr int armv9_lead = 5;

/// An Armv8.2 core with its optional extensions turned off, so that naming it enables nothing but that version.
constexpr std::string_view plain_v82_core = "cortex-a55+nofp16+nodotprod+norcpc";

/// The value of an -march or -mcpu, such as armv8.2-a+dotprod.
struct ArmChoice {
  std::string name;
  Words extensions;

  explicit ArmChoice(std::string_view text = "") {
    const auto parts = split(text, '+');
    name = parts.front();
    for (std::size_t index = 1; index < parts.size(); ++index)
      extensions.emplace_back(parts[index]);
  }
  void add(const Words& more) {
    for (const std::string& extension : more) {
      // Modifiers apply from left to right, so one that is there already may have been cancelled since.
      const auto found = std::find(extensions.begin(), extensions.end(), extension);
      if (found != extensions.end() &&
          std::none_of(found, extensions.end(), [](const std::string& later) { return later.starts_with("no"); }))
        continue;
      std::erase(extensions, extension);
      extensions.push_back(extension);
    }
  }
  std::string text() const { return join(concat({name}, extensions), "+"); }
};

/// 82 for armv8.2-a; 0 for a name that holds no version.
int arm_version(std::string_view name) {
  if (!name.starts_with("armv") || name.size() < 5)
    return 0;
  const int major = name[4] - '0';
  const int minor = name.size() > 6 && name[5] == '.' ? name[6] - '0' : 0;
  return major * 10 + minor;
}

/// The least version that has all of both.
int version_with_both(int left, int right) {
  const int older = std::min(left, right);
  const int newer = std::max(left, right);
  if (newer >= armv9_0 && older < armv9_0)
    return std::max(newer, older + armv9_lead);
  return newer;
}

std::string arm_version_name(int version) {
  if (version % 10 == 0)
    return format_text("armv{}-a", version / 10);
  return format_text("armv{}.{}-a", version / 10, version % 10);
}

bool has_arm_feature(const Compiler& compiler, const std::string& name) {
  return compiler.macros.contains("__ARM_FEATURE_" + name);
}

/// No macro gives the minor version, so this is the least that has what the compiler targets.
int targeted_arm_version(const Compiler& compiler) {
  const int major = macro_number(compiler, "__ARM_ARCH");
  // Newer compilers may give Armv8.1 as 801. The features below then find the version.
  int version = major < 100 ? major * 10 : 0;
  if (compiler.target.arch == "aarch64")
    version = std::max(version, armv8_0);
  for (const auto& [feature, since] : {std::pair{"QRDMX", 81},
                                       {"FP16_VECTOR_ARITHMETIC", 82},
                                       {"DOTPROD", 82},
                                       {"SVE", 82},
                                       {"JCVT", 83},
                                       {"FRINT", 85}})
    if (has_arm_feature(compiler, feature))
      version = std::max(version, since);
  return version;
}

Words targeted_arm_extensions(const Compiler& compiler) {
  Words extensions;
  for (const auto& [feature, name] : {std::pair{"CRC32", "crc"},
                                      {"CRYPTO", "crypto"},
                                      {"AES", "aes"},
                                      {"SHA2", "sha2"},
                                      {"SHA3", "sha3"},
                                      {"SM4", "sm4"},
                                      {"ATOMICS", "lse"},
                                      {"RCPC", "rcpc"},
                                      {"FP16_VECTOR_ARITHMETIC", "fp16"},
                                      {"FP16_FML", "fp16fml"},
                                      {"DOTPROD", "dotprod"},
                                      {"MATMUL_INT8", "i8mm"},
                                      {"BF16_VECTOR_ARITHMETIC", "bf16"},
                                      {"SVE", "sve"},
                                      {"SVE2", "sve2"},
                                      {"SME", "sme"},
                                      {"SME2", "sme2"}})
    if (has_arm_feature(compiler, feature))
      extensions.emplace_back(name);
  // From Armv8.4, +crypto would add SM4 and SHA-3.
  if (compiler.target.arch == "aarch64" && has_word(extensions, "aes"))
    std::erase(extensions, "crypto");
  return extensions;
}

/// The NEON unit that has all of the floating-point units named, and the one that the compiler targets.
std::string neon_unit_for(const Compiler& compiler, const Words& units) {
  const std::string all = join(units, " ");
  if (contains(all, "crypto") || has_arm_feature(compiler, "CRYPTO"))
    return "crypto-neon-fp-armv8";
  if (contains(all, "armv8") || targeted_arm_version(compiler) >= armv8_0)
    return "neon-fp-armv8";
  if (contains(all, "vfpv4") || has_arm_feature(compiler, "FMA"))
    return "neon-vfpv4";
  if (contains(all, "fp16"))
    return "neon-fp16";
  return "neon";
}

Words merge_float_units(const Compiler& compiler, const Words& wanted) {
  const Words units = values_after(wanted, "-mfpu=");
  if (!contains(join(units, " "), "neon"))
    return wanted;
  const std::string own = last_value_after(compiler.user_flags(), "-mfpu=");
  return concat({"-mfpu=" + neon_unit_for(compiler, concat(units, {own}))}, other_flags(wanted, {"-mfpu="}));
}

/// What the wanted -march and -mcpu flags ask for together.
struct ArmRequest {
  int version = 0;
  Words extensions;
  ArmChoice cpu; ///< The user's, unless another is asked for.
};

ArmRequest read_arm_request(const Words& wanted, const ArmChoice& own_cpu, const std::string& own_tuning) {
  ArmRequest request{0, {}, own_cpu};
  for (const std::string& value : values_after(wanted, "-march=")) {
    const ArmChoice arch(value);
    request.version = version_with_both(request.version, arm_version(arch.name));
    append_new(request.extensions, arch.extensions);
  }
  // `wanted` may hold the result of an earlier merge, for a probe that this one needs. Its -mtune then shows that its
  // -mcpu is our substitute for the user's, and not a request for another core.
  const bool substituted = !own_cpu.name.empty() && has_word(wanted, own_tuning);
  for (const std::string& value : values_after(wanted, "-mcpu=")) {
    const bool plain_core = value.starts_with(plain_v82_core);
    const std::size_t skipped = plain_core ? plain_v82_core.size() : 0;
    const ArmChoice cpu(value.substr(skipped));
    append_new(request.extensions, cpu.extensions);
    if (plain_core)
      request.version = version_with_both(request.version, armv8_2);
    else if (!substituted && cpu.name != own_cpu.name)
      request.cpu = ArmChoice(cpu.name);
  }
  return request;
}

ArmChoice merged_architecture(const Compiler& compiler, ArmChoice arch, const ArmRequest& request) {
  const bool was_named = arm_version(arch.name) != 0;
  const int own_version = was_named ? arm_version(arch.name) : targeted_arm_version(compiler);
  const int version = version_with_both(own_version, request.version);
  const bool renamed = !was_named || version != own_version;
  if (!was_named)
    arch.extensions = targeted_arm_extensions(compiler);
  if (renamed)
    arch.name = arm_version_name(version);
  arch.add(request.extensions);
  if (compiler.target.arch == "arm") {
    // Here each version accepts only its own optional extensions, and -mfpu stands for those of the older ones.
    std::erase_if(arch.extensions, [&](const std::string& name) {
      if (name == "crc")
        return version != armv8_0;
      return renamed && !has_word(request.extensions, name) &&
             !is_one_of(name, {"crypto", "fp16", "fp16fml", "dotprod", "i8mm", "bf16"});
    });
  }
  return arch;
}

/// Overrides the user's -mcpu by one that agrees with `arch`.
Words substitute_core(const Compiler& compiler, const ArmChoice& arch, bool own_march) {
  const std::string march = "-march=" + arch.text();
  const int version = arm_version(arch.name);
  // In 32 bits they must agree on CRC32 too, which every Armv8.0 core has.
  if (compiler.target.arch == "arm" && version == armv8_0) {
    const char* crc = has_word(arch.extensions, "crc") ? "" : "+crc";
    return {"-mcpu=cortex-a53", march + crc};
  }
  if (compiler.target.arch == "arm" && version > armv8_0)
    return {"-mcpu=cortex-a55", march};
  if (compiler.target.arch == "arm")
    return {"-mcpu=generic-armv7-a", march};
  const std::string core = "-mcpu=" + join(concat({std::string(plain_v82_core)}, arch.extensions), "+");
  if (own_march)
    return {core, march};
  return {core};
}

/// Clang defines the profile as a character, and GCC as its code.
bool targets_microcontroller(const Compiler& compiler) {
  const auto profile = compiler.macros.find("__ARM_ARCH_PROFILE");
  return profile != compiler.macros.end() && is_one_of(profile->second, {"'M'", "77"});
}

} // namespace

std::vector<Words> merge_arm_flags(const Compiler& compiler, const Words& wanted) {
  const Words architectures = values_after(wanted, "-march=");
  const bool application_profile = std::all_of(architectures.begin(), architectures.end(), [](const auto& value) {
    return arm_version(value) != 0 && ArmChoice(value).name.ends_with("-a");
  });
  if (!application_profile)
    return {wanted};
  // GCC would build NEON code for a Cortex-M if told to, though none can run it.
  if (targets_microcontroller(compiler))
    return {other_flags(wanted, {"-march=", "-mfpu=neon", "-mfpu=crypto"})};

  const Words user_flags = compiler.user_flags();
  const ArmChoice own_arch(last_value_after(user_flags, "-march="));
  const ArmChoice own_cpu(last_value_after(user_flags, "-mcpu="));
  const std::string own_tune = last_value_after(user_flags, "-mtune=");
  const std::string tuned_core = own_tune.empty() ? own_cpu.name : own_tune;
  const std::string tuning = "-mtune=" + tuned_core;
  const ArmRequest request = read_arm_request(wanted, own_cpu, tuning);
  if (request.version == 0 && request.extensions.empty())
    return {merge_float_units(compiler, wanted)};

  Words rest = merge_float_units(compiler, other_flags(wanted, {"-march=", "-mcpu="}));
  std::erase(rest, tuning);
  const ArmChoice arch = merged_architecture(compiler, own_arch, request);
  const bool is_gcc = info_of(compiler).family == CompilerFamily::gcc;
  std::vector<Words> spellings;
  if (!request.cpu.name.empty() && own_arch.name.empty()) {
    const bool new_enough = request.cpu.name != own_cpu.name || targeted_arm_version(compiler) >= request.version;
    ArmChoice cpu = request.cpu;
    cpu.add(request.extensions);
    if (new_enough || (!is_gcc && compiler.target.arch == "aarch64"))
      spellings.push_back(concat({"-mcpu=" + cpu.text()}, rest));
  }
  const Words by_architecture = concat({"-march=" + arch.text()}, rest);
  if (!own_cpu.name.empty() && is_gcc) {
    const Words substituted = concat(concat(substitute_core(compiler, arch, !own_arch.name.empty()), {tuning}), rest);
    const bool raised = arm_version(arch.name) > std::max(targeted_arm_version(compiler), arm_version(own_arch.name));
    if (raised)
      spellings.insert(spellings.end(), {substituted, by_architecture});
    else
      spellings.insert(spellings.end(), {by_architecture, substituted});
  } else {
    spellings.push_back(by_architecture);
  }
  return spellings;
}

} // namespace buildprobe
