// Three things tell what became of a name in a CMake folder. The cache has its value, and beside it the value that
// cache.cmake seeded, so a -D, a FORCE and an older run can be told apart. A plain set() hides an entry without a trace
// in the cache, so cache.cmake records those at the end of the configure. And the text of the scripts that the
// configure read shows whether anything could have read the name. A project that makes the decisions itself is
// given nothing, so its own values are held against the run's.
#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/wording.hpp"
#include "format/cmake_listfile.hpp"
#include "frontends/cmake/listfiles.hpp"
#include "model/language.hpp"
#include "verify/readers/cmake_generated.hpp"
#include "verify/readers/cmake_own_decisions.hpp"
#include "verify/readers/cmake_scripts.hpp"
#include "verify/readers/readers.hpp"

#include <algorithm>

namespace buildprobe::verify {
namespace {

class CMakeBuild : public ConfiguredBuild {
  using State = Arrival::State;

public:
  CMakeBuild(const Folders& folders, CommandRunner& runner)
      : cache_(parse_cmake_cache(read_text_file(to_path(folders.build + "/CMakeCache.txt")))),
        configure_again_("Configure it with -C " + quote_shell(folders.output + "/cache.cmake")) {
    system = "CMake";
    folder = folders.build;
    source_folder = cache_entry(cache_, "CMAKE_HOME_DIRECTORY");
    if (source_folder.empty() || !cache_.contains("CMAKE_GENERATOR"))
      throw InputError({folder + "/CMakeCache.txt"}, "this is not a cache that CMake wrote, or it was cut short");
    read_compilers();
    compiles = cmake_compiles(*this, cache_, runner);
    read_scripts();
    if (own_.has_module() || scripts_.calls_buildprobe())
      own_outputs = own_.read_outputs(folder, folders.output);
    look_for_later_changes();
    shadows_ = read_file(to_path(folder + "/CMakeFiles/buildprobe-shadows.txt"));
  }

  Arrival follow_name(const Expectation& expected) const override {
    const std::string& name = expected.name;
    const bool is_cached = cache_.contains(name);
    const bool is_own = own_.is_declared(name) || scripts_.calls_buildprobe();
    const Words own_values = is_own ? own_.values_of(expected.macro) : Words{};
    const auto agrees = [&](const std::string& value) {
      return expected.is_met_by(value) || value == quote_c(expected.value);
    };
    if (!own_values.empty() && std::none_of(own_values.begin(), own_values.end(), agrees))
      return differing_decision(name, own_values.front());
    if (own_values.empty() && is_cached && !expected.is_met_by(cache_.at(name).value))
      return differing_entry(name);
    if (const std::optional<Arrival> shadowed = find_shadow(expected))
      return *shadowed;
    if (!is_file(source_folder + "/CMakeLists.txt"))
      return {State::unknown, format_text("the project's sources are no longer in {}", source_folder)};
    if (!is_read(expected)) {
      if (scripts_.reads_environment(name))
        return {State::unknown, "the project reads the environment, of which CMake keeps no record"};
      return {State::unread, "no script that CMake ran reads it", scripts_.reads().advice_for(name)};
    }
    if (!is_cached && !is_own && !expected.is_off())
      return absent_entry();
    if (!is_cached && is_own && own_values.empty() && !expected.macro.empty())
      return {State::unknown, format_text("{} wrote no config.h that holds the value", decider())};
    if (!shadows_ && !scripts_.assignments(name, false).empty())
      return {State::unknown, "the project has a plain set() of that name, and nothing recorded whether it ran",
              configure_again_ + " and CMake 3.20 or later"};
    return {};
  }

