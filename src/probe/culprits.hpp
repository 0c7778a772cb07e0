#pragma once

#include "model/toolchain.hpp"

#include <functional>

// Finds by experiment which of the user's flags cause a fault.
namespace buildprobe {

/// Whether the fault shows with this variant of the compiler, which has only some of the user's flags.
using FaultTest = std::function<bool(const Compiler&)>;

/// A smallest set of the user's flags, as typed, under which the fault shows: it goes if any one is removed. Empty if
/// it shows with none. Flags that select the toolchain stay in every experiment unless they are the cause themselves.
Words find_culprits(const Compiler& compiler, const FaultTest& shows_fault);

/// The compiler without these flags, wherever they were given.
Compiler without_flags(Compiler compiler, const Words& flags);

/// The fewest of the user's flags whose removal was seen to cure the fault, starting from `culprits`; empty if none
/// was.
Words find_cure(const Compiler& compiler, const Words& culprits, const FaultTest& shows_fault);

/// The one of several culprits to give up: -Werror and -O2 are usually there on purpose. Never one of the user's
/// libraries or what keeps it in the link, so there may be none.
Words least_missed(const Words& culprits);

/// The libraries among these flags that the user needs: all but the runtimes that compilers bring themselves.
Words needed_libraries(const Words& flags);

struct VariableBlame {
  Words culprits; ///< As NAME=VALUE.
  std::string fix;
  WorkingContext cured;
};

/// The variables of the environment without which the fault goes, if there are any. In a list of folders, the fix takes
/// out only the one to blame.
std::optional<VariableBlame> find_culprit_variables(const Compiler& compiler, const FaultTest& shows_fault);
/// Makes a script set those variables, so that it shows the fault in any shell.
std::string with_variables(const Words& assignments, const std::string& script);

} // namespace buildprobe
