#include "checks/work_queue.hpp"

#include <algorithm>

namespace buildprobe {

WorkQueue::WorkQueue(int workers, Work work) : work_(std::move(work)) {
  for (int worker = 0; worker < std::max(1, workers); ++worker)
    workers_.emplace_back([this, worker] { run_worker(worker); });
}

WorkQueue::~WorkQueue() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  queued_.notify_all();
  for (std::thread& worker : workers_)
    worker.join();
}

void WorkQueue::add(std::list<Task> tasks) {
  const std::lock_guard lock(mutex_);
  tasks_.splice(tasks_.end(), tasks);
  queued_.notify_all();
}

WorkQueue::Items WorkQueue::drop_guesses() {
  const std::lock_guard lock(mutex_);
  Items dropped;
  for (const Task& task : tasks_)
    if (task.guessed)
      dropped.insert(dropped.end(), task.items.begin(), task.items.end());
  tasks_.remove_if([](const Task& task) { return task.guessed; });
  return dropped;
}

void WorkQueue::wait_for(std::size_t item) {
  std::unique_lock lock(mutex_);
  if (done_.contains(item))
    return;
  awaited_ = item;
  queued_.notify_all();
  finished_.wait(lock, [&] { return done_.contains(item); });
  awaited_.reset();
}

std::list<WorkQueue::Task>::iterator WorkQueue::next_task(int worker) {
  const auto urgent = std::find_if(tasks_.begin(), tasks_.end(), [&](const Task& task) {
    return std::find(task.items.begin(), task.items.end(), awaited_) != task.items.end();
  });
  if (urgent != tasks_.end())
    return urgent;
  if (worker > 0)
    return tasks_.begin();
  const bool owner_waits = awaited_ && !done_.contains(*awaited_);
  if (!owner_waits)
    return tasks_.end();
  return std::find_if(tasks_.begin(), tasks_.end(), [&](const Task& task) { return !task.guessed || trusts_guesses_; });
}

void WorkQueue::run_worker(int worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    auto position = tasks_.end();
    queued_.wait(lock, [&] {
      position = next_task(worker);
      return stopping_ || position != tasks_.end();
    });
    if (stopping_)
      return;
    const Task task = std::move(*position);
    tasks_.erase(position);
    lock.unlock();
    Items left;
    try {
      left = work_(task.items);
    } catch (const std::exception&) {
      // The owner finds them without a result. It meets the same fault itself if that lasts.
    }
    lock.lock();
    for (const std::size_t item : task.items)
      if (std::find(left.begin(), left.end(), item) == left.end())
        done_.insert(item);
    for (auto item = left.rbegin(); item != left.rend(); ++item)
      tasks_.push_front({{*item}, task.guessed});
    finished_.notify_all();
    if (!left.empty())
      queued_.notify_all();
  }
}

} // namespace buildprobe
