#include "base/elf.hpp"

namespace buildprobe {
namespace {

class ElfFile {
public:
  struct Table {
    std::string entries;
    std::uint64_t strings = 0; ///< Where its names lie in the file.
  };

  explicit ElfFile(const ReadBytes& read) : read_(read), header_(read(0, 64)) {}

  bool is_elf() const { return header_.size() == 64 && header_.starts_with("\177ELF"); }
  std::size_t word() const { return header_[4] == 2 ? 8 : 4; }

  std::uint64_t number(std::string_view bytes, std::uint64_t offset, std::size_t size) const {
    const bool big_endian = header_[5] == 2;
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < size && offset + size <= bytes.size(); ++index)
      value = value << 8 | static_cast<unsigned char>(bytes[offset + (big_endian ? index : size - 1 - index)]);
    return value;
  }

  std::string name(const Table& table, std::uint64_t offset) const {
    const std::string text = read_(table.strings + offset, 4096);
    return text.substr(0, text.find('\0'));
  }

  /// The first section of this type.
  Table table(std::uint64_t type) const {
    constexpr std::uint64_t largest = 16 << 20;
    const std::size_t size = 16 + 6 * word();
    const std::string sections =
        read_(number(header_, 24 + 2 * word(), word()), size * number(header_, 36 + 3 * word(), 2));
    const auto offset_of = [&](std::uint64_t section) {
      return number(sections, section * size + 8 + 2 * word(), word());
    };
    for (std::size_t section = 0; section < sections.size() / size; ++section)
      if (number(sections, section * size + 4, 4) == type)
        return {read_(offset_of(section), std::min(number(sections, section * size + 8 + 3 * word(), word()), largest)),
                offset_of(number(sections, section * size + 8 + 4 * word(), 4))};
    return {};
  }

private:
  const ReadBytes& read_;
  std::string header_;
};

} // namespace

ElfNeeds elf_needs(const ReadBytes& read) {
  constexpr std::uint64_t dynamic_section = 6, needed_tag = 1, rpath_tag = 15, runpath_tag = 29;
  const ElfFile file(read);
  ElfNeeds needs;
  const ElfFile::Table dynamic = file.is_elf() ? file.table(dynamic_section) : ElfFile::Table{};
  for (std::size_t at = 0; at < dynamic.entries.size(); at += 2 * file.word()) {
    const std::uint64_t tag = file.number(dynamic.entries, at, file.word());
    if (tag == needed_tag || tag == rpath_tag || tag == runpath_tag)
      (tag == needed_tag ? needs.libraries : needs.run_paths)
          .push_back(file.name(dynamic, file.number(dynamic.entries, at + file.word(), file.word())));
  }
  return needs;
}

std::optional<Words> elf_defined_symbols(std::string_view object) {
  constexpr std::uint64_t symbol_section = 2;
  const ReadBytes read = [&](std::uint64_t offset, std::size_t size) {
    return std::string(offset < object.size() ? object.substr(offset, size) : "");
  };
  const ElfFile file(read);
  if (!file.is_elf())
    return std::nullopt;
  const ElfFile::Table symbols = file.table(symbol_section);
  const std::size_t info = file.word() == 8 ? 4 : 12;
  Words names;
  for (std::size_t at = 0; at < symbols.entries.size(); at += 8 + 2 * file.word()) {
    const bool is_local = file.number(symbols.entries, at + info, 1) >> 4 == 0;
    if (!is_local && file.number(symbols.entries, at + info + 2, 2) != 0)
      names.push_back(file.name(symbols, file.number(symbols.entries, at, 4)));
  }
  return names;
}

} // namespace buildprobe
