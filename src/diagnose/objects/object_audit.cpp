#include "diagnose/objects/object_audit.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/audit/binary_tools.hpp"
#include "diagnose/demangle.hpp"
#include "diagnose/objects/code_scan.hpp"
#include "diagnose/objects/link_set.hpp"
#include "diagnose/wording.hpp"
#include "exec/parallel.hpp"
#include "format/diagnosis_data.hpp"

#include <algorithm>

namespace buildprobe::objects {
namespace {

/// A file is read whole.
constexpr std::uint64_t max_object_file_size = std::uint64_t{2} << 30U;

std::string bytes_of(const std::string& path, const std::string& name) {
  if (file_state(path).size > max_object_file_size)
    throw InputError({name}, "the file is larger than 2 GiB");
  std::optional<std::string> bytes = read_file(to_path(path));
  if (!bytes)
    throw InputError({name}, "cannot read " + path);
  return std::move(*bytes);
}

} // namespace

bool is_object_file(const std::string& path) { return is_object_or_archive(leading_bytes(path)); }

std::vector<std::size_t> ObjectAudit::add(const std::string& path, const std::string& name,
                                          const std::optional<Words>& allowed) {
  const std::string bytes = bytes_of(path, name);
  const auto members = parse_archive(bytes, name);
  if (!members) {
    entries_.push_back({parse_object(bytes, name), name, path});
    entries_.back().object.allowed = allowed;
    return {entries_.size() - 1};
  }
  std::vector<std::size_t> indices;
  for (const ArchiveMember& member : *members) {
    Entry entry{{.name = format_text("{}({})", name, member.name)}, name};
    // Members may share a name, so a tool could not be told which one to read.
    if (member.bytes) {
      entry.path = path_text(scratch_.path() / format_text("{}.o", entries_.size()));
      write_file(to_path(entry.path), *member.bytes);
    } else {
      entry.path = path_text(to_path(path).parent_path() / to_path(member.name));
    }
    const std::string content = bytes_of(entry.path, entry.object.name);
    if (is_object_or_archive(content) && !content.starts_with("!<"))
      entry.object = parse_object(content, entry.object.name);
    else
      entry.object.obstacle = "only the objects in a static library are read";
    indices.push_back(entries_.size());
    entries_.push_back(std::move(entry));
  }
  return indices;
}

bool ObjectAudit::may_leak() const {
  const auto is_weak_function = [](const Piece& piece) { return piece.is_code && piece.binding == Binding::weak; };
  return std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    const ObjectFile& object = entry.object;
    return !object.initialisers.empty() || object.definitions.contains("main") ||
           std::any_of(object.pieces.begin(), object.pieces.end(), is_weak_function);
  });
}

void ObjectAudit::disassemble(const Words& baseline_features) {
  const InstructionTable table = builtin_instruction_table();
  parallel_for(entries_.size(), jobs_, [&](std::size_t index) {
    Entry& entry = entries_[index];
    if (entry.object.code_sections.empty())
      return;
    const Binary binary{.path = entry.path, .arch = entry.object.arch};
    const auto scan_into = [&](Entry& scanned) {
      CodeScan scan(table, baseline_features, scanned.object);
      const LineSink read = [&](std::string_view line, std::uint64_t) { scan.read(line); };
      BinaryTools(runner_).disassemble(binary, read, scanned.disassembler);
      scan.finish();
      scanned.has_unknown_instructions = scan.has_unknown_instructions();
    };
    try {
      Entry second = entry;
      second.disassembler = Disassembler::llvm;
      scan_into(entry);
      if (entry.has_unknown_instructions && has_second_disassembler(binary)) {
        scan_into(second);
        if (!second.has_unknown_instructions)
          entry = std::move(second);
      }
    } catch (const InputError& error) {
      // The path may be that of a member's scratch copy.
      throw InputError(replace_all(error.what(), entry.path, entry.object.name));
    }
  });
}

Findings ObjectAudit::leaks(const std::vector<std::vector<std::size_t>>& links, const std::string& baseline) const {
  std::vector<Leak> found;
  for (const std::vector<std::size_t>& link : links) {
    std::vector<const ObjectFile*> objects;
    objects.reserve(link.size());
    for (const std::size_t index : link)
      objects.push_back(&at(index));
    const LinkSet set(objects);
    for (const std::vector<Leak>& more : {shared_function_leaks(set, catalog_), initialiser_leaks(set)})
      found.insert(found.end(), more.begin(), more.end());
    for (const Leak& leak : unchecked_call_leaks(set, catalog_))
      if (std::none_of(found.begin(), found.end(), [&](const Leak& other) { return other.code == leak.code; }))
        found.push_back(leak);
  }
  std::map<std::string, std::string> commands;
  for (const Entry& entry : entries_)
    if (std::any_of(found.begin(), found.end(), [&](const Leak& leak) { return leak.code.object == &entry.object; })) {
      const std::string& path = entry.object.name == entry.file ? entry.path : entry.file;
      const Words command =
          BinaryTools::disassembly_command({.path = path, .arch = entry.object.arch}, entry.disassembler);
      commands[entry.object.name] = quote_command(concat(command, {"-C", "-r"}));
    }
  return leak_findings(found, baseline, commands);
}

Findings ObjectAudit::wide_code(const std::string& baseline) const {
  constexpr std::size_t functions_in_evidence = 10;
  struct WideCode {
    Words lines;
    std::set<std::string> features;
  };
  std::map<std::string, WideCode> by_file;
  for (const Entry& entry : entries_)
    for (const Piece& piece : entry.object.pieces) {
      Words features;
      for (const auto& use : piece.uses)
        features.push_back(use.first);
      if (features.empty())
        continue;
      by_file[entry.file].features.insert(features.begin(), features.end());
      by_file[entry.file].lines.push_back(format_text("{}: {}", demangle(piece.name), join(features, ", ")));
    }
  Findings findings;
  for (const auto& [file, code] : by_file)
    findings.push_back({.code = "above-baseline",
                        .severity = Severity::note,
                        .message = format_text("{} uses {}, which {} lacks, in {}", file,
                                               listing({code.features.begin(), code.features.end()}), baseline,
                                               counted(code.lines.size(), "function")),
                        .fix = "Nothing, if its functions are called only after a check of the CPU",
                        .evidence = limited_lines(code.lines, functions_in_evidence)});
  Words partly_read;
  for (const Entry& entry : entries_)
    if (entry.has_unknown_instructions)
      append_new(partly_read, {entry.file});
  for (const std::string& file : partly_read)
    findings.push_back(unknown_instructions_finding(file));
  return findings;
}

Findings ObjectAudit::unexamined() const {
  constexpr std::size_t objects_in_message = 5;
  std::map<std::string, Words> by_obstacle;
  for (const Entry& entry : entries_)
    if (!entry.object.obstacle.empty())
      by_obstacle[entry.object.obstacle].push_back(entry.object.name);
  Findings findings;
  for (const auto& [obstacle, names] : by_obstacle)
    findings.push_back({.code = "not-examined",
                        .severity = Severity::note,
                        .message = format_text("{} {} not examined: {}", listing(names, objects_in_message),
                                               names.size() == 1 ? "was" : "were", obstacle),
                        .fix = contains(obstacle, "-flto") ? "Look at a build without LTO" : ""});
  return findings;
}

} // namespace buildprobe::objects
