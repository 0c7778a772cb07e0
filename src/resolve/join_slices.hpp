#pragma once

#include "model/report.hpp"

namespace buildprobe {

/// The report of a build for several `-arch` slices, which it keeps. A result or option holds if it does in every
/// slice, and a value if all agree. A backend is on if it is in any, since its file is compiled for all of them at
/// once; its flags then reach only their own slice, through -Xarch_. The toolchain is that of the first. Pure.
Report join_slices(std::vector<Report> slices);

} // namespace buildprobe
