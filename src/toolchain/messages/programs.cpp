// How a program ended. The same fault looks different on each system and behind each runner: a signal may arrive as a
// shell's status, and Wine passes on only the low byte of a Windows exception code.
#include "base/format.hpp"
#include "toolchain/messages.hpp"

namespace buildprobe {
namespace {

constexpr int illegal_instruction_signal = 4;
constexpr int arithmetic_fault_signal = 8;
/// A shell reports a signal as this and the signal's number.
constexpr int shell_signal_offset = 128;

constexpr unsigned windows_illegal_instruction = 0xC000001D;
constexpr unsigned windows_missing_dll = 0xC0000135;
constexpr unsigned windows_missing_entry_point = 0xC0000139;

bool is_exit_with(std::string_view end, unsigned status) { return end == format_text("exit {}", status); }

bool is_windows_exception(std::string_view end, unsigned code) {
  return is_exit_with(end, code) || is_exit_with(end, code & 0xFFU);
}

} // namespace

std::string describe_end(const Outcome& outcome) {
  switch (outcome.end) {
  case Outcome::End::exited: return format_text("exit {}", static_cast<unsigned>(outcome.code));
  case Outcome::End::signalled: return format_text("signal {}", outcome.code);
  case Outcome::End::timed_out: return "timed out";
  default: return "not started";
  }
}

bool ended_by_signal(const Step& step, int signal) {
  return step.end == format_text("signal {}", signal) ||
         is_exit_with(step.end, static_cast<unsigned>(shell_signal_offset + signal));
}

bool loader_failed(const Outcome& outcome, const Target& target) {
  if (outcome.succeeded())
    return false;
  const std::string end = describe_end(outcome);
  if (target.os == "windows" &&
      (is_windows_exception(end, windows_missing_dll) || is_exit_with(end, windows_missing_entry_point)))
    return true;
  return contains_any(outcome.errors, {"error while loading shared libraries", "symbol lookup error",
                                       "' not found (required by", "Library not loaded", "Symbol not found",
                                       "Error loading shared library", "Error relocating", "Could not open '/lib"});
}

bool hit_illegal_instruction(const Step& step, const Target& target) {
  if (step.stage != Stage::run)
    return false;
  // Without its vector facility, an IBM Z raises a data exception, which Linux reports as an arithmetic fault.
  if (target.arch == "s390x" && ended_by_signal(step, arithmetic_fault_signal))
    return true;
  // A WebAssembly engine validates the whole module first, and does not start one with an instruction that it lacks.
  if (target.arch.starts_with("wasm"))
    return step.end != "exit 0" && contains(step.output, "CompileError: WebAssembly.");
  if (target.os == "windows" && is_windows_exception(step.end, windows_illegal_instruction))
    return true;
  return ended_by_signal(step, illegal_instruction_signal);
}

bool is_emulator_remark(std::string_view line) {
  return line.starts_with("qemu") && contains_any(line, {"warning:", "uncaught target signal"});
}

} // namespace buildprobe
