// What a file does to every other one in its process, just by being loaded.
#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/audit/checks.hpp"
#include "diagnose/audit/flush_trace.hpp"

namespace buildprobe {
namespace {

std::string name_with_user(const Loaded& loaded) {
  if (loaded.parent == nullptr)
    return display_name(loaded);
  return format_text("{}, which {} loads,", display_name(loaded), display_name(*loaded.parent));
}

Finding executable_stack_finding(const Loaded& loaded) {
  const char* harm = loaded.binary.is_program ? "Hardened systems refuse that"
                                              : "Hardened systems refuse that, and so does dlopen since glibc 2.41";
  return {.code = "executable-stack",
          .severity = loaded.is_examined() ? Severity::warning : Severity::note,
          .message = format_text("{} asks for an executable stack. {}", name_with_user(loaded), harm),
          .fix =
              "Give each assembly file a .note.GNU-stack section, or link with -Wl,-z,noexecstack. Code that passes "
              "on a nested function of GNU C or an internal procedure of Fortran does need it, and must be rewritten",
          .reproduce = quote_command(BinaryTools::segments_command(loaded.binary))};
}

/// A program may choose the mode of its own process.
Finding flush_to_zero_finding(const Loaded& loaded, const FlushToZero& flush) {
  return {.code = "flush-to-zero",
          .severity = loaded.binary.is_program ? Severity::note : Severity::warning,
          .message =
              format_text("{} {} on flush-to-zero as it is loaded, so all code in the process loses subnormal numbers",
                          name_with_user(loaded), flush.is_certain ? "turns" : "may turn"),
          .fix = "Keep -Ofast, -ffast-math and -funsafe-math-optimizations off its link line; its files may still be "
                 "compiled with them. If its own code sets the mode, make each function put it back",
          .evidence =
              format_text("an initialiser runs `{}` in the function at {:#x}", flush.instruction, flush.function.start),
          .reproduce = quote_command(BinaryTools::disassembly_command(loaded.binary, flush.function))};
}

std::optional<Finding> check_flush_to_zero(const Loaded& loaded, BinaryTools& tools) {
  const ElfImage image(loaded.binary.path);
  StartCode code(image);
  std::string obstacle;
  const DisassembleRange disassemble = [&](AddressRange range) {
    Words lines;
    try {
      tools.disassemble(loaded.binary, range, [&](std::string_view line, std::uint64_t) { lines.emplace_back(line); });
      if (!contains(join(lines, "\n"), "Disassembly of section"))
        obstacle = "without section headers it cannot be disassembled";
    } catch (const SystemError& error) {
      obstacle = error.what();
    }
    return lines;
  };
  for (const std::uint64_t initialiser : code.initialisers())
    if (const std::optional<FlushToZero> flush = trace_flush_to_zero(code, initialiser, disassemble))
      return flush_to_zero_finding(loaded, *flush);
  if (loaded.is_examined() && code.may_write_mode_unseen())
    obstacle = "the file has code that writes the mode, and calls are not followed on 32-bit Arm";
  if (obstacle.empty())
    return std::nullopt;
  return Finding{.code = "not-examined",
                 .severity = Severity::note,
                 .message =
                     format_text("An initialiser of {} may change the floating-point mode, and was not examined: {}",
                                 display_name(loaded), obstacle)};
}

} // namespace

Findings check_side_effects(const LoadSet& set, BinaryTools& tools) {
  Findings findings;
  for (const Loaded& loaded : set) {
    if (loaded.binary.format != BinaryFormat::elf || loaded.root().origin == Loaded::Origin::host)
      continue;
    if (loaded.binary.wants_executable_stack)
      findings.push_back(executable_stack_finding(loaded));
    if (std::optional<Finding> finding = check_flush_to_zero(loaded, tools))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

} // namespace buildprobe
