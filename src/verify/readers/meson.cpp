// A name reaches a Meson project as a property of a machine file, or as one of the project's options. The folder's
// introspection files have the options, the compilers and the scripts; cmd_line.txt names the machine files.
#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "model/language.hpp"
#include "toolchain/sources/machine_file.hpp"
#include "verify/readers/commands.hpp"
#include "verify/readers/meson_scripts.hpp"
#include "verify/readers/readers.hpp"

namespace buildprobe::verify {
namespace {

std::string option_text(const Json& value) {
  if (const bool* truth = std::get_if<bool>(&value.value))
    return format_text("{}", *truth);
  if (const long long* number = std::get_if<long long>(&value.value))
    return std::to_string(*number);
  Words elements;
  for (const Json& element : value.array())
    elements.push_back(element.text());
  return value.text() + join(elements, ",");
}

class MesonBuild : public ConfiguredBuild {
  using State = Arrival::State;

public:
  MesonBuild(const Folders& folders, CommandRunner& runner) : machine_file_(folders.output + "/meson.ini") {
    system = "Meson";
    folder = folders.build;
    const Json info = introspect("meson-info");
    if (option_text(info["error"]) == "true")
      throw unfinished_configure(folder);
    source_folder = info["directories"]["source"].text();
    const Json described = introspect("intro-compilers");
    for (const Language language : {Language::c, Language::cxx, Language::fortran})
      for (const Json& word : described["host"][info_of(language).meson_name]["exelist"].array())
        compilers[language].push_back(word.text());
    const Json options = introspect("intro-buildoptions");
    for (const Json& option : options.array())
      options_[option["name"].text()] = {option_text(option["value"]), option["section"].text() == "user"};
    read_scripts();
    read_machine_files();
    const std::string database = folder + "/compile_commands.json";
    if (!is_file(database))
      compiles.obstacle = "it has no compile_commands.json, which Meson writes only for Ninja";
    else if (file_state(folder + "/meson-private/coredata.dat").modified_ns > file_state(database).modified_ns)
      compiles.obstacle = "its options have changed since they were written; run `meson setup --reconfigure`";
    else
      add_database(read_json_file(database), compilers, compiles);
    Compiles all_edges;
    add_ninja_file(*this, "", "build.ninja", runner, all_edges);
    compiles.links = all_edges.links;
  }

  Arrival follow_name(const Expectation& expected) const override {
    const std::string& name = expected.name;
    if (!is_file(source_folder + "/meson.build"))
      return {State::unknown, format_text("the project's sources are no longer in {}", source_folder)};
    if (reads_.properties.has(name) || reads_.properties.has_any_exactly(expected.companions))
      return follow_property(expected);
    if (options_.contains(name))
      return follow_option(expected);
    return {State::unread, "no meson.build asks for that property, and the project has no such option",
            reads_.properties.advice_for(name)};
  }

  std::optional<Arrival> follow_argument(const std::string& argument) const override {
    const std::size_t equals = argument.find('=');
    if (!starts_with_any(argument, {"-D", "--"}) || equals == std::string::npos)
      return std::nullopt;
    Expectation expected{argument.substr(2, equals - 2), argument.substr(equals + 1)};
    if (argument.starts_with("--"))
      expected.name = replace_all(expected.name, "-", "_");
    if (options_.contains(expected.name))
      return follow_option(expected);
    if (argument.starts_with("--"))
      return std::nullopt;
    return Arrival{State::unread, "the project has no option " + expected.name,
                   "Use the project's own name in the profile's `arguments`"};
  }

private:
  struct MesonOption {
    std::string value;
    bool is_projects = false; ///< Meson reads the others itself.
  };

  Json introspect(const char* name) const { return read_json_file(format_text("{}/meson-info/{}.json", folder, name)); }

  void read_scripts() {
    Words scripts;
    const Json files = introspect("intro-buildsystem_files");
    for (const Json& file : files.array())
      if (file.text().ends_with("meson.build"))
        scripts.push_back(text_or_nothing(path_from(source_folder, file.text())));
    reads_ = meson_reads(scripts);
  }

  /// The lines are such as `native_file = ['/a.ini', '/b.ini']`.
  void read_machine_files() {
    const std::string record = text_or_nothing(folder + "/meson-private/cmd_line.txt");
    std::vector<MachineText> files;
    // Meson writes this at the end of every configure.
    const std::int64_t configured = file_state(folder + "/meson-info/meson-info.json").modified_ns;
    for (const char* kind : {"native_file = ", "cross_file = "})
      for (const std::string_view line : split_lines(record)) {
        if (!line.starts_with(kind))
          continue;
        for (const MesonString& string : meson_strings(line)) {
          const std::string path = path_from(folder, string.text);
          if (string.text.empty())
            continue;
          files.push_back({path, text_or_nothing(path)});
          if (!is_file(path))
            doubt_ = {State::unknown, format_text("its machine file {} is gone", path)};
          else if (is_generated(files.back().text) && file_state(path).modified_ns > configured)
            doubt_ = stale();
        }
      }
    MachineSections sections = parse_machine_files(files, environment_variable("HOME").value_or(""));
    properties_ = sections["properties"];
    for (const MachineText& file : files)
      if (is_generated(file.text))
        our_files_.push_back(file.path);
  }

  Arrival stale() const {
    return {State::stale, "this folder was configured from another run's meson.ini",
            "Run `meson setup --wipe` with " + quote_shell(machine_file_)};
  }

  Arrival follow_property(const Expectation& expected) const {
    if (doubt_)
      return *doubt_;
    const auto found = properties_.find(expected.name);
    if (found != properties_.end()) {
      const MachineValue& property = found->second;
      const std::string value = join(property.elements, " ");
      if (expected.is_met_by(value))
        return {};
      if (!has_word(our_files_, property.where.file))
        return {State::overridden,
                format_text("{}:{} sets it to \"{}\"", property.where.file, property.where.line, value),
                "Remove that line, or give buildprobe the same choice"};
    }
    if (!our_files_.empty())
      return stale();
    return {State::not_given, "this folder was configured without meson.ini",
            format_text("Run buildprobe with --emit meson, and give {} to `meson setup`", quote_shell(machine_file_))};
  }

  Arrival follow_option(const Expectation& expected) const {
    const std::string& name = expected.name;
    const MesonOption& option = options_.at(name);
    // A subproject's option is called PROJECT:NAME.
    if (option.is_projects && !reads_.options.has(replace_all(name.substr(name.find(':') + 1), "-", "_")))
      return {State::unread, format_text("the project declares the option {}, but no meson.build gets it", name),
              reads_.options.advice_for(name)};
    if (option.value != "auto" ? expected.is_met_by(option.value) : expected.value == "auto")
      return {};
    return {State::overridden, format_text("the option {} is \"{}\"", name, option.value),
            "Give `meson setup` every line of arguments.txt, and no other value for it"};
  }

  std::string machine_file_;
  std::map<std::string, MesonOption> options_;
  std::map<std::string, MachineValue> properties_;
  MesonReads reads_;
  Words our_files_;
  std::optional<Arrival> doubt_; ///< Why the machine files may no longer say what Meson read.
};

} // namespace

std::unique_ptr<ConfiguredBuild> read_meson_build(const Folders& folders, CommandRunner& runner) {
  return std::make_unique<MesonBuild>(folders, runner);
}

} // namespace buildprobe::verify
