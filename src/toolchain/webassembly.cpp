#include "toolchain/webassembly.hpp"

#include "base/files.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// It stands on the command line, so that cache.cmake and a Meson file need no other file. It has no semicolon, at
/// which CMake would split it. A module that is refused or that traps ends with the status of an abort.
constexpr const char* wasi_launcher =
    "const wasi = new (require('wasi').WASI)({version: 'preview1', args: process.argv.slice(1), env: process.env, "
    "returnOnExit: true}), "
    "run = WebAssembly.instantiate(fs.readFileSync(process.argv[1]), {wasi_snapshot_preview1: wasi.wasiImport})"
    ".then(made => process.exit(wasi.start(made.instance)))"
    ".catch(error => (console.error(String(error)), process.exit(134)))";

} // namespace

Words runner_command(const Toolchain& toolchain) {
  const Words& runner = toolchain.request.runner;
  if (toolchain.target.os != "wasi" || runner.empty() ||
      !is_one_of(path_text(to_path(runner[0]).stem()), {"node", "nodejs"}))
    return runner;
  if (!std::all_of(runner.begin() + 1, runner.end(), [](const std::string& word) { return word.starts_with("--"); }))
    return runner;
  return concat(runner, {"--no-warnings", "-e", wasi_launcher});
}

} // namespace buildprobe
