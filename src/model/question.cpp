#include "model/question.hpp"

#include "model/package_range.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr int max_needs_depth = 64;

struct QuestionForm {
  std::string_view prefix;
  QuestionKind kind;
  bool takes_detail;
  std::string_view example;
};

constexpr QuestionForm question_forms[] = {
    {"flag", QuestionKind::flag, false, "flag:-Wall"},
    {"cxxflag", QuestionKind::cxxflag, false, "cxxflag:-fno-rtti"},
    {"ldflag", QuestionKind::ldflag, false, "ldflag:-Wl,-z,now"},
    {"header", QuestionKind::header, false, "header:sys/epoll.h"},
    {"function", QuestionKind::function, false, "function:accept4"},
    {"symbol", QuestionKind::symbol, true, "symbol:O_CLOEXEC@fcntl.h"},
    {"sizeof", QuestionKind::size, true, "sizeof:off_t@sys/types.h"},
    {"library", QuestionKind::library, true, "library:m@cos"},
    {"package", QuestionKind::package, false, "package:libpng>=1.6"},
};

bool is_header_name(std::string_view name) { return !name.empty() && name.find_first_of("<>\"") == std::string::npos; }

bool is_type_name(std::string_view type) {
  return type.find_first_of(";{}#\"'\\") == std::string::npos && !contains_any(type, {"/*", "//"}) &&
         std::count(type.begin(), type.end(), '(') == std::count(type.begin(), type.end(), ')');
}

/// These parts are written into C source, where they must stay what they claim to be.
bool is_well_formed(const Question& question, bool has_detail) {
  const auto is_control = [](char letter) { return static_cast<unsigned char>(letter) < ' '; };
  if (trim(question.subject).empty() || std::any_of(question.text.begin(), question.text.end(), is_control))
    return false;
  switch (question.kind) {
  case QuestionKind::header: return is_header_name(question.subject);
  case QuestionKind::function: return is_identifier(question.subject);
  case QuestionKind::symbol: return is_identifier(question.subject) && is_header_name(question.detail);
  case QuestionKind::size: return is_type_name(question.subject) && (!has_detail || is_header_name(question.detail));
  case QuestionKind::library:
    return !question.subject.starts_with('-') && (!has_detail || is_identifier(question.detail));
  case QuestionKind::package: return parse_package_range(question.subject).has_value();
  default: return true;
  }
}

Question parse_prefixed(std::string_view text, std::size_t colon, const Location& where) {
  const std::string_view prefix = text.substr(0, colon);
  const std::string_view rest = text.substr(colon + 1);
  Words prefixes;
  for (const QuestionForm& form : question_forms) {
    prefixes.emplace_back(form.prefix);
    if (form.prefix != prefix)
      continue;
    const std::size_t at = form.takes_detail ? rest.find('@') : std::string::npos;
    Question question{std::string(text), form.kind, std::string(rest.substr(0, at)),
                      at == std::string::npos ? "" : std::string(rest.substr(at + 1))};
    if (!is_well_formed(question, at != std::string::npos))
      throw InputError(where,
                       "'" + question.text + "' is not a valid question; write it like " + std::string(form.example));
    if (is_one_of(prefix, {"flag", "cxxflag", "ldflag"}))
      split_words(rest, where);
    return question;
  }
  throw InputError(where, "unknown kind of question '" + std::string(prefix) + "' in '" + std::string(text) + "'" +
                              suggestion(prefix, prefixes));
}

void check_probe_id(const std::string& id, const Catalog& catalog, const Location& where) {
  if (catalog.probes.contains(id))
    return;
  Words ids;
  for (const auto& entry : catalog.probes)
    ids.push_back(entry.first);
  throw InputError(where, "unknown probe '" + id + "'" + suggestion(id, ids) +
                              (where.file.empty() ? " (--probes loads your own)" : ""));
}

/// Returns the length of the longest chain of needs below `probe`.
int visit_needs(const Probe& probe, const Catalog& catalog, Words& path, std::map<std::string, int>& depths) {
  if (const auto known = depths.find(probe.id); known != depths.end())
    return known->second;
  const Location& where = probe.needs_where.file.empty() ? probe.where : probe.needs_where;
  if (has_word(path, probe.id))
    throw InputError(where, "probes need each other in a cycle: " + join(path, " -> ") + " -> " + probe.id);
  path.push_back(probe.id);
  int depth = 0;
  for (const std::string& need : probe.needs) {
    const Question question = parse_question(need, catalog, where);
    if (question.kind == QuestionKind::glob)
      throw InputError(where, "a probe cannot need a glob such as '" + need + "'; name each probe");
    if (question.kind == QuestionKind::probe && path.size() <= max_needs_depth)
      depth = std::max(depth, 1 + visit_needs(catalog.probes.at(question.subject), catalog, path, depths));
  }
  if (depth > max_needs_depth || path.size() > max_needs_depth)
    throw InputError(where, "needs are nested more than " + std::to_string(max_needs_depth) + " deep");
  path.pop_back();
  return depths[probe.id] = depth;
}

} // namespace

Question parse_question(std::string_view text, const Catalog& catalog, const Location& where) {
  if (text.starts_with("runs(") && text.ends_with(')')) {
    const std::string id(trim(text.substr(5, text.size() - 6)));
    if (contains(id, ":"))
      throw InputError(where, "runs() takes a probe id, and '" + id + "' is answered without running anything");
    check_probe_id(id, catalog, where);
    if (catalog.probes.at(id).stage != Stage::run)
      throw InputError(where, "'" + id + "' has no run stage, so " + std::string(text) + " has no answer");
    return {std::string(text), QuestionKind::probe, id, "", true};
  }
  if (const std::size_t colon = text.find(':'); colon != std::string::npos)
    return parse_prefixed(text, colon, where);
  const std::string id(text);
  if (id.find_first_of("*?") == std::string::npos) {
    check_probe_id(id, catalog, where);
    return {id, QuestionKind::probe, id, ""};
  }
  const auto matches = [&](const auto& entry) { return glob_matches(id, entry.first); };
  if (std::none_of(catalog.probes.begin(), catalog.probes.end(), matches))
    throw InputError(where, "no probe matches '" + id + "' (`buildprobe list probes` shows them all)");
  return {id, QuestionKind::glob, id, ""};
}

Words expand_glob(const std::string& pattern, const Catalog& catalog, const Target& target) {
  Words ids;
  for (const auto& [id, probe] : catalog.probes)
    if (glob_matches(pattern, id) && applies_to(probe, target))
      ids.push_back(id);
  return ids;
}

void check_needs(const Catalog& catalog) {
  std::map<std::string, int> depths;
  Words path;
  for (const auto& entry : catalog.probes)
    visit_needs(entry.second, catalog, path, depths);
}

} // namespace buildprobe
