#include "base/format.hpp"
#include "cache/cache.hpp"
#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "format/json.hpp"

namespace buildprobe {
namespace {

/// Rounded down to a tenth.
std::string in_mebibytes(std::uint64_t bytes) {
  constexpr std::uint64_t mebibyte = 1 << 20;
  const std::uint64_t tenths = bytes * 10 / mebibyte;
  return format_text("{}.{} MiB", tenths / 10, tenths % 10);
}

int run_cache(const Arguments& arguments) {
  const std::string action = arguments.operands.empty() ? "stats" : join(arguments.operands, " ");
  if (!is_one_of(action, {"stats", "clear"}))
    throw InputError(format_text("`cache` can do 'stats' or 'clear', not '{}'", action));
  Cache cache(settings_from(arguments).cache_folder);
  if (action == "clear" || arguments.has("clear"))
    cache.clear();
  const CacheStatistics statistics = cache.statistics();
  const std::string folder = path_text(cache.folder().value_or(""));
  if (arguments.has("json")) {
    const auto number = [](std::uint64_t value) { return Json{static_cast<long long>(value)}; };
    const Json folder_or_null = cache.enabled() ? Json{folder} : Json{};
    print_raw(json_text({Json::Object{{"format", {json_format}},
                                      {"folder", folder_or_null},
                                      {"entries", number(statistics.entries)},
                                      {"bytes", number(statistics.bytes)},
                                      {"limit_bytes", number(statistics.limit_bytes)},
                                      {"hits", number(statistics.hits)},
                                      {"misses", number(statistics.misses)}}}));
  } else if (!cache.enabled()) {
    print(Stream::results,
          "There is no cache: it is turned off, or its folder cannot be made or is not yours alone.\n");
  } else {
    print(Stream::results, format_text("folder   {}\nentries  {}\nsize     {} of {}\nhits     {}\nmisses   {}\n",
                                       folder, statistics.entries, in_mebibytes(statistics.bytes),
                                       in_mebibytes(statistics.limit_bytes), statistics.hits, statistics.misses));
  }
  return exit_status::done;
}

} // namespace

CommandSpec cache_command() {
  return {
      "cache",
      "[stats|clear]",
      "Show the cache's statistics, or clear it",
      "BUILDPROBE_CACHE_SIZE sets the size limit, such as 2G. To learn why a command missed, pass it --explain-misses.",
      {"buildprobe cache", "buildprobe cache clear"},
      {{"clear", "", "The same as the operand `clear`"}},
      false,
      run_cache};
}

} // namespace buildprobe
