// libFuzzer targets for the parsers; BUILDPROBE_FUZZ_TARGET chooses one. Any input may be refused with an InputError.
// Every other exception, crash or hang is a fault, and so is a broken `require`.
#include "base/encoding.hpp"
#include "base/escapes.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "base/record.hpp"
#include "cache/fortran_scan.hpp"
#include "cache/include_scan.hpp"
#include "cache/link_closure.hpp"
#include "cache/linker_script.hpp"
#include "cache/loader_settings.hpp"
#include "cache/tool_closure.hpp"
#include "checks/source_form.hpp"
#include "diagnose/audit/disassembly.hpp"
#include "diagnose/audit/flush_trace.hpp"
#include "diagnose/audit/listings.hpp"
#include "diagnose/build_dir/slips.hpp"
#include "diagnose/log/line_stream.hpp"
#include "diagnose/log/log_diagnosis.hpp"
#include "diagnose/objects/code_scan.hpp"
#include "diagnose/objects/link_set.hpp"
#include "exec/jobserver.hpp"
#include "format/catalog_files.hpp"
#include "format/diagnosis_data.hpp"
#include "format/json.hpp"
#include "format/json_reader.hpp"
#include "format/probe_tables.hpp"
#include "format/resolved_profile.hpp"
#include "format/rule_tables.hpp"
#include "frontends/autoconf/checks.hpp"
#include "frontends/cmake/batches/kinds.hpp"
#include "frontends/cmake/batches/type_size.hpp"
#include "frontends/cmake/intercept/check_list.hpp"
#include "frontends/cmake/intercept/configure_log.hpp"
#include "frontends/cmake/intercept/prediction.hpp"
#include "frontends/cmake/intercept/recipe.hpp"
#include "frontends/cmake/logs/call_reader.hpp"
#include "frontends/cmake/logs/commands.hpp"
#include "frontends/cmake/logs/log_entry.hpp"
#include "frontends/cmake/logs/project_walk.hpp"
#include "frontends/meson/build_folder.hpp"
#include "invoke/script_files.hpp"
#include "model/question.hpp"
#include "model/template_filler.hpp"
#include "pipeline/draft/draft.hpp"
#include "probe/fortran/modules.hpp"
#include "probe/programs/object_symbols.hpp"
#include "probe/questions/macro_aliases.hpp"
#include "probe/remote/records.hpp"
#include "resolve/resolve.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"
#include "toolchain/isa_flags.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/messages/driver_plan.hpp"
#include "toolchain/messages/mpi.hpp"
#include "toolchain/sources/machine_file.hpp"
#include "toolchain/sources/sources.hpp"
#include "verify/readers/cmake_generated.hpp"
#include "verify/readers/cmake_scripts.hpp"
#include "verify/readers/commands.hpp"
#include "verify/readers/config_status.hpp"
#include "verify/readers/dry_run.hpp"
#include "verify/readers/meson_scripts.hpp"
#include "verify/target_attributes.hpp"

#include <algorithm>
#include <cstdlib>

