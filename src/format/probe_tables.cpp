#include "format/probe_tables.hpp"

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/format.hpp"
#include "format/detection_tables.hpp"
#include "format/template_tables.hpp"
#include "model/language.hpp"
#include "model/macro_tests.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

// Far above any real use, so that a mistake in a generated file is refused rather than run for days.
constexpr std::size_t max_probes = 10'000;
constexpr int max_repeat = 100'000;
constexpr int max_timeout_seconds = 86'400;
constexpr int max_standard = 99; ///< A standard is named by the last two digits of its year.

bool is_probe_id(std::string_view id) {
  const auto is_allowed = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '_' || letter == '-' || letter == '.';
  };
  return !id.empty() && id.front() != '-' && std::all_of(id.begin(), id.end(), is_allowed);
}

bool source_exists(const Document& document, const std::string& path) {
  if (document.builtin())
    return builtin_content(path).has_value();
  return file_state(path).kind == FileState::Kind::file;
}

SourceFile read_source(const Document& document, const Fields& probe, const TomlValue& entry) {
  SourceFile source;
  std::string path = entry.text;
  if (entry.type == TomlValue::Type::table) {
    const Fields fields(entry, probe.file());
    fields.allow_only({"path", "flags", "plain", "shared"}, "a source");
    path = fields.required_text("path");
    source.flags = fields.words("flags");
    source.plain = fields.boolean("plain");
    source.shared = fields.text("shared");
    if (fields.has("shared") && !is_probe_id(source.shared))
      throw InputError(fields.where("shared"), "a shared library's name holds letters, digits, '_', '-' and '.'");
  } else if (entry.type != TomlValue::Type::text) {
    probe.refuse_type(entry, "sources", "paths or tables");
  }
  const Location where{probe.file(), entry.line};
  source.path = document.locate(path);
  if (!source_exists(document, source.path))
    throw InputError(where, format_text("the source '{}' is missing: there is no file {}", path, source.path));
  if (!document.builtin() &&
      starts_with_any(read_file(to_path(source.path)).value_or(""), {utf16_little_bom, utf16_big_bom}))
    throw InputError(where,
                     format_text("the source '{}' is UTF-16, which GCC and Clang cannot read; save it as UTF-8", path));
  const std::optional<Language> language = language_of_file(path);
  if (!language)
    throw InputError(
        where,
        format_text("'{}' is no source file: its suffix is not .c, .S, .cpp, .cc, .cxx, .cu, .f, .F, .f90 or .F90",
                    path));
  source.language = *language;
  return source;
}

Candidate read_candidate(const Fields& probe, const TomlValue& entry) {
  Candidate candidate;
  if (entry.type == TomlValue::Type::list) {
    candidate.flags = probe.words_of(entry, "candidates");
    if (!candidate.flags.empty())
      candidate.dialect = candidate.flags.front().starts_with('/') ? DialectId::cl : DialectId::gnu;
    return candidate;
  }
  if (entry.type != TomlValue::Type::table)
    probe.refuse_type(entry, "candidates", "lists of flags or tables");
  const Fields fields(entry, probe.file());
  fields.allow_only({"flags", "link_flags", "libraries", "compilers", "arch", "os", "dialect", "vendors"},
                    "a candidate");
  candidate = {fields.words("flags"),       fields.words("link_flags"),
               fields.words("libraries"),   known_words(fields, "compilers"),
               known_words(fields, "arch"), known_words(fields, "os")};
  if (fields.has("dialect"))
    candidate.dialect = fields.named("dialect", DialectId::gnu);
  candidate.vendors = fields.words("vendors");
  return candidate;
}

Symptom read_symptom(const Fields& fields) {
  fields.allow_only({"match", "cause", "code", "message", "fix"}, "a symptom");
  return {fields.required_text("match"), fields.named("cause", Cause::none), fields.text("code"),
          fields.text("message"), fields.text("fix")};
}

