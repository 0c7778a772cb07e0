#include "format/detection_tables.hpp"

#include "base/format.hpp"
#include "format/probe_tables.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr std::size_t max_ways_to_detect = 64;
constexpr long long max_cpuid_leaf = 0xffff'ffff;
constexpr int max_windows_feature = 1023;
constexpr int max_avx10_version = 255;

long long number_up_to(const Fields& way, const TomlValue& value, std::string_view key, long long most) {
  if (value.type != TomlValue::Type::integer)
    way.refuse_type(value, key, "whole numbers");
  if (value.integer < 0 || value.integer > most)
    throw InputError({way.file(), value.line}, format_text("'{}' takes numbers from 0 to {}", key, most));
  return value.integer;
}

std::uint32_t cpuid_number(const Fields& way, std::string_view key) {
  const TomlValue* value = way.find(key);
  if (value == nullptr)
    return 0;
  return static_cast<std::uint32_t>(number_up_to(way, *value, key, max_cpuid_leaf));
}

/// Adds the test for the list of bits at `key`, if that is there.
void read_bits(const Fields& way, std::string_view key, int width, CpuTest test, Detection& detection) {
  if (!way.has(key))
    return;
  for (const TomlValue& bit : way.list(key))
    test.mask |= std::uint64_t{1} << number_up_to(way, bit, key, width - 1);
  if (test.mask == 0)
    throw InputError(way.where(key), format_text("'{}' lists no bit", key));
  detection.tests.push_back(test);
}

void read_cpuid(const Fields& way, Detection& detection) {
  using Source = CpuTest::Source;
  const std::uint32_t leaf = cpuid_number(way, "cpuid");
  const std::uint32_t subleaf = cpuid_number(way, "subleaf");
  read_bits(way, "eax", 32, {Source::eax, 0, leaf, subleaf}, detection);
  read_bits(way, "ebx", 32, {Source::ebx, 0, leaf, subleaf}, detection);
  read_bits(way, "ecx", 32, {Source::ecx, 0, leaf, subleaf}, detection);
  read_bits(way, "edx", 32, {Source::edx, 0, leaf, subleaf}, detection);
  if (way.has("cpuid") && detection.tests.empty())
    throw InputError(way.where("cpuid"), "'cpuid' names a leaf, and needs bits in 'eax', 'ebx', 'ecx' or 'edx'");
  if (!way.has("cpuid") && (way.has("subleaf") || !detection.tests.empty()))
    throw InputError(way.where(), "'cpuid' is missing: it names the leaf to ask");
}

/// The same bit means one thing on Arm and another on AArch64 or POWER, so a way that reads one must say where.
void check_hwcap_has_arch(const Fields& way, const Detection& detection, const Probe& probe) {
  if ((way.has("hwcap") || way.has("hwcap2")) && detection.arch.empty() && probe.arch.empty())
    throw InputError(way.where(),
                     "the bits of 'hwcap' differ between architectures; give the way or the probe an 'arch'");
}

Detection read_way(const Fields& way, const Probe& probe) {
  using Source = CpuTest::Source;
  way.allow_only({"arch", "os", "cpuid", "subleaf", "eax", "ebx", "ecx", "edx", "xcr0", "avx10", "hwcap", "hwcap2",
                  "hwprobe", "sysctl", "windows", "always"},
                 "a way to detect");
  Detection detection{known_words(way, "arch"), known_words(way, "os")};
  read_cpuid(way, detection);
  read_bits(way, "xcr0", 32, {Source::xcr0}, detection);
  if (way.has("avx10"))
    detection.tests.push_back(
        {Source::avx10, static_cast<std::uint64_t>(way.integer("avx10", 1, 1, max_avx10_version))});
  read_bits(way, "hwcap", 64, {Source::hwcap}, detection);
  read_bits(way, "hwcap2", 64, {Source::hwcap2}, detection);
  read_bits(way, "hwprobe", 64, {Source::hwprobe}, detection);
  if (way.has("sysctl"))
    detection.tests.push_back({Source::sysctl, 0, 0, 0, way.required_text("sysctl")});
  if (way.has("windows"))
    detection.tests.push_back(
        {Source::windows, static_cast<std::uint64_t>(way.integer("windows", 0, 0, max_windows_feature))});
  if (way.boolean("always") != detection.tests.empty())
    throw InputError(way.where(), "a way to detect has either something to ask or `always = true`");
  check_hwcap_has_arch(way, detection, probe);
  return detection;
}

} // namespace

void read_detection(const Fields& fields, Probe& probe) {
  for (const char* key : {"detect", "implies", "cl_implies"})
    if (fields.has(key) && probe.kind != ProbeKind::instruction_set)
      throw InputError(fields.where(key), "this key needs `kind = \"instruction-set\"`");
  if (fields.list("detect").size() > max_ways_to_detect)
    throw InputError(fields.where("detect"), format_text("there are more than {} ways to detect", max_ways_to_detect));
  for (const Fields& way : fields.listed_tables("detect"))
    probe.detect.push_back(read_way(way, probe));
  probe.implies = fields.words("implies");
  probe.cl_implies = fields.words("cl_implies");
  probe.implies_where = fields.where(fields.has("implies") ? "implies" : "cl_implies");
}

void check_implied_sets(const Catalog& catalog) {
  Words sets;
  for (const auto& [id, probe] : catalog.probes)
    if (probe.kind == ProbeKind::instruction_set)
      sets.push_back(id);
  for (const auto& [id, probe] : catalog.probes) {
    // A user may replace a built-in set with a probe of another kind. That then counts as a set with no detection.
    if (probe.builtin)
      continue;
    for (const std::string& implied : concat(probe.implies, probe.cl_implies))
      if (!std::binary_search(sets.begin(), sets.end(), implied))
        throw InputError(probe.implies_where, format_text("'{}' implies '{}', which is no instruction-set probe{}", id,
                                                          implied, suggestion(implied, sets)));
  }
}

} // namespace buildprobe
