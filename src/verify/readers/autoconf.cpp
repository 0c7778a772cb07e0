// A name reaches configure as an argument, which config.status records, or from config.site, which config.log names.
// What configure then does with a shell variable shows only if it substitutes or caches it.
#include "base/format.hpp"
#include "base/quote.hpp"
#include "model/language.hpp"
#include "verify/readers/commands.hpp"
#include "verify/readers/config_status.hpp"
#include "verify/readers/dry_run.hpp"
#include "verify/readers/mentions.hpp"
#include "verify/readers/readers.hpp"

namespace buildprobe::verify {
namespace {

class AutoconfBuild : public ConfiguredBuild {
  using State = Arrival::State;

public:
  AutoconfBuild(const Folders& folders, CommandRunner& runner)
      : status_(parse_config_status(read_text_file(to_path(folders.build + "/config.status")))),
        site_file_(folders.output + "/config.site") {
    system = "Autoconf";
    folder = folders.build;
    if (status_.source_folder.empty())
      throw InputError({folder + "/config.status"},
                       "this is not a config.status that Autoconf wrote, or it was cut short");
    source_folder = path_from(folder, status_.source_folder);
    for (const Language language : {Language::c, Language::cxx, Language::fortran})
      if (const auto commands = simple_commands(status_.substitutions[info_of(language).compiler_variable]);
          !commands.empty())
        compilers[language] = commands.front();
    for (const std::string& argument : status_.arguments)
      if (const auto assignment = configure_assignment(argument))
        given_[assignment->first] = {assignment->second, argument};
    read_scripts();
    read_log();
    compiles = dry_run_compiles(*this, status_.source_folder, runner);
  }

  Arrival follow_name(const Expectation& expected) const override {
    const std::string& name = expected.name;
    if (const std::optional<Arrival> unread = find_unread(expected))
      return *unread;
    const auto given = given_.find(name);
    if (given != given_.end() && !expected.is_met_by(given->second.value))
      return overridden_by(given->second.argument);
    if (given == given_.end() && site_ == Site::stale)
      return {State::stale, "this folder was configured from another run's config.site", configure_again()};
    const bool was_given = given != given_.end() || site_ == Site::loaded;
    if (const std::optional<std::string> value = final_value(name)) {
      if (expected.is_met_by(*value))
        return {};
      if (was_given)
        return changed_to(*value);
    } else if (was_given) {
      return {};
    } else if (!starts_with_any(name, {"enable_", "with_"})) {
      return {State::unknown, "configure may have had it from the environment, of which it keeps no record"};
    }
    return {State::not_given, "this folder was configured without config.site", configure_again()};
  }

  std::optional<Arrival> follow_argument(const std::string& argument) const override {
    const Arrival not_given{State::not_given, "configure was not given " + argument,
                            "Pass it every line of arguments.txt"};
    const auto assignment = configure_assignment(argument);
    if (!assignment) {
      if (!argument.starts_with("--"))
        return std::nullopt;
      return has_word(status_.arguments, argument) ? Arrival{} : not_given;
    }
    const Expectation expected{assignment->first, assignment->second};
    const auto given = given_.find(expected.name);
    if (std::optional<Arrival> unread = find_unread(expected)) {
      if (unread->state == State::unread)
        unread->cause = "configure does not know " + argument;
      return unread;
    }
    if (given == given_.end() && site_ != Site::not_loaded && site_names_.has_exactly(expected.name))
      return follow_name(expected);
    if (given == given_.end() && !argument.starts_with("--") && makefiles_.has_exactly(expected.name))
      return Arrival{State::unknown, "its argument may be meant for make, which keeps no record of it"};
    return given == given_.end() ? not_given : follow_name(expected);
  }

private:
  struct Given {
    std::string value, argument;
  };
  enum class Site { not_loaded, loaded, stale };

  static void add_without_comments(const std::string& path, Mentions& mentions) {
    const std::string text = text_or_nothing(path);
    for (const std::string_view line : split_lines(text))
      if (!trim(line).starts_with('#'))
        mentions.add(line);
  }

  void read_scripts() {
    add_without_comments(source_folder + "/configure", configure_);
    for (const std::string_view package : split(status_.substitutions["subdirs"], ' '))
      if (!package.empty())
        add_without_comments(format_text("{}/{}/configure", source_folder, package), configure_);
    for (const std::string& file : status_.files)
      add_without_comments(path_from(folder, file.substr(0, file.find(':'))), makefiles_);
  }

  void read_log() {
    constexpr std::string_view loading = ": loading site script ";
    const std::string log = read_file(to_path(folder + "/config.log")).value_or("");
    for (const std::string_view line : split_lines(log)) {
      const std::size_t equals = line.find('=');
      if (equals != std::string_view::npos && is_identifier(line.substr(0, equals)) &&
          contains(line.substr(0, equals), "_cv_"))
        cached_[std::string(line.substr(0, equals))] = replace_all(line.substr(equals + 1), "'", "");
      if (const std::size_t found = line.find(loading); found != std::string_view::npos)
        read_site(path_from(folder, line.substr(found + loading.size())));
    }
  }

  /// `run` leaves a file alone whose text stays the same, so a newer one has other answers.
  void read_site(const std::string& path) {
    const std::string text = text_or_nothing(path);
    if (!is_generated(text))
      return;
    const bool is_newer = file_state(path).modified_ns > file_state(folder + "/config.status").modified_ns;
    site_ = is_newer || text != text_or_nothing(site_file_) ? Site::stale : Site::loaded;
    site_names_.add(text);
  }

  std::optional<Arrival> find_unread(const Expectation& expected) const {
    if (!is_file(source_folder + "/configure"))
      return Arrival{State::unknown, format_text("the project's sources are no longer in {}", source_folder)};
    if (configure_.has(expected.name) || configure_.has_any_exactly(expected.companions) ||
        cached_.contains(expected.name))
      return std::nullopt;
    if (makefiles_.has_exactly(expected.name) || makefiles_.has_any_exactly(expected.companions))
      return Arrival{State::unknown, "only the Makefiles read it, and make keeps no record of its variables"};
    return Arrival{State::unread, "configure does not mention it", configure_.advice_for(expected.name)};
  }

  std::optional<std::string> final_value(const std::string& name) const {
    for (const auto* values : {&status_.substitutions, &cached_})
      if (const auto found = values->find(name); found != values->end())
        return found->second;
    return std::nullopt;
  }

  std::string configure_again() const {
    return "Run buildprobe with --emit autoconf, and configure with CONFIG_SITE=" + quote_shell(site_file_);
  }

  static Arrival overridden_by(const std::string& argument) {
    return {State::overridden, "configure was given " + argument, "Leave that out, or give buildprobe the same choice"};
  }

  static Arrival changed_to(const std::string& value) {
    return {State::overridden, format_text("configure ended with \"{}\" for it", value),
            "Meet the project's own condition, or make the profile follow it"};
  }

  ConfigStatus status_;
  std::string site_file_;
  Site site_ = Site::not_loaded;
  std::map<std::string, Given> given_; ///< By variable. The last argument counts.
  std::map<std::string, std::string> cached_;
  Mentions configure_, makefiles_, site_names_;
};

} // namespace

std::unique_ptr<ConfiguredBuild> read_autoconf_build(const Folders& folders, CommandRunner& runner) {
  return std::make_unique<AutoconfBuild>(folders, runner);
}

} // namespace buildprobe::verify
