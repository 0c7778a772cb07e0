#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace buildprobe {

/// Computes the value of each key once; other threads that want it wait. If computing throws, the next one tries again.
template <class Value>
class Memo {
public:
  template <class Compute>
  std::shared_ptr<const Value> get(const std::string& key, const Compute& compute) {
    const std::shared_ptr<Cell> cell = cell_for(key);
    const std::lock_guard lock(cell->mutex);
    if (!cell->value)
      cell->value = std::make_shared<const Value>(compute());
    return cell->value;
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    cells_.clear();
  }

private:
  struct Cell {
    std::mutex mutex;
    std::shared_ptr<const Value> value;
  };

  std::shared_ptr<Cell> cell_for(const std::string& key) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Cell>& cell = cells_[key];
    if (!cell)
      cell = std::make_shared<Cell>();
    return cell;
  }

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Cell>> cells_;
};

} // namespace buildprobe
