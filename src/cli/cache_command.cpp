#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "format/json.hpp"

namespace buildprobe {
namespace {

std::string in_mebibytes(std::uint64_t bytes) {
  const std::uint64_t tenths = (bytes * 10) >> 20;
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + " MiB";
}

int run_cache(const Arguments& arguments) {
  const std::string action = arguments.operands.empty() ? "stats" : join(arguments.operands, " ");
  if (!is_one_of(action, {"stats", "clear"}))
    throw InputError("`cache` can do 'stats' or 'clear', not '" + action + "'");
  Cache cache(settings_from(arguments).cache_folder);
  if (action == "clear" || arguments.has("clear"))
    cache.clear();
  const CacheStatistics statistics = cache.statistics();
  const std::string folder = path_text(cache.folder().value_or(""));
  if (arguments.has("json")) {
    const auto number = [](std::uint64_t value) { return Json{static_cast<long long>(value)}; };
    print_raw(json_text({Json::Object{{"format", {1LL}},
                                      {"folder", cache.enabled() ? Json{folder} : Json{}},
                                      {"entries", number(statistics.entries)},
                                      {"bytes", number(statistics.bytes)},
                                      {"limit_bytes", number(statistics.limit_bytes)},
                                      {"hits", number(statistics.hits)},
                                      {"misses", number(statistics.misses)}}}));
  } else if (!cache.enabled()) {
    print(Stream::results,
          "There is no cache: it is turned off, or its folder cannot be made or is not yours alone.\n");
  } else {
    print(Stream::results, "folder   " + folder + "\nentries  " + std::to_string(statistics.entries) + "\nsize     " +
                               in_mebibytes(statistics.bytes) + " of " + in_mebibytes(statistics.limit_bytes) +
                               "\nhits     " + std::to_string(statistics.hits) + "\nmisses   " +
                               std::to_string(statistics.misses) + "\n");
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