namespace buildprobe {
namespace {

using Input = const std::string&;

void require(bool holds) {
  if (!holds)
    std::abort();
}

template <class Read>
void allow_refusal(Read read) {
  try {
    read();
  } catch (const InputError&) {
  }
}

Words owned_lines(Input input) {
  const auto lines = split_lines(input);
  return {lines.begin(), lines.end()};
}

fs::path scratch_path() {
  static const ScratchFolder folder;
  return folder.path();
}

std::string as_file(Input input) {
  write_file(scratch_path() / "input", input);
  return path_text(scratch_path() / "input");
}

void fuzz_condition(Input input) {
  static const Catalog catalog{.probes = {{"x86.avx2", {.stage = Stage::run}}, {"threads", {}}}};
  Profile profile;
  profile.options["A"] = {.name = "A", .when = {input, {"f", 1}}};
  profile.options["B"] = {.name = "B"};
  Report report;
  for (const auto& question : required_questions(profile, {}, catalog))
    report.probes[question] = {.builds = static_cast<Builds>(question.size() % 3), .value = "1.2"};
  const auto merge_nothing = [](const Words&) { return Words{}; };
  resolve(profile, {}, catalog, merge_nothing, report);
  require(!report.options.at("A").because.empty());
}

void fuzz_words(Input input) {
  const std::string shown = escape_terminal(input);
  require(valid_utf8(shown) == shown && !contains(shown, "\x1b"));
  jobserver_address(input);
  const Words words = split_words(decode_text(input, "f"));
  require(split_words(quote_command(words)) == words);
  Words regrouped;
  for (const auto& group : group_flags(words)) {
    role_of(group);
    argument_of(group);
    sharing_of(group, {.id = "gcc"}, words);
    leaves_plan_alone(group, {});
    append(regrouped, group);
  }
  require(regrouped == words);
  anchor_paths(words, "/folder");
  NamedPlaces places;
  const ReadResponseFile read_itself = [&](const std::string&) { return input; };
  add_places_of_flags(words, read_itself, places, places);
  const Words users_flags(words.begin(), words.begin() + static_cast<long>(words.size() / 3));
  for (const char* arch : {"x86_64", "arm", "aarch64", "riscv64", "ppc64le", "s390x"})
    require(!merge_isa_flags({.flags = users_flags, .target = {arch}}, words).empty());
  cmake_definitions(words);
}

void fuzz_compiler_output(Input input) {
  strip_escapes(input);
  kind_of_failure(input, Stage::link, {"cc", "-fpen=ink"});
  for (const std::string& line : added_messages(input, input.substr(input.size() / 2), {"-fpen"}))
    weigh_added_message(line, Stage::compile);
  classify_failure(input, Stage::compile);
  classify_failure(input, Stage::link);
  decisive_line(input);
  flag_complaints(input);
  undefined_symbols(input, true);
  traced_definition(input, "dgemm_");
  read_shown_command(input);
  read_driver_plan(input, {"/tmp/scratch"});
  refuses_unknown_flag(read_refusal(input, {"-fflag"}));
  read_include_folders(input);
  read_linker_folders(input);
  read_linker_identity(input);
  read_nvcc_version(input);
  decisive_words(input);
  first_error_in(input, "probe.c");
  blames_only_other_sources(input, {"probe.c", "1probe.c"}, "probe.c");
  source_messages(input);
  refuses_flag(general_messages(input), {"-Wl,--flag"});
  arch_of_triple(input);
  Compiler compiler{.macros = read_macros(input)};
  read_identity(compiler);
}

void fuzz_source(Input input) {
  const std::size_t headers = scan_includes(input).mentions.size();
  require(scan_fortran_includes(input).mentions.size() >= headers);
  const std::size_t half = input.size() / 2;
  require(module_order({std::string(input.substr(0, half)), std::string(input.substr(half))}).size() == 2);
  source_form(input);
  opening_headers(input);
  const std::string alias = alias_in_definition(input);
  require(contains(input, alias));
  cmake::labelled_strings(input, "label");
  const SourceText source(input);
  require(small_diff(input, edited(input, {})).empty());
  require(source.place_for_macro() <= source.place_for_include());
  source.calls_outside();
  const SourceMessage error{.fault = SourceFault::syntax, .lacks_semicolon = true};
  for (const SourceEdit& edit : edits_for_slip(source, error, source.token_at(2, 1, true)))
    small_diff(input, edited(input, {edit}));
  if (const auto form = cmake::type_size_form(input))
    cmake::labelled_size(form->main, "label");
}

void fuzz_check_list(Input input) {
  const auto checks = cmake::parse_check_list(input, "list");
  const std::string written = cmake::format_check_list(checks);
  try {
    require(cmake::parse_check_list(written, "list").size() == checks.size());
  } catch (const InputError&) {
    std::abort();
  }
  const cmake::UserInputs user{{"/source", "/source/build"}, {"-O2", "-Werror"}, {"-s"}};
  for (const auto& check : checks)
    cmake::generalised(cmake::localised(check, user), user);
}

/// One message from CMake, with `|` for its separator. Two fields of our own hold a recipe and the project's file.
void fuzz_cmake_call(Input input) {
  const cmake::Request request(replace_all(input, "|", "\x1f#\x1f"));
  parse_environment(input);
  try {
    const auto call = cmake::parse_call(request);
    const auto check = cmake::describe_test_project(call, request, {"/source", "/build"});
    cmake::predict_checks(check, call.result_variable, {{cmake::written_calls(request["project"])}},
                          [](const Words& headers) { return Words{headers.back()}; });
    cmake::log_event(call, check, request, true, request["project"], std::nullopt);
    const std::string& recorded = request["recipe"];
    const auto words = split(recorded, ' ');
    if (const auto recipe = cmake::decode_recipe(encode_record({words.begin(), words.end()}))) {
      cmake::transcript_of_success(*recipe, call, check, "", "");
      const Check made = cmake::make_check(*recipe, check, {"/source", "/build"}, {});
      for (const BatchKind& kind : cmake::batch_kinds())
        kind.key(made);
    }
  } catch (const cmake::NotUnderstood&) {
  }
}

void fuzz_log(Input input) {
  static const auto signatures = builtin_log_signatures();
  LogDiagnosis diagnosis(signatures, "log");
  stream_log_lines(as_file(input), [&](std::string_view line, std::uint64_t number) { diagnosis.read(line, number); });
  require(!diagnosis.findings().empty());
}

void fuzz_binary_listing(Input input) {
  static const InstructionTable instructions = builtin_instruction_table();
  const Words lines = owned_lines(input);
  universal_slices(lines);
  Binary binary;
  for (const auto read : {read_mach_o_commands, read_mach_o_symbols, read_pe_listing})
    allow_refusal([&] { read(lines, binary); });
  DisassemblyScan scan(instructions, "x86_64", {});
  for (const auto& line : lines)
    scan.read(line);
}

/// A program or shared library. What follows the line LISTING is the disassembly of any part of it.
void fuzz_linked_elf(Input input) {
  const std::string_view listing = std::string_view(input).substr(std::min(input.find("\nLISTING\n"), input.size()));
  const ElfImage image(as_file(input));
  elf_binary(image);
  StartCode code(image);
  for (const std::uint64_t initialiser : code.initialisers())
    trace_flush_to_zero(code, initialiser, [&](AddressRange) { return owned_lines(std::string(listing)); });
}

/// An object or a static library. What follows `mark` is the disassembly of each of its objects.
void fuzz_object(Input input) {
  static const InstructionTable instructions = builtin_instruction_table();
  static const Catalog catalog = load_catalog({});
  constexpr std::string_view mark = "\nLISTING\n";
  const std::string bytes = input.substr(0, input.find(mark));
  const auto members = objects::parse_archive(bytes, "a").value_or(std::vector<objects::ArchiveMember>{{"o", bytes}});
  std::vector<objects::ObjectFile> files;
  for (const objects::ArchiveMember& member : members) {
    files.push_back(objects::parse_object(member.bytes.value_or(""), member.name));
    objects::CodeScan scan(instructions, {}, files.back());
    for (const std::string_view line : split_lines(std::string_view(input).substr(bytes.size())))
      scan.read(line);
  }
  std::vector<const objects::ObjectFile*> link;
  link.reserve(files.size());
  for (const objects::ObjectFile& file : files)
    link.push_back(&file);
  const objects::LinkSet set(link);
  for (const auto& leaks : {objects::shared_function_leaks(set, catalog), objects::initialiser_leaks(set)})
    for (const objects::Leak& leak : leaks)
      require(leak.code->uses.contains(leak.feature));
}

/// The input stands for each file that `verify` reads in a build folder.
void fuzz_build_files(Input input) {
  verify::Compiles compiles;
  const std::string folder = path_text(scratch_path());
  verify::add_printed_compiles(input, folder, {{Language::c, {"ccache", "xcc"}}}, compiles);
  for (const verify::CompileUnit& unit : compiles.units)
    require(!unit.source.empty());
  for (const std::string& argument : verify::parse_config_status(input).arguments)
    verify::configure_assignment(argument);
  verify::rerun_inputs(input);
  verify::compile_recipes(input, input);
  verify::meson_reads({input}).options.has("USE_AVX2");
  verify::CMakeScripts scripts;
  scripts.add_script("CMakeLists.txt", input, false);
  scripts.reads().has("USE_AVX2");
  for (const std::string_view line : split_lines(input))
    verify::target_requests(line);
  verify::add_database(read_json(input, "compile_commands.json"), {}, compiles);
}

void fuzz_cmake_logs(Input input) {
  parse_cmake_cache(input);
  for (const auto parse : {cmake::parse_text_log, cmake::parse_yaml_log})
    for (const cmake::LogEntry& entry : parse(input))
      cmake::find_commands(entry.output, {{Language::c, {"cc"}}, {Language::cxx, {"ccache", "c++"}}});
  const std::string file = as_file(input);
  cmake::CallReader reader("");
  for (const ListfileCall& call : parse_listfile(input))
    reader.arguments({file + ":" + std::to_string(call.line) + " (" + call.name + ")"}, 0, call.arguments.size());
}

void fuzz_cmake_project(Input input) {
  const fs::path folder = scratch_path() / "walked";
  write_file(folder / "CMakeLists.txt", input);
  cmake::walk_project(path_text(folder), {{"HAVE_A", {"1"}}, {"HAVE_B", {""}}});
}

/// The input is both the log and the script that its line numbers point into.
void fuzz_config_log(Input input) {
  BuildFolder folder;
  autoconf::add_checks({autoconf::parse_config_log(input), autoconf::Script(input), "/build", "lib/"}, folder);
  for (const JournalEntry& entry : folder.journal.entries)
    require(entry.check.tested_flags.size() <= entry.check.all_flags().size());
}

void fuzz_meson_log(Input input) {
  BuildFolder folder;
  meson::add_checks(meson::parse_meson_log(input), folder);
  for (const JournalEntry& entry : folder.journal.entries)
    require(!entry.check.name.empty());
}

/// Whatever a project's file holds, the draft of it is a profile that loads.
void fuzz_cmake_options(Input input) {
  static const Catalog builtin = load_catalog({});
  const fs::path folder = scratch_path() / "project";
  write_file(folder / "CMakeLists.txt", input);
  write_file(folder / "draft.toml", draft_profile(folder, builtin).text);
  try {
    Catalog catalog = builtin;
    required_questions(load_profiles({path_text(folder / "draft.toml")}, catalog), {}, catalog);
  } catch (const InputError&) {
    require(false);
  }
}

void fuzz_library(Input input) {
  FileObserver files;
  Fingerprint fingerprint;
  add_link_inputs({.files = {as_file(input)}}, "linux", files, fingerprint);
  require(!fingerprint.empty());
  files_named_by_scripts({as_file(input)}, {}, {.folder = path_text(scratch_path())});
  add_tools({as_file(input)}, {}, files, fingerprint);
  require(!has_word(scan_linker_script(input).files, ""));
  for (const std::string& path : paths_in_loader_cache(input, "libc.so.6"))
    require(contains(input, path));
  write_file(scratch_path() / "etc" / "ld.so.conf", input);
  configured_folders(path_text(scratch_path()), files, fingerprint);
}

void fuzz_object_symbols(Input input) {
  for (const std::string& symbol : object_symbols(input).value_or(Words{})) {
    require(contains(input, symbol));
    is_symbol_of(symbol, "quill::dot", true);
  }
}

/// Lines are filled one by one, and which names they ask for does not depend on the answers.
void fuzz_template(Input input) {
  using Kind = TemplateValue::Kind;
  const TemplateValues none{{"A", {}}, {"B", {}}, {"C", {}}, {"D", {}}};
  const TemplateValues some{
      {"A", {Kind::on}}, {"B", {Kind::off}}, {"C", {Kind::text, "@A@"}}, {"D", {Kind::string, "\"\\"}}};
  for (const TemplateStyle style : {TemplateStyle::detect, TemplateStyle::cmake, TemplateStyle::cmake_at_only,
                                    TemplateStyle::meson, TemplateStyle::autoconf}) {
    const FilledTemplate empty = fill_template(input, style, none), filled = fill_template(input, style, some);
    require(split_lines(filled.text).size() == split_lines(input).size());
    require(std::ranges::equal(empty.uses, filled.uses, {}, &TemplateUse::name, &TemplateUse::name));
  }
}

void fuzz_machine_file(Input input) { parse_machine_files({{"cross.ini", input}}, "/home"); }

void fuzz_run_records(Input input) { parse_records(input, "results.txt"); }

void fuzz_profile(Input input) {
  const Document document(path_text(scratch_path() / "p.toml"), input, false);
  Catalog catalog;
  Profile profile;
  add_to_catalog(document, catalog);
  add_to_profile(document, profile);
  check_needs(catalog);
  required_questions(profile, {}, catalog);
}

void fuzz_resolved_profile(Input input) {
  const std::string written = resolved_profile_text(parse_resolved_profile(input, "profile.toml"));
  try {
    json_text(report_json(parse_resolved_profile(written, "profile.toml")));
  } catch (const InputError&) {
    std::abort();
  }
}

/// The checksum would turn away nearly every input, so the entry is tried with a right one too.
void fuzz_cache_entry(Input input) {
  Cache cache(scratch_path() / "cache");
  const fs::path entries = fs::directory_iterator(scratch_path() / "cache")->path();
  write_file(entries / "ledger", input);
  cache.statistics();
  decode_answer(input);
  if (const auto fields = decode_record(input))
    require(decode_record(encode_record(*fields)) == fields);
  for (const auto& entry : {input, Hasher().add("slot").add(digest_of(input)).digest() + "\n" + input}) {
    write_file(entries / "slot", entry);
    std::string why;
    const auto value = cache.load("slot", {}, &why);
    require(!value || contains(input, *value));
  }
}

} // namespace
} // namespace buildprobe

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace buildprobe;
  static const std::map<std::string, void (*)(Input)> targets{
      {"binary_listing", fuzz_binary_listing},
      {"build_files", fuzz_build_files},
      {"cache_entry", fuzz_cache_entry},
      {"check_list", fuzz_check_list},
      {"cmake_call", fuzz_cmake_call},
      {"cmake_logs", fuzz_cmake_logs},
      {"cmake_options", fuzz_cmake_options},
      {"cmake_project", fuzz_cmake_project},
      {"compiler_output", fuzz_compiler_output},
      {"condition", fuzz_condition},
      {"config_log", fuzz_config_log},
      {"library", fuzz_library},
      {"linked_elf", fuzz_linked_elf},
      {"log", fuzz_log},
      {"machine_file", fuzz_machine_file},
      {"meson_log", fuzz_meson_log},
      {"object", fuzz_object},
      {"object_symbols", fuzz_object_symbols},
      {"profile", fuzz_profile},
      {"resolved_profile", fuzz_resolved_profile},
      {"run_records", fuzz_run_records},
      {"source", fuzz_source},
      {"template", fuzz_template},
      {"words", fuzz_words},
  };
  static const auto target = targets.at(environment_variable("BUILDPROBE_FUZZ_TARGET").value_or(""));
  allow_refusal([&] { target(std::string(data, data + size)); });
  return 0;
}
