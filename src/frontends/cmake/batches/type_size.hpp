#pragma once

#include "checks/source_form.hpp"

// check_type_size builds a program that holds the size as a string, "INFO:size[00008]", and reads it out of the file.
// For many sizes to share one program, each string gets a label in front, by which it is found again. Pure.
namespace buildprobe::cmake {

/// For the source of check_type_size, whose `main` is then all from the definition of SIZE on.
std::optional<SourceForm> type_size_form(const std::string& code);
/// Makes that part put `label` in front of the string that holds the size, and leave no name behind.
std::string labelled_size(const std::string& main, const std::string& label);
/// The strings of a program that start with the label, without it, a line each.
std::string labelled_strings(std::string_view program, const std::string& label);

} // namespace buildprobe::cmake
