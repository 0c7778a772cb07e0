#ifndef BUILDPROBE_ABI_BOUNDARY_HPP
#define BUILDPROBE_ABI_BOUNDARY_HPP

// A library's source defines IN_LIBRARY first. Only functions are exported: the types get the user's visibility.
#if defined(_WIN32) && defined(IN_LIBRARY)
#define BOUNDARY __declspec(dllexport)
#elif defined(_WIN32)
#define BOUNDARY __declspec(dllimport)
#else
#define BOUNDARY __attribute__((visibility("default")))
#endif

#endif
