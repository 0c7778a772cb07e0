#pragma once

#include "base/text.hpp"

namespace buildprobe {

/// All that a linker script could make the linker open. A name may start with `=` or `$SYSROOT`.
struct ScriptScan {
  Words folders;   ///< Of SEARCH_DIR.
  Words libraries; ///< As after `-l`.
  Words files;     ///< Each once. Many are only the names of symbols or regions.
};

ScriptScan scan_linker_script(std::string_view script);

} // namespace buildprobe
