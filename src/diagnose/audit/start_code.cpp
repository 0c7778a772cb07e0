#include "diagnose/audit/start_code.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// For a function whose end no unwinding table tells.
constexpr std::uint64_t longest_start_function = 16 << 10;

/// Little-endian; 0 beyond the end.
std::uint32_t code_word(std::string_view code, std::size_t at) {
  std::uint32_t word = 0;
  for (std::size_t index = 4; index-- > 0 && at + 4 <= code.size();)
    word = word << 8U | static_cast<unsigned char>(code[at + index]);
  return word;
}

/// Of the lowest `bits` of the field, as a distance to add to an address.
std::uint64_t sign_extended(std::uint64_t field, unsigned bits) {
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  return ((field & (2 * sign - 1)) ^ sign) - sign;
}

/// ldmxcsr is 0F AE /2, and vldmxcsr has the last byte of a VEX prefix in place of the 0F.
bool holds_ldmxcsr(std::string_view code) {
  for (std::size_t at = code.find('\xAE', 1); at != std::string_view::npos && at + 1 < code.size();
       at = code.find('\xAE', at + 1))
    if (contains("\x0F\xF8\x78", code.substr(at - 1, 1)) && (code[at + 1] & 0x38) == 0x10)
      return true;
  return false;
}

bool holds_msr_fpcr(std::string_view code) {
  constexpr std::uint32_t msr_fpcr = 0xd51b4400, any_register = 31;
  for (std::size_t at = 0; at < code.size(); at += 4)
    if ((code_word(code, at) & ~any_register) == msr_fpcr)
      return true;
  return false;
}

/// The slot that `jmp *SLOT(%rip)` reads, perhaps after endbr64 and the prefix bnd.
std::optional<std::uint64_t> slot_of_x86_stub(std::uint64_t address, std::string_view code) {
  std::size_t at = code.starts_with("\xF3\x0F\x1E\xFA") ? 4 : 0;
  if (code.substr(at).starts_with('\xF2'))
    ++at;
  if (!code.substr(at).starts_with("\xFF\x25"))
    return std::nullopt;
  return address + at + 6 + sign_extended(code_word(code, at + 2), 32);
}

/// The slot that `adrp x16, PAGE; ldr x17, [x16, OFFSET]` reads, perhaps after bti.
std::optional<std::uint64_t> slot_of_arm_stub(std::uint64_t address, std::string_view code) {
  constexpr std::uint32_t bti_c = 0xd503245f;
  constexpr std::uint64_t page = 4096;
  const std::size_t at = code_word(code, 0) == bti_c ? 4 : 0;
  const std::uint32_t adrp = code_word(code, at);
  const std::uint32_t ldr = code_word(code, at + 4);
  if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
    return std::nullopt;
  const std::uint64_t pages = sign_extended((adrp >> 3U & 0x1ffffc) | (adrp >> 29U & 3), 21);
  return ((address + at) / page + pages) * page + std::uint64_t{ldr >> 10U & 0xfff} * 8;
}

} // namespace

StartCode::StartCode(const ElfImage& image) : image_(image), is_arm_(image.arch() == "aarch64") {
  if (!is_one_of(image.arch(), {"x86", "x86_64", "aarch64"}))
    return;
  for (const ElfFile::Segment& segment : image.segments(ElfImage::Segment::load))
    if ((segment.flags & ElfImage::executable_flag) != 0)
      code_.push_back({segment.address, segment.address + segment.size});
  for (const ElfImage::Relocation& relocation : image.relocations()) {
    const ElfImage::Symbol& symbol = image.symbols()[relocation.symbol];
    Callee& callee = slots_[relocation.address] = {.name = symbol.name};
    if (symbol.is_defined)
      callee.address = symbol.value + relocation.addend.value_or(0);
    else if (relocation.symbol == 0)
      callee.address = relocation.addend ? *relocation.addend : image.number(relocation.address, image.word());
  }
  initialisers_ = image.values(ElfImage::Tag::init);
  const std::uint64_t array = image.value(ElfImage::Tag::init_array);
  const std::uint64_t size = image.bytes(array, image.value(ElfImage::Tag::init_array_size)).size();
  for (std::uint64_t slot = array; slot - array < size; slot += image.word())
    initialisers_.push_back(slots_.contains(slot) ? slots_[slot].address : image.number(slot, image.word()));
  starts_ = initialisers_;
  read_unwind_index();
  std::sort(starts_.begin(), starts_.end());
}

