#include <stddef.h>
#include <stdio.h>

struct record {
  char tag;
  double weight;
  int count;
  float* values;
};

double buildprobe_weigh(const struct record* given, size_t extra);
double buildprobe_twice(double x);
double buildprobe_twice(double x) { return 2 * x; }

int main(void) {
  static float values[] = {1, 2, 4};
  static const struct record given = {'q', 1.5, 3, values};
  const double got = buildprobe_weigh(&given, 100);
  if (got > 120.5 && got < 121.5)
    return 0;
  fprintf(stderr, "Fortran made %g of C's data, and not 121\n", got);
  return 1;
}
