#include "probe/remote/records.hpp"

#include "base/builtin_files.hpp"
#include "base/quote.hpp"

#include <charconv>

namespace buildprobe {
namespace {

/// A shell reports death by signal N as 128 + N.
constexpr int shell_signal_base = 128;
constexpr int last_signal = 64;

Outcome recorded_end(std::string_view status, const Location& where) {
  if (status == "timeout")
    return {.end = Outcome::End::timed_out};
  const long long number = parse_integer(status).value_or(-1);
  if (number < 0 || number > 511)
    throw InputError(where, "expected an exit status or 'timeout' after the program's name");
  // ksh adds 256 instead.
  const int code = static_cast<int>(number >= 256 ? number - 256 + shell_signal_base : number);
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

std::string_view recording_functions() {
  for (const BuiltinFile& file : builtin_files())
    if (file.path == "data/remote/record.sh")
      return file.content;
  throw SystemError("this buildprobe was built without data/remote/record.sh");
}

std::string record_command(const std::string& name, const RunJob& job, const std::string& prefix) {
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(job.timeout).count();
  const std::string unset = job.unset_variables.empty() ? "" : "unset " + quote_command(job.unset_variables) + "\n";
  return unset + "record " + quote_shell(name) + " " + std::to_string(seconds) + " " + prefix +
         (prefix.empty() ? "" : " ") + quote_command(concat({"./" + job.program.name}, job.arguments));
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
