#include "cli/terminal.hpp"

#include "base/host.hpp"
#include "base/quote.hpp"
#include "exec/command.hpp"
#include "model/names.hpp"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace buildprobe {
namespace {

std::FILE* file_of(Stream stream) { return stream == Stream::results ? stdout : stderr; }

bool is_terminal(Stream stream) {
  return isatty(stream == Stream::results ? 1 : 2) != 0 && environment_variable("TERM").value_or("") != "dumb";
}

bool wants_colour(Stream stream) {
  return is_terminal(stream) && environment_variable("NO_COLOR").value_or("").empty();
}

std::atomic<int> results_errno{0};
std::atomic<bool> results_are_dispensable{false};

void flush_stdout() {
  if (std::fflush(stdout) != 0)
    results_errno = errno;
}

/// A failure to write shows in `flush_results`.
void put(Stream stream, std::string_view text) {
  if (stream == Stream::diagnostics)
    flush_stdout();
  if (std::fwrite(text.data(), 1, text.size(), file_of(stream)) != text.size() && stream == Stream::results)
    results_errno = errno;
}

void print_indented(Stream stream, std::string_view text, std::size_t most_lines) {
  const std::vector<std::string_view> lines = split_lines(trim(text));
  for (std::size_t index = 0; index < lines.size() && index <= most_lines; ++index)
    print(stream, "    | " + std::string(index == most_lines ? "..." : lines[index].substr(0, 400)) + "\n",
          Style::faint);
}

class ProgressLine final : public Progress {
public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() override {
    if (shown_)
      put(Stream::diagnostics, "\r" + std::string(width, ' ') + "\r");
  }

  void show(std::size_t done, std::size_t total, const std::string& current) override {
    if (!enabled_)
      return;
    const std::string count = total == 0 ? "" : "[" + std::to_string(done) + "/" + std::to_string(total) + "] ";
    const std::lock_guard lock(mutex_);
    put(Stream::diagnostics, "\r" + padded(escape_terminal((count + current).substr(0, width - 1)), width));
    shown_ = true;
  }

private:
  static constexpr std::size_t width = 60;
  std::mutex mutex_;
  bool enabled_ = is_terminal(Stream::diagnostics);
  bool shown_ = false;
};

} // namespace

void print(Stream stream, std::string_view text, Style style) {
  constexpr const char* codes[] = {"", "1", "32", "1;31", "33", "2"};
  const std::string safe = escape_terminal(text);
  if (style == Style::plain || !wants_colour(stream))
    return put(stream, safe);
  put(stream, std::string("\x1b[") + codes[static_cast<int>(style)] + "m" + safe + "\x1b[0m");
}

void print_raw(std::string_view text) { put(Stream::results, text); }

void flush_results() {
  flush_stdout();
  if (results_are_dispensable)
    return;
  throw_if_interrupted();
  if (results_errno != 0 && results_errno != EPIPE)
    throw SystemError("cannot write to standard output: " + std::generic_category().message(results_errno));
}

void forgive_lost_results() { results_are_dispensable = true; }

std::string padded(const std::string& text, std::size_t width) {
  return text + std::string(text.size() < width ? width - text.size() : 1, ' ');
}

void print_findings(Stream stream, const Findings& findings, bool brief) {
  for (const Finding& finding : findings) {
    const Severity severity = finding.severity;
    print(stream, name_of(severity),
          severity == Severity::error     ? Style::bad
          : severity == Severity::warning ? Style::caution
                                          : Style::strong);
    print(stream, " [" + finding.code + "]", Style::faint);
    print(stream, ": " + finding.message + "\n");
    if (!brief || severity == Severity::error)
      print_indented(stream, finding.evidence, 6);
    if (!brief && !finding.reproduce.empty())
      print(stream, "    reproduce: " + finding.reproduce + "\n");
    if (!finding.fix.empty())
      print(stream, std::string("    fix") + (finding.fix_tested ? " (tested)" : "") + ": " + finding.fix + "\n");
  }
}

void print_toolchain(const Toolchain& toolchain) {
  const Target& target = toolchain.target;
  print(Stream::results, padded("target", 8), Style::strong);
  print(Stream::results,
        target.arch + " " + target.os + (target.libc == "unknown" ? "" : ", " + target.libc) +
            (toolchain.request.runner.empty() ? "" : ", through " + quote_command(toolchain.request.runner)) + "\n");
  for (const auto& [language, compiler] : toolchain.compilers) {
    Words facts{std::string(trim(compiler.id + " " + compiler.version)), compiler.cxx_library,
                compiler.linker.empty() ? "" : "linker " + compiler.linker};
    std::erase(facts, "");
    print(Stream::results, padded(name_of(language), 8), Style::strong);
    print(Stream::results, join(facts, ", "));
    print(Stream::results, "  (" + quote_command(concat(compiler.launcher, compiler.program)) + ")\n", Style::faint);
  }
}

std::unique_ptr<Progress> make_progress_line() { return std::make_unique<ProgressLine>(); }

} // namespace buildprobe
