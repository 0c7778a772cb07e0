# Included after each project() of a configure that `buildprobe try-run` makes.

# A configure that crashes writes no CMakeCache.txt, and one that ends well has lost the emulator below.
function(buildprobe_save_cache)
  get_cmake_property(names CACHE_VARIABLES)
  foreach(name IN LISTS names)
    get_property(type CACHE "${name}" PROPERTY TYPE)
    file(APPEND "${CMAKE_BINARY_DIR}/buildprobe-cache.txt" "${name}:${type}=$CACHE{${name}}\n")
  endforeach()
endfunction()
buildprobe_save_cache()

# With an emulator, CMake would run the checks itself and keep no answers.
unset(CMAKE_CROSSCOMPILING_EMULATOR)
unset(CMAKE_CROSSCOMPILING_EMULATOR CACHE)
