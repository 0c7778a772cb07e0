// The memory behind a Buffer. It knows the size of an element and not its type, so that it is compiled only once.
#ifndef BUILDPROBE_TESTER_STORAGE_HPP
#define BUILDPROBE_TESTER_STORAGE_HPP

#include "run.hpp"

#if defined(__GNUC__) || defined(__clang__)
#define BUILDPROBE_OUT_OF_LINE __attribute__((noinline))
#else
#define BUILDPROBE_OUT_OF_LINE
#endif

namespace buildprobe {

class Storage {
public:
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  // Elements from the start of one row to the start of the next.
  size_t stride() const { return stride_; }

protected:
  BUILDPROBE_OUT_OF_LINE Storage(Tester& tester, const char* name, size_t element, size_t row_count,
                                 size_t column_count, size_t gap)
      : tester_(tester), name_(name), element_(element), rows_(row_count), columns_(column_count),
        stride_(column_count + gap), block_(allocate((2 * guard + 16) * element + 64 + size())) {
    // Mostly an odd number of elements past a cache line, which no vector type's alignment allows.
    const size_t skew = tester.random().below(4) == 0 ? 0 : tester.random().below(16) | 1;
    first_ = block_ + (64 - reinterpret_cast<uintptr_t>(block_) % 64) + (guard + skew) * element;
    poison(first_ - guard * element, rows_ * stride_ + 2 * guard);
  }

  BUILDPROBE_OUT_OF_LINE ~Storage() {
    check();
    free(snapshot_);
    free(block_);
  }

  void* first() const { return first_; }
  Tester& owner() const { return tester_; }

  BUILDPROBE_OUT_OF_LINE void take_snapshot() {
    check_snapshot();
    if (snapshot_ == nullptr)
      snapshot_ = allocate(size() + 1);
    memcpy(snapshot_, first_, size());
  }

  BUILDPROBE_OUT_OF_LINE void drop_snapshot() {
    check_snapshot();
    free(snapshot_);
    snapshot_ = nullptr;
  }

  BUILDPROBE_OUT_OF_LINE void poison_rows() {
    drop_snapshot();
    for (size_t row = 0; row < rows_; ++row)
      poison(first_ + row * stride_ * element_, columns_);
  }

  // Checks the guards, and that `expected` has this shape. Returns whether elements can be compared.
  BUILDPROBE_OUT_OF_LINE bool comparable_with(const Storage& expected) const {
    check();
    if (rows_ == expected.rows_ && columns_ == expected.columns_)
      return true;
    tester_.fail("%s and %s differ in shape", name_, expected.name_);
    return false;
  }

  BUILDPROBE_OUT_OF_LINE void mismatch(size_t row, size_t column, const char* values) const {
    const char* note = is_poison(first_ + (row * stride_ + column) * element_) ? "; it looks unwritten" : "";
    if (rows_ == 1)
      tester_.fail("%s[%u] is %s%s", name_, narrow(column), values, note);
    else
      tester_.fail("%s[%u][%u] is %s%s", name_, narrow(row), narrow(column), values, note);
  }

private:
  // Elements on each side.
  static const size_t guard = 128;

  static unsigned narrow(size_t index) { return static_cast<unsigned>(index & 0xffffffffu); }

  static unsigned char* allocate(size_t bytes) {
    void* block = malloc(bytes);
    if (block == nullptr)
      Tester::cannot_run("out of memory");
    return static_cast<unsigned char*>(block);
  }

  size_t size() const { return rows_ * stride_ * element_; }

  // For floats a signalling NaN: using it spoils the result, and even adding zero to it changes it.
  void poison(unsigned char* start, size_t count) const {
    const uint32_t single = 0x7fa5c3e1u;
    const uint64_t twice = 0x7ff5a5a5c3c3e1e1u;
    if (element_ == sizeof single)
      for (size_t i = 0; i < count; ++i)
        memcpy(start + i * sizeof single, &single, sizeof single);
    else if (element_ == sizeof twice)
      for (size_t i = 0; i < count; ++i)
        memcpy(start + i * sizeof twice, &twice, sizeof twice);
    else
      memset(start, 0xa5, count * element_);
  }

  bool is_poison(const unsigned char* at) const {
    unsigned char pattern[8];
    if (element_ < 4 || element_ > sizeof pattern)
      return false;
    poison(pattern, 1);
    return memcmp(at, pattern, element_) == 0;
  }

  void check() const {
    check_snapshot();
    unsigned char* intact = allocate(guard * element_);
    poison(intact, guard);
    check_guard(intact, -static_cast<ptrdiff_t>(guard), guard);
    check_guard(intact, static_cast<ptrdiff_t>(rows_ * stride_), guard);
    for (size_t row = 0; row < rows_ && stride_ > columns_; ++row)
      check_guard(intact, static_cast<ptrdiff_t>(row * stride_ + columns_), stride_ - columns_);
    free(intact);
  }

  BUILDPROBE_OUT_OF_LINE void check_guard(const unsigned char* intact, ptrdiff_t start, size_t count) const {
    const unsigned char* at = first_ + start * static_cast<ptrdiff_t>(element_);
    if (count <= guard && memcmp(at, intact, count * element_) == 0)
      return;
    for (size_t i = 0; i < count; ++i)
      if (memcmp(at + i * element_, intact, element_) != 0)
        return tester_.fail("%s was written out of bounds, at offset %d; it has %u row(s) of %u, %u apart", name_,
                            static_cast<int>(start + static_cast<ptrdiff_t>(i)), narrow(rows_), narrow(columns_),
                            narrow(stride_));
  }

  BUILDPROBE_OUT_OF_LINE void check_snapshot() const {
    if (snapshot_ == nullptr || memcmp(snapshot_, first_, size()) == 0)
      return;
    size_t byte = 0;
    while (snapshot_[byte] == first_[byte])
      ++byte;
    tester_.fail("the input %s was changed at offset %u", name_, narrow(byte / element_));
  }

  Tester& tester_;
  const char* name_;
  size_t element_, rows_, columns_, stride_;
  unsigned char* block_;
  unsigned char* first_ = nullptr;
  unsigned char* snapshot_ = nullptr;
};

} // namespace buildprobe

#endif
