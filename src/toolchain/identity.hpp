#pragma once

#include "model/toolchain.hpp"

// Tells what a compiler is from what it reports. Pure, but for the look-ups on PATH.
namespace buildprobe {

/// Splits a command such as `ccache gcc -m32` into launcher, program and arguments, and finds them on PATH. The program
/// is left as typed, and `missing` names it, if it is not there.
Compiler locate_compiler(Language language, const Words& command, std::string& missing,
                         const WorkingContext& context = {});
/// The C or C++ compiler that the user named for another language, without its -std=; empty if there is none.
Words command_of_another_language(const ToolchainRequest& request, Language language);
/// The commands that may be the other language's compiler, the likeliest first: g++-12 for gcc-12.
std::vector<Words> sibling_commands(const Words& command, Language wanted);

/// Preprocessed with -dM, this defines all that `read_identity` reads. Given `macros`, it needs no -dM: it spells out
/// those and the identity's own.
std::string identity_source(const Words* macros);
/// The object-like macros with reserved names in what that printed.
std::map<std::string, std::string> read_macros(std::string_view printed);
/// Sets the id, version, target and C++ library from `compiler.macros`.
void read_identity(Compiler& compiler);
/// The tables behind that, by fact: arch, os, libc and library. A row is MACRO=MEANING, and the first one defined
/// decides.
std::map<std::string, Words> macro_meanings();
/// Whether code for the one is known not to link with code for the other.
bool are_other_machines(const Target& one, const Target& other);
/// For a compiler whose macros say too little, as Flang's do.
Target target_of_triple(std::string_view triple);
/// The architecture of a triple such as "armv7l-linux-gnueabihf", as `Target` spells it.
std::string arch_of_triple(std::string_view triple);

} // namespace buildprobe
