#include "checks/prefetcher.hpp"

#include "checks/source_form.hpp"
#include "frontends/cmake/batches/chain_batch.hpp"
#include "frontends/cmake/batches/source_batch.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <thread>
#include <utility>

namespace buildprobe::cmake {

constexpr std::size_t smallest_batch = 3;
constexpr std::size_t smallest_survey = 6;

/// One look at all the headers that a group of checks opens with, made when the first of them needs it.
struct HeaderSurvey {
  Words headers, absent;
  std::size_t checks = 0; ///< Those that brought a new header.
  std::mutex mutex;
  bool made = false;
};

struct Entry {
  Build build;
  std::string key;
  std::shared_ptr<HeaderSurvey> survey;
  std::optional<std::string> dependencies;
  std::optional<Answer> answer;
  bool done = false;
  bool guessed = false;
  bool answered_by_survey = false;
  bool only_cached = false;
  std::atomic<bool> asked{false};
  bool put_off = false;    ///< Not built ahead, since nothing would tell whether the answer still holds.
  unsigned generation = 0; ///< How often files had changed when it was queued.
};
using Entries = std::vector<std::shared_ptr<Entry>>;

struct Task {
  Entries entries;
  bool guessed = false;
};

namespace {

Fingerprint fingerprint_of(const Entry& entry) { return {{"files and tools", entry.dependencies.value_or("")}}; }

} // namespace

class Solver::State {
public:
  explicit State(Invoker& invoker) : invoker_(invoker) {
    for (int worker = 0; worker < std::max(1, invoker.settings().jobs); ++worker)
      workers_.emplace_back([this, worker] { work(worker); });
  }

  ~State() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    queued_.notify_all();
    for (auto& worker : workers_)
      worker.join();
    try {
      if (!unstored_.empty())
        refresh();
    } catch (const std::exception&) {
      // Answers that were not stored are found again.
    }
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  bool knows(const Build& build) const { return entries_.contains(build.key()); }

  void expect(std::vector<Build> builds) { enqueue(plan(std::move(builds), false)); }

  void guess(const Build& asked, std::vector<Build> following) {
    drop_guesses();
    // A batch of wrong guesses would only delay the check that is waited for.
    const bool pays = guess_rounds_ < 6 + guess_hits_;
    guess_rounds_ += following.empty() ? 0 : 1;
    if (!pays)
      expect({asked});
    following.insert(following.begin(), asked);
    // Guesses that are each built alone take a core, and what follows a header depends on whether it is found.
    if (batch_key(asked).empty() || !chain_batch_key(asked).empty())
      following.resize(std::min<std::size_t>(following.size(), pays && chain_batch_key(asked).empty() ? 48 : 2));
    auto tasks = plan(std::move(following), true);
    entries_.at(asked.key())->guessed = false;
    entries_.at(asked.key())->asked = true;
    enqueue(std::move(tasks));
    guesses_are_right_ = false;
  }

  void refresh(const PathFilter& unchanged = {}) {
    const bool changed = invoker_.refresh(unstored_.empty() ? unchanged : PathFilter{});
    generation_ += changed ? 1 : 0;
    // Only now is it known that no file changed between our look at it and the compiler's.
    for (const auto& entry : std::exchange(unstored_, {}))
      if (!changed || dependencies_of(invoker_, entry->build) == entry->dependencies)
        invoker_.cache().store(entry->key, fingerprint_of(*entry), encode_answer(*entry->answer));
  }

  std::optional<Answer> answer(const Build& build) {
    const auto key = build.key();
    auto tasks = plan({build}, false);
    const auto entry = entries_.at(key);
    entry->asked = true;
    if (!tasks.empty()) {
      entry->only_cached = build.output_use == OutputUse::always;
      enqueue(std::move(tasks));
    }
    if (std::exchange(entry->guessed, false)) {
      ++guess_hits_;
      guesses_are_right_ = true;
    }
    wait_for(entry);
    const bool doubtful = entry->generation != generation_ || entry->build.movable_folder != build.movable_folder;
    if (entry->put_off || (doubtful && !holds_for(build, *entry))) {
      entries_.erase(key);
      return answer(build);
    }
    auto result = entry->answer;
    if (result && result->source != Answer::Source::cache)
      keep_later(entry);
    // Without known dependencies, nothing tells whether the answer still holds when it is asked again.
    if (!entry->dependencies)
      entries_.erase(key);
    return result;
  }

