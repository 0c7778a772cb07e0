#include "frontends/cmake/build_system.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"

namespace buildprobe::cmake {
namespace {

class CMake final : public BuildSystem {
public:
  std::string name() const override { return "CMake"; }

  /// These are the patterns that CMake's own flag checks fail on, right or wrong, and not our reading of a compiler.
  bool takes_for_refusal(std::string_view output) const override {
    const auto follows = [&](std::string_view first, std::string_view second) {
      const std::size_t start = output.find(first);
      return start != std::string_view::npos && contains(output.substr(start + first.size()), second);
    };
    return follows("nrecognized ", "option") || follows("unknown ", "option") || follows("option", "not supported") ||
           follows("optimization flag ", " not supported") || follows("switch ", " is no longer supported") ||
           follows(" is valid for ", " but not for C") || follows("-Werror=", " is not valid for C") ||
           contains_any(output, {"Unknown option", "unknown argument ignored", "warning D9002"});
  }

  std::string how_to_ask_again(const Words& names) const override {
    constexpr std::size_t most_worth_typing = 3;
    Words command{"cmake"};
    for (const std::string& name : names)
      append(command, {"-U", name});
    // A text log may leave it open which of several variables is meant.
    if (names.size() > most_worth_typing || contains(quote_command(command), " or "))
      return "configure in a new folder";
    return format_text("configure again with `{} .` in the build folder", quote_command(command));
  }

  std::string how_to_link() const override {
    return "Do not set CMAKE_TRY_COMPILE_TARGET_TYPE to STATIC_LIBRARY, and configure in a new folder";
  }

  std::string answer_argument(const std::string& name, bool passed) const override {
    const char* value = passed ? "1" : "";
    return format_text("-D{}={}", name, value);
  }
};

} // namespace

const BuildSystem& build_system() {
  static const CMake system;
  return system;
}

} // namespace buildprobe::cmake
