#include "diagnose/audit/binary_tools.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/host.hpp"
#include "diagnose/audit/elf_image.hpp"
#include "diagnose/audit/listings.hpp"
#include "diagnose/wording.hpp"

#include <algorithm>
#include <fstream>
#include <map>

namespace buildprobe {
namespace {

// Distributions install LLVM's tools with the version in their names, such as llvm-objdump-14.
constexpr int newest_llvm_suffix = 30;
constexpr int oldest_llvm_suffix = 11;
/// Enough for every magic number, and for the zeros that tell a DOS header from text that starts with "MZ".
constexpr std::size_t sniffed_bytes = 64;

/// Newest first, since an old disassembler does not know new instructions. Apple's tools are LLVM's.
Words llvm_names(const std::string& tool) {
  Words names;
  for (int version = newest_llvm_suffix; version >= oldest_llvm_suffix; --version)
    names.push_back(format_text("llvm-{}-{}", tool, version));
  names.push_back("llvm-" + tool);
  if (host_os() == "macos")
    names.push_back(tool);
  return names;
}

std::string first_installed(const Words& names, const std::string& need) {
  for (const std::string& name : names)
    if (find_program(name))
      return name;
  throw SystemError(format_text("audit needs {} on PATH for this file", need));
}

std::string elf_reader() {
  return first_installed(concat({"readelf"}, llvm_names("readelf")), "readelf or llvm-readelf");
}

std::string pe_reader() {
  return first_installed(concat(llvm_names("objdump"), {"x86_64-w64-mingw32-objdump", "objdump"}),
                         "objdump or llvm-objdump");
}

/// A name that starts like an option would be taken for one.
std::string as_operand(const std::string& path) { return starts_with_any(path, {"-", "@"}) ? "./" + path : path; }

Words mach_o_command(const std::string& tool, Words options, const Binary& binary) {
  if (!binary.slice.empty())
    options.push_back("--arch=" + binary.slice);
  return concat(concat({first_installed(llvm_names(tool), "llvm-" + tool)}, options), {as_operand(binary.path)});
}

[[noreturn]] void refuse_binary(const std::string& path) {
  const FileState::Kind kind = file_state(path).kind;
  if (kind == FileState::Kind::absent)
    throw InputError({path}, "no such file");
  if (kind != FileState::Kind::file)
    throw InputError({path}, "this is not a regular file");
  throw InputError({path}, "this is not an ELF, Mach-O or PE program, library or object");
}

} // namespace

Words gnu_triples(const std::string& arch) {
  static const std::map<std::string, std::string> other_spellings{
      {"ppc64", "powerpc64"}, {"ppc64le", "powerpc64le"}, {"x86", "i686"}};
  const std::string cpu = other_spellings.contains(arch) ? other_spellings.at(arch) : arch;
  return {cpu + "-linux-gnu", cpu + "-linux-gnueabihf"};
}

std::string leading_bytes(const std::string& path) {
  if (file_state(path).kind != FileState::Kind::file)
    return {};
  std::string bytes(sniffed_bytes, '\0');
  std::ifstream file(to_path(path), std::ios::binary);
  file.read(bytes.data(), static_cast<std::streamsize>(sniffed_bytes));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

std::optional<BinaryFormat> sniff_format(const std::string& path) {
  const std::string bytes = leading_bytes(path);
  if (bytes.starts_with("\177ELF"))
    return BinaryFormat::elf;
  // Thin files of 64 and 32 bits, then the two forms of universal file.
  if (starts_with_any(bytes, {"\xCF\xFA\xED\xFE", "\xCE\xFA\xED\xFE", "\xCA\xFE\xBA\xBE", "\xCA\xFE\xBA\xBF"}))
    return BinaryFormat::mach_o;
  if (bytes.starts_with("MZ") && bytes.find('\0') != std::string::npos)
    return BinaryFormat::pe;
  return std::nullopt;
}

void BinaryTools::stream(const Words& command, const LineSink& sink) {
  LineSplitter splitter(sink);
  const Outcome outcome = runner_.run({.words = command,
                                       .environment = {{"LC_ALL", "C"}, {"DEBUGINFOD_URLS", std::nullopt}},
                                       .timeout = std::chrono::hours(1),
                                       .on_output = [&](std::string_view text) { splitter.add(text); }});
  splitter.finish();
  if (outcome.end == Outcome::End::not_started || outcome.end == Outcome::End::timed_out)
    throw SystemError(format_text("cannot run {}: {}", command.front(), outcome.errors));
  // readelf exits 0 on a truncated file.
  if (!outcome.succeeded() || contains_any(outcome.errors, {": Error: ", "past the end of the file"}))
    throw InputError({command.back()}, "the file is damaged or of an unknown kind: " + excerpt(outcome.errors, 1));
}

Words BinaryTools::lines_of(const Words& command) {
  Words lines;
  stream(command, [&](std::string_view line, std::uint64_t) { lines.emplace_back(line); });
  return lines;
}

std::vector<Binary> BinaryTools::read_mach_o(const std::string& path) {
  const Binary whole{.path = path, .format = BinaryFormat::mach_o};
  Words slices = universal_slices(lines_of(mach_o_command("objdump", {"--macho", "--universal-headers"}, whole)));
  if (slices.empty())
    slices.emplace_back();
  std::vector<Binary> binaries;
  for (const std::string& slice : slices) {
    Binary binary = whole;
    binary.slice = slice;
    read_mach_o_commands(lines_of(mach_o_command("objdump", {"--macho", "--private-headers"}, binary)), binary);
    read_mach_o_symbols(lines_of(imports_command(binary)), binary);
    binaries.push_back(std::move(binary));
  }
  return binaries;
}

std::vector<Binary> BinaryTools::read(const std::string& path) {
  const std::optional<BinaryFormat> format = sniff_format(path);
  if (!format)
    refuse_binary(path);
  if (*format == BinaryFormat::mach_o)
    return read_mach_o(path);
  if (*format == BinaryFormat::elf)
    return {elf_binary(ElfImage(path))};
  std::vector<Binary> binaries{{.path = path, .format = *format}};
  read_pe_listing(lines_of(imports_command(binaries[0])), binaries[0]);
  return binaries;
}

Words BinaryTools::indirect_functions(const Binary& binary) {
  Words names;
  if (binary.format == BinaryFormat::elf)
    stream({elf_reader(), "-W", "--syms", as_operand(binary.path)}, [&](std::string_view line, std::uint64_t) {
      // readelf prints the type's number, 10, where the file's header does not name GNU's ABI.
      if (!contains_any(line, {" IFUNC ", "<OS specific>: 10"}))
        return;
      const std::string_view name = columns_of(line).back();
      names.push_back(replace_all(name.substr(0, name.find('@')), ".ifunc", ""));
    });
  return names;
}

Words BinaryTools::imports_command(const Binary& binary) {
  if (binary.format == BinaryFormat::mach_o)
    return mach_o_command("nm", {"-m", "-g"}, binary);
  if (binary.format == BinaryFormat::pe)
    return {pe_reader(), "-p", as_operand(binary.path)};
  return {elf_reader(), "-W", "-d", "--dyn-syms", "-V", as_operand(binary.path)};
}

Words BinaryTools::segments_command(const Binary& binary) {
  return {elf_reader(), "-W", "-l", as_operand(binary.path)};
}

Words BinaryTools::disassembly_command(const Binary& binary, Disassembler which) {
  if (binary.format == BinaryFormat::mach_o)
    return mach_o_command("objdump", {"--macho", "-d"}, binary);
  // GNU's decodes every extension unasked, but only of the architecture that it was built for.
  Words gnu;
  for (const std::string& triple : gnu_triples(binary.arch))
    gnu.push_back(triple + "-objdump");
  if (host_os() != "macos" && (binary.arch == host_arch() || (binary.arch == "x86" && host_arch() == "x86_64")))
    gnu.insert(gnu.begin(), "objdump");
  if (binary.format == BinaryFormat::pe)
    gnu = {pe_reader()};
  if (which == Disassembler::llvm)
    gnu.clear();
  const std::string tool = first_installed(concat(gnu, llvm_names("objdump")), "an objdump for " + binary.arch);
  return {tool, "-d", "-w", as_operand(binary.path)};
}

Words BinaryTools::disassembly_command(const Binary& binary, AddressRange range) {
  Words command = disassembly_command(binary);
  command.insert(command.end() - 1,
                 {format_text("--start-address={:#x}", range.start), format_text("--stop-address={:#x}", range.end)});
  return command;
}

void BinaryTools::disassemble(const Binary& binary, const LineSink& sink, Disassembler which) {
  stream(disassembly_command(binary, which), sink);
}

bool has_second_disassembler(const Binary& binary) {
  const Words names = llvm_names("objdump");
  return !has_word(names, BinaryTools::disassembly_command(binary).front()) &&
         std::any_of(names.begin(), names.end(),
                     [](const std::string& name) { return find_program(name).has_value(); });
}

void BinaryTools::disassemble(const Binary& binary, AddressRange range, const LineSink& sink) {
  stream(disassembly_command(binary, range), sink);
}

} // namespace buildprobe
