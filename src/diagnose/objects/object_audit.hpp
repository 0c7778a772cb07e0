#pragma once
// Looks for dispatch leaks in objects and static libraries: code above the baseline that runs without a check of the
// CPU.

#include "diagnose/audit/binary_tools.hpp"
#include "diagnose/objects/object_file.hpp"
#include "exec/command.hpp"
#include "model/finding.hpp"
#include "model/probe.hpp"

#include <deque>

namespace buildprobe::objects {

/// By the first bytes.
bool is_object_file(const std::string& path);

class ObjectAudit {
public:
  ObjectAudit(const Catalog& catalog, CommandRunner& runner, int jobs)
      : catalog_(catalog), runner_(runner), jobs_(jobs) {}

  /// Reads an object, or each member of a static library, and returns their indices. A damaged file is an InputError.
  std::vector<std::size_t> add(const std::string& path, const std::string& name,
                               const std::optional<Words>& allowed = {});
  const ObjectFile& at(std::size_t index) const { return entries_[index].object; }
  std::size_t size() const { return entries_.size(); }
  /// False if no object has an initialiser, a main or a weak function, which is known without a disassembly.
  bool may_leak() const;

  /// Comes before the functions below.
  void disassemble(const Words& baseline_features);
  /// Each of `links` is a set of objects that end up in one program or library.
  Findings leaks(const std::vector<std::vector<std::size_t>>& links, const std::string& baseline) const;
  /// A note for each file that has code above the baseline, or code that no disassembler could read.
  Findings wide_code(const std::string& baseline) const;
  /// A note for each reason why some objects could not be read.
  Findings unexamined() const;

private:
  struct Entry {
    ObjectFile object;
    std::string file; ///< The name of the object or library that was added.
    std::string path; ///< Where a tool can read this object alone.
    Disassembler disassembler = Disassembler::usual;
    bool has_unknown_instructions = false;
  };

  const Catalog& catalog_;
  CommandRunner& runner_;
  int jobs_;
  ScratchFolder scratch_;
  std::deque<Entry> entries_;
};

} // namespace buildprobe::objects
