#ifdef _WIN32
#include "exec/launch.hpp"

namespace buildprobe {
namespace {

BOOL WINAPI note_interrupt(DWORD event) {
  ::SetEvent(interrupt_event());
  // After any other event Windows ends the process as soon as this returns, so the main thread is given time first.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
    ::Sleep(4000);
  return TRUE;
}

/// Has the console show UTF-8 and colours while we run.
class ConsoleSettings {
public:
  ConsoleSettings() {
    ::SetConsoleOutputCP(CP_UTF8);
    for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE})
      if (DWORD mode = 0; ::GetConsoleMode(::GetStdHandle(stream), &mode))
        ::SetConsoleMode(::GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  ~ConsoleSettings() { ::SetConsoleOutputCP(code_page_); }

private:
  UINT code_page_ = ::GetConsoleOutputCP();
};

} // namespace

HANDLE interrupt_event() {
  static const Handle event(::CreateEventW(nullptr, TRUE, FALSE, nullptr));
  return event.get();
}

void handle_interrupts() {
  static const ConsoleSettings console;
  ::SetConsoleCtrlHandler(note_interrupt, TRUE);
}

void throw_if_interrupted() {
  if (::WaitForSingleObject(interrupt_event(), 0) == WAIT_OBJECT_0)
    throw Interrupted();
}

} // namespace buildprobe
#endif
