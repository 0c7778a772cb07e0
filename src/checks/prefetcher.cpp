#include "checks/prefetcher.hpp"

#include "base/format.hpp"
#include "checks/header_search.hpp"
#include "checks/source_form.hpp"
#include "checks/work_queue.hpp"

#include <algorithm>
#include <utility>

namespace buildprobe {
namespace {

/// A batch of two that fails costs more than it could have saved.
constexpr std::size_t smallest_batch = 3;
/// A search for absent headers is one more run of the preprocessor, which pays once it spares a few compiles.
constexpr std::size_t fewest_checks_for_a_search = 6;
/// So many rounds of guesses may be wrong, and one more for each guess that was right, before guessing is cut back.
constexpr int wrong_rounds_allowed = 6;
/// How far to guess ahead, with the asked check, where each guess is a build of its own and takes a core.
constexpr std::size_t most_single_guesses = 48;
/// The same where guesses are unlikely to be right: only the very next check.
constexpr std::size_t most_doubtful_guesses = 2;

/// One search for all the headers that a group of checks opens with, made when the first of them needs it.
struct SharedSearch {
  Words headers;
  std::size_t checks = 0; ///< Those that brought a new header.
  std::mutex mutex;
  std::optional<Words> absent;
};

/// A check that was queued. A worker owns the fields of the second group until the queue says that it is done.
struct Prefetch {
  Check check;
  std::string key;
  const BatchKind* batch_kind = nullptr;
  std::shared_ptr<SharedSearch> search;
  unsigned generation = 0; ///< The result cache's, when it was queued.
  bool guessed = false;
  bool only_looked_up = false;
  std::atomic<bool> asked{false};

  std::optional<SeenInputs> inputs;
  std::optional<Answer> answer;
  bool answered_by_search = false;
  bool put_off = false; ///< Not built ahead, since nothing would tell whether the answer still holds.

  bool has_known_inputs() const { return inputs && inputs->known(); }
};

} // namespace

class Prefetcher::State {
public:
  State(Invoker& invoker, std::span<const BatchKind> kinds)
      : invoker_(invoker), kinds_(kinds),
        queue_(invoker.settings().jobs, [this](const WorkQueue::Items& items) { return work_on(items); }) {}

  bool knows(const Check& check) const { return by_key_.contains(check.key()); }

  void expect(std::vector<Check> checks) { queue_.add(plan(std::move(checks), false)); }

  void guess(const Check& asked, const Predict& predict) {
    for (const std::size_t item : queue_.drop_guesses())
      forget(at(item).key);
    const bool guesses_pay = guess_rounds_ < wrong_rounds_allowed + right_guesses_;
    // In a batch of wrong guesses, the check that is waited for would only be delayed.
    if (!guesses_pay)
      expect({asked});
    // The asked check counts among them.
    std::vector<Check> following = predict(most_guesses(asked, guesses_pay) - 1);
    if (!following.empty())
      ++guess_rounds_;
    following.insert(following.begin(), asked);
    std::list<WorkQueue::Task> tasks = plan(std::move(following), true);
    Prefetch& own = at(by_key_.at(asked.key()));
    own.guessed = false;
    own.asked = true;
    queue_.trust_guesses(false);
    queue_.add(std::move(tasks));
  }

  void refresh(const PathFilter& unchanged) {
    // An answer is stored only by a full refresh, and must be before the configure rewrites the files that it read.
    invoker_.refresh(std::exchange(has_new_answers_, false) ? PathFilter{} : unchanged);
  }

  std::optional<Answer> answer(const Check& check) {
    const std::string key = check.key();
    Prefetch& prefetch = finish(check, key);
    if (prefetch.put_off || !still_holds(prefetch, check)) {
      forget(key);
      return answer(check);
    }
    std::optional<Answer> result = prefetch.answer;
    if (!prefetch.has_known_inputs()) {
      // Nothing tells whether the answer still holds when it is asked again.
      forget(key);
    } else if (result && result->source != Answer::Source::cache) {
      invoker_.results().keep(key, *prefetch.inputs, encode_answer(*result));
      prefetch.answer->source = Answer::Source::cache;
      has_new_answers_ = true;
    }
    return result;
  }

