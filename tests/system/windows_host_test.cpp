// buildprobe.exe, from `scripts/test windows`, drives a Windows-hosted GCC under Wine. Making a Wine prefix takes
// seconds, so all of it is one test case.
#include "base/quote.hpp"
#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

fs::path windows_build() { return source_dir() / "build/windows/buildprobe/buildprobe.exe"; }
fs::path windows_gcc() { return tools_dir() / "win-64/Library/mingw-w64"; }

class WineBox : public Sandbox {
public:
  WineBox() {
    write(
        "functions",
        R"sh(export LC_ALL=C.UTF-8 WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe=d;winemenubuilder.exe=d'
export WINEPATH='C:\mingw\bin' BUILDPROBE_CACHE_DIR='C:\cache'; unset DISPLAY
buildprobe() { wine )sh" +
            quote_shell(path_text(windows_build())) + " \"$@\"; }\n");
    REQUIRE(run("mkdir wine; wineserver -p >&- 2>&-; wine wineboot -i >/dev/null 2>&1; ln -s " +
                quote_shell(path_text(windows_gcc())) + " wine/drive_c/mingw")
                .exited(0));
  }
  WineBox(const WineBox&) = delete;
  WineBox& operator=(const WineBox&) = delete;
  ~WineBox() { run("wineserver -k; wineserver -w"); }

  ShellResult run(const std::string& script) const { return sh(". ./functions; " + script); }
};

constexpr std::string_view windows_probes = R"toml(format = 1
[probe.text]
language = "c"
stage = "run"
code = '''
#include <stdio.h>
int main(void) { printf("%s|%s", QUOTED, FOLDER); return 0; }
'''
[variable.TEXT]
value_of = "text"
[option.USE_WINDOWS]
when = "header:windows.h and target.os == 'windows'"

[probe.illegal]
language = "c"
stage = "run"
code = "int main(void) { __builtin_trap(); }"

[probe.hang]
language = "c"
stage = "run"
timeout = 5
code = '''
#include <stdio.h>
#include <windows.h>
int main(int argc, char** argv) {
  char line[] = "self sleeping-grandchild", self[1000];
  STARTUPINFOA startup = {sizeof startup};
  PROCESS_INFORMATION child;
  GetModuleFileNameA(NULL, self, sizeof self);
  if (argc == 1) CreateProcessA(self, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child);
  else fopen("C:\\grandchild", "w"); /* Nobody can delete it while this process lives. */
  Sleep(500000);
  return 0;
}
'''
)toml";

} // namespace

TEST_CASE("buildprobe.exe probes a Windows-hosted compiler") {
  NEEDS_TOOLS("wine", path_text(windows_build()), path_text(windows_gcc()));
  const WineBox box;
  const std::string folder = "d\xC3\xA9j\xC3\xA0 \xE6\x97\xA5\xE6\x9C\xAC";
  box.write(folder + "/p.toml", windows_probes);
  const std::string probes = "'" + folder + "\\p.toml'";

  const std::string check =
      "buildprobe check --json --cc gcc header:windows.h header:sys/epoll.h sizeof:long function:strlen "
      "library:ws2_32@WSAStartup flag:-fbogus 'runs(x86.sse2)'";
  const auto cold = box.run(check);
  CHECK(cold.exited(1));
  CHECK(cold.satisfies(
      R"jq(.target.os == "windows" and .probes["sizeof:long"].value == 4 and .probes["runs(x86.sse2)"].runs == "yes"
    and ([.probes | to_entries[] | select(.value.builds != "yes") | .key] | sort) == ["flag:-fbogus", "header:sys/epoll.h"])jq"));
  CHECK(box.run(check).out == cold.out);

  const std::string out = folder + "/" + join(Words(6, std::string(50, 'x')), "/");
  const auto run_with = [&](const std::string& word) {
    box.write("flags", R"(-DQUOTED='")" + word + R"( b"' '-DFOLDER="c:\\"')");
    return box.run("buildprobe run --json --cc gcc --cxx g++ --cflags \"$(cat flags)\" --profile " + probes + " -o '" +
                   out + "'");
  };
  CHECK(run_with("first").satisfies(".options.USE_WINDOWS.value"));
  CHECK(run_with("second").exited(0));
  CHECK_THAT(box.read(out + "/env.ps1"), ContainsSubstring(R"(${env:TEXT} = 'second b|c:\')"));
  CHECK(box.sh("ls -A '" + out + "' | xargs").out == "cache.cmake config.h env.ps1 env.sh probes.log profile.toml\n");

  CHECK(box.run("buildprobe check --json --cc gcc --probes " + probes + " illegal hang")
            .satisfies(R"(.probes.illegal.runs == "wrong" and .probes.hang.cause == "timeout")"));
  CHECK(
      box.run(
             R"(test -e wine/drive_c/grandchild; wine cmd /c del 'C:\grandchild'; fails test -e wine/drive_c/grandchild)")
          .exited(0));

  box.write("my tools/cc.cmd", "@gcc %*\r\n");
  CHECK(box.run(R"(buildprobe check --cc '"my tools\cc"' --cflags '-DA=1&2' function:puts)").exited(0));
  CHECK(box.run("find wine/drive_c -name 'buildprobe-*'").out.empty());
}

} // namespace buildprobe::test
