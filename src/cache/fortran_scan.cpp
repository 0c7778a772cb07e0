#include "cache/fortran_scan.hpp"

#include "base/files.hpp"
#include "base/format.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Case means nothing in a keyword, and in fixed form neither do blanks.
std::string as_keywords(std::string_view text) {
  std::string letters = to_lower(replace_all(text, "/**/", ""));
  std::erase_if(letters, [](char letter) { return contains(" \t\f\r", {&letter, 1}); });
  return letters;
}

void scan_fortran_line(std::string_view line, IncludeScan& scan) {
  const std::size_t quote = std::min(line.find_first_of("'\""), line.size());
  const std::string start = as_keywords(line.substr(0, quote));
  std::string_view statement = start;
  // A byte order mark, and the sentinels of lines that are compiled only with OpenMP, OpenACC, CUDA or debugging.
  for (const std::string_view mark : {"\xef\xbb\xbf", "!$", "c$", "*$", "!@acc", "!@cuf", "d", "0"})
    statement.remove_prefix(statement.starts_with(mark) ? mark.size() : 0);
  // The preprocessor may remove what stands before the keyword.
  const bool names_file = quote < line.size() && statement.ends_with("include");
  // With a sign it is an assignment, to a variable such as `included`.
  if (!names_file && (!statement.starts_with("include") || contains(statement, "=")))
    return;
  const std::size_t end = names_file ? line.find(line[quote], quote + 1) : std::string::npos;
  // A doubled quote stands for itself, and a backslash may start an escape.
  if (end == std::string::npos || line.substr(end + 1).starts_with(line[quote]) || contains(line.substr(0, end), "\\"))
    scan.opaque = scan.opaque || statement.starts_with("include");
  else
    scan.mentions.push_back({std::string(line.substr(quote + 1, end - quote - 1)), true});
}

} // namespace

bool may_expand_to_include(std::string_view definition) { return contains(as_keywords(definition), "include"); }

IncludeScan scan_fortran_includes(std::string_view source) {
  IncludeScan scan = scan_includes(source);
  const std::string spliced = replace_all(replace_all(source, "\\\r\n", ""), "\\\n", "");
  // Whether a backslash joins two lines depends on whether the source is preprocessed.
  for (const std::string_view text : {source, std::string_view(spliced)}) {
    for (const std::string_view line : split_lines(text)) {
      const std::string_view directive = trim(line).starts_with('#') ? trim(trim(line).substr(1)) : "";
      if (!directive.starts_with("define")) {
        scan_fortran_line(line, scan);
        continue;
      }
      const std::string_view definition = trim(directive.substr(std::string_view("define").size()));
      const std::size_t name_end = std::min(definition.find_first_of(" \t("), definition.size());
      scan.opaque = scan.opaque || may_expand_to_include(definition.substr(name_end));
    }
    if (spliced.size() == source.size())
      break;
  }
  return scan;
}

std::optional<Words> module_files_in(const std::string& folder) {
  Words names;
  std::error_code error;
  for (fs::directory_iterator entry(to_path(folder), error), end; !error && entry != end; entry.increment(error))
    if (is_one_of(to_lower(path_text(entry->path().extension())), {".mod", ".smod"}))
      names.push_back(path_text(entry->path().filename()));
  if (error)
    return std::nullopt;
  std::sort(names.begin(), names.end());
  return names;
}

std::string add_module_files(const Words& folders, FileObserver& files, Fingerprint& fingerprint) {
  for (const std::string& folder : files.existing_folders(folders, fingerprint)) {
    const std::optional<Words> names = module_files_in(folder);
    if (!names)
      return format_text("the modules in {} cannot be listed", folder);
    for (const std::string& name : *names)
      if (const std::string path = format_text("{}/{}", folder, name); files.is_file(path))
        fingerprint.emplace_back(path, files.digest(path));
  }
  return "";
}

} // namespace buildprobe
