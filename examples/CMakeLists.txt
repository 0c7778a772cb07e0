# A small numeric library that compiles the backends that buildprobe enabled, and picks among them at run time:
#
#   buildprobe run
#   cmake -C buildprobe-out/cache.cmake -S examples -B build-example
#   cmake --build build-example && build-example/selfcheck
cmake_minimum_required(VERSION 3.20)
project(minimath LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
if(USE_CUDA)
  enable_language(CUDA)
endif()
set(probes "${PROJECT_SOURCE_DIR}/../probes")

add_library(minimath STATIC src/cpu.cpp src/dispatch.cpp)
target_include_directories(minimath PUBLIC include "${probes}/kernels")
target_compile_features(minimath PUBLIC cxx_std_11)

# A backend's flags go to its own files only, so that the rest of the library runs on any CPU.
function(add_backend name suffix)
  string(TOUPPER "USE_${name}" switch)
  foreach(family IN LISTS ARGN)
    set(source "${probes}/kernels/${family}/${name}.${suffix}")
    target_sources(minimath PRIVATE "${source}")
    set_source_files_properties("${source}" PROPERTIES
      COMPILE_DEFINITIONS KERNEL_BACKEND=${name}
      COMPILE_OPTIONS "${${switch}_FLAGS}")
  endforeach()
  set_property(SOURCE src/dispatch.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${switch})
  message(STATUS "minimath backend: ${name}")
endfunction()

function(add_backend_if_enabled name)
  string(TOUPPER "USE_${name}" switch)
  if(${switch})
    add_backend(${name} cpp ${ARGN})
  endif()
endfunction()

add_backend(scalar cpp sgemm qgemm conv spconv)
add_backend_if_enabled(avx2 sgemm qgemm conv)
add_backend_if_enabled(avx512 sgemm qgemm conv)
add_backend_if_enabled(avx512_vnni qgemm)
add_backend_if_enabled(neon sgemm qgemm conv)
add_backend_if_enabled(dotprod qgemm)
add_backend_if_enabled(i8mm qgemm)
add_backend_if_enabled(sve sgemm)
add_backend_if_enabled(rvv sgemm)
add_backend_if_enabled(vsx sgemm)
add_backend_if_enabled(vxe sgemm)
if(USE_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_link_libraries(minimath PRIVATE OpenMP::OpenMP_CXX)
  add_backend(openmp cpp sgemm spconv)
endif()
if(USE_CUDA)
  add_backend(cuda cu sgemm spconv)
endif()

add_executable(selfcheck selfcheck.cpp)
target_include_directories(selfcheck PRIVATE "${probes}/include")
target_link_libraries(selfcheck PRIVATE minimath)

enable_testing()
add_test(NAME selfcheck COMMAND selfcheck)