void read_inputs(const Document& document, const Fields& fields, Probe& probe) {
  probe.code = fields.text("code");
  for (const TomlValue& entry : fields.list("sources"))
    probe.sources.push_back(read_source(document, fields, entry));
  const Language implied = probe.sources.empty() ? Language::c : probe.sources.front().language;
  probe.language = fields.named("language", implied);
  for (const std::string& folder : fields.words("include_dirs")) {
    probe.include_dirs.push_back(document.locate(folder));
    if (!document.builtin() && file_state(probe.include_dirs.back()).kind != FileState::Kind::folder)
      throw InputError(fields.where("include_dirs"), format_text("the include folder '{}' is missing: there is no {}",
                                                                 folder, probe.include_dirs.back()));
  }
  if (probe.kind == ProbeKind::instruction_set && uses_language(probe, Language::fortran))
    throw InputError(probe.where, format_text("the instruction-set probe '{}' must be in C or C++", probe.id));
  probe.definitions = fields.words("definitions");
  probe.query = fields.words("query");
  if (probe.kind == ProbeKind::driver && probe.query.empty())
    throw InputError(probe.where, format_text("the driver probe '{}' has no `query`", probe.id));
  if (probe.kind != ProbeKind::driver && trim(probe.code).empty() && probe.sources.empty())
    throw InputError(probe.where, format_text("the probe '{}' has neither `code` nor `sources`", probe.id));
}

void read_run_keys(const Fields& fields, Probe& probe) {
  probe.repeat = fields.integer("repeat", 1, 1, max_repeat);
  probe.timeout_seconds = fields.number("timeout");
  if (probe.timeout_seconds && !(*probe.timeout_seconds > 0 && *probe.timeout_seconds <= max_timeout_seconds))
    throw InputError(fields.where("timeout"),
                     "'timeout' is in seconds, above 0 and at most " + std::to_string(max_timeout_seconds));
  probe.bench = fields.boolean("bench");
  if (probe.stage != Stage::run && (probe.repeat > 1 || probe.bench)) {
    const char* key = probe.bench ? "bench" : "repeat";
    throw InputError(fields.where(key), "this key needs `stage = \"run\"`");
  }
}

/// A C identifier, or a C++ name with its namespaces.
bool is_symbol_name(const std::string& name) { return is_identifier(replace_all(name, "::", "_")); }

/// The keys that make a project's own sources fit to be a probe.
void read_source_keys(const Fields& fields, Probe& probe) {
  probe.templates = fields.words("templates");
  probe.definitions_from = fields.words("definitions_from");
  probe.forbid_warnings = fields.boolean("forbid_warnings");
  probe.symbols = fields.words("symbols");
  for (const std::string& name : probe.symbols)
    if (!is_symbol_name(name))
      throw InputError(fields.where("symbols"),
                       format_text("'{}' is no name of a function or variable; write it without parameters", name));
  if (!probe.symbols.empty() && probe.stage == Stage::preprocess)
    throw InputError(fields.where("symbols"), "the preprocessor makes no symbols, so this key needs a later `stage`");
  for (const char* key : {"templates", "definitions_from", "forbid_warnings", "symbols"})
    if (fields.has(key) && probe.kind == ProbeKind::driver)
      throw InputError(fields.where(key), "a driver probe has no sources, so this key means nothing");
}

void read_value_keys(const Fields& fields, Probe& probe) {
  probe.value_prefix = fields.text("value_prefix");
  probe.value_is_triple = fields.boolean("value_is_triple");
  probe.value_from = fields.named("value_from", ValueSource::output);
  if (probe.value_from == ValueSource::output)
    return;
  const Location where = fields.where("value_from");
  const bool is_in_object = probe.value_from != ValueSource::link;
  if (probe.kind != ProbeKind::payload && probe.kind != ProbeKind::feature)
    throw InputError(where, "this key is only for the kinds `payload` and `feature`");
  if (probe.stage < (is_in_object ? Stage::compile : Stage::link))
    throw InputError(where, "this value needs a later `stage`");
  if (is_in_object && probe.value_prefix.empty())
    throw InputError(where, "this value needs a `value_prefix` to be found by");
}

