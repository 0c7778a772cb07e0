/* A C library without fortification ignores _FORTIFY_SOURCE, so look for the mark of each that has it. */
#include <string.h>

#if !(__USE_FORTIFY_LEVEL > 0 || _USE_FORTIFY_LEVEL > 0 || __MINGW_FORTIFY_LEVEL > 0 || __SSP_FORTIFY_LEVEL > 0 ||     \
      defined(__BIONIC_FORTIFY) || defined(_FORTIFY_STRING_H))
#error the C library ignores _FORTIFY_SOURCE
#endif

int main(int count, char** words) {
  char buffer[16];
  memcpy(buffer, words[0], (size_t)count);
  return buffer[0] == 0;
}
