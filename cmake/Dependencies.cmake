find_package(Threads REQUIRED)
if(NOT DEFINED Boost_USE_STATIC_LIBS AND EXISTS /etc/debian_version AND NOT DEFINED ENV{CONDA_PREFIX})
  set(Boost_USE_STATIC_LIBS ON)
endif()
# A project that embeds this one may bring its own.
if(NOT TARGET Boost::program_options)
  find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS program_options)
endif()
if(Boost_VERSION VERSION_GREATER_EQUAL 1.86) # Boost.Process was all headers until then.
  find_package(Boost CONFIG REQUIRED COMPONENTS filesystem process)
  set(BUILDPROBE_PROCESS_LIBRARIES Boost::process Boost::filesystem)
endif()
if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json 3.9 REQUIRED)
endif()
# These are used as headers only, so that the executable needs none of them at run time.
find_path(BUILDPROBE_FMT_INCLUDE_DIR fmt/format.h REQUIRED)
find_path(BUILDPROBE_TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(BUILDPROBE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
