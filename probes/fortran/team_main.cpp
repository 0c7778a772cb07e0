// Each language starts a team in turn, in which each language shares out a loop.
#include <omp.h>
#include <stdio.h>

extern "C" {
void buildprobe_c_team(void (*visit)());
void buildprobe_fortran_team(void (*visit)());
void buildprobe_c_count(int* n);
void buildprobe_fortran_count(int* n);
}

static void cxx_team(void (*visit)()) {
#pragma omp parallel num_threads(4)
  visit();
}

static void cxx_count(int* n) {
#pragma omp for
  for (int i = 0; i < 100; i++) {
#pragma omp atomic
    ++*n;
  }
}

static const char* const names[] = {"C", "C++", "Fortran"};
static int counts[3], entered, numbers;

static void count_in_each_language() {
  const int bit = 1 << omp_get_thread_num();
#pragma omp atomic
  entered += 1;
#pragma omp atomic
  numbers |= bit;
  buildprobe_c_count(&counts[0]);
  cxx_count(&counts[1]);
  buildprobe_fortran_count(&counts[2]);
}

int main() {
  void (*const teams[])(void (*)()) = {buildprobe_c_team, cxx_team, buildprobe_fortran_team};
  omp_set_dynamic(0);
  for (int starter = 0; starter < 3; starter++) {
    counts[0] = counts[1] = counts[2] = entered = numbers = 0;
    teams[starter](count_in_each_language);
    for (int counter = 0; counter < 3; counter++)
      if (counts[counter] != 100) {
        fprintf(stderr, "two OpenMP runtimes: %s does not see the threads of %s\n", names[counter], names[starter]);
        return 1;
      }
    if (entered == 1) {
      fprintf(stderr, "the parallel region of %s ran on one thread\n", names[starter]);
      return 1;
    }
    if (numbers != (1 << entered) - 1) {
      fprintf(stderr, "two OpenMP runtimes: the library does not see the threads of %s\n", names[starter]);
      return 1;
    }
  }
  return 0;
}
