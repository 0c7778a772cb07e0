#pragma once

#include "model/result.hpp"

namespace buildprobe {

/// Probes whose ids agree up to the last dot do the same job, so their speeds can be compared.
std::string family_of(const std::string& id);

/// The ids of the results that have a speed, by family, fastest first.
std::map<std::string, Words> rank_by_speed(const Results& results);

/// A probe of the same family that needs only a part of this one's instruction sets and is clearly faster, so that the
/// rest buy nothing on this machine; or "". A rival that needs anything else, such as threads, does not count.
std::string faster_with_less(const std::string& id, const Results& results);

/// Such as "81.5 GFLOP/s". The result must have a speed.
std::string speed_text(const Result& result);

} // namespace buildprobe
