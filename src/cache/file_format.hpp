#pragma once

#include "base/elf.hpp"

#include <fstream>

// What kind of tool or library a file is, by its content. Names tell nothing: libc.so is a script.
namespace buildprobe {

struct FileFormat {
  enum class Kind { binary, elf, archive, thin_archive, script, text };
  Kind kind = Kind::binary;
  ElfNeeds needs;
  std::string identity; ///< A digest of an ELF file's first page, if that holds a build id.

  bool is_text() const { return kind == Kind::script || kind == Kind::text; }
  /// Only objects do, and they need no library in the way that a shared one does.
  bool may_name_libraries() const { return !is_text() && needs.libraries.empty(); }
};

/// Reads parts of one file. A part that lies in the page or more that was read last costs no system call.
class PartReader {
public:
  explicit PartReader(const std::string& path);
  /// At most `size` bytes.
  std::string read(std::uint64_t offset, std::size_t size);

private:
  std::ifstream file_;
  std::uint64_t start_ = 0;
  std::string block_;
};

FileFormat format_of(PartReader& reader);
FileFormat format_of_content(std::string_view content);

} // namespace buildprobe
