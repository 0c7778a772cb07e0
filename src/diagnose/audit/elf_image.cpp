// Fields are named as in elf(5). No size that the file states is trusted: `bytes` ends at the end of a segment, and the
// segments are checked to lie inside the file.
#include "diagnose/audit/elf_image.hpp"

#include "base/files.hpp"
#include "base/format.hpp"

namespace buildprobe {
namespace {

struct ElfMachine {
  std::uint64_t number;
  const char* arch_32;
  const char* arch_64;
  std::uint64_t copy_relocation;
};

constexpr std::size_t elf_type_field = 16, elf_machine_field = 18;
constexpr std::uint64_t elf_executable = 2, elf_shared_object = 3;

const ElfMachine* machine_of(const ElfFile& file) {
  static constexpr ElfMachine machines[] = {{3, "x86", "x86", 5},           {8, "mips", "mips64", 126},
                                            {20, "powerpc", "powerpc", 19}, {21, "ppc64", "ppc64", 19},
                                            {22, "s390", "s390x", 9},       {40, "arm", "arm", 20},
                                            {62, "x32", "x86_64", 5},       {183, "aarch64_32", "aarch64", 1024},
                                            {243, "riscv32", "riscv64", 4}, {258, "loongarch32", "loongarch64", 4}};
  for (const ElfMachine& machine : machines)
    if (machine.number == file.header_field(elf_machine_field, 2))
      return &machine;
  return nullptr;
}

} // namespace

std::string elf_arch(std::string_view header) {
  const ReadBytes read = bytes_in_memory(header);
  const ElfFile file(read);
  if (!file.is_elf())
    return "";
  const ElfMachine* machine = machine_of(file);
  if (machine == nullptr)
    return format_text("machine {}", file.header_field(elf_machine_field, 2));
  std::string arch = file.is_64_bit() ? machine->arch_64 : machine->arch_32;
  if (arch == "ppc64" && !file.is_big_endian())
    return "ppc64le";
  return arch;
}

ElfImage::ElfImage(std::string path)
    : path_(std::move(path)), size_(file_state(path_).size), reader_(path_),
      read_(
          [this](std::uint64_t offset, std::size_t size) { return offset < size_ ? reader_.read(offset, size) : ""; }),
      file_(read_), arch_(elf_arch(read_(0, 64))) {
  if (file_.is_elf())
    segments_ = file_.segments();
  check_header();
  for (const ElfFile::Segment& segment : segments(Segment::dynamic)) {
    const std::string entries = read_(segment.offset, segment.size);
    for (std::size_t at = 0; file_.number(entries, at, word()) != 0; at += 2 * word())
      dynamic_.emplace(file_.number(entries, at, word()), file_.number(entries, at + word(), word()));
  }
  strings_ = bytes(value(Tag::strings), value(Tag::strings_size));
  read_relocations(Tag::rela, Tag::rela_size, true);
  read_relocations(Tag::rel, Tag::rel_size, false);
  read_relocations(Tag::plt_relocations, Tag::plt_relocations_size,
                   value(Tag::plt_form) == static_cast<std::uint64_t>(Tag::rela));
  read_symbols();
}

void ElfImage::check_header() const {
  const auto require_inside = [&](std::uint64_t offset, std::uint64_t size) {
    if (!file_.is_elf() || (size > 0 && (offset > size_ || size > size_ - offset)))
      throw InputError({path_}, "the file is damaged or cut short");
  };
  require_inside(0, 0);
  const std::uint64_t type = file_.header_field(elf_type_field, 2);
  if (type != elf_executable && type != elf_shared_object)
    throw unloadable_kind_error(path_);
  // e_phoff with e_phentsize and e_phnum, then the same for the section headers.
  for (const std::size_t table : {0U, 1U}) {
    const std::size_t entry_size = 30 + 3 * word() + 4 * table;
    require_inside(file_.header_field(24 + (1 + table) * word(), word()),
                   file_.header_field(entry_size, 2) * file_.header_field(entry_size + 2, 2));
  }
  for (const ElfFile::Segment& segment : segments_)
    require_inside(segment.offset, segment.size);
}

bool ElfImage::is_program() const {
  constexpr std::uint64_t df_1_pie = 0x8000000;
  return file_.header_field(elf_type_field, 2) == elf_executable || (value(Tag::flags_1) & df_1_pie) != 0;
}

std::string ElfImage::interpreter() const {
  const std::vector<ElfFile::Segment> named = segments(Segment::interpreter);
  return named.empty() || named.front().size == 0 ? "" : file_.name({}, named.front().offset);
}

std::vector<ElfFile::Segment> ElfImage::segments(Segment type) const {
  std::vector<ElfFile::Segment> found = segments_;
  std::erase_if(found, [&](const ElfFile::Segment& one) { return one.type != static_cast<std::uint64_t>(type); });
  return found;
}

std::vector<std::uint64_t> ElfImage::values(Tag tag) const {
  std::vector<std::uint64_t> found;
  for (auto [entry, end] = dynamic_.equal_range(static_cast<std::uint64_t>(tag)); entry != end; ++entry)
    found.push_back(entry->second);
  return found;
}

std::uint64_t ElfImage::value(Tag tag) const {
  const std::vector<std::uint64_t> found = values(tag);
  return found.empty() ? 0 : found.back();
}

std::string_view ElfImage::text(std::uint64_t offset) const {
  constexpr std::size_t longest_name = 64 << 10;
  if (offset >= strings_.size())
    return {};
  const std::string_view rest = std::string_view(strings_).substr(offset, longest_name);
  return rest.substr(0, rest.find('\0'));
}

std::string ElfImage::bytes(std::uint64_t address, std::uint64_t size) const {
  for (const ElfFile::Segment& segment : segments_)
    if (const std::uint64_t offset = address - segment.address;
        segment.type == static_cast<std::uint64_t>(Segment::load) && address >= segment.address &&
        offset < segment.size)
      return read_(segment.offset + offset, std::min(size, segment.size - offset));
  return {};
}

bool ElfImage::relocations_are_complete() const {
  return !arch_.starts_with("mips") && value(Tag::android_rel) == 0 && value(Tag::android_rela) == 0;
}

void ElfImage::read_relocations(Tag table, Tag size, bool has_addends) {
  if (arch_ == "mips64") // Its r_info has another layout.
    return;
  const std::string entries = bytes(value(table), value(size));
  const AddressRange initialisers{value(Tag::init_array), value(Tag::init_array) + value(Tag::init_array_size)};
  const AddressRange plt{value(Tag::plt_relocations), value(Tag::plt_relocations) + value(Tag::plt_relocations_size)};
  const ElfMachine* machine = machine_of(file_);
  const std::uint64_t start = value(table);
  const unsigned type_bits = file_.is_64_bit() ? 32 : 8;
  const std::size_t entry_size = (has_addends ? 3 : 2) * word();
  for (std::size_t at = 0; at + entry_size <= entries.size(); at += entry_size) {
    const std::uint64_t r_info = file_.number(entries, at + word(), word());
    Relocation relocation{.address = file_.number(entries, at, word()), .symbol = r_info >> type_bits};
    if (relocation.symbol == 0 && !initialisers.holds(relocation.address))
      continue;
    if (has_addends)
      relocation.addend = file_.number(entries, at + 2 * word(), word());
    relocation.is_copy = machine != nullptr && r_info - (relocation.symbol << type_bits) == machine->copy_relocation;
    // On some targets the table of the PLT is the end of the other one.
    relocation.is_in_plt = plt.holds(start + at);
    relocations_.push_back(relocation);
  }
}

/// Nothing states the number of symbols. The loader needs only those that a hash table or a relocation leads to.
std::uint64_t ElfImage::hashed_symbols() const {
  const std::uint64_t table = value(Tag::gnu_hash);
  if (table == 0) {
    const std::size_t entry_size = arch_ == "s390x" ? 8 : 4;
    return value(Tag::hash) == 0 ? 0 : number(value(Tag::hash) + entry_size, entry_size);
  }
  // Four numbers, a Bloom filter, the first symbol of each bucket, then a hash for each symbol. An odd one ends a
  // bucket.
  const std::uint64_t first_hashed = number(table + 4, 4);
  const std::uint64_t buckets_start = table + 16 + number(table + 8, 4) * word();
  const std::string buckets = bytes(buckets_start, 4 * number(table, 4));
  std::uint64_t last = 0;
  for (std::size_t at = 0; at < buckets.size(); at += 4)
    last = std::max(last, file_.number(buckets, at, 4));
  if (last < first_hashed)
    return first_hashed;
  for (;; ++last) {
    const std::string hash = bytes(buckets_start + buckets.size() + 4 * (last - first_hashed), 4);
    if (hash.empty() || file_.number(hash, 0, 4) % 2 == 1)
      return last + 1;
  }
}

void ElfImage::read_symbols() {
  constexpr std::uint64_t stb_local = 0, stb_weak = 2, stt_object = 1, hidden_version = 0x8000;
  std::uint64_t count = std::min(hashed_symbols(), size_);
  for (const Relocation& relocation : relocations_)
    count = std::max(count, relocation.symbol + 1);
  const std::size_t entry_size = 8 + 2 * word();
  const std::size_t st_info = file_.is_64_bit() ? 4 : 12;
  const std::size_t st_value = word();
  const std::string entries = bytes(value(Tag::symbols), count * entry_size);
  const std::string versions = value(Tag::symbol_versions) == 0 ? "" : bytes(value(Tag::symbol_versions), 2 * count);
  for (std::size_t at = 0; at + entry_size <= entries.size(); at += entry_size) {
    const std::uint64_t info = file_.number(entries, at + st_info, 1);
    const std::uint64_t version = file_.number(versions, 2 * symbols_.size(), 2);
    symbols_.push_back({.name = text(file_.number(entries, at, 4)),
                        .value = file_.number(entries, at + st_value, word()),
                        .size = file_.number(entries, at + st_value + word(), word()),
                        .version = version & ~hidden_version,
                        .is_defined = file_.number(entries, at + st_info + 2, 2) != 0,
                        .is_local = info / 16 == stb_local,
                        .is_weak = info / 16 == stb_weak,
                        .is_variable = info % 16 == stt_object,
                        .is_default = (version & hidden_version) == 0});
  }
  std::erase_if(relocations_, [&](const Relocation& one) { return one.symbol >= symbols_.size(); });
}

} // namespace buildprobe