  void keep(const Check& check, const Answer& answer) {
    const auto found = by_key_.find(check.key());
    if (found == by_key_.end() || !at(found->second).has_known_inputs())
      return;
    Prefetch& prefetch = at(found->second);
    // The build system has already removed its sources.
    invoker_.results().keep_now(prefetch.key, *prefetch.inputs, encode_answer(answer));
    prefetch.answer = answer;
    prefetch.answer->source = Answer::Source::cache;
  }

private:
  Prefetch& at(std::size_t item) {
    const std::lock_guard lock(prefetches_mutex_);
    return *prefetches_[item];
  }

  /// For a check that no worker has, or will take.
  void forget(const std::string& key) {
    const std::size_t item = by_key_.extract(key).mapped();
    const std::lock_guard lock(prefetches_mutex_);
    prefetches_[item].reset();
  }

  /// The first kind of batch that takes the check, and its key there.
  std::pair<const BatchKind*, std::string> batch_of(const Check& check) const {
    for (const BatchKind& kind : kinds_)
      if (std::string key = kind.key(check); !key.empty())
        return {&kind, std::move(key)};
    return {};
  }

  std::size_t most_guesses(const Check& asked, bool guesses_pay) const {
    const BatchKind* kind = batch_of(asked).first;
    if (kind != nullptr && (guesses_pay || !kind->builds_on_answers))
      return static_cast<std::size_t>(-1);
    return guesses_pay ? most_single_guesses : most_doubtful_guesses;
  }

  /// Takes in the checks that are new, and groups them into tasks.
  std::list<WorkQueue::Task> plan(std::vector<Check> checks, bool guessed) {
    std::list<WorkQueue::Task> tasks;
    std::map<std::string, WorkQueue::Task*> batches;
    std::map<std::string, std::shared_ptr<SharedSearch>> searches;
    const bool shares = invoker_.settings().batch && checks.size() > 1;
    for (Check& check : checks) {
      const auto [entry, is_new] = by_key_.try_emplace(check.key(), prefetches_.size());
      if (!is_new)
        continue;
      Prefetch& prefetch = new_prefetch();
      prefetch.check = std::move(check);
      prefetch.key = entry->first;
      prefetch.guessed = guessed;
      prefetch.generation = invoker_.results().generation();
      std::string batch;
      if (shares) {
        join_search(prefetch, searches);
        std::tie(prefetch.batch_kind, batch) = batch_of(prefetch.check);
      }
      if (batch.empty() || !batches.contains(batch))
        batches[batch] = &tasks.emplace_back(WorkQueue::Task{{}, guessed});
      batches[batch]->items.push_back(entry->second);
    }
    return tasks;
  }

  Prefetch& new_prefetch() {
    const std::lock_guard lock(prefetches_mutex_);
    return *prefetches_.emplace_back(std::make_unique<Prefetch>());
  }

  static void join_search(Prefetch& prefetch, std::map<std::string, std::shared_ptr<SharedSearch>>& searches) {
    const std::string key = header_search_key(prefetch.check);
    if (key.empty())
      return;
    prefetch.search = searches.try_emplace(key, std::make_shared<SharedSearch>()).first->second;
    SharedSearch& search = *prefetch.search;
    const std::size_t known = search.headers.size();
    append_new(search.headers, opening_headers(prefetch.check.compile.code));
    if (search.headers.size() > known)
      ++search.checks;
  }

  /// Queues the check unless it is there, and waits for it.
  Prefetch& finish(const Check& check, const std::string& key) {
    std::list<WorkQueue::Task> tasks;
    if (!by_key_.contains(key))
      tasks = plan({check}, false);
    const std::size_t item = by_key_.at(key);
    Prefetch& prefetch = at(item);
    prefetch.asked = true;
    if (!tasks.empty()) {
      prefetch.only_looked_up = check.output_use == OutputUse::always;
      queue_.add(std::move(tasks));
    }
    if (std::exchange(prefetch.guessed, false)) {
      ++right_guesses_;
      queue_.trust_guesses(true);
    }
    queue_.wait_for(item);
    return prefetch;
  }

