#pragma once

#include "probe/libraries/link_trial.hpp"

namespace buildprobe {

/// A static library does not bring what it needs. For a link of `functions` with `line` that fails on undefined
/// symbols, this finds what must follow the line, of which nothing can be left out. Nothing if no such thing is found.
std::optional<LibraryLine> find_link_needs(const LinkTrial& trial, const Words& functions, const LibraryLine& line);

/// The first few, for a message.
std::string some_symbols(const Words& symbols);

} // namespace buildprobe
