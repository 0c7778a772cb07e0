find_package(Threads REQUIRED)
if(NOT DEFINED Boost_USE_STATIC_LIBS AND EXISTS /etc/debian_version AND NOT DEFINED ENV{CONDA_PREFIX})
  set(Boost_USE_STATIC_LIBS ON)
endif()
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS program_options)
find_package(nlohmann_json 3.9 REQUIRED)
# Both are used as headers only, so that the executable needs neither at run time.
find_path(BUILDPROBE_TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(BUILDPROBE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
