#pragma once

#ifdef _WIN32
#include "base/files.hpp"

#include <system_error>
#include <utility>
#include <windows.h>

namespace buildprobe {

/// Owns a Win32 handle. Both of the API's ways to say "none" are taken as none.
class Handle {
public:
  Handle() = default;
  explicit Handle(HANDLE handle) : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
  Handle(Handle&& other) noexcept : handle_(other.release()) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() {
    if (handle_ != nullptr)
      ::CloseHandle(handle_);
  }
  explicit operator bool() const { return handle_ != nullptr; }
  HANDLE get() const { return handle_; }
  HANDLE release() { return std::exchange(handle_, nullptr); }

private:
  HANDLE handle_ = nullptr;
};

inline std::error_code last_windows_error() { return {static_cast<int>(::GetLastError()), std::system_category()}; }

std::wstring widen(std::string_view utf8);
std::string narrow(std::wstring_view utf16);
/// Absolute and with backslashes; a long one gets the prefix that lifts the limit of 260 characters.
std::wstring api_path(const fs::path& path);

/// The result of a Win32 call that fills a buffer, and returns the size that it needs if that is too small.
template <class Fill>
std::wstring filled_text(Fill fill) {
  std::wstring text(MAX_PATH, L'\0');
  for (;;) {
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    const bool fits = length < text.size();
    text.resize(fits ? length : 2 * length);
    if (fits)
      return text;
  }
}

} // namespace buildprobe
#endif
