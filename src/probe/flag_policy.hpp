#pragma once

#include "model/toolchain.hpp"

// Which of the user's flags each kind of probe gets.
namespace buildprobe {

enum class Purpose {
  payload,     ///< All of them.
  feature,     ///< None that could move the answer: warnings, the standard, LTO, sanitizers.
  declaration, ///< Those that decide what headers declare, with the compiler kept from answering for the library.
  flag,        ///< Those that could conflict with a flag, but none that hides a complaint about it.
};

struct BaseFlags {
  Words compile, link;
};

BaseFlags base_flags(Purpose purpose, const Compiler& compiler, const Toolchain& toolchain);
/// The compiler with these as all of its user's flags.
Compiler with_base_flags(Compiler compiler, const BaseFlags& flags);

} // namespace buildprobe
