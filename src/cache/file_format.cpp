#include "cache/file_format.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr std::size_t page_size = 4096;

bool holds_build_id(std::string_view page) {
  using namespace std::string_view_literals;
  // The note's type and owner, in either byte order.
  return contains_any(page, {"\3\0\0\0GNU\0"sv, "\0\0\0\3GNU\0"sv});
}

FileFormat format_by(const ReadBytes& read) {
  const std::string page = read(0, page_size);
  if (page.starts_with("\177ELF"))
    return {FileFormat::Kind::elf, elf_needs(read), holds_build_id(page) ? digest_of(page) : ""};
  if (page.starts_with("!<arch>"))
    return {FileFormat::Kind::archive};
  if (page.starts_with("!<thin>"))
    return {FileFormat::Kind::thin_archive};
  if (page.starts_with("#!"))
    return {FileFormat::Kind::script};
  return {page.find('\0') == std::string::npos ? FileFormat::Kind::text : FileFormat::Kind::binary};
}

} // namespace

PartReader::PartReader(const std::string& path) {
  file_.rdbuf()->pubsetbuf(nullptr, 0);
  file_.open(to_path(path), std::ios::binary);
}

std::string PartReader::read(std::uint64_t offset, std::size_t size) {
  if (offset < start_ || offset - start_ > block_.size() || size > block_.size() - (offset - start_)) {
    start_ = offset;
    block_.resize(std::max(size, page_size));
    file_.clear();
    file_.seekg(static_cast<std::streamoff>(offset));
    file_.read(block_.data(), static_cast<std::streamsize>(block_.size()));
    block_.resize(static_cast<std::size_t>(file_.gcount()));
  }
  return block_.substr(offset - start_, size);
}

FileFormat format_of(PartReader& reader) {
  return format_by([&](std::uint64_t offset, std::size_t size) { return reader.read(offset, size); });
}

FileFormat format_of_content(std::string_view content) { return format_by(bytes_in_memory(content)); }

} // namespace buildprobe
