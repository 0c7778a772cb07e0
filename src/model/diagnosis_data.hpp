#pragma once
// What the files under data/ describe. The head of each file explains its keys.

#include "base/text.hpp"

#include <map>
#include <string>
#include <vector>

namespace buildprobe {

/// The kinds up to `failure` are errors.
enum class SignatureKind {
  cause,
  suspect,
  error,
  failure,
  warning,
  noise,
  pardon,
  hint,
  stop,
  heading,
  milestone,
  configure
};

/// A kind of line in a build log.
struct LogSignature {
  std::string code;
  SignatureKind kind = SignatureKind::cause;
  Words patterns;
  Words refines;
  std::string by;
  std::map<std::string, Words> known;
  Words follows;
  std::string after, unless;
  Words explains;
  bool breaks_checks = false;
  int context = 0;
  std::string message, fix, reproduce;
  Words examples;
};

/// Tells which instruction-set probe a disassembled instruction belongs to.
struct InstructionRule {
  std::string feature;
  Words arch, mnemonics, operands;
  std::string first_byte;
  std::string after;
  std::string name; ///< Of a set that has no probe. `feature` is then one that every CPU with the set has.
};

struct InstructionTable {
  std::vector<InstructionRule> rules;
  Words guarded_functions;
};

/// A probe that `doctor` asks, and what it makes of the answer.
struct ProbeRule {
  std::string probe;
  std::string when;
  std::string code, severity, message, fix;
  Words remedies;
};

} // namespace buildprobe