  std::optional<Arrival> follow_argument(const std::string& argument) const override {
    const std::size_t equals = argument.find('=');
    if (!argument.starts_with("-D") || equals == std::string::npos)
      return std::nullopt;
    const Expectation expected{argument.substr(2, argument.find_first_of(":=") - 2), argument.substr(equals + 1)};
    const bool is_given = cache_.contains(expected.name) && expected.is_met_by(cache_.at(expected.name).value);
    if (is_given || !is_read(expected) || !scripts_.assignments(expected.name, true).empty())
      return follow_name(expected);
    return Arrival{State::not_given, "CMake was not given " + argument, "Pass it every line of arguments.txt"};
  }

private:
  /// A compiler that a toolchain file chose is not in the cache, only in CMake's description of it.
  void read_compilers() {
    const auto part = [&](const char* name) {
      return cache_entry(cache_, format_text("CMAKE_CACHE_{}_VERSION", name));
    };
    for (const Language language : {Language::c, Language::cxx, Language::fortran}) {
      const std::string& spelling = info_of(language).cmake_name;
      const std::string file = format_text("{}/CMakeFiles/{}.{}.{}/CMake{}Compiler.cmake", folder, part("MAJOR"),
                                           part("MINOR"), part("PATCH"), spelling);
      const std::string name = "CMAKE_" + spelling + "_COMPILER";
      for (const ListfileCall& call : parse_listfile(text_or_nothing(file))) {
        if (call.arguments.size() == 2 && call.arguments[0].text == name)
          compilers[language] = {call.arguments[1].text};
        else if (call.arguments.size() == 2 && call.arguments[0].text == name + "_ARG1" && compilers.contains(language))
          append(compilers[language], split_words(call.arguments[1].text, {file, call.line}));
      }
    }
  }

  void read_scripts() {
    constexpr int most_entries = 200'000;
    Words inputs = cmake_inputs(folder, cache_);
    if (inputs.empty())
      inputs = cmake::find_listfiles(to_path(source_folder), most_entries);
    const std::string modules = cache_entry(cache_, "CMAKE_ROOT");
    for (const std::string& path : std::set<std::string>(inputs.begin(), inputs.end())) {
      const std::string text = text_or_nothing(path);
      const bool is_module = !modules.empty() && lies_under(path, modules);
      if (is_generated(text) && path.ends_with(".cmake"))
        own_.add_module(text);
      if (is_generated(text) || path == folder + "/CMakeCache.txt" || lies_under(path, folder + "/CMakeFiles"))
        continue;
      if (path.ends_with(".cmake") || path.ends_with("/CMakeLists.txt"))
        scripts_.add_script(path, text, is_module || path.ends_with("/BuildprobeRun.cmake"));
      else if (!is_module && !path.ends_with(".toml")) // buildprobe_run() has the configure depend on its profiles.
        scripts_.add_template(text);
    }
  }

  /// A configure that fails saves the cache, and leaves the build files of the last one that did not.
  void look_for_later_changes() {
    const bool is_ninja = contains(cache_entry(cache_, "CMAKE_GENERATOR"), "Ninja");
    const std::string generated = folder + (is_ninja ? "/build.ninja" : "/Makefile");
    // The times of a copied folder tell nothing.
    std::error_code error;
    if (!is_file(generated) ||
        !fs::equivalent(to_path(folder), to_path(cache_entry(cache_, "CMAKE_CACHEFILE_DIR")), error))
      return;
    const auto is_later = [&](const std::string& path) {
      return file_state(path).modified_ns > file_state(generated).modified_ns;
    };
    Words scripts;
    for (const std::string& path : cmake_inputs(folder, cache_))
      if (!lies_under(path, folder) && is_later(path) && !is_generated(text_or_nothing(path)))
        append_new(scripts, {shown_path(path, source_folder)});
    constexpr std::size_t scripts_in_message = 3;
    if (is_later(folder + "/CMakeCache.txt"))
      findings.push_back({.code = "stale-build",
                          .message = "The build files are older than CMakeCache.txt, so the last configure failed or "
                                     "the cache was edited. The compiles are those of an earlier configure",
                          .fix = configure_again_ + ", and see that it ends without an error"});
    else if (!scripts.empty())
      findings.push_back(
          {.code = "not-examined",
           .severity = Severity::note,
           .message = format_text("The latest changes to {} could not be examined: the build files are older",
                                  listing(scripts, scripts_in_message)),
           .fix = configure_again_});
  }

  bool is_read(const Expectation& expected) const {
    const std::string& name = expected.name;
    // CMake itself reads these, the last two in find_package(NAME).
    if (name.starts_with("CMAKE_") || name == "BUILD_SHARED_LIBS")
      return true;
    if ((name.ends_with("_ROOT") || name.ends_with("_DIR")) && scripts_.reads().has(name.substr(0, name.rfind('_'))))
      return true;
    return scripts_.reads().has(name) || scripts_.reads().has_any_exactly(expected.companions);
  }

