// A run's status and its two streams must come back through one channel, which may be a serial console that changes
// line ends and adds text of its own. So data/remote/record.sh prints the streams in hexadecimal:
//
//   program NAME STATUS
//   out
//    68 69 0a
//   err
//   done
#include "probe/remote/records.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "format/document.hpp"

#include <charconv>

namespace buildprobe {
namespace {

/// A shell reports death by signal N as 128 + N, and ksh as 256 + N.
constexpr int shell_signal_base = 128;
constexpr int ksh_signal_base = 256;
constexpr int largest_shell_status = 511;
constexpr int last_signal = 64;

Outcome recorded_end(std::string_view status, const Location& where) {
  if (status == "timeout")
    return {.end = Outcome::End::timed_out};
  const long long number = parse_integer(status).value_or(-1);
  if (number < 0 || number > largest_shell_status)
    throw InputError(where, "expected an exit status or 'timeout' after the program's name");
  int code = static_cast<int>(number);
  if (code >= ksh_signal_base)
    code = code - ksh_signal_base + shell_signal_base;
  if (code > shell_signal_base && code <= shell_signal_base + last_signal)
    return {.end = Outcome::End::signalled, .code = code - shell_signal_base};
  return {.end = Outcome::End::exited, .code = code};
}

void append_recorded_bytes(std::string_view line, std::string& bytes, const Location& where) {
  for (const std::string_view digits : split(line, ' ')) {
    if (digits.empty())
      continue;
    unsigned char byte = 0;
    const char* end = digits.data() + digits.size();
    if (digits.size() != 2 || std::from_chars(digits.data(), end, byte, 16).ptr != end)
      throw InputError(where, "expected bytes in hexadecimal; the record is damaged");
    bytes += static_cast<char>(byte);
  }
}

} // namespace

std::string_view recording_functions() { return builtin_content("data/remote/record.sh").value_or(""); }

std::string record_command(const std::string& name, const RunJob& job, const std::string& prefix) {
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(job.timeout).count();
  std::string text;
  if (!job.unset_variables.empty())
    text = format_text("unset {}\n", quote_command(job.unset_variables));
  text += format_text("record {} {} ", quote_shell(name), seconds);
  if (!prefix.empty())
    text += prefix + " ";
  return text + quote_command(concat({"./" + job.program.name}, job.arguments));
}

RunRecords parse_records(std::string_view text, const std::string& file) {
  RunRecords records;
  Outcome* open = nullptr;
  std::string* stream = nullptr;
  Location where{file};
  for (const std::string_view raw : split_lines(text)) {
    ++where.line;
    const std::string_view line = trim(raw);
    if (open == nullptr) {
      const auto words = split(line, ' ');
      if (words.size() == 3 && words[0] == "program")
        open = &records[std::string(words[1])].emplace_back(recorded_end(words[2], where));
    } else if (line == "out" && stream == nullptr) {
      stream = &open->output;
    } else if (line == "err" && stream == &open->output) {
      stream = &open->errors;
    } else if (line == "done" && stream == &open->errors) {
      open = nullptr;
      stream = nullptr;
    } else if (stream != nullptr) {
      append_recorded_bytes(line, *stream, where);
    } else if (!line.empty()) {
      throw InputError(where, "expected 'out'; the record is damaged");
    }
  }
  if (open != nullptr)
    throw InputError(where, "the last record is cut short");
  return records;
}

} // namespace buildprobe
