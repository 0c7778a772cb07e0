// A symbol's name does not say which library has it: that differs between systems, and even between versions of glibc.
// So each usual library is added in turn, and kept if some undefined symbol goes away. It may bring needs of its own,
// so that is repeated until the link passes or a round gains nothing.
#include "probe/libraries/link_needs.hpp"

#include "probe/libraries/pkg_config.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// In the order of a link: each may need those after it. With -fopenmp the driver adds its own runtime, which is the
/// one that the rest of the program has.
constexpr std::string_view usual_needs = "-lgfortran,-lFortranRuntime -lFortranDecimal,-lflang_rt.runtime,-lquadmath,"
                                         "-lc++,-lstdc++,-lgomp,-fopenmp,-latomic,-lrt,-ldl,-lpthread,-lm";

/// What pkg-config knows of each library of the line, under the names that packages usually have.
std::vector<LibraryLine> lines_of_packages(const LinkTrial& trial, const LibraryLine& line) {
  std::vector<LibraryLine> lines;
  for (const std::string& word : line.words()) {
    std::string name = path_text(to_path(word).stem());
    if (word.starts_with("-l"))
      name = word.substr(2);
    else if (is_archive(word) && name.starts_with("lib"))
      name.erase(0, 3);
    else
      continue;
    for (const std::string& package : {name, "lib" + name}) {
      LibraryLine found = static_line_of_package(trial.context, trial.compiler, package);
      std::erase(found.libraries, name);
      if (!found.empty())
        lines.push_back(found);
    }
  }
  return lines;
}

class NeedSearch {
public:
  NeedSearch(const LinkTrial& trial, const Words& functions, const LibraryLine& line)
      : trial_(trial), functions_(functions), line_(line), offers_(lines_of_packages(trial, line)) {
    // The user may have named what it needs, but too early for the linker.
    for (const Words& group : group_flags(trial.flags.link))
      if (role_of(group) == FlagRole::library)
        offers_.push_back(parse_library_line(group));
    if (trial.compiler.dialect == DialectId::gnu)
      for (const std::string_view need : split(usual_needs, ','))
        offers_.push_back(parse_library_line(split_words(need)));
    taken_.resize(offers_.size());
  }

  std::optional<LibraryLine> find() {
    ToolResult linked = link();
    while (!linked.ok())
      if (!take_what_helps(linked))
        return std::nullopt;
    for (std::size_t index = 0; index < offers_.size(); ++index)
      if (taken_[index]) {
        taken_[index] = false;
        taken_[index] = !link().ok();
      }
    // A package's line may repeat itself, or name the library again under another name.
    LibraryLine fewest = needs();
    for (std::size_t index = 0; fewest.libraries.size() > 1 && index < fewest.libraries.size();) {
      LibraryLine fewer = fewest;
      fewer.libraries.erase(fewer.libraries.begin() + static_cast<std::ptrdiff_t>(index));
      if (trial_.link(functions_, followed_by(line_, fewer)).ok())
        fewest = fewer;
      else
        ++index;
    }
    return fewest;
  }

private:
  LibraryLine needs() const {
    LibraryLine all;
    for (std::size_t index = 0; index < offers_.size(); ++index)
      if (taken_[index])
        all = followed_by(all, offers_[index]);
    return all;
  }

  ToolResult link() const { return trial_.link(functions_, followed_by(line_, needs())); }

  /// One round, from the end, where the likeliest are. Returns whether it took any.
  bool take_what_helps(ToolResult& linked) {
    bool gained = false;
    for (std::size_t index = offers_.size(); index-- > 0 && !linked.ok();) {
      if (taken_[index])
        continue;
      taken_[index] = true;
      const ToolResult tried = link();
      const Words before = trial_.undefined_in(linked);
      const Words after = trial_.undefined_in(tried);
      const auto is_gone = [&](const std::string& symbol) { return !has_word(after, symbol); };
      // A link that names no symbol did not get that far: the offer is not installed.
      taken_[index] = tried.ok() || (!after.empty() && std::any_of(before.begin(), before.end(), is_gone));
      if (taken_[index]) {
        linked = tried;
        gained = true;
      }
    }
    return gained;
  }

  const LinkTrial& trial_;
  const Words& functions_;
  const LibraryLine& line_;
  std::vector<LibraryLine> offers_;
  std::vector<bool> taken_;
};

} // namespace

std::optional<LibraryLine> find_link_needs(const LinkTrial& trial, const Words& functions, const LibraryLine& line) {
  return NeedSearch(trial, functions, line).find();
}

std::string some_symbols(const Words& symbols) {
  constexpr std::ptrdiff_t most = 3;
  if (std::ssize(symbols) <= most)
    return join(symbols, ", ");
  return join({symbols.begin(), symbols.begin() + most}, ", ") + " and more";
}

} // namespace buildprobe
