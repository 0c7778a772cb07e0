void buildprobe_c_team(void (*visit)(void));
void buildprobe_c_count(int* n);

/* Starts threads, each of which calls `visit`. */
void buildprobe_c_team(void (*visit)(void)) {
#pragma omp parallel num_threads(4)
  visit();
}

/* Adds 100, shared out among the threads of the team that calls it. A runtime that does not know of that team gives
   every thread all of the work. */
void buildprobe_c_count(int* n) {
  int i;
#pragma omp for
  for (i = 0; i < 100; i++) {
#pragma omp atomic
    ++*n;
  }
}
