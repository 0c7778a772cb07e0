#include "toolchain/variables.hpp"

#include "base/host.hpp"
#include "base/quote.hpp"

namespace buildprobe {
namespace {

struct VariableRow {
  VariableUse use;
  std::string_view names;
};

constexpr VariableRow variable_rows[] = {
    {VariableUse::include_folders, "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH"},
    // GNU ld searches the last two for the libraries that a shared one needs.
    {VariableUse::library_folders, "LIBRARY_PATH LD_LIBRARY_PATH LD_RUN_PATH"},
    {VariableUse::tool_folders, "COMPILER_PATH"},
    // GCC, Clang and binutils.
    {VariableUse::setting, "GCC_EXEC_PREFIX CCC_OVERRIDE_OPTIONS SOURCE_DATE_EPOCH LDEMULATION GNUTARGET LD_PRELOAD"},
    // Apple's tools.
    {VariableUse::setting,
     "SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET IPHONEOS_DEPLOYMENT_TARGET DYLD_LIBRARY_PATH"},
    // Microsoft's.
    {VariableUse::setting, "INCLUDE EXTERNAL_INCLUDE LIB LIBPATH CL _CL_ LINK _LINK_"},
    {VariableUse::setting, "NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS NVCC_CCBIN"},
    // These choose the compiler behind a wrapper.
    {VariableUse::setting, "CCACHE_COMPILER CCACHE_CC CCACHE_PREFIX OMPI_CC OMPI_CXX MPICH_CC MPICH_CXX"},
};

} // namespace

const Words& tool_variables() {
  static const Words names = [] {
    Words all;
    for (const VariableRow& row : variable_rows)
      append(all, split_words(row.names));
    return all;
  }();
  return names;
}

Words tool_variables(VariableUse use) {
  Words names;
  for (const VariableRow& row : variable_rows)
    if (row.use == use)
      append(names, split_words(row.names));
  return names;
}

const Words& library_variables() {
  static const Words names = split_words("BLAS_LIBS BLAS_LIBRARIES BLAS BLA_VENDOR BLA_STATIC BLA_SIZEOF_INTEGER "
                                         "LAPACK_LIBS LAPACK_LIBRARIES LAPACK "
                                         "MPICC MPICXX MPIFC MPIFORT MPIF90 MPIF77 MPIEXEC MPIRUN MPI_HOME "
                                         "MPI_C_COMPILER MPI_CXX_COMPILER MPI_Fortran_COMPILER MPIEXEC_EXECUTABLE");
  return names;
}

std::string with_library_variables(const Environment& environment, const Words& libs, const std::string& command) {
  std::string assignments;
  if (!libs.empty())
    assignments = "LIBS=" + quote_shell(quote_command(libs)) + " ";
  for (const std::string& name : library_variables())
    if (const std::optional<std::string> value = environment.get(name))
      assignments += name + "=" + quote_shell(*value) + " ";
  return assignments + command;
}

WorkingContext with_anchored_variables(WorkingContext context) {
  Words names{"PATH", "GCC_EXEC_PREFIX", "INCLUDE", "EXTERNAL_INCLUDE", "LIB", "DYLD_LIBRARY_PATH"};
  for (const VariableUse use : {VariableUse::include_folders, VariableUse::library_folders, VariableUse::tool_folders})
    append(names, tool_variables(use));
  std::erase(names, "LD_RUN_PATH"); // It is written into the program, and read wherever that starts.
  const bool on_windows = host_os() == "windows";
  for (const std::string& name : names) {
    const std::string value = context.environment.get(name).value_or("");
    // Microsoft's variables are split at semicolons on every host, and an empty element means nothing in them.
    const bool is_microsofts = is_one_of(name, {"INCLUDE", "EXTERNAL_INCLUDE", "LIB"});
    const char separator = on_windows || is_microsofts ? ';' : ':';
    Words folders;
    for (const std::string_view folder : split(value, separator)) {
      const bool is_empty_for_good = folder.empty() && (value.empty() || separator == ';');
      const bool is_relative = !starts_with_any(folder, {"$", "/", "\"", "%"}) && to_path(folder).is_relative();
      if (is_relative && !is_empty_for_good)
        folders.push_back(context.absolute_folder() + "/" + std::string(folder));
      else
        folders.emplace_back(folder);
    }
    if (const std::string anchored = join(folders, {&separator, 1}); anchored != value)
      context.environment = context.environment.with(name, anchored);
  }
  return context;
}

} // namespace buildprobe