/// The keys for libraries that have to be found before a probe is built.
void read_library_keys(const Fields& fields, Probe& probe) {
  probe.procedure = fields.text("procedure");
  probe.named_by = fields.words("named_by");
  probe.mpi = fields.boolean("mpi");
  probe.cross_check = fields.boolean("cross_check");
  if (fields.has("procedure") && (!is_identifier(probe.procedure) || probe.language != Language::c))
    throw InputError(fields.where("procedure"), "this key takes one name, such as \"dgemm\", in a probe written in C");
  if (probe.procedure.empty() != probe.named_by.empty())
    throw InputError(fields.where(), "`procedure` and `named_by` go together");
  if (probe.mpi && probe.needs.empty() && probe.language != Language::c)
    throw InputError(fields.where("mpi"), "in another language than C, this key needs `needs = [\"mpi\"]`");
  if (probe.cross_check && probe.needs.empty())
    throw InputError(fields.where("cross_check"), "a cross-check is asked along with its `needs`, and this has none");
}

Probe read_probe(const Document& document, const TomlValue& table, const std::string& id) {
  const Fields fields(table, document.path());
  fields.allow_only({"summary",
                     "kind",
                     "language",
                     "stage",
                     "code",
                     "sources",
                     "needs",
                     "arch",
                     "os",
                     "flags",
                     "link_flags",
                     "libraries",
                     "macro",
                     "candidates",
                     "include_dirs",
                     "definitions",
                     "standard",
                     "repeat",
                     "timeout",
                     "bench",
                     "symptoms",
                     "query",
                     "value_prefix",
                     "value_is_triple",
                     "value_from",
                     "unset_variables",
                     "detect",
                     "implies",
                     "cl_implies",
                     "symbols",
                     "forbid_warnings",
                     "procedure",
                     "named_by",
                     "mpi",
                     "cross_check",
                     "templates",
                     "definitions_from"},
                    "a probe");
  if (!is_probe_id(id))
    throw InputError(fields.where(),
                     format_text("'{}' is no probe id: an id holds letters, digits, '_', '-' and '.'", id));
  Probe probe{id, fields.where(), document.builtin(), fields.text("summary"), fields.named("kind", ProbeKind::payload)};
  probe.stage = fields.named("stage", Stage::link);
  read_inputs(document, fields, probe);
  read_run_keys(fields, probe);
  read_source_keys(fields, probe);
  probe.needs = fields.words("needs");
  probe.needs_where = fields.where("needs");
  read_library_keys(fields, probe);
  probe.arch = known_words(fields, "arch");
  probe.os = known_words(fields, "os");
  probe.flags = fields.words("flags");
  probe.link_flags = fields.words("link_flags");
  probe.libraries = fields.words("libraries");
  for (const std::string& library : probe.libraries)
    if (library.empty() || library.starts_with('-'))
      throw InputError(fields.where("libraries"),
                       format_text("'{}' is no library: write its name without -l", library));
  for (const TomlValue& entry : fields.list("candidates"))
    probe.candidates.push_back(read_candidate(fields, entry));
  probe.standard = fields.integer("standard", 0, 0, max_standard);
  probe.macro = fields.text("macro");
  if (fields.has("macro") && parse_macro_tests(probe.macro).empty())
    throw InputError(fields.where("macro"),
                     format_text("'{}' is no macro name; write NAME or NAME >= NUMBER, joined by 'or'", probe.macro));
  for (const Fields& symptom : fields.listed_tables("symptoms"))
    probe.symptoms.push_back(read_symptom(symptom));
  probe.unset_variables = fields.words("unset_variables");
  for (const std::string& name : probe.unset_variables)
    if (!is_identifier(name))
      throw InputError(fields.where("unset_variables"),
                       format_text("'{}' is no name of an environment variable", name));
  read_value_keys(fields, probe);
  read_detection(fields, probe);
  return probe;
}

bool is_toml_table(const TomlValue& value) { return value.type == TomlValue::Type::table; }

