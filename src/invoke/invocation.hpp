#pragma once

#include "base/environment.hpp"
#include "model/result.hpp"
#include "toolchain/messages.hpp"

#include <memory>

// One run of a tool, as values: what goes in and what comes out.
namespace buildprobe {

/// A file that a tool reads or made, held in memory.
struct Artifact {
  std::string name;
  std::shared_ptr<const std::string> bytes;
};

Artifact make_artifact(std::string name, std::string bytes);
/// Whether the object has the section into which Clang puts each `#pragma comment(lib)`.
bool names_libraries(const Artifact& object);

/// The tool runs in an empty scratch folder that holds only `files`, under LC_ALL=C. So `words` name those files, and
/// `output`, by their bare names, and everything else by an absolute path.
struct Invocation {
  Stage stage = Stage::compile;
  Words words;
  WorkingContext context; ///< Gives the environment, and the folder where a relative program is found.
  std::vector<Artifact> files;
  std::string source;         ///< The text of the sources among `files`, for the evidence.
  std::string output;         ///< The file that it must make, if any.
  bool keeps_output = true;   ///< Without it the file is checked for, but not read.
  bool keeps_modules = false; ///< The Fortran module files that it writes are part of its result.
};

/// The scratch folder's name is taken out of both streams, so a result reads the same in every run.
struct ToolResult {
  /// `failed` is the tool's verdict on its input. The last two say nothing about the input, and are never cached.
  enum class Status { ok, failed, crashed, timed_out };
  Status status = Status::failed;
  /// Its `output` has the messages: both streams, except for what the preprocess stage prints as its result.
  Step step;
  std::string printed; ///< Standard output alone.
  Artifact artifact;   ///< The invocation's `output`.
  /// What its messages say, unless it is `ok`. After the invoker has repeated it, an `unexplained` failure is a verdict
  /// that cannot be vouched for, and a `crash` is one that this input causes every time.
  Failure failure = Failure::verdict;
  std::vector<Artifact> modules; ///< See `Invocation::keeps_modules`. Sorted by name.

  bool ok() const { return status == Status::ok; }
  bool broke() const { return status == Status::crashed || status == Status::timed_out; }
};

} // namespace buildprobe