  /// " at FILE:LINE", or nothing.
  std::string places_of(const std::string& name, bool forced) const {
    constexpr std::size_t most_places = 3;
    Words places;
    for (const Location& where : scripts_.assignments(name, forced))
      places.push_back(format_text("{}:{}", shown_path(where.file, source_folder), where.line));
    return places.empty() ? "" : " at " + listing(places, most_places);
  }

  std::string decider() const { return own_.has_module() ? "the exported module" : "buildprobe_run()"; }

  Arrival differing_decision(const std::string& name, const std::string& value) const {
    std::string cause = format_text("{} gave it {}", decider(), value.empty() ? "no value" : value);
    if (cache_.contains(name))
      cause += format_text(", with \"{}\" in the cache", cache_.at(name).value);
    return {State::overridden, cause,
            format_text("The configure prints its reason. Give `buildprobe run` the build's compiler, flags, baseline "
                        "and choices{}",
                        own_.has_module() ? ", and see that `buildprobe export --check` passes" : "")};
  }

  Arrival absent_entry() const {
    if (own_.has_module() && !cache_.contains("_BUILDPROBE_NAMES"))
      return {State::not_given,
              "the exported module lacks that name, and the folder was configured without cache.cmake",
              "Run `buildprobe export` again. " + configure_again_ + " if the module is another project's"};
    if (cache_.contains("_BUILDPROBE_NAMES"))
      return {State::stale, "this folder was configured from another run's cache.cmake", configure_again_};
    return {State::not_given, "this folder was configured without cache.cmake", configure_again_ + ", afresh"};
  }

  Arrival differing_entry(const std::string& name) const {
    const std::string& value = cache_.at(name).value;
    const auto seeded = cache_.find("_BUILDPROBE_SEEDED_" + name);
    const bool was_seeded = seeded != cache_.end();
    const std::string names = cache_entry(cache_, "_BUILDPROBE_NAMES");
    if (!contains(";" + names + ";", ";" + name + ";") || (was_seeded && seeded->second.value == value))
      return absent_entry();
    const std::string places = places_of(name, true);
    const bool is_typed = contains(cache_.at(name).help, "specified on the command line");
    if (is_typed || (!was_seeded && places.empty()))
      return {State::overridden, format_text("the cache has \"{}\", from a -D or an earlier configure", value),
              format_text("Configure with -U{0} and no -D{0}, or give buildprobe the same choice", name)};
    return {State::overridden, format_text("the project forces it to \"{}\"{}", value, places),
            "Meet the project's own condition, or make the profile follow it"};
  }

  /// Each line of the record has a name, a source folder and the value that the name had at the end of that folder.
  std::optional<Arrival> find_shadow(const Expectation& expected) const {
    if (!shadows_)
      return std::nullopt;
    Words folders;
    std::string value;
    for (const std::string_view line : split_lines(*shadows_))
      if (const auto fields = split(line, '\t');
          fields.size() == 3 && fields[0] == expected.name && !expected.is_met_by(fields[2])) {
        folders.emplace_back(fields[1]);
        value = fields[2];
      }
    if (folders.empty())
      return std::nullopt;
    Arrival arrival{State::overridden,
                    format_text("the project hides it with \"{}\"{}", value, places_of(expected.name, false)),
                    "Meet the project's own condition, or make the profile follow it"};
    const auto is_shadowed = [&](const std::string& file) {
      return std::any_of(folders.begin(), folders.end(), [&](const auto& one) { return lies_under(file, one); });
    };
    const Words users = scripts_.users_of(expected.name);
    if (!has_word(folders, source_folder) && !std::all_of(users.begin(), users.end(), is_shadowed)) {
      arrival.state = State::overridden_in_part;
      arrival.cause += ", for " + shown_path(folders.front(), source_folder);
    }
    return arrival;
  }

  CMakeCacheFile cache_;
  std::string configure_again_;
  CMakeScripts scripts_;
  OwnDecisions own_;
  std::optional<std::string> shadows_;
};

} // namespace

std::unique_ptr<ConfiguredBuild> read_cmake_build(const Folders& folders, CommandRunner& runner) {
  return std::make_unique<CMakeBuild>(folders, runner);
}

} // namespace buildprobe::verify
