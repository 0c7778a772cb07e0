set(BUILDPROBE_TEST_FILES "*" CACHE STRING "Build only the test files whose names match this glob")
