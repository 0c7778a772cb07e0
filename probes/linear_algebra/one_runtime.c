#include "fortran.h"

int main(void) {
  char line[4096], first[sizeof line] = "";
  int threads = 0;
  FILE* maps;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  threads++;
  /* Some libraries load their runtime only at the first call. */
  has_wide_integers();
  maps = fopen("/proc/self/maps", "r");
  if (!maps)
    return 77;
  /* Links are resolved here, so a runtime that has several names counts once. */
  while (fgets(line, sizeof line, maps)) {
    const char* name = strrchr(line, '/');
    if (!name || !(strstr(name, "/libgomp") || strstr(name, "/libomp.") || strstr(name, "/libiomp5")))
      continue;
    if (!*first)
      strcpy(first, strchr(line, '/'));
    if (strcmp(first, strchr(line, '/')) != 0) {
      fprintf(stderr, "two OpenMP runtimes are loaded:\n%s%s", first, strchr(line, '/'));
      return 1;
    }
  }
  return threads < 1;
}
