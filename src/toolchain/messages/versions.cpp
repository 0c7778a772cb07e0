// The banners in which tools give their names and versions.
#include "toolchain/messages.hpp"

#include <algorithm>
#include <cctype>

namespace buildprobe {
namespace {

struct LinkerBanner {
  std::string_view mark, name;
  bool takes_gnu_options;
};

/// mold and lld say that they are compatible with GNU ld, so they come first.
constexpr LinkerBanner linker_banners[] = {{"mold ", "mold", true},          {"LLD ", "lld", true},
                                           {"GNU gold ", "gold", true},      {"GNU ld ", "bfd", true},
                                           {"PROJECT:ld64-", "ld64", false}, {"PROJECT:ld-", "ld64", false},
                                           {"PROJECT:dyld-", "ld64", false}, {"Linker Version ", "link", false}};

std::string first_version_in(std::string_view text) {
  for (const std::string_view word : split(text, ' '))
    if (!word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) != 0)
      return std::string(word.substr(0, word.find_first_not_of("0123456789.")));
  return {};
}

} // namespace

std::string read_linker_identity(std::string_view output) {
  for (const std::string_view line : split_lines(output))
    for (const LinkerBanner& banner : linker_banners) {
      const std::size_t at = line.find(banner.mark);
      if (at == std::string::npos)
        continue;
      std::string_view rest = line.substr(at + banner.mark.size());
      // The packager's name and version may come first, in brackets.
      if (rest.starts_with('('))
        rest.remove_prefix(std::min(rest.find(')'), rest.size()));
      return std::string(trim(std::string(banner.name) + " " + first_version_in(rest)));
    }
  return {};
}

bool is_gnu_compatible_linker(std::string_view identity) {
  return std::any_of(std::begin(linker_banners), std::end(linker_banners), [&](const LinkerBanner& banner) {
    return banner.takes_gnu_options && identity.starts_with(banner.name);
  });
}

std::string read_nvcc_version(std::string_view output) {
  constexpr std::string_view mark = ", V"; // As in "release 12.4, V12.4.131".
  const std::size_t at = output.find(mark);
  return at == std::string::npos ? "" : first_version_in(output.substr(at + mark.size()));
}

} // namespace buildprobe
