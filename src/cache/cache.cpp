// An entry is one file, so that replacing it is atomic and runs need no lock. It starts with a checksum of the rest,
// which catches a file that a crash or a full disk cut short. The rest is a record of three fields: the fingerprint's
// digest, the value, and the labelled fingerprint, which is read only to explain a miss.
//
// Listing the folder to learn its size would cost more than a warm run. So a ledger gains a line for each run, and the
// folder is listed only when the ledger's sum passes the limit.
#include "cache/cache.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/record.hpp"

#include <algorithm>
#include <fstream>

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace buildprobe {
namespace {

constexpr const char* entries_folder = "entries-1";
constexpr const char* ledger_name = "ledger";
constexpr std::uint64_t default_limit_bytes = std::uint64_t{256} << 20;
/// Beyond this, some thousands of runs, it is folded into one line.
constexpr std::uint64_t longest_ledger = 64 << 10;

std::uint64_t limit_bytes() {
  const std::string given = environment_variable("BUILDPROBE_CACHE_SIZE").value_or("");
  if (given.empty())
    return default_limit_bytes;
  constexpr long long largest_number = 1LL << 32; // Times a gibibyte, it still fits in 64 bits.
  std::string_view digits = given;
  std::uint64_t unit = 1;
  if (const std::size_t power = std::string_view("kmg").find(to_lower(given).back()); power != std::string::npos) {
    unit <<= 10 * (power + 1);
    digits.remove_suffix(1);
  }
  const auto number = parse_integer(digits);
  if (!number || *number < 0 || *number > largest_number)
    throw InputError(format_text("BUILDPROBE_CACHE_SIZE is '{}'; give a size such as 500M or 2G", given));
  return static_cast<std::uint64_t>(*number) * unit;
}

/// Entries hold programs that we run, so nobody else may be able to write them.
bool make_private_folder(const fs::path& folder) {
  std::error_code error;
  for (const fs::path& part : {folder.parent_path(), folder})
    if (fs::create_directories(part, error))
      fs::permissions(part, fs::perms::owner_all, error);
#ifdef _WIN32
  return fs::is_directory(folder, error);
#else
  struct stat status {};
  if (::lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != ::geteuid())
    return false;
  return (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
#endif
}

std::string checksum_of(const std::string& slot, std::string_view record) {
  return Hasher().add(slot).add(digest_of(record)).digest() + "\n";
}

std::string describe_change(std::string_view manifest, const Fingerprint& now) {
  std::map<std::string_view, std::string_view> before;
  for (const std::string_view line : split_lines(manifest))
    if (const std::size_t space = line.find(' '); space != std::string::npos)
      before[line.substr(space + 1)] = line.substr(0, space);
  Words changes;
  for (const auto& [label, digest] : now) {
    const auto found = before.find(label);
    if (found == before.end())
      append_new(changes, {label + " appeared"});
    else if (found->second != digest)
      append_new(changes, {label + " changed"});
  }
  for (const auto& entry : now)
    before.erase(entry.first);
  for (const auto& entry : before)
    changes.push_back(std::string(entry.first) + " is gone");
  constexpr std::size_t most_named = 4;
  if (changes.size() > most_named) {
    const std::size_t more = changes.size() - most_named;
    changes.resize(most_named);
    changes.push_back(format_text("and {} more", more));
  }
  return join(changes, ", ");
}

struct EntryFile {
  std::int64_t used_ns;
  std::uint64_t size;
  fs::path path;
};

std::vector<EntryFile> list_entries(const fs::path& folder) {
  std::vector<EntryFile> entries;
  std::error_code error;
  for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator(); next.increment(error))
    if (const FileState state = file_state(path_text(next->path())); next->path().filename() != ledger_name)
      entries.push_back({state.modified_ns, state.size, next->path()});
  return entries;
}

/// Hits, misses and bytes stored.
CacheStatistics read_ledger(const fs::path& path) {
  CacheStatistics sums;
  const std::string ledger = read_file(path).value_or("");
  for (const std::string_view line : split_lines(ledger)) {
    const std::vector<std::string_view> fields = split(line, ' ');
    const auto number = [&](std::size_t index) {
      return static_cast<std::uint64_t>(parse_integer(fields[index]).value_or(0));
    };
    if (fields.size() == 3) {
      sums.hits += number(0);
      sums.misses += number(1);
      sums.bytes += number(2);
    }
  }
  return sums;
}

std::string ledger_line(std::uint64_t hits, std::uint64_t misses, std::uint64_t bytes) {
  return format_text("{} {} {}\n", hits, misses, bytes);
}

void keep_private(const fs::path& file) {
  std::error_code ignored;
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write, ignored);
}

/// Eviction goes by modification time, which an hour's error does not harm.
void mark_used(const fs::path& entry) {
  std::error_code ignored;
  const auto now = fs::file_time_type::clock::now();
  if (fs::last_write_time(entry, ignored) < now - std::chrono::hours(1))
    fs::last_write_time(entry, now, ignored);
}

} // namespace