  void keep(const Build& build, const Answer& answer) {
    const auto found = entries_.find(build.key());
    if (found == entries_.end() || !found->second->dependencies)
      return;
    auto& entry = *found->second;
    // Now, because CMake has already removed its sources.
    invoker_.cache().store(entry.key, fingerprint_of(entry), encode_answer(answer));
    entry.answer = answer;
    entry.answer->source = Answer::Source::cache;
  }

private:
  void keep_later(const std::shared_ptr<Entry>& entry) {
    if (!entry->dependencies)
      return;
    entry->answer->source = Answer::Source::cache;
    unstored_.push_back(entry);
  }

  /// After files changed, or in another folder. A survey may be older than the dependencies that were taken with it.
  bool holds_for(const Build& build, const Entry& entry) {
    // A copy may fail for want of a folder that holds none of its files.
    const bool failed_elsewhere = entry.build.movable_folder != build.movable_folder && entry.answer &&
                                  entry.answer->source != Answer::Source::cache && !entry.answer->builds;
    return !entry.answered_by_survey && !failed_elsewhere && entry.dependencies &&
           dependencies_of(invoker_, build) == entry.dependencies;
  }

  std::list<Task> plan(std::vector<Build> builds, bool guessed) {
    std::list<Task> tasks;
    std::map<std::string, Task*> batches;
    std::map<std::string, std::shared_ptr<HeaderSurvey>> surveys;
    const bool batching = invoker_.settings().batch && builds.size() > 1;
    for (auto& build : builds) {
      auto key = build.key();
      if (entries_.contains(key))
        continue;
      const auto entry = std::make_shared<Entry>();
      entry->build = std::move(build);
      entry->key = key;
      entry->guessed = guessed;
      entry->generation = generation_;
      entries_.emplace(std::move(key), entry);
      if (const auto search = batching ? header_search_key(entry->build) : ""; !search.empty()) {
        entry->survey = surveys.try_emplace(search, std::make_shared<HeaderSurvey>()).first->second;
        const auto known = entry->survey->headers.size();
        append_new(entry->survey->headers, opening_headers(entry->build.compile.code));
        entry->survey->checks += entry->survey->headers.size() > known ? 1 : 0;
      }
      const auto batch = batching ? batch_key(entry->build) : "";
      if (batch.empty() || !batches.contains(batch))
        batches[batch] = &tasks.emplace_back(Task{{}, guessed});
      batches[batch]->entries.push_back(entry);
    }
    return tasks;
  }

  void enqueue(std::list<Task> tasks) {
    const std::lock_guard lock(mutex_);
    tasks_.splice(tasks_.end(), tasks);
    queued_.notify_all();
  }

  void drop_guesses() {
    const std::lock_guard lock(mutex_);
    tasks_.remove_if([&](const Task& task) {
      if (task.guessed)
        for (const auto& entry : task.entries)
          entries_.erase(entry->key);
      return task.guessed;
    });
  }

  void wait_for(const std::shared_ptr<Entry>& entry) {
    std::unique_lock lock(mutex_);
    if (entry->done)
      return;
    awaited_ = entry;
    queued_.notify_all();
    finished_.wait(lock, [&] { return entry->done; });
    awaited_.reset();
  }

  /// The task that CMake waits for comes first. One worker stays free for it while guesses may be wrong, and leaves
  /// its core to CMake while that runs.
  std::list<Task>::iterator next_task(int worker) {
    const auto urgent = std::find_if(tasks_.begin(), tasks_.end(), [&](const Task& task) {
      return std::find(task.entries.begin(), task.entries.end(), awaited_) != task.entries.end();
    });
    if (urgent != tasks_.end())
      return urgent;
    const bool cmake_waits = awaited_ && !awaited_->done;
    return std::find_if(tasks_.begin(), tasks_.end(), [&](const Task& task) {
      return worker > 0 || (cmake_waits && (!task.guessed || guesses_are_right_));
    });
  }

