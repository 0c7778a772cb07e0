#pragma once
// Tells whether an initialiser returns with subnormal numbers flushed to zero.

#include "diagnose/audit/start_code.hpp"

namespace buildprobe {

struct FlushToZero {
  AddressRange function;   ///< The one that writes the mode.
  std::string instruction; ///< That write, as the disassembler printed it.
  bool is_certain = false; ///< Every way through the initialiser ends so.
};

/// Gives the lines of `objdump -d` for a part of the file.
using DisassembleRange = std::function<Words(AddressRange)>;

/// Nothing if it is not seen to. Few initialisers need to be disassembled for that.
std::optional<FlushToZero> trace_flush_to_zero(StartCode& code, std::uint64_t initialiser,
                                               const DisassembleRange& disassemble);

} // namespace buildprobe
