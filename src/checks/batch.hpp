#pragma once

#include "checks/check.hpp"

// The one loop that asks many things in one check, and finds out whom a failure is due to.
//
// Starting a compiler and parsing the usual headers costs far more than any one question, so questions share a source
// or a command line. But a shared build has only one status, and its answers must equal those of one build each. So a
// batch can end in three ways for a member:
//
//   settled    The build proves its answer: it passed, or a message can have no other cause than this member.
//   suspect    A message names it without proving anything. It is left to be asked alone.
//   undecided  It goes into the next attempt, which lacks the others.
//
// An attempt that removes nobody is split in halves, or given up. The guards that do not depend on what is asked are
// here, so that no kind of batch can lack one: the output of a tool that crashed or ran out of time is never read, and
// every member comes out either settled or to be asked alone.
namespace buildprobe {

/// Indices into the list of things that a `Batch` was made for, in ascending order.
using Members = std::vector<std::size_t>;
/// 0 to `count - 1`.
Members all_members(std::size_t count);

/// What one attempt showed. The members in neither list are undecided.
struct Blame {
  Members settled, suspects;
};

/// One kind of batch: how its members share a check, and what that check's result proves about each.
class Batch {
public:
  virtual ~Batch() = default;
  /// The check that stands for all of them, or nothing if these are better asked alone.
  virtual std::optional<Check> combine(const Members& members) = 0;
  /// Whether to link after this compile, which succeeded. A batch that has seen enough can spare the link.
  virtual bool wants_link(const ToolResult& /*compiled*/) { return true; }
  /// Records the answers that the result proves. It is never that of a tool that broke.
  virtual Blame judge(const Members& members, const BuildResult& result) = 0;
};

struct BatchLimits {
  /// Fewer members than this are asked alone.
  std::size_t smallest = 2;
  /// Whether to split a batch whose failure names nobody. That finds one culprit among n in about 2 log n builds, but
  /// takes 2n if all are guilty.
  bool halves = true;
  /// After this many builds, those that are left are asked alone.
  std::size_t most_attempts = static_cast<std::size_t>(-1);
};

/// Returns the members that it could not settle, which the caller asks alone.
Members settle_together(Invoker& invoker, Batch& batch, Members members, const BatchLimits& limits = {});

} // namespace buildprobe
