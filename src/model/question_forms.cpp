#include "model/question_forms.hpp"

#include "base/format.hpp"
#include "model/package_range.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// What may follow an `@`.
enum class Detail { none, function, headers };

struct QuestionForm {
  std::string_view prefix;
  CheckKind kind;
  Detail detail;
  std::string_view example;
  Language language = Language::c;
};

constexpr QuestionForm question_forms[] = {
    {"flag", CheckKind::compiler_flag, Detail::none, "flag:-Wall"},
    {"cxxflag", CheckKind::compiler_flag, Detail::none, "cxxflag:-fno-rtti", Language::cxx},
    {"fflag", CheckKind::compiler_flag, Detail::none, "fflag:-fimplicit-none", Language::fortran},
    {"ldflag", CheckKind::linker_flag, Detail::none, "ldflag:-Wl,-z,now"},
    {"header", CheckKind::header, Detail::headers, "header:sys/epoll.h"},
    {"cxxheader", CheckKind::header, Detail::headers, "cxxheader:optional", Language::cxx},
    {"function", CheckKind::function, Detail::none, "function:accept4"},
    {"symbol", CheckKind::symbol, Detail::headers, "symbol:O_CLOEXEC@fcntl.h"},
    {"decl", CheckKind::declaration, Detail::headers, "decl:fsync@unistd.h"},
    {"type", CheckKind::type, Detail::headers, "type:ssize_t@sys/types.h"},
    {"member", CheckKind::member, Detail::headers, "'member:struct stat.st_mtim@sys/stat.h'"},
    {"sizeof", CheckKind::type_size, Detail::headers, "sizeof:off_t@sys/types.h"},
    {"builtin", CheckKind::builtin, Detail::none, "builtin:__builtin_ctz"},
    {"attribute", CheckKind::attribute, Detail::none, "attribute:noinline or 'attribute:aligned(16)'"},
    {"library", CheckKind::library, Detail::function, "library:m@cos"},
    {"package", CheckKind::package, Detail::none, "package:libpng>=1.6"},
    {"program", CheckKind::program, Detail::none, "program:perl"},
};

bool is_header_name(std::string_view name) { return !name.empty() && name.find_first_of("<>\"") == std::string::npos; }

/// Whether it is C that cannot reach beyond the brackets that it is put in.
bool stays_in_brackets(std::string_view text) {
  std::string closers;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      at = text.find_first_of("\"\\", at + 1);
      if (at == std::string::npos || text[at] != '"')
        return false;
    } else if (letter == '(' || letter == '[') {
      closers += letter == '(' ? ')' : ']';
    } else if (letter == ')' || letter == ']') {
      if (!closers.ends_with(letter))
        return false;
      closers.pop_back();
    } else if (contains(";{}#'\\", {&letter, 1}) || starts_with_any(text.substr(at), {"/*", "//"})) {
      return false;
    }
  }
  return closers.empty();
}

bool is_type_name(std::string_view type) {
  return !trim(type).empty() && !contains(type, "\"") && stays_in_brackets(type);
}

/// As in `st_mtim.tv_nsec` or `entries[0].name`.
bool is_field_path(std::string_view path) {
  const auto is_field = [](std::string_view part) {
    return is_identifier(part.substr(0, part.find('['))) && stays_in_brackets(part);
  };
  const std::vector<std::string_view> parts = split(path, '.');
  return !path.empty() && std::all_of(parts.begin(), parts.end(), is_field);
}

bool is_attribute(const Question& question) {
  const AttributeName parts = attribute_name(question);
  return is_identifier(parts.name) && stays_in_brackets(parts.arguments) &&
         (!contains(question.subject, "(") || question.subject.ends_with(')'));
}

bool is_definition(std::string_view definition) {
  return is_identifier(definition_name(definition)) && stays_in_brackets(definition_value(definition));
}

/// These parts are written into C source, where they must stay what they claim to be.
bool is_well_formed(const Question& question, bool has_detail) {
  const auto is_control = [](char letter) { return static_cast<unsigned char>(letter) < ' '; };
  if (trim(question.subject).empty() || std::any_of(question.text.begin(), question.text.end(), is_control) ||
      !std::all_of(question.headers.begin(), question.headers.end(), is_header_name) ||
      !std::all_of(question.definitions.begin(), question.definitions.end(), is_definition))
    return false;
  switch (question.kind) {
  case CheckKind::function:
  case CheckKind::builtin: return is_identifier(question.subject);
  case CheckKind::symbol:
  case CheckKind::declaration: return is_identifier(question.subject) && !question.headers.empty();
  case CheckKind::type:
  case CheckKind::type_size: return is_type_name(question.subject);
  case CheckKind::member: return is_type_name(member_name(question).type) && is_field_path(member_name(question).field);
  case CheckKind::attribute: return is_attribute(question);
  case CheckKind::library: return !question.subject.starts_with('-') && (!has_detail || is_identifier(question.detail));
  case CheckKind::package: return parse_package_range(question.subject).has_value();
  default: return true;
  }
}