  /// Whether what was prepared is the answer to `check` now, though files may have changed since, or it was prepared
  /// against a copy of the files in the build folder.
  bool still_holds(const Prefetch& prefetch, const Check& check) {
    const bool used_a_copy = prefetch.check.movable_folder != check.movable_folder;
    if (!used_a_copy && prefetch.generation == invoker_.results().generation())
      return true;
    // The shared search may have run before this check's inputs were taken, so they do not vouch for it.
    if (prefetch.answered_by_search || !prefetch.has_known_inputs())
      return false;
    // The copy holds only files. If the check names an empty folder too, it may have failed for lack of that folder.
    const std::optional<Answer>& answer = prefetch.answer;
    if (used_a_copy && answer && answer->source != Answer::Source::cache && !answer->builds)
      return false;
    const Inputs now = inputs_of(invoker_, check);
    return now.known() && now.fingerprint == prefetch.inputs->fingerprint;
  }

  // The rest runs on the workers' threads.

  /// Returns the items that must each be built alone.
  WorkQueue::Items work_on(WorkQueue::Items items) {
    const bool alone = items.size() == 1;
    std::erase_if(items, [&](std::size_t item) { return look_up(at(item)) || lacks_header(at(item)); });
    if (alone && !items.empty()) {
      Prefetch& prefetch = at(items.front());
      prefetch.answer = answer_alone(invoker_, prefetch.check);
      return {};
    }
    if (items.size() < smallest_batch)
      return items;
    std::vector<const Check*> checks;
    for (const std::size_t item : items)
      checks.push_back(&at(item).check);
    Answers answers = at(items.front()).batch_kind->answer(invoker_, checks);
    for (std::size_t index = 0; index < items.size(); ++index)
      at(items[index]).answer = std::move(answers[index]);
    std::erase_if(items, [&](std::size_t item) { return at(item).answer.has_value(); });
    return items;
  }

  /// Returns whether nothing is left to do for it.
  bool look_up(Prefetch& prefetch) {
    if (!prefetch.has_known_inputs()) {
      // The result cache may take the inputs again after this prefetcher is gone.
      const auto check = std::make_shared<const Check>(prefetch.check);
      prefetch.inputs = invoker_.results().see([&invoker = invoker_, check] { return inputs_of(invoker, *check); });
      if (const auto bytes = invoker_.results().load(prefetch.key, *prefetch.inputs))
        prefetch.answer = decode_answer(*bytes);
    }
    prefetch.put_off = !prefetch.has_known_inputs() && !prefetch.asked;
    return prefetch.answer || prefetch.only_looked_up || prefetch.put_off;
  }

  bool lacks_header(Prefetch& prefetch) {
    if (!prefetch.search || prefetch.search->checks < fewest_checks_for_a_search ||
        prefetch.generation != invoker_.results().generation())
      return false;
    SharedSearch& search = *prefetch.search;
    const std::lock_guard lock(search.mutex);
    if (!search.absent)
      search.absent = absent_headers(invoker_, prefetch.check, search.headers);
    for (const std::string& header : opening_headers(prefetch.check.compile.code)) {
      if (!has_word(*search.absent, header))
        continue;
      prefetch.answer = Answer{.compile_messages = format_text("fatal error: {}: No such file or directory\n", header),
                               .source = Answer::Source::batch};
      prefetch.answered_by_search = true;
      return true;
    }
    return false;
  }

  Invoker& invoker_;
  std::span<const BatchKind> kinds_;
  std::mutex prefetches_mutex_;                       ///< Guards the list itself, which only the asking thread adds to.
  std::vector<std::unique_ptr<Prefetch>> prefetches_; ///< The queue's items are indices into this.
  std::map<std::string, std::size_t> by_key_;         ///< Those that are not outdated. Only for the asking thread.
  int guess_rounds_ = 0, right_guesses_ = 0;
  bool has_new_answers_ = false;
  WorkQueue queue_; ///< Last, so that its workers stop before the rest goes.
};

Prefetcher::Prefetcher(Invoker& invoker, std::span<const BatchKind> kinds)
    : state_(std::make_unique<State>(invoker, kinds)) {}
Prefetcher::~Prefetcher() = default;
void Prefetcher::expect(std::vector<Check> checks) { state_->expect(std::move(checks)); }
void Prefetcher::guess(const Check& asked, const Predict& predict) { state_->guess(asked, predict); }
bool Prefetcher::knows(const Check& check) const { return state_->knows(check); }
void Prefetcher::refresh(const PathFilter& unchanged) { state_->refresh(unchanged); }
std::optional<Answer> Prefetcher::answer(const Check& check) { return state_->answer(check); }
void Prefetcher::keep(const Check& check, const Answer& answer) { state_->keep(check, answer); }

} // namespace buildprobe
