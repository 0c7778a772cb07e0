#include "base/cpu_quota.hpp"
#include "base/limits.hpp"
#include "exec/jobserver.hpp"
#include "exec/windows_command_line.hpp"
#include "support/test.hpp"

#include <sys/stat.h>

namespace buildprobe::test {

TEST_CASE("files with the same content are left untouched") {
  const ScratchFolder scratch;
  const fs::path folder = scratch.path() / "new" / "out";
  replace_files(folder, {{"same", "1"}, {"changed", "1"}});
  const FileState before = file_state(path_text(folder / "same"));
  replace_files(folder, {{"same", "1"}, {"changed", "2"}});
  CHECK(file_state(path_text(folder / "same")) == before);
  CHECK(read_file(folder / "changed") == "2");
}

TEST_CASE("no file is replaced unless all can be, and nothing staged remains") {
  const ScratchFolder scratch;
  write_file(scratch.path() / "a", "old");
  write_file(scratch.path() / ".buildprobe-staged-by-a-killed-run", "half");
  fs::create_directory(scratch.path() / "z");
  CHECK_THROWS_WITH(replace_files(scratch.path(), {{"a", "new"}, {"z", "new"}}), EndsWith("/z: Is a directory"));
  CHECK(read_file(scratch.path() / "a") == "old");
  CHECK(std::distance(fs::directory_iterator(scratch.path()), fs::directory_iterator()) == 2);
}

TEST_CASE("what is no text file is refused by name, without waiting") {
  const ScratchFolder scratch;
  const fs::path file = scratch.path() / "input";
  CHECK_THROWS_WITH(read_text_file(file), StartsWith(path_text(file) + ": cannot read it"));
  CHECK_THROWS_WITH(read_text_file(scratch.path()), ContainsSubstring("folder"));
  write_file(file, "");
  fs::resize_file(file, max_text_file_size + 1);
  CHECK_THROWS_WITH(read_text_file(file), EndsWith("over the limit of 64 MiB"));
  const fs::path pipe = scratch.path() / "pipe";
  REQUIRE(::mkfifo(pipe.c_str(), 0600) == 0);
  CHECK(read_text_file(pipe).empty());
  CHECK_FALSE(read_file(pipe));
}

TEST_CASE("a scratch folder is private, and goes with all that it holds") {
  fs::path path;
  {
    const ScratchFolder scratch;
    path = scratch.path();
    CHECK(fs::status(path).permissions() == fs::perms::owner_all);
    write_file(path / "locked" / "file", "x");
    fs::permissions(path / "locked", fs::perms::none);
  }
  CHECK_FALSE(fs::exists(path));
}

TEST_CASE("the tightest quota among a control group's parents counts") {
  const ScratchFolder mount;
  write_file(mount.path() / "pod/cpu.max", "250000 100000\n");
  write_file(mount.path() / "pod/job/cpu.max", "max 100000\n");
  write_file(mount.path() / "cpu/cpu.cfs_quota_us", "50000\n");
  write_file(mount.path() / "cpu/cpu.cfs_period_us", "100000\n");
  CHECK(cpu_quota("0::/pod/job\n", mount.path()) == 3);
  CHECK(cpu_quota("5:cpuset:/\n4:cpu,cpuacct:/docker/hidden\n", mount.path()) == 1);
  CHECK_FALSE(cpu_quota("0::/\n5:cpuset:/\n", mount.path()));
}

TEST_CASE("the jobserver is found in each spelling of MAKEFLAGS") {
  CHECK(jobserver_address(" --jobserver-fds=3,4 -j") == "3,4");
  CHECK(jobserver_address("ks -j4 --jobserver-auth=3,4 --jobserver-auth=5,6") == "5,6");
  CHECK(jobserver_address("-j4 --jobserver-auth=fifo:/a\\ b/f -- X=1") == "fifo:/a b/f");
  CHECK(jobserver_address("k -- --jobserver-auth=3,4").empty());
}

TEST_CASE("Windows command lines keep quotes, final backslashes and empty words") {
  CHECK(windows_command_line({R"(C:\a b\cc.exe)", R"(-DX="y")", R"(a b\)", "", R"(c\d)", R"(\")"}) ==
        R"("C:\a b\cc.exe" "-DX=\"y\"" "a b\\" "" c\d "\\\"")");
  CHECK(batch_file_arguments({"cc.bat", "a&b"}) == R"(/d /v:off /s /c "cc.bat "a&b"")");
  CHECK_FALSE(batch_file_arguments({"cc.bat", "%PATH%"}));
}

} // namespace buildprobe::test