/// Where the subject ends. A folder's name may hold an `@`, as in /opt/openssl@3/include/openssl/ssl.h.
std::size_t find_detail(const QuestionForm& form, std::string_view rest) {
  if (form.detail == Detail::none)
    return std::string::npos;
  const bool is_absolute = rest.starts_with('/') || rest.find(':') == 1;
  if (form.kind != CheckKind::header || !is_absolute)
    return rest.find('@');
  const std::size_t suffix = rest.find(".h@");
  return suffix == std::string::npos ? suffix : rest.find('@', suffix);
}

void add_headers_and_definitions(std::string_view list, Question& question) {
  for (const std::string_view part : split(list, ',')) {
    const std::string_view item = trim(part);
    if (item.starts_with("-D"))
      question.definitions.emplace_back(item.substr(2));
    else
      question.headers.emplace_back(item);
  }
}

Question question_of_form(const QuestionForm& form, std::string_view text, const Location& where) {
  const std::string_view rest = text.substr(form.prefix.size() + 1);
  const std::size_t at = find_detail(form, rest);
  const bool has_detail = at != std::string::npos;
  Question question{.text = std::string(text),
                    .kind = form.kind,
                    .subject = std::string(rest.substr(0, at)),
                    .language = form.language};
  if (has_detail)
    question.detail = rest.substr(at + 1);
  if (has_detail && form.detail == Detail::headers)
    add_headers_and_definitions(question.detail, question);
  if (form.kind == CheckKind::header) {
    // `header:a.h,b.h` is how CMake's check_include_files would ask for `header:b.h@a.h`.
    const std::size_t before = question.headers.size();
    add_headers_and_definitions(question.subject, question);
    question.subject = question.headers.size() > before ? question.headers.back() : "";
  }
  if (!is_well_formed(question, has_detail))
    throw InputError(where, format_text("'{}' is not a valid question; write it like {}", text, form.example));
  // Refuses an unclosed quote.
  if (form.kind == CheckKind::compiler_flag || form.kind == CheckKind::linker_flag)
    split_words(rest, where);
  return question;
}

} // namespace

Question parse_prefixed_question(std::string_view text, std::size_t colon, const Location& where) {
  const std::string_view prefix = text.substr(0, colon);
  Words prefixes;
  for (const QuestionForm& form : question_forms) {
    if (form.prefix == prefix)
      return question_of_form(form, text, where);
    prefixes.emplace_back(form.prefix);
  }
  throw InputError(where,
                   format_text("unknown kind of question '{}' in '{}'{}", prefix, text, suggestion(prefix, prefixes)));
}

MemberName member_name(const Question& question) {
  const std::size_t dot = question.subject.find('.');
  if (dot == std::string::npos)
    return {question.subject, ""};
  return {question.subject.substr(0, dot), question.subject.substr(dot + 1)};
}

AttributeName attribute_name(const Question& question) {
  const std::string_view subject = question.subject;
  const std::size_t bracket = subject.find('(');
  AttributeName parts{std::string(trim(subject.substr(0, bracket)))};
  if (bracket != std::string::npos && subject.ends_with(')'))
    parts.arguments = trim(subject.substr(bracket + 1, subject.size() - bracket - 2));
  return parts;
}

std::string definition_name(std::string_view definition) {
  return std::string(definition.substr(0, definition.find('=')));
}

std::string definition_value(std::string_view definition) {
  const std::size_t sign = definition.find('=');
  return sign == std::string::npos ? "1" : std::string(definition.substr(sign + 1));
}

void add_new_definitions(Words& definitions, const Words& more) {
  for (const std::string& definition : more) {
    const auto has_name = [&](const std::string& other) {
      return definition_name(other) == definition_name(definition);
    };
    if (std::none_of(definitions.begin(), definitions.end(), has_name))
      definitions.push_back(definition);
  }
}

} // namespace buildprobe
