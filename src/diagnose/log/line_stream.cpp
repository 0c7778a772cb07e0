// A log may be gigabytes long, may have no line feed in it, and may be UTF-16, as PowerShell's redirection writes it.
// So it is read in blocks, each of which is converted to UTF-8 if need be and cut into lines. A line is handed on as a
// view into its block, and is copied only if it spans two. `read_text_file` would not do: it holds the whole file.
#include "diagnose/log/line_stream.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "exec/command.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cstdio>
#include <fstream>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace buildprobe {
namespace {

constexpr std::size_t log_block_size = std::size_t{1} << 20;
/// A longer line is handed on in pieces, which overlap so that a message is whole in one of them.
constexpr std::size_t longest_log_line = std::size_t{1} << 16;
constexpr std::size_t log_piece_overlap = 2048;
/// The encoding, and whether it is text at all, are judged by this many bytes from the start.
constexpr std::size_t log_sample_size = 4096;
/// Random bytes have about one control byte in ten. Text has far fewer, even where a container runtime frames each line
/// with some.
constexpr std::size_t least_bytes_per_control = 14;

enum class LogEncoding { bytes, utf16_little, utf16_big };

LogEncoding log_encoding(std::string_view sample) {
  if (sample.starts_with(utf16_little_bom))
    return LogEncoding::utf16_little;
  if (sample.starts_with(utf16_big_bom))
    return LogEncoding::utf16_big;
  // In UTF-16 that is mostly ASCII, every other byte is zero. So a third of all bytes must be zeros on one side. Zeros
  // on the other side suggest a binary file, and count heavily against it.
  std::size_t zeros[2] = {0, 0}; // At even and at odd offsets.
  for (std::size_t index = 0; index < sample.size(); ++index)
    if (sample[index] == '\0')
      ++zeros[index % 2];
  const auto has_high_bytes_at = [&](std::size_t side) {
    return zeros[side] * 3 > sample.size() + zeros[1 - side] * 8;
  };
  if (has_high_bytes_at(1))
    return LogEncoding::utf16_little;
  if (has_high_bytes_at(0))
    return LogEncoding::utf16_big;
  return LogEncoding::bytes;
}

/// Keeps the first half of a surrogate pair from one block to the next.
class Utf16Blocks {
public:
  explicit Utf16Blocks(bool big_endian) : high_byte_(big_endian ? 0 : 1) {}

  std::string_view decode(std::string_view bytes) {
    using Utf8 = boost::locale::utf::utf_traits<char>;
    using Utf16 = boost::locale::utf::utf_traits<char16_t>;
    text_.resize(bytes.size() / sizeof(char16_t) * Utf8::max_width);
    char* out = text_.data();
    for (std::size_t index = 0; index + 1 < bytes.size(); index += 2) {
      const auto unit = static_cast<std::uint16_t>(static_cast<unsigned char>(bytes[index + high_byte_]) << 8 |
                                                   static_cast<unsigned char>(bytes[index + 1 - high_byte_]));
      if (unit < 0x80) // ASCII, which is nearly all of a log.
        *out++ = static_cast<char>(unit);
      else if (Utf16::is_first_surrogate(unit))
        lead_ = unit;
      else if (Utf16::is_second_surrogate(unit))
        out = Utf8::encode(Utf16::combine_surrogate(lead_, unit), out);
      else
        out = Utf8::encode(unit, out);
    }
    return {text_.data(), static_cast<std::size_t>(out - text_.data())};
  }

private:
  std::size_t high_byte_;
  std::uint16_t lead_ = 0;
  std::string text_;
};

void require_log_text(const std::string& path, std::string_view sample) {
  // gzip, zip, zstd, xz and bzip2.
  if (starts_with_any(sample, {"\x1F\x8B", "PK\x03\x04", "\x28\xB5\x2F\xFD", "\xFD\x37zXZ", "BZh9"}))
    throw InputError({path}, "this is a compressed file, not a log; unpack it, or pipe it to `--log -`");
  const auto is_control = [](char byte) {
    return static_cast<unsigned char>(byte) < ' ' && !contains("\t\n\r\f\b\x1B", {&byte, 1});
  };
  if (static_cast<std::size_t>(std::count_if(sample.begin(), sample.end(), is_control)) * least_bytes_per_control >
      sample.size())
    throw InputError({path}, "this is a binary file, not a log; `buildprobe audit` examines programs and libraries");
}

class LogSource {
public:
  explicit LogSource(const std::string& path) : path_(path), block_(log_block_size, '\0') {
    if (path == "-") {
#ifdef _WIN32
      _setmode(_fileno(stdin), _O_BINARY);
#endif
      return;
    }
    const FileState::Kind kind = file_state(path).kind;
    if (kind == FileState::Kind::folder)
      throw InputError({path}, "this is a folder, not a log; for a CMake build folder, use --build-dir");
    file_.open(to_path(path), std::ios::binary);
    if (!file_ && kind == FileState::Kind::absent)
      throw InputError({path}, "no such file");
    if (!file_)
      throw InputError({path}, "cannot be read");
  }

  /// A whole block, except at the end.
  std::string_view next() {
    throw_if_interrupted();
    if (!file_.is_open())
      return {block_.data(), std::fread(block_.data(), 1, block_.size(), stdin)};
    file_.read(block_.data(), static_cast<std::streamsize>(block_.size()));
    if (file_.bad())
      throw InputError({path_}, "cannot be read to its end");
    return {block_.data(), static_cast<std::size_t>(file_.gcount())};
  }

private:
  std::string path_;
  std::string block_;
  std::ifstream file_;
};

} // namespace

void LineSplitter::emit(std::string_view line) const {
  while (!line.empty()) {
    const std::size_t end = std::min(line.substr(0, longest_log_line).find('\r'), line.size());
    if (end > longest_log_line) {
      sink_(line.substr(0, longest_log_line), number_);
      line.remove_prefix(longest_log_line - log_piece_overlap);
      continue;
    }
    if (end > 0)
      sink_(line.substr(0, end), number_);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
}

void LineSplitter::add(std::string_view text) {
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    if (unfinished_.empty()) {
      emit(text.substr(0, end));
    } else {
      emit(unfinished_.append(text.substr(0, end)));
      unfinished_.clear();
    }
    ++number_;
    text.remove_prefix(end + 1);
  }
  unfinished_.append(text);
  if (unfinished_.size() > longest_log_line) {
    emit(unfinished_);
    unfinished_.erase(0, unfinished_.size() - log_piece_overlap);
  }
}

void LineSplitter::finish() {
  if (!unfinished_.empty())
    add("\n");
}

std::uint64_t stream_log_lines(const std::string& path, const LineSink& sink) {
  LogSource source(path);
  std::string_view block = source.next();
  const LogEncoding encoding = log_encoding(block.substr(0, log_sample_size));
  Utf16Blocks utf16(encoding == LogEncoding::utf16_big);
  const auto decoded = [&](std::string_view bytes) {
    if (encoding == LogEncoding::bytes)
      return bytes;
    return utf16.decode(bytes);
  };
  block = decoded(block);
  if (block.starts_with(utf8_bom))
    block.remove_prefix(utf8_bom.size());
  if (block.empty())
    throw InputError({path}, "the log is empty");
  require_log_text(path, block.substr(0, log_sample_size));
  LineSplitter splitter(sink);
  for (; !block.empty(); block = decoded(source.next()))
    splitter.add(block);
  splitter.finish();
  return splitter.lines();
}

} // namespace buildprobe
