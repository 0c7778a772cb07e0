// Guarded arrays, and the ways to compare a kernel's output with a reference.
#ifndef BUILDPROBE_TESTER_BUFFER_HPP
#define BUILDPROBE_TESTER_BUFFER_HPP

#include "storage.hpp"

namespace buildprobe {

// A sum of products as a reference computes it, with what is needed to bound the rounding error of any other order.
struct Sum {
  double value;
  double magnitude;
  unsigned terms;

  void add(double a, double b) {
    const double product = a * b;
    value += product;
#ifdef __GNUC__ // A branch on random signs would take most of a check's time.
    magnitude += __builtin_fabs(product);
#else
    magnitude += product < 0 ? -product : product;
#endif
    ++terms;
  }
  void add(float a, float b) { add(static_cast<double>(a), static_cast<double>(b)); }

  // Each of n products is rounded at most n times, in any order and with or without fused multiply-adds, each time by
  // a factor within 1 + u, where u = 2^-precision. So the error is at most ((1 + u)^n - 1) * magnitude, which is under
  // 2nu * magnitude while nu < 1/2. The spare term and the factor 2 also cover this reference's own rounding.
  double error_bound(int precision) const {
    return 2 * magnitude * (terms + 1) / static_cast<double>(int64_t{1} << precision);
  }
};

// An array, or a matrix with `gap` unused elements after each row. It is usually misaligned, starts out poisoned, and
// is surrounded by guards. The guards and the gaps are checked in each comparison and on destruction.
template <typename T>
class Buffer : public Storage {
public:
  Buffer(Tester& tester, const char* name, size_t count) : Storage(tester, name, sizeof(T), 1, count, 0) {
    prepare(elements());
  }
  Buffer(Tester& tester, const char* name, size_t row_count, size_t column_count, size_t gap = 0)
      : Storage(tester, name, sizeof(T), row_count, column_count, gap) {
    prepare(elements());
  }

  // For a kernel to read: changing the contents is a failure.
  const T* input() {
    take_snapshot();
    return elements();
  }
  // For a kernel to write in full: the contents are poisoned first.
  T* output() {
    poison_rows();
    return elements();
  }
  // For reading and writing.
  T* data() {
    drop_snapshot();
    return elements();
  }
  const T& at(size_t row, size_t column) const { return elements()[row * stride() + column]; }

  // Sets each element to `next()`.
  template <typename Function>
  void fill_with(Function next) {
    T* start = data();
    for (size_t row = 0; row < rows(); ++row)
      for (size_t column = 0; column < columns(); ++column)
        start[row * stride() + column] = next();
  }
  void fill(T value) {
    fill_with([value] { return value; });
  }
  // Floats in [-1, 1); integers over their whole range.
  BUILDPROBE_OUT_OF_LINE void fill_random() {
    fill_with([this] { return draw(owner().random(), T()); });
  }
  // One of two values at random, such as the ends of the range.
  BUILDPROBE_OUT_OF_LINE void fill_either(T one, T other) {
    fill_with([this, one, other] { return owner().random().below(2) == 0 ? one : other; });
  }

  // Bit for bit.
  BUILDPROBE_OUT_OF_LINE void expect_equal(const Buffer& expected) const {
    if (!comparable_with(expected))
      return;
    for (size_t row = 0; row < rows(); ++row)
      for (size_t column = 0; column < columns(); ++column)
        if (memcmp(&at(row, column), &expected.at(row, column), sizeof(T)) != 0) {
          char values[96];
          snprintf(values, sizeof values, "%.17g, expected %.17g", widen(at(row, column)),
                   widen(expected.at(row, column)));
          return mismatch(row, column, values);
        }
  }

  // For float and double: within the rounding error that each sum allows.
  BUILDPROBE_OUT_OF_LINE void expect_close(const Buffer<Sum>& expected) const {
    if (!comparable_with(expected))
      return;
    for (size_t row = 0; row < rows(); ++row)
      for (size_t column = 0; column < columns(); ++column) {
        const Sum& sum = expected.at(row, column);
        if (!within(row, column, sum.value, sum.error_bound(sizeof(T) == sizeof(float) ? 24 : 53)))
          return;
      }
  }

  // For float and double: within `tolerance` of finite expected values.
  BUILDPROBE_OUT_OF_LINE void expect_near(const Buffer<double>& expected, double tolerance) const {
    if (!comparable_with(expected))
      return;
    for (size_t row = 0; row < rows(); ++row)
      for (size_t column = 0; column < columns(); ++column)
        if (!within(row, column, expected.at(row, column), tolerance))
          return;
  }

private:
  T* elements() const { return static_cast<T*>(first()); }

  // Sums are added to, so they start at zero.
  void prepare(Sum*) { fill(Sum()); }
  void prepare(void*) {}

  static double widen(double value) { return value; }
  template <typename Number>
  static double widen(Number value) {
    return static_cast<double>(value);
  }

  static float draw(Random& random, float) { return random.real(); }
  static double draw(Random& random, double) { return widen(random.real()); }
  template <typename Integer>
  static Integer draw(Random& random, Integer) {
    const uint64_t high = sizeof(Integer) > 4 ? random.bits() : 0;
    return static_cast<Integer>(high << 32 | random.bits());
  }

  // By the bits, and through a volatile, because -ffast-math lets a compiler assume that the answer is yes.
  template <typename Bits>
  static bool has_exponent(const void* number, Bits all_ones) {
    Bits bits;
    memcpy(&bits, number, sizeof bits);
    const volatile Bits hidden = bits;
    return (hidden & all_ones) != all_ones;
  }
  static bool is_finite(const float& number) { return has_exponent<uint32_t>(&number, 0x7f800000u); }
  static bool is_finite(const double& number) { return has_exponent<uint64_t>(&number, 0x7ff0000000000000u); }

  bool within(size_t row, size_t column, const double& expected, double bound) const {
    const double got = widen(at(row, column));
    if (is_finite(at(row, column)) && is_finite(expected) && got - expected <= bound && expected - got <= bound)
      return true;
    const int digits = sizeof(T) == sizeof(float) ? 9 : 17;
    char values[128];
    snprintf(values, sizeof values, "%.*g, expected %.*g within %.2g", digits, got, digits, expected, bound);
    mismatch(row, column, values);
    return false;
  }
};

} // namespace buildprobe

#endif
