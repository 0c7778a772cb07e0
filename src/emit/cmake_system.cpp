// For most systems CMake needs a name and a processor. For Android and Apple's systems it goes on to look for an SDK,
// and stops if it finds none or puts its own in the place of the one that was probed. A system for which it has no
// module is Generic, of which it asks nothing.
#include "emit/cmake_system.hpp"

#include "base/host.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

struct AndroidAbi {
  std::string_view arch, processor, name;
};

constexpr AndroidAbi android_abis[] = {{"aarch64", "aarch64", "arm64-v8a"},
                                       {"arm", "armv7-a", "armeabi-v7a"},
                                       {"x86", "i686", "x86"},
                                       {"x86_64", "x86_64", "x86_64"},
                                       {"riscv64", "riscv64", "riscv64"}};

/// With this version CMake leaves the NDK alone, and takes the compilers as they are.
constexpr const char* android_version_without_ndk = "1";

const AndroidAbi* android_abi_of(const Target& target) {
  for (const AndroidAbi& abi : android_abis)
    if (target.os == "android" && abi.arch == target.arch)
      return &abi;
  return nullptr;
}

/// The SDK that the flags name for one of Apple's systems, if any.
std::string apple_sdk_of(const Toolchain& toolchain) {
  std::string sdk;
  if (is_one_of(toolchain.target.os, {"macos", "ios"}) && !toolchain.compilers.empty())
    for (const Words& group : group_flags(toolchain.compilers.begin()->second.user_flags()))
      if (find_option(group.front()).argument == Argument::sysroot)
        sdk = argument_of(group);
  return sdk;
}

std::string cmake_system_name(const std::string& os, const std::string& sdk) {
  static const std::map<std::string, std::string> names{
      {"linux", "Linux"},   {"macos", "Darwin"},    {"windows", "Windows"}, {"freebsd", "FreeBSD"},
      {"netbsd", "NetBSD"}, {"openbsd", "OpenBSD"}, {"android", "Android"}, {"solaris", "SunOS"}};
  // CMake knows an SDK for iOS by its name, and can find one only with Xcode.
  if (os == "ios") {
    const bool has_sdk = sdk.empty() ? host_os() == "macos" : contains_any(sdk, {"/iPhoneOS", "/iPhoneSimulator"});
    return has_sdk ? "iOS" : "Darwin";
  }
  const auto found = names.find(os);
  return found == names.end() ? "Generic" : found->second;
}

/// As the target's own `uname -m` or PROCESSOR_ARCHITECTURE would say, which is what projects match.
std::string cmake_processor(const Target& target) {
  if (const AndroidAbi* abi = android_abi_of(target))
    return std::string(abi->processor);
  if (target.os == "windows" && target.arch == "x86_64")
    return "AMD64";
  if (target.arch == "aarch64" && is_one_of(target.os, {"windows", "macos", "ios"}))
    return target.os == "windows" ? "ARM64" : "arm64";
  if (target.arch == "arm" && target.os == "linux")
    return "armv7l";
  if (target.arch == "x86" && target.os != "windows")
    return "i686";
  return target.arch;
}

} // namespace

BuildSettings cmake_system_settings(const Toolchain& toolchain) {
  const Target& target = toolchain.target;
  BuildSettings settings;
  const auto add = [&](const char* name, std::string_view value) {
    settings.push_back({name, BuildSetting::Type::text, std::string(value)});
  };
  const std::string sdk = apple_sdk_of(toolchain);
  if (!sdk.empty())
    add("CMAKE_OSX_SYSROOT", sdk);
  if (!is_cross_build(toolchain))
    return settings;
  add("CMAKE_SYSTEM_NAME", cmake_system_name(target.os, sdk));
  add("CMAKE_SYSTEM_PROCESSOR", cmake_processor(target));
  if (target.os == "android")
    add("CMAKE_SYSTEM_VERSION", android_version_without_ndk);
  // Projects read one or the other, as CMake or the NDK's toolchain file would have set it.
  if (const AndroidAbi* abi = android_abi_of(target)) {
    add("CMAKE_ANDROID_ARCH_ABI", abi->name);
    add("ANDROID_ABI", abi->name);
  }
  return settings;
}

} // namespace buildprobe
