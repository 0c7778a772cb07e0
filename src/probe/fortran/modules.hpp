#pragma once

#include "invoke/jobs.hpp"

// A Fortran source can be compiled only after those whose modules it uses, and needs the files that they wrote.
namespace buildprobe {

/// The indices of these sources in an order in which each module is defined before it is used. It goes by plain MODULE,
/// SUBMODULE and USE statements, and keeps the given order where they decide nothing.
std::vector<std::size_t> module_order(const Words& sources);

/// Adds the modules of a compile to those of earlier ones, where they replace any of the same name.
void add_modules(std::vector<Artifact>& modules, const std::vector<Artifact>& more);

/// The folder of a -J is then only searched, so that a probe's modules do not land among the user's.
Words without_module_output(const Words& flags);

} // namespace buildprobe
