#pragma once

#include "model/report.hpp"
#include "probe/engine.hpp"

namespace buildprobe {

enum class Stream { results, diagnostics };
enum class Style { plain, strong, good, bad, caution, faint };

/// Writes text from anywhere with its control characters made visible, in colour only on a terminal that wants it.
void print(Stream stream, std::string_view text, Style style = Style::plain);
/// Writes to standard output as it is: for JSON.
void print_raw(std::string_view text);
/// Throws SystemError if results could not be written, unless their reader left, as `head` does; and
/// Interrupted if we were told to stop, which cuts them short.
void flush_results();
/// From now on `flush_results` throws nothing. For a command whose real work is done and cannot be undone.
void forgive_lost_results();

/// The spaces between the columns of a table.
inline constexpr std::size_t column_gap = 2;
/// The width that a first column needs for this name, with the gap. It is capped, so that one very long name does not
/// push all rows to the right.
std::size_t name_column_width(const std::string& name);
/// With spaces up to `width`, and at least one.
std::string padded(const std::string& text, std::size_t width);

/// The one renderer of findings: message, evidence, command and fix. `brief` leaves out the command, and the evidence
/// of all but errors.
void print_findings(Stream stream, const Findings& findings, bool brief = false);
/// The target and each compiler, a line each.
void print_toolchain(const Toolchain& toolchain);

/// A line on standard error that rewrites itself and is gone afterwards; silent unless that is a terminal.
std::unique_ptr<Progress> make_progress_line();

} // namespace buildprobe
