#pragma once
// A linked ELF file as its loader sees it: segments, and the tables that the dynamic segment points to. Section
// headers, which the listings of binary tools go by, play no part in loading and may be gone.

#include "base/elf_file.hpp"
#include "cache/file_format.hpp"
#include "diagnose/audit/binary.hpp"

#include <map>

namespace buildprobe {

/// From the first 64 bytes of a file, spelt as `Target` spells it where we know how. Empty if they are not ELF's.
std::string elf_arch(std::string_view header);

class ElfImage {
public:
  // The values of elf(5).
  enum class Segment : std::uint32_t {
    load = 1,
    dynamic = 2,
    interpreter = 3,
    thread_storage = 7,
    unwind_index = 0x6474e550,
    stack = 0x6474e551,
    properties = 0x6474e553
  };
  enum class Tag : std::uint32_t {
    needed = 1,
    plt_relocations_size = 2,
    hash = 4,
    strings = 5,
    symbols = 6,
    rela = 7,
    rela_size = 8,
    strings_size = 10,
    init = 12,
    soname = 14,
    rpath = 15,
    rel = 17,
    rel_size = 18,
    plt_form = 20,
    plt_relocations = 23,
    bind_now = 24,
    init_array = 25,
    init_array_size = 27,
    runpath = 29,
    flags = 30,
    android_rel = 0x6000000f,
    android_rela = 0x60000011,
    gnu_hash = 0x6ffffef5,
    symbol_versions = 0x6ffffff0,
    flags_1 = 0x6ffffffb,
    defined_versions = 0x6ffffffc,
    needed_versions = 0x6ffffffe,
    auxiliary = 0x7ffffffd,
    filter = 0x7fffffff
  };
  static constexpr std::uint64_t executable_flag = 1; ///< Of a segment.

  struct Symbol {
    std::string_view name;
    std::uint64_t value = 0, size = 0;
    std::uint64_t version = 0; ///< An index that the file defines or needs; 0 and 1 for none.
    bool is_defined = false, is_local = false, is_weak = false, is_variable = false;
    bool is_default = true; ///< NAME@@VERSION, and not NAME@VERSION.
  };

  struct Relocation {
    std::uint64_t address = 0, symbol = 0;
    std::optional<std::uint64_t> addend; ///< Without one, it lies at `address`.
    bool is_copy = false, is_in_plt = false;
  };

  /// A file that is damaged, or that no loader takes, is an InputError.
  explicit ElfImage(std::string path);
  ElfImage(const ElfImage&) = delete;
  ElfImage& operator=(const ElfImage&) = delete;

  const std::string& path() const { return path_; }
  const std::string& arch() const { return arch_; }
  std::size_t word() const { return file_.word(); }
  /// Not whether it can be started: libc.so.6 can, and is a library.
  bool is_program() const;
  /// Empty if it names none.
  std::string interpreter() const;
  std::vector<ElfFile::Segment> segments(Segment type) const;

  /// The values of the dynamic entries with this tag, in order.
  std::vector<std::uint64_t> values(Tag tag) const;
  /// The last of them, or 0.
  std::uint64_t value(Tag tag) const;
  std::string_view text(std::uint64_t offset) const;

  /// Fewer than `size` where their segment ends.
  std::string bytes(std::uint64_t address, std::uint64_t size) const;
  std::uint64_t number(std::uint64_t address, std::size_t size) const {
    return file_.number(bytes(address, size), 0, size);
  }

  const std::vector<Symbol>& symbols() const { return symbols_; }
  /// Those that name a symbol or fill the array of initialisers.
  const std::vector<Relocation>& relocations() const { return relocations_; }
  /// MIPS binds symbols without relocations, and Android packs them in a way of its own.
  bool relocations_are_complete() const;

private:
  void check_header() const;
  void read_relocations(Tag table, Tag size, bool has_addends);
  std::uint64_t hashed_symbols() const;
  void read_symbols();

  std::string path_;
  std::uint64_t size_;
  mutable PartReader reader_;
  ReadBytes read_;
  ElfFile file_;
  std::string arch_;
  std::vector<ElfFile::Segment> segments_;
  std::multimap<std::uint64_t, std::uint64_t> dynamic_;
  std::string strings_;
  std::vector<Relocation> relocations_;
  std::vector<Symbol> symbols_;
};

Binary elf_binary(const ElfImage& image);

} // namespace buildprobe