  void work(int worker) {
    std::unique_lock lock(mutex_);
    while (true) {
      queued_.wait(lock, [&] { return stopping_ || next_task(worker) != tasks_.end(); });
      if (stopping_)
        return;
      const auto position = next_task(worker);
      const Task task = std::move(*position);
      tasks_.erase(position);
      lock.unlock();
      Entries left;
      try {
        left = solve(task.entries);
      } catch (const std::exception&) {
        // CMake answers these itself, and meets the same fault if it lasts. An interruption ends CMake too.
        left.clear();
      }
      lock.lock();
      for (const auto& entry : task.entries)
        entry->done = std::find(left.begin(), left.end(), entry) == left.end();
      for (auto entry = left.rbegin(); entry != left.rend(); ++entry)
        tasks_.push_front({{*entry}, task.guessed});
      finished_.notify_all();
      if (!left.empty())
        queued_.notify_all();
    }
  }

  /// Returns the entries that must each be built alone.
  Entries solve(Entries entries) {
    const bool alone = entries.size() == 1;
    std::erase_if(entries, [&](const auto& entry) { return look_up(*entry) || lacks_header(*entry); });
    if (alone && !entries.empty()) {
      entries.front()->answer = answer_alone(invoker_, entries.front()->build);
      return {};
    }
    if (entries.size() < smallest_batch)
      return entries;
    std::vector<const Build*> builds;
    for (const auto& entry : entries)
      builds.push_back(&entry->build);
    auto answers = answer_together(invoker_, builds);
    for (std::size_t index = 0; index < entries.size(); ++index)
      entries[index]->answer = std::move(answers[index]);
    std::erase_if(entries, [](const auto& entry) { return entry->answer.has_value(); });
    return entries;
  }

  /// Returns whether nothing is left to do for the entry.
  bool look_up(Entry& entry) {
    if (!entry.dependencies) {
      entry.dependencies = dependencies_of(invoker_, entry.build);
      if (const auto bytes =
              entry.dependencies ? invoker_.cache().load(entry.key, fingerprint_of(entry)) : std::nullopt)
        entry.answer = decode_answer(*bytes);
    }
    entry.put_off = !entry.dependencies && !entry.asked;
    return entry.answer || entry.only_cached || entry.put_off;
  }

  bool lacks_header(Entry& entry) {
    if (!entry.survey || entry.survey->checks < smallest_survey || entry.generation != generation_)
      return false;
    auto& survey = *entry.survey;
    const std::lock_guard lock(survey.mutex);
    if (!std::exchange(survey.made, true))
      survey.absent = absent_headers(invoker_, entry.build, survey.headers);
    for (const auto& header : opening_headers(entry.build.compile.code))
      if (!entry.answer && has_word(survey.absent, header))
        entry.answer = Answer{.compile_messages = "fatal error: " + header + ": No such file or directory\n",
                              .source = Answer::Source::batch};
    entry.answered_by_survey = entry.answer.has_value();
    return entry.answered_by_survey;
  }

  Invoker& invoker_;
  std::map<std::string, std::shared_ptr<Entry>> entries_; ///< Only the asking thread uses the map.
  Entries unstored_;
  int guess_rounds_ = 0, guess_hits_ = 0;
  std::atomic<unsigned> generation_{0};
  std::atomic<bool> guesses_are_right_{false};

  std::mutex mutex_; ///< Guards what follows, and each entry's `done`.
  std::condition_variable queued_, finished_;
  std::list<Task> tasks_;
  std::shared_ptr<Entry> awaited_;
  bool stopping_ = false;
  std::vector<std::thread> workers_;
};

Solver::Solver(Invoker& invoker) : state_(std::make_unique<State>(invoker)) {}
Solver::~Solver() = default;
void Solver::expect(std::vector<Build> builds) { state_->expect(std::move(builds)); }
void Solver::guess(const Build& asked, std::vector<Build> following) { state_->guess(asked, std::move(following)); }
bool Solver::knows(const Build& build) const { return state_->knows(build); }
void Solver::refresh(const PathFilter& unchanged) { state_->refresh(unchanged); }
std::optional<Answer> Solver::answer(const Build& build) { return state_->answer(build); }
void Solver::keep(const Build& build, const Answer& answer) { state_->keep(build, answer); }

} // namespace buildprobe::cmake
