#ifdef _WIN32
#include "base/hash.hpp"
#include "base/native.hpp"
#include "base/windows.hpp"

#include <algorithm>
#include <limits>

namespace buildprobe {
namespace {

constexpr DWORD transfer_size = 1U << 16U;

/// Others may read, write and replace the file meanwhile, as on POSIX.
Handle open_handle(const fs::path& path, DWORD access, DWORD disposition = OPEN_EXISTING,
                   DWORD flags = FILE_ATTRIBUTE_NORMAL) {
  const std::wstring name = api_path(path);
  return Handle(::CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              disposition, flags, nullptr));
}

std::int64_t unix_nanoseconds(LARGE_INTEGER ticks) {
  constexpr std::uint64_t ticks_before_1970 = 116'444'736'000'000'000;
  return static_cast<std::int64_t>((static_cast<std::uint64_t>(ticks.QuadPart) - ticks_before_1970) * 100);
}

} // namespace

std::wstring widen(std::string_view utf8) {
  std::wstring utf16(utf8.size(), L'\0');
  const int size = static_cast<int>(utf8.size());
  utf16.resize(static_cast<std::size_t>(::MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, utf16.data(), size)));
  return utf16;
}

std::string narrow(std::wstring_view utf16) {
  std::string utf8(3 * utf16.size(), '\0');
  const int size = static_cast<int>(utf16.size());
  utf8.resize(static_cast<std::size_t>(
      ::WideCharToMultiByte(CP_UTF8, 0, utf16.data(), size, utf8.data(), 3 * size, nullptr, nullptr)));
  return utf8;
}

std::wstring api_path(const fs::path& path) {
  constexpr std::size_t longest_plain_folder = MAX_PATH - 13;
  std::wstring full =
      filled_text([&](wchar_t* buffer, DWORD size) { return ::GetFullPathNameW(path.c_str(), size, buffer, nullptr); });
  if (full.size() <= longest_plain_folder || full.starts_with(LR"(\\?\)"))
    return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

fs::path to_path(std::string_view text) { return widen(text); }

std::string path_text(const fs::path& path) { return replace_all(narrow(path.native()), "\\", "/"); }

FileState file_state(const std::string& path) {
  const Handle file = open_handle(to_path(path), FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (!file)
    return {};
  BY_HANDLE_FILE_INFORMATION info{};
  FILE_BASIC_INFO times{};
  if (!::GetFileInformationByHandle(file.get(), &info) ||
      !::GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times))
    return {.kind = FileState::Kind::other};
  const bool folder = (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  return {.kind = folder ? FileState::Kind::folder : FileState::Kind::file,
          .executable =
              !folder && is_one_of(to_lower(path_text(to_path(path).extension())), {".exe", ".com", ".bat", ".cmd"}),
          .size = std::uint64_t{info.nFileSizeHigh} << 32U | info.nFileSizeLow,
          .inode = std::uint64_t{info.nFileIndexHigh} << 32U | info.nFileIndexLow,
          .modified_ns = unix_nanoseconds(times.LastWriteTime),
          .changed_ns = unix_nanoseconds(times.ChangeTime)};
}

std::optional<std::string> read_file(const fs::path& path) {
  std::string bytes;
  if (file_state(path_text(path)).kind != FileState::Kind::file ||
      native::read_stream(path, std::numeric_limits<std::size_t>::max(), bytes))
    return std::nullopt;
  return bytes;
}

namespace native {

std::error_code read_stream(const fs::path& path, std::size_t limit, std::string& bytes) {
  const Handle file = open_handle(path, GENERIC_READ);
  if (!file)
    return last_windows_error();
  for (DWORD count = 1; count > 0 && bytes.size() <= limit;) {
    const std::size_t filled = bytes.size();
    bytes.resize(filled + transfer_size);
    if (!::ReadFile(file.get(), &bytes[filled], transfer_size, &count, nullptr) &&
        ::GetLastError() != ERROR_BROKEN_PIPE)
      return last_windows_error();
    bytes.resize(filled + count);
  }
  return {};
}

std::error_code write_bytes(const fs::path& path, std::string_view bytes, FileMode /*mode*/) {
  const Handle file = open_handle(path, GENERIC_WRITE, CREATE_ALWAYS);
  if (!file)
    return last_windows_error();
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count))
    if (!::WriteFile(file.get(), bytes.data(), static_cast<DWORD>(std::min<std::size_t>(bytes.size(), transfer_size)),
                     &count, nullptr))
      return last_windows_error();
  return {};
}

std::error_code rename_over(const fs::path& from, const fs::path& to) {
  const std::wstring old_name = api_path(from);
  const std::wstring new_name = api_path(to);
  // A reader or a virus scanner that has either file open makes this fail for a moment.
  for (DWORD pause_ms = 1; !::MoveFileExW(old_name.c_str(), new_name.c_str(), MOVEFILE_REPLACE_EXISTING);
       pause_ms *= 2) {
    const std::error_code error = last_windows_error();
    if (pause_ms > 1024 || (error.value() != ERROR_ACCESS_DENIED && error.value() != ERROR_SHARING_VIOLATION))
      return error;
    ::Sleep(pause_ms);
  }
  return {};
}

// A user's temporary folder is private already, and what is made in it inherits that.
std::error_code make_folder(const fs::path& path, Access /*access*/) {
  const std::wstring name = api_path(path);
  return ::CreateDirectoryW(name.c_str(), nullptr) ? std::error_code() : last_windows_error();
}

void remove_file(const fs::path& path) { ::DeleteFileW(api_path(path).c_str()); }

FolderLock::FolderLock(const fs::path& folder) {
  const std::wstring name = widen("buildprobe-" + digest_of(to_lower(narrow(api_path(folder / "")))));
  Handle mutex(::CreateMutexW(nullptr, FALSE, name.c_str()));
  const DWORD result = mutex ? ::WaitForSingleObject(mutex.get(), longest_wait_ms) : WAIT_FAILED;
  if (result == WAIT_OBJECT_0 || result == WAIT_ABANDONED)
    handle_ = reinterpret_cast<std::intptr_t>(mutex.release());
}

FolderLock::~FolderLock() {
  if (const Handle mutex{reinterpret_cast<HANDLE>(handle_)})
    ::ReleaseMutex(mutex.get());
}

} // namespace native
} // namespace buildprobe
#endif
