#include "probe/mpi/tools.hpp"

#include "base/host.hpp"
#include "model/language.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

struct MpiRole {
  const char* language;
  const char* variables; ///< The last is FindMPI's.
  const char* names;
};
constexpr MpiRole mpi_roles[] = {
    {"C", "MPICC MPI_C_COMPILER", "mpicc"},
    {"CXX", "MPICXX MPI_CXX_COMPILER", "mpicxx mpic++ mpiCC"},
    {"Fortran", "MPIFC MPIFORT MPIF90 MPIF77 MPI_Fortran_COMPILER", "mpifort mpif90 mpif77"},
    {"", "MPIEXEC MPIRUN MPIEXEC_EXECUTABLE", "mpiexec mpirun"},
};

/// What follows the role's name in that of the program, such as ".mpich"; nothing if it has none of those names.
std::optional<std::string> suffix_after_role(const MpiRole& role, const std::string& program) {
  const std::string file = path_text(to_path(program).filename());
  for (const std::string& name : split_words(role.names))
    if (file.starts_with(name))
      return file.substr(name.size());
  return std::nullopt;
}

void locate_mpi_tool(MpiTool& tool, Words command, const WorkingContext& context) {
  tool.name = command.front();
  if (const std::optional<fs::path> found = find_program(command.front(), context)) {
    command.front() = path_text(*found);
    tool.command = command;
  }
}

MpiTool named_mpi_tool(const MpiRole& role, const ToolchainRequest& request) {
  const WorkingContext& context = request.context;
  const Words variables = split_words(role.variables);
  MpiTool tool{role.language, variables.front(), variables.back(), "", split_words(role.names).front()};
  const auto take = [&](const std::string& variable, const Words& command) {
    if (!tool.named_by.empty() || command.empty())
      return;
    tool.named_by = variable;
    locate_mpi_tool(tool, command, context);
  };
  for (const std::string& variable : variables)
    if (const std::string value = context.environment.get(variable).value_or(""); !value.empty())
      take(variable, find_program(value, context) ? Words{value} : split_words(value, {variable}));
  for (const LanguageInfo& row : languages())
    for (const std::string& word : request.*row.command)
      if (row.cmake_name == role.language && suffix_after_role(role, word))
        take(row.compiler_variable, {word});
  if (const std::string home = context.environment.get("MPI_HOME").value_or(""); !home.empty() && tool.language == "C")
    take("MPI_HOME", {home + "/bin/mpicc"});
  return tool;
}

} // namespace

std::vector<MpiTool> find_mpi_tools(const ToolchainRequest& request) {
  std::vector<MpiTool> tools;
  for (const MpiRole& role : mpi_roles)
    tools.push_back(named_mpi_tool(role, request));
  for (std::size_t index = 0; index < tools.size(); ++index) {
    if (!tools[index].named_by.empty())
      continue;
    const Words names = split_words(mpi_roles[index].names);
    Words places;
    for (std::size_t other = 0; other < tools.size(); ++other) {
      if (tools[other].command.empty())
        continue;
      const std::string& sibling = tools[other].command.front();
      for (const std::string& name : names)
        places.push_back(path_text(to_path(sibling).parent_path() /
                                   to_path(name + suffix_after_role(mpi_roles[other], sibling).value_or(""))));
    }
    append(places, names);
    const auto exists = [&](const std::string& place) { return find_program(place, request.context).has_value(); };
    if (const auto place = std::find_if(places.begin(), places.end(), exists); place != places.end())
      locate_mpi_tool(tools[index], {*place}, request.context);
  }
  return tools;
}

Words other_mpi_launchers(const ToolchainRequest& request, const MpiTool& wrapper) {
  Words places{"mpiexec", "mpiexec.openmpi", "mpiexec.mpich", "mpiexec.hydra"};
  if (!wrapper.command.empty())
    places.insert(places.begin(), path_text(to_path(wrapper.command.front()).parent_path() / "mpiexec"));
  Words found;
  for (const std::string& place : places)
    if (const std::optional<fs::path> program = find_program(place, request.context))
      append_new(found, {path_text(*program)});
  return found;
}

bool is_mpi_configured(const ToolchainRequest& request) {
  return std::any_of(std::begin(mpi_roles), std::end(mpi_roles),
                     [&](const MpiRole& role) { return !named_mpi_tool(role, request).named_by.empty(); });
}

} // namespace buildprobe
