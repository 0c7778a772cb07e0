#pragma once

#include "probe/libraries/link_trial.hpp"

// The two ways in which a static library fails that a shared one does not: it lacks what it needs, and its code may not
// be position-independent.
namespace buildprobe {

/// The static library that `-lNAME` is likely to mean, to judge by the files in the usual folders; else empty.
/// It starts no process, and only says whether an experiment is worth one.
std::string likely_archive(const LinkTrial& trial, const std::string& name);

/// If this `-lNAME` or path cannot be linked into a shared library, for want of -fPIC.
std::optional<Finding> non_pic_finding(const LinkTrial& trial, const std::string& library);

/// For a library: or function: question. A library that links once it has what it needs becomes a yes, with those.
void examine_library_answer(const ProbeContext& context, const Question& question, Result& result);

/// The faults of the static libraries that the user's flags name.
Findings faults_of_named_archives(const ProbeContext& context);

} // namespace buildprobe
