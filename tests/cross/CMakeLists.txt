# Builds buildprobe for another host from the headers installed on this one. scripts/cross.sh drives it.
cmake_minimum_required(VERSION 3.20)
project(buildprobe_cross CXX)

include(../../cmake/CrossDependencies.cmake)
add_subdirectory(../.. buildprobe)