std::string digest_of_fingerprint(const Fingerprint& fingerprint) {
  Hasher hasher;
  for (const auto& [label, digest] : fingerprint)
    hasher.add(label).add(digest);
  return hasher.digest();
}

Cache::Cache(std::optional<fs::path> folder) : folder_(std::move(folder)), limit_bytes_(limit_bytes()) {
  if (folder_ && !make_private_folder(*folder_ / entries_folder))
    folder_.reset();
}

Cache::~Cache() {
  try {
    update_ledger();
  } catch (const std::exception&) {
    // The next run that can write brings it up to date.
  }
}

fs::path Cache::entry_path(const std::string& slot) const { return folder_.value_or("") / entries_folder / slot; }

std::optional<std::string> Cache::load(const std::string& slot, const Fingerprint& fingerprint,
                                       std::string* why_missed) {
  const auto miss = [&](const auto& reason) {
    ++misses_;
    if (why_missed != nullptr)
      *why_missed = reason();
    return std::nullopt;
  };
  if (!folder_)
    return miss([] { return "there is no cache"; });
  const fs::path path = entry_path(slot);
  const std::optional<std::string> entry = read_file(path);
  if (!entry)
    return miss([] { return "not asked before"; });
  enum Field { fingerprint_digest, value, manifest, count };
  const std::string_view record = std::string_view(*entry).substr(entry->find('\n') + 1);
  std::optional<Words> fields = decode_record(record);
  if (!entry->starts_with(checksum_of(slot, record)) || !fields || fields->size() != count)
    return miss([] { return "the entry is damaged"; });
  if ((*fields)[fingerprint_digest] != digest_of_fingerprint(fingerprint))
    return miss([&] { return describe_change((*fields)[manifest], fingerprint); });
  ++hits_;
  mark_used(path);
  return std::move((*fields)[value]);
}

void Cache::store(const std::string& slot, const Fingerprint& fingerprint, std::string_view value) {
  if (!folder_)
    return;
  std::string manifest;
  for (const auto& [label, digest] : fingerprint)
    manifest.append(digest).append(" ").append(label).append("\n");
  std::string body = encode_record({digest_of_fingerprint(fingerprint), std::string(value), manifest});
  body.insert(0, checksum_of(slot, body));
  try {
    replace_file(entry_path(slot), body);
    keep_private(entry_path(slot));
    stored_bytes_ += body.size();
  } catch (const SystemError&) {
    // A full or read-only cache costs only time.
  }
}

void Cache::update_ledger() {
  if (!folder_ || hits_ + misses_ + stored_bytes_ == 0)
    return;
  const fs::path ledger = entry_path(ledger_name);
  std::ofstream(ledger, std::ios::app | std::ios::binary) << ledger_line(hits_, misses_, stored_bytes_);
  keep_private(ledger);
  const CacheStatistics sums = read_ledger(ledger);
  if (sums.bytes <= limit_bytes_ && file_state(path_text(ledger)).size <= longest_ledger)
    return;
  std::vector<EntryFile> entries = list_entries(ledger.parent_path());
  std::sort(entries.begin(), entries.end(),
            [](const auto& left, const auto& right) { return left.used_ns > right.used_ns; });
  std::uint64_t kept = 0;
  std::error_code ignored;
  for (const EntryFile& entry : entries) {
    // Leaving a fifth free spares the next runs this listing.
    if (kept + entry.size <= limit_bytes_ / 5 * 4)
      kept += entry.size;
    else
      fs::remove(entry.path, ignored);
  }
  replace_file(ledger, ledger_line(sums.hits, sums.misses, kept));
  keep_private(ledger);
}

CacheStatistics Cache::statistics() const {
  CacheStatistics statistics;
  if (folder_) {
    statistics = read_ledger(entry_path(ledger_name));
    statistics.bytes = 0;
    for (const EntryFile& entry : list_entries(*folder_ / entries_folder)) {
      ++statistics.entries;
      statistics.bytes += entry.size;
    }
  }
  statistics.limit_bytes = limit_bytes_;
  return statistics;
}

void Cache::clear() {
  if (!folder_)
    return;
  std::error_code error;
  fs::remove(entry_path(ledger_name), error);
  for (const EntryFile& entry : list_entries(*folder_ / entries_folder))
    if (fs::remove(entry.path, error); error)
      throw SystemError(format_text("cannot remove {}: {}", path_text(entry.path), error.message()));
}

} // namespace buildprobe
