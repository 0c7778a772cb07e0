#pragma once

#include "probe/context.hpp"

// Builds real code with flags under test, and says what the tools made of those flags.
//
// An exit status of 0 does not show that a flag works: most compilers go on after one that they ignore, and say so in
// words of their own, in any human language. So the same code is built without the flags too, and whatever the flags
// added to the output is theirs. If a made-up flag of the same family adds nothing, silence proves nothing either, and
// the flag must be seen to change something.
namespace buildprobe {

/// The lines that flags added to the tools' output.
struct FlagMessages {
  Words complaints; ///< They make the answer a "no".
  Words remarks;    ///< They are shown with a "yes".

  bool empty() const { return complaints.empty() && remarks.empty(); }
};

class FlagTrial {
public:
  /// For questions of the language and kind of this one. The context must outlive it.
  FlagTrial(const ProbeContext& context, const Question& question);

  const Compiler& compiler() const { return compiler_; }

  /// With `compile_flags` in both steps, and `link_flags` in the link.
  Check check(const Words& compile_flags, const Words& link_flags = {}) const;
  /// `step` is the compile or the link of a `check` of these flags.
  FlagMessages messages_in(const Step& step, const Words& flags) const;
  /// Whether the flag names instruction sets, whose macros `check` then demands.
  bool names_features(const std::string& flag) const;
  /// Whether a command that takes the flag is sure to enable its instruction set, so that no trial alone is needed.
  bool enables_or_refuses(const std::string& flag) const;
  /// Whether the flag alone defines them, without a word.
  bool enables_its_features(const std::string& flag) const;

  /// For flags that built without a complaint: nothing if that shows that they work, else the result to give.
  std::optional<Result> doubt_about(const Words& flags) const;

private:
  std::string feature_guard(const std::string& flag) const;
  Words added_lines(const Step& step, const Words& flags) const;
  bool is_unused_only_beside_output(const std::string& line, const Step& step, const Words& flags) const;
  BuildResult build_made_up(const std::string& flag) const;
  bool reads_like_made_up(const std::string& line, const std::string& flag) const;
  bool changes_macros(const Words& flags) const;
  bool changes_object(const Words& flags) const;
  std::optional<Result> misread_as_short_option(const std::string& flag) const;
  std::optional<Result> doubt_about_cpu(const std::string& flag) const;

  const ProbeContext& context_;
  const Compiler& compiler_;
  BaseFlags base_;
  bool tests_link_flags_;
};

} // namespace buildprobe