/// Whether the table is a key's value, mistaken for a list, and not a probe with a longer id.
bool is_misplaced_value(const TomlValue& table) {
  const auto is_probe_key = [](const TomlValue& member) {
    return is_toml_table(member) || is_one_of(member.key, {"code", "sources", "query", "features", "extends", "flags"});
  };
  if (table.key == "detect")
    return std::none_of(table.items.begin(), table.items.end(), is_probe_key);
  return is_one_of(table.key, {"symptoms", "candidates", "sources", "definitions"});
}

/// Ids hold dots, and TOML reads `[probe.x86.avx2]` as a table `avx2` within a table `x86`. This visits it under the
/// name "x86.avx2". That is safe because no key of a probe or baseline takes a table.
template <class Visit>
void visit_dotted(const TomlValue& table, const std::string& name, const Visit& visit) {
  if (std::none_of(table.items.begin(), table.items.end(), is_toml_table)) {
    visit(table, name);
    return;
  }
  TomlValue own{TomlValue::Type::table, table.line};
  for (const TomlValue& member : table.items) {
    if (is_toml_table(member) && !is_misplaced_value(member))
      visit_dotted(member, format_text("{}.{}", name, member.key), visit);
    else
      own.items.push_back(member);
  }
  if (!own.items.empty())
    visit(own, name);
}

template <class Visit>
void visit_section(const Document& document, std::string_view section, const Visit& visit) {
  const Fields root = document.root();
  std::set<std::string> names;
  for (const TomlValue& member : root.table(section).members()) {
    if (!is_toml_table(member))
      root.refuse_type(member, section, format_text("tables such as [{}.NAME]", section));
    visit_dotted(member, member.key, [&](const TomlValue& table, const std::string& name) {
      if (!names.insert(name).second)
        throw InputError({document.path(), table.line}, format_text("'{}' is defined twice", name));
      visit(table, name);
    });
  }
}

} // namespace

// The compilers are the ids of toolchain/compilers.cpp, which this folder may not use.
Words known_words(const Fields& fields, const std::string& key) {
  static const std::map<std::string, Words> known{
      {"compilers", {"gcc", "clang", "apple-clang", "clang-cl", "msvc", "tcc", "nvcc", "gfortran", "flang", "cc"}},
      {"arch",
       {"x86", "x86_64", "arm", "aarch64", "riscv32", "riscv64", "ppc", "ppc64", "ppc64le", "s390", "s390x",
        "loongarch64", "mips", "mips64", "sparc", "wasm32", "wasm64", "avr"}},
      {"os",
       {"linux", "android", "macos", "ios", "windows", "cygwin", "freebsd", "openbsd", "netbsd", "solaris", "aix",
        "emscripten", "wasi", "unix", "none"}}};
  const Words& choices = known.at(key);
  const std::string noun = key == "compilers" ? "compiler" : key;
  Words words = fields.words(key);
  for (const std::string& word : words)
    if (!has_word(choices, word))
      throw InputError(fields.where(key), format_text("unknown {} '{}'{} (choose from {})", noun, word,
                                                      suggestion(word, choices), join(choices, ", ")));
  return words;
}

void add_to_catalog(const Document& document, Catalog& catalog) {
  add_templates(document, catalog);
  visit_section(document, "probe", [&](const TomlValue& table, const std::string& id) {
    catalog.probes.insert_or_assign(id, read_probe(document, table, id));
    if (catalog.probes.size() > max_probes)
      throw InputError({document.path(), table.line}, format_text("there are more than {} probes", max_probes));
  });
  visit_section(document, "baselines", [&](const TomlValue& table, const std::string& name) {
    const Fields fields(table, document.path());
    fields.allow_only({"arch", "extends", "features", "flags"}, "a baseline");
    if (name == "native")
      throw InputError(fields.where(), "'native' always means this machine; give the baseline another name");
    catalog.baselines[name] = {name,
                               fields.where(),
                               known_words(fields, "arch"),
                               fields.text("extends"),
                               fields.words("features"),
                               fields.words("flags")};
  });
}

} // namespace buildprobe
