/* What a flag is tried on. It is C89 and C++, clean under every warning, and has an array, which a stack protector
   guards through its runtime. */
int buildprobe_sum(const int* values, unsigned count);
int buildprobe_sum(const int* values, unsigned count) {
  int copy[16] = {0};
  int sum = 0;
  unsigned index;
  for (index = 0; index < count && index < 16u; index++)
    copy[index] = values[index];
  for (index = 0; index < 16u; index++)
    sum += copy[index];
#ifdef __wasi__
  /* The linker refuses a flag that the C library was not built for, such as -pthread, only where the library is used.
   */
  if (sum != 0)
    __builtin_printf("%d", sum);
#endif
  return sum;
}
int main(void) {
  static int values[2] = {1, -1};
  return buildprobe_sum(values, 2u);
}
