#pragma once

#include "model/finding.hpp"
#include "model/probe.hpp"

// The model's enumerations as files and JSON spell them. `Runs::not_applicable` and `Cause::none` are "".
namespace buildprobe {

/// In the order of the enumerators.
template <class Enum>
const Words& names_of();

template <class Enum>
const std::string& name_of(Enum value) {
  return names_of<Enum>()[static_cast<std::size_t>(value)];
}

template <class Enum>
std::optional<Enum> from_name(std::string_view name) {
  const Words& names = names_of<Enum>();
  for (std::size_t index = 0; index < names.size(); ++index)
    if (names[index] == name)
      return static_cast<Enum>(index);
  return std::nullopt;
}

template <>
const Words& names_of<Language>();
template <>
const Words& names_of<DialectId>();
template <>
const Words& names_of<Stage>();
template <>
const Words& names_of<Builds>();
template <>
const Words& names_of<Runs>();
template <>
const Words& names_of<Cause>();
template <>
const Words& names_of<Severity>();
template <>
const Words& names_of<ProbeKind>();
template <>
const Words& names_of<ValueSource>();

/// "c", "cxx", "cuda" or "fortran": a language as a key under `compilers`.
std::string language_key(Language language);

} // namespace buildprobe
