#pragma once

#include "invoke/executor.hpp"

// How a program's run on another machine is written down there by a plain sh, and read here.
namespace buildprobe {

/// Defines the shell functions `record` and `make_scratch`.
std::string_view recording_functions();
/// The shell command that runs a job in the folder that holds its files, and prints its record under `name`.
/// `prefix` is shell text that goes before the program.
std::string record_command(const std::string& name, const RunJob& job, const std::string& prefix);

/// The runs of each name, in order.
using RunRecords = std::map<std::string, std::vector<Outcome>>;

/// Lines between records are skipped: a login script or a console may print anything. A record that is damaged or cut
/// short is an InputError with `file:line`. Pure.
RunRecords parse_records(std::string_view text, const std::string& file);

} // namespace buildprobe
