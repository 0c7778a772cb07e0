#pragma once

#include "model/check_kind.hpp"
#include "model/probe.hpp"

namespace buildprobe {

struct Question {
  std::string text; ///< As typed.
  CheckKind kind = CheckKind::probe;
  std::string subject; ///< What precedes the `@`: the id, glob, flag, header, name, type, `TYPE.FIELD` and so on.
  std::string detail;  ///< What follows the `@`.
  /// It was typed as `runs(ID)`. Its result is that of ID.
  bool must_run = false;
  Language language = Language::c; ///< Whose compiler is asked. A probe names its own.
  Words headers;                   ///< To include, in order. Those of a header: question end with its subject.
  Words definitions;               ///< `NAME` or `NAME=VALUE`, which come before the headers.
  bool ignores_macro = false;      ///< It is about what a macro of the subject's name hides. No user can ask that.
};

/// An InputError at `where`, with a suggestion, names an unknown kind or probe id, or a glob that matches nothing.
Question parse_question(std::string_view text, const Catalog& catalog, const Location& where = {});
/// The ids that a glob takes on this target, sorted.
Words expand_glob(const std::string& pattern, const Catalog& catalog, const Target& target);
/// Refuses, as an InputError, needs that are misspelt or form a cycle.
void check_needs(const Catalog& catalog);

} // namespace buildprobe