/// .eh_frame_hdr lists the start of every function that can be unwound, and stripping leaves it alone.
void StartCode::read_unwind_index() {
  constexpr std::uint32_t usual_encodings = 0x3b031b01; // Pairs of 32-bit distances from the start of the index.
  constexpr std::size_t first_pair = 12;
  for (const ElfFile::Segment& segment : image_.segments(ElfImage::Segment::unwind_index)) {
    const std::string index = image_.bytes(segment.address, segment.size);
    if (code_word(index, 0) == usual_encodings)
      for (std::size_t at = first_pair; at + 8 <= index.size(); at += 8)
        starts_.push_back(segment.address + sign_extended(code_word(index, at), 32));
  }
}

AddressRange StartCode::function_from(std::uint64_t address) const {
  for (const AddressRange& segment : code_)
    if (segment.holds(address)) {
      const auto next = std::upper_bound(starts_.begin(), starts_.end(), address);
      return {address,
              std::min({segment.end, address + longest_start_function, next == starts_.end() ? segment.end : *next})};
    }
  return {};
}

StartCode::Callee StartCode::called_through(std::uint64_t slot) const {
  const auto found = slots_.find(slot);
  return found == slots_.end() ? Callee{} : found->second;
}

std::uint64_t StartCode::initial_value(std::uint64_t address) const {
  return slots_.contains(address) ? called_through(address).address : image_.number(address, 4);
}

bool StartCode::may_write_mode_unseen() const {
  // vmsr fpscr, as one Arm word and as two Thumb halves, without the bits of its register.
  constexpr std::uint32_t arm_form = 0xeee10a10, arm_mask = 0xffff0fff, thumb_form = 0x0a10eee1,
                          thumb_mask = 0x0fffffff;
  if (image_.arch() != "arm")
    return false;
  for (const ElfFile::Segment& segment : image_.segments(ElfImage::Segment::load)) {
    const bool is_code = (segment.flags & ElfImage::executable_flag) != 0;
    const std::string code = is_code ? image_.bytes(segment.address, segment.size) : "";
    for (std::size_t at = 0; at < code.size(); at += 2)
      if (const std::uint32_t word = code_word(code, at);
          (word & arm_mask) == arm_form || (word & thumb_mask) == thumb_form)
        return true;
  }
  return false;
}

StartCode::Callee StartCode::called_at(std::uint64_t address) const {
  constexpr std::size_t stub_size = 16;
  if (!function_from(address).holds(address))
    return {};
  const std::string code = image_.bytes(address, stub_size);
  const std::optional<std::uint64_t> slot = is_arm_ ? slot_of_arm_stub(address, code) : slot_of_x86_stub(address, code);
  return slot ? called_through(*slot) : Callee{.address = address};
}

/// Of its calls and of the jumps that leave it.
std::vector<std::uint64_t> StartCode::callees_of(std::uint64_t function, std::string_view code) const {
  std::vector<std::uint64_t> callees;
  const auto add = [&](std::uint64_t target) {
    if (target - function >= code.size())
      callees.push_back(called_at(target).address);
  };
  for (std::size_t at = 0; is_arm_ && at < code.size(); at += 4)
    if ((code_word(code, at) & 0x7c000000) == 0x14000000) // b and bl
      add(function + at + 4 * sign_extended(code_word(code, at), 26));
  for (std::size_t at = 0; !is_arm_ && at + 1 < code.size(); ++at) {
    const std::uint64_t next = function + at + 2;
    if (code[at] == '\xE8' || code[at] == '\xE9') // call and jmp
      add(next + 3 + sign_extended(code_word(code, at + 1), 32));
    else if (code[at] == '\xFF' && (code[at + 1] == '\x15' || code[at + 1] == '\x25')) // The same through the GOT.
      callees.push_back(called_through(next + 4 + sign_extended(code_word(code, at + 2), 32)).address);
    else if (const std::uint64_t nearby = next + sign_extended(static_cast<unsigned char>(code[at + 1]), 8);
             code[at] == '\xEB' && std::binary_search(starts_.begin(), starts_.end(), nearby)) // A short jmp.
      add(nearby);
  }
  return callees;
}

bool StartCode::may_write_mode(std::uint64_t function, int calls_left) {
  if (const auto known = cleared_.find(function);
      function == 0 || (known != cleared_.end() && known->second >= calls_left))
    return false;
  const AddressRange range = function_from(function);
  const std::string code = image_.bytes(function, range.end - range.start);
  if (is_arm_ ? holds_msr_fpcr(code) : holds_ldmxcsr(code))
    return true;
  if (calls_left > 0)
    for (const std::uint64_t callee : callees_of(function, code))
      if (may_write_mode(callee, calls_left - 1))
        return true;
  cleared_[function] = calls_left;
  return false;
}

} // namespace buildprobe
