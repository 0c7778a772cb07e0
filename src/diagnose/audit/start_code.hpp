#pragma once
// Finds, in the bytes of an x86 or AArch64 file, the initialisers that may write the floating-point control register.
// A large library has hundreds of initialisers and takes minutes to disassemble, so this decides what is worth that.
// It does not know where an x86 instruction starts, and so errs towards yes.

#include "diagnose/audit/elf_image.hpp"

namespace buildprobe {

class StartCode {
public:
  /// How many calls deep below an initialiser a write is looked for.
  static constexpr int deepest_call = 4;

  struct Callee {
    std::uint64_t address = 0; ///< 0 if it lies in another file.
    std::string_view name;     ///< If the loader binds it.
  };

  /// `image` must outlive it.
  explicit StartCode(const ElfImage& image);

  const std::string& arch() const { return image_.arch(); }
  /// In the order in which they run. None for another architecture.
  const std::vector<std::uint64_t>& initialisers() const { return initialisers_; }
  /// From an address to the start of the next function that is known.
  AddressRange function_from(std::uint64_t address) const;
  /// What a call of this address runs: itself, unless it is a stub of the PLT.
  Callee called_at(std::uint64_t address) const;
  /// What a call through this slot of the GOT runs.
  Callee called_through(std::uint64_t slot) const;
  /// What the file holds at an address before any of its code has run: four bytes, or the pointer in a slot of the GOT.
  std::uint64_t initial_value(std::uint64_t address) const;
  /// For 32-bit Arm, whose initialisers are not followed: whether any of its code looks like a write of the mode.
  bool may_write_mode_unseen() const;
  bool may_write_mode(std::uint64_t function, int calls_left = deepest_call);

private:
  void read_unwind_index();
  std::vector<std::uint64_t> callees_of(std::uint64_t function, std::string_view code) const;

  const ElfImage& image_;
  bool is_arm_;
  std::vector<AddressRange> code_;
  std::vector<std::uint64_t> initialisers_;
  std::vector<std::uint64_t> starts_; ///< Of functions, sorted.
  std::map<std::uint64_t, Callee> slots_;
  std::map<std::uint64_t, int> cleared_; ///< The functions that write nothing, with the depth to which that was seen.
};

} // namespace buildprobe
