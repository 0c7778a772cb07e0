#pragma once

#include "probe/context.hpp"

// Links that are made only to learn something about libraries: what they define, and which file answers.
namespace buildprobe {

/// The part of a link that names some libraries. The flags come first.
struct LibraryLine {
  Words link_flags;
  Words libraries; ///< Without `-l`.

  bool empty() const { return link_flags.empty() && libraries.empty(); }
  /// As they stand on a command line of the gnu dialect.
  Words words() const;
};

/// Only the libraries that end the words can be told apart from the flags: an earlier one may lie between
/// `--whole-archive` and its counterpart, or be needed by an archive that is named by its path.
LibraryLine parse_library_line(const Words& words);
/// One line in which every library of `first` comes before those of `second`.
LibraryLine followed_by(const LibraryLine& first, const LibraryLine& second);

/// Whether the path is that of a static library.
bool is_archive(std::string_view path);
/// Whether both paths lead to one file.
bool is_same_file(const std::string& first, const std::string& second);

/// Links programs that do nothing but refer to functions, under the user's flags.
class LinkTrial {
public:
  /// With the C compiler, which the toolchain must have.
  explicit LinkTrial(const ProbeContext& probe_context);

  /// The same without the libraries in the user's flags, so that only those of a line can answer.
  LinkTrial isolated() const;
  ToolResult link(const Words& functions, const LibraryLine& line) const;
  /// Also makes the linker name the file that defines each function, if it is one that can: see `traced_definition`.
  ToolResult trace(const Words& functions, const LibraryLine& line) const;
  /// That file; empty if there is none, or the linker does not tell.
  std::string file_defining(const std::string& function, const LibraryLine& line) const;
  Words undefined_in(const ToolResult& linked) const;
  /// LIBS ends every link. So what one of its libraries needs can only follow a repeat of this.
  LibraryLine libs() const;
  /// The folders that the user's flags and LIBRARY_PATH name for libraries.
  Words named_folders() const;

  const ProbeContext& context;
  const Compiler& compiler;
  BaseFlags flags;
};

} // namespace buildprobe
