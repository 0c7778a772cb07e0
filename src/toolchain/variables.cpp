#include "toolchain/variables.hpp"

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

} // namespace buildprobe
