#ifdef _WIN32
#include "base/host.hpp"
#include "exec/jobserver.hpp"
#include "exec/launch.hpp"

#include <array>

namespace buildprobe {
namespace {

class SemaphoreJobserver : public Jobserver {
public:
  explicit SemaphoreJobserver(Handle shared) : shared_(std::move(shared)) {}

  void with_token(const std::function<void()>& job) override {
    const std::array<HANDLE, 3> waits{interrupt_event(), own_.get(), shared_.get()};
    const DWORD index = ::WaitForMultipleObjects(3, waits.data(), FALSE, INFINITE) - WAIT_OBJECT_0;
    const auto give_back = [](HANDLE semaphore) { ::ReleaseSemaphore(semaphore, 1, nullptr); };
    const std::unique_ptr<void, decltype(give_back)> token(index == 1 || index == 2 ? waits[index] : nullptr,
                                                           give_back);
    throw_if_interrupted();
    job();
  }

private:
  Handle own_{::CreateSemaphoreW(nullptr, 1, 1, nullptr)};
  Handle shared_;
};

} // namespace

std::unique_ptr<Jobserver> join_jobserver() {
  const std::wstring name = widen(jobserver_address(environment_variable("MAKEFLAGS").value_or("")));
  Handle shared(name.empty() ? nullptr : ::OpenSemaphoreW(SYNCHRONIZE | SEMAPHORE_MODIFY_STATE, FALSE, name.c_str()));
  return shared ? std::make_unique<SemaphoreJobserver>(std::move(shared)) : nullptr;
}

} // namespace buildprobe
#endif
