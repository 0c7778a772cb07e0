#pragma once
// The small project that `doctor` builds. Each of its languages gives one part, a function that uses the language's
// runtime. The parts go into a static library, a shared library takes that in, and a program loads the shared one.

#include "diagnose/toolchain/scripted_build.hpp"

namespace buildprobe {

enum class ProjectStep { compile, archive, shared_library, program, run };

struct ProjectPlan {
  /// The first also gives the shared library's own code and the program, and links both.
  std::vector<Language> languages;
  Words ar, ranlib;   ///< Without `ar`, the parts are linked as objects.
  bool shared = true; ///< Without it, the program takes in the static library itself.
  ProjectStep last_step = ProjectStep::run;
};

struct BuiltProject {
  ScriptedBuild steps;
  ProjectStep last_step = ProjectStep::compile; ///< The one that failed, if one did.
  Language language = Language::c;              ///< Whose compiler that step was for.
  Artifact library;                             ///< It has `int probe_library(int)`, which gives 1 for 1.
};

/// As much of the project as this toolchain is meant to build and run. Autoconf's `ar` stands in for a missing AR.
ProjectPlan plan_project(const ToolchainUnderTest& tested, std::vector<Language> languages);
/// `tested` must outlive the result.
BuiltProject build_project(const ToolchainUnderTest& tested, const ProjectPlan& plan);

/// Why the project cannot be built at all, or without a shared library; empty if it can.
std::string obstacle_to_project(const ToolchainUnderTest& tested);
std::string obstacle_to_shared_library(const ToolchainUnderTest& tested);
/// The archiver that a build would use if AR were not set; empty if there is none.
Words default_archiver(const ToolchainUnderTest& tested);
/// The user's flags without those that our Fortran sources, which export C names, cannot be built under.
Words project_flags(const Compiler& compiler);

} // namespace buildprobe
