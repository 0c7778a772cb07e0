// Turns the tables of an ELF file into what it needs and offers, by the rules of glibc's loader.
#include "base/format.hpp"
#include "diagnose/audit/elf_image.hpp"

namespace buildprobe {
namespace {

using ElfTag = ElfImage::Tag;

struct SymbolVersion {
  std::string name;
  std::string library; ///< Empty for a version that the file itself defines.
};
using SymbolVersions = std::map<std::uint64_t, SymbolVersion>;

/// An index has 15 bits. This also ends the chains of a damaged file.
constexpr int most_symbol_versions = 1 << 15;

/// The address of each record in a chain, whose field at `next_field` holds the distance to the next.
std::vector<std::uint64_t> chained_records(const ElfImage& image, std::uint64_t first, std::size_t next_field,
                                           int& budget) {
  std::vector<std::uint64_t> records;
  for (std::uint64_t step = first, at = 0; step != 0 && budget > 0; --budget) {
    at += step;
    records.push_back(at);
    step = image.number(at + next_field, 4);
  }
  return records;
}

/// Also notes in `binary` which versions it defines, and which it demands of each dependency.
SymbolVersions read_symbol_versions(const ElfImage& image, Binary& binary) {
  constexpr std::size_t vd_flags = 2, vd_ndx = 4, vd_aux = 12, vd_next = 16;
  constexpr std::size_t vn_file = 4, vn_aux = 8, vn_next = 12, vna_flags = 4, vna_other = 6, vna_name = 8,
                        vna_next = 12;
  constexpr std::uint64_t names_the_file = 1, is_optional = 2;
  const auto text_at = [&](std::uint64_t address) { return std::string(image.text(image.number(address, 4))); };
  int budget = most_symbol_versions;
  SymbolVersions versions;
  for (const std::uint64_t record : chained_records(image, image.value(ElfTag::defined_versions), vd_next, budget)) {
    const std::string name = text_at(record + image.number(record + vd_aux, 4));
    binary.versions.insert(name);
    if ((image.number(record + vd_flags, 2) & names_the_file) == 0)
      versions[image.number(record + vd_ndx, 2)] = {name};
  }
  for (const std::uint64_t record : chained_records(image, image.value(ElfTag::needed_versions), vn_next, budget)) {
    const std::string library = text_at(record + vn_file);
    for (const std::uint64_t need :
         chained_records(image, record + image.number(record + vn_aux, 4), vna_next, budget)) {
      const std::string name = text_at(need + vna_name);
      versions[image.number(need + vna_other, 2)] = {name, library};
      for (Dependency& dependency : binary.dependencies)
        if (dependency.name == library && (image.number(need + vna_flags, 2) & is_optional) == 0)
          dependency.versions.push_back(name);
    }
  }
  return versions;
}

Words run_path_entries(std::string_view run_path) {
  Words folders;
  if (!run_path.empty())
    for (const std::string_view folder : split(run_path, ':'))
      folders.emplace_back(folder.empty() ? "." : folder);
  return folders;
}

void read_dynamic_entries(const ElfImage& image, Binary& binary) {
  constexpr std::uint64_t df_static_tls = 0x10, df_1_noopen = 0x40, df_1_nodeflib = 0x800;
  for (const ElfTag tag : {ElfTag::needed, ElfTag::filter, ElfTag::auxiliary})
    for (const std::uint64_t name : image.values(tag))
      binary.dependencies.push_back({.name = std::string(image.text(name)), .weak = tag == ElfTag::auxiliary});
  for (const std::uint64_t name : image.values(ElfTag::soname))
    binary.name = image.text(name);
  for (const std::uint64_t folders : image.values(ElfTag::runpath))
    binary.own_search_path = run_path_entries(image.text(folders));
  if (!binary.own_search_path)
    for (const std::uint64_t folders : image.values(ElfTag::rpath))
      binary.inherited_search_path = run_path_entries(image.text(folders));
  binary.shuns_default_folders = (image.value(ElfTag::flags_1) & df_1_nodeflib) != 0;
  binary.refuses_dlopen = (image.value(ElfTag::flags_1) & df_1_noopen) != 0;
  if ((image.value(ElfTag::flags) & df_static_tls) != 0)
    for (const ElfFile::Segment& segment : image.segments(ElfImage::Segment::thread_storage))
      binary.static_thread_storage = segment.size_in_memory;
}

/// From the note that -mneeded and -z x86-64-v3 write. After its heading, each property is a type, a size and a value.
std::string needed_x86_level(const ElfImage& image) {
  constexpr std::uint64_t isa_1_needed = 0xc0008002, heading_size = 16, largest_note = 4096, highest_level = 4;
  std::uint64_t levels = 0;
  for (const ElfFile::Segment& note : image.segments(ElfImage::Segment::properties))
    for (std::uint64_t at = heading_size; at < std::min(note.size, largest_note);) {
      const std::uint64_t property = note.address + at;
      if (image.number(property, 4) == isa_1_needed)
        levels |= image.number(property + 8, 4);
      at += 8 + (image.number(property + 4, 4) + 7) / 8 * 8;
    }
  for (std::uint64_t level = highest_level; level > 1; --level)
    if ((levels >> (level - 1) & 1U) != 0)
      return format_text("x86-64-v{}", level);
  return {};
}

bool binds_at_once(const ElfImage& image) {
  constexpr std::uint64_t df_bind_now = 8, df_1_now = 1;
  return !image.values(ElfTag::bind_now).empty() || (image.value(ElfTag::flags) & df_bind_now) != 0 ||
         (image.value(ElfTag::flags_1) & df_1_now) != 0;
}

/// The loader looks only for symbols that a relocation names.
void read_elf_imports(const ElfImage& image, SymbolVersions& versions, Binary& binary) {
  struct SymbolUse {
    bool is_used = false, is_copied = false, is_needed_at_once = false;
  };
  const bool is_complete = image.relocations_are_complete();
  std::vector<SymbolUse> uses(image.symbols().size(),
                              {.is_used = !is_complete, .is_needed_at_once = !is_complete || binds_at_once(image)});
  for (const ElfImage::Relocation& relocation : image.relocations()) {
    SymbolUse& use = uses[relocation.symbol];
    use.is_used = true;
    use.is_copied = use.is_copied || relocation.is_copy;
    use.is_needed_at_once = use.is_needed_at_once || !relocation.is_in_plt;
  }
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const ElfImage::Symbol& symbol = image.symbols()[index];
    const SymbolUse& use = uses[index];
    if (!use.is_used || symbol.is_local || (symbol.is_defined && !use.is_copied))
      continue;
    const SymbolVersion& version = versions[symbol.version];
    binary.imports.push_back({.name = std::string(symbol.name),
                              .version = version.name,
                              .library = version.library,
                              .weak = symbol.is_weak,
                              .is_lazy = !use.is_needed_at_once});
    if (use.is_copied)
      binary.imports.back().copy_size = symbol.size;
  }
}

/// A reference without a version gets a symbol's default version. It also gets the library's first one, which is taken
/// to be from the time before the library had any.
void read_elf_exports(const ElfImage& image, SymbolVersions& versions, Binary& binary) {
  constexpr std::uint64_t first_version = 2;
  for (const ElfImage::Symbol& symbol : image.symbols()) {
    if (!symbol.is_defined || symbol.is_local)
      continue;
    const std::string name(symbol.name);
    const std::string& version = versions[symbol.version].name;
    Words& offered = binary.exports[name];
    const bool is_oldest = symbol.version <= first_version;
    if (symbol.is_default || is_oldest)
      binary.retired_exports.erase(name);
    else if (offered.empty())
      binary.retired_exports.insert(name);
    offered.push_back(version);
    if (!symbol.is_variable)
      continue;
    if (!version.empty())
      binary.variable_sizes[format_text("{}@{}", name, version)] = symbol.size;
    if (is_oldest || (symbol.is_default && !binary.variable_sizes.contains(name)))
      binary.variable_sizes[name] = symbol.size;
  }
}

bool asks_for_executable_stack(const ElfImage& image) {
  const std::vector<ElfFile::Segment> marks = image.segments(ElfImage::Segment::stack);
  if (!marks.empty())
    return (marks.back().flags & ElfImage::executable_flag) != 0;
  // On the architectures that are older than the mark, glibc takes a library without it to need one.
  return !image.is_program() && image.value(ElfTag::strings) != 0 &&
         is_one_of(image.arch(), {"x86", "x86_64", "arm", "s390x"});
}

} // namespace

Binary elf_binary(const ElfImage& image) {
  Binary binary{.path = image.path(), .arch = image.arch()};
  read_dynamic_entries(image, binary);
  // Old linkers do not mark a position-independent program.
  binary.is_program = image.is_program() || (binary.name.empty() && !image.interpreter().empty());
  if (binary.is_program)
    binary.interpreter = image.interpreter();
  binary.wants_executable_stack = asks_for_executable_stack(image);
  if (image.arch() == "x86_64")
    binary.needed_level = needed_x86_level(image);
  SymbolVersions versions = read_symbol_versions(image, binary);
  read_elf_imports(image, versions, binary);
  read_elf_exports(image, versions, binary);
  return binary;
}

} // namespace buildprobe
