cmake_minimum_required(VERSION 3.20)
project(buildprobe VERSION 0.1.0 DESCRIPTION "Probes a toolchain with real programs before a build is configured" LANGUAGES CXX)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  option(BUILD_TESTING "Build the tests" ON)
  set(BUILDPROBE_TESTING ${BUILD_TESTING})
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
endif()
option(BUILDPROBE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Most of a small source's compile time goes into the standard library's headers and templates. So the sources of each
# folder are compiled as one, unless CMAKE_UNITY_BUILD is set to OFF.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
add_subdirectory(src)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  add_subdirectory(packaging)
else()
  add_executable(buildprobe::buildprobe ALIAS buildprobe)
  set_property(GLOBAL PROPERTY BUILDPROBE_SOURCE_FOLDER "${PROJECT_SOURCE_DIR}")
  include(packaging/BuildprobeRun.cmake)
endif()

if(BUILDPROBE_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
