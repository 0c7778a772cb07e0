#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

/// Starts an sshd of the test's own on loopback, and sets $ssh to the command that logs in to it.
const std::string with_sshd = R"sh(
  ssh-keygen -q -t ed25519 -N '' -f host; ssh-keygen -q -t ed25519 -N '' -f user; mkdir there
  [ "$(id -u)" != 0 ] || mkdir -p /run/sshd
  until grep -qs 'Server listening' sshd.log; do
    if ! kill -0 "${sshd:-none}" 2>/dev/null; then
      [ $((tries += 1)) -lt 10 ]
      port=$((20000 + RANDOM % 10000))
      /usr/sbin/sshd -D -f /dev/null -E "$PWD/sshd.log" -h "$PWD/host" -o "ListenAddress=127.0.0.1:$port" \
        -o "AuthorizedKeysFile=$PWD/user.pub" -o StrictModes=no -o PidFile=none -o "SetEnv=TMPDIR=$PWD/there" &
      sshd=$!
    fi
    sleep 0.05
  done
  trap 'kill $sshd 2>/dev/null || true' EXIT
  echo "[127.0.0.1]:$port $(cat host.pub)" >known
  ssh="ssh -F /dev/null -i user -oUserKnownHostsFile=known -p $port 127.0.0.1"
)sh";

constexpr std::string_view remote_probes = R"(format = 1
[probe.says]
stage = "run"
code = '''#include <stdio.h>
int main(void) { puts("done"); return 0; }'''
[probe.wrong]
stage = "run"
code = "int main(void) { return 255; }"
[probe.unsteady]
stage = "run"
repeat = 2
code = '''#include <stdio.h>
#include <unistd.h>
int main(void) { printf("%d", (int)getpid()); return 0; }'''
[probe.with_library]
stage = "run"
sources = [{ path = "library.c", shared = "mine" }]
code = "int mine(void); int main(void) { return mine() != 7; }"
[probe.hangs]
stage = "run"
timeout = 1
code = "int main(void) { for (;;); }"
[probe.waits]
stage = "run"
code = '''#include <stdlib.h>
int main(void) { return system(": >../started; sleep 2"); }'''
)";

const std::string remote_questions = " --probes p.toml says wrong unsteady with_library x86.sse4_2 x86.avx2";
const std::string remote_answers = R"(.probes.says.value == "done" and .probes.unsteady.cause == "unstable-result" and
  [.probes["wrong", "with_library", "x86.sse4_2", "x86.avx2"].runs] == ["wrong", "yes", "yes", "no"])";

void write_remote_probes(const Sandbox& box) {
  box.write("p.toml", remote_probes);
  box.write("library.c", "int mine(void) { return 7; }\n");
}

TEST_CASE("programs run over ssh on one connection, and leave nothing there") {
  NEEDS_TOOLS("/usr/sbin/sshd", "ssh", "qemu-x86_64");
  const Sandbox box;
  write_remote_probes(box);
  const auto result =
      box.sh(with_sshd + "buildprobe check --json --cc gcc --runner \"$ssh qemu-x86_64 -cpu Nehalem\" hangs" +
             remote_questions);
  CHECK(result.satisfies(remote_answers + R"( and .probes.hangs.cause == "timeout")"));
  CHECK(box.sh("test $(grep -c 'Accepted publickey' sshd.log) = 1; rmdir there").exited(0));
}

TEST_CASE("a lost or refused ssh connection is an error") {
  NEEDS_TOOLS("/usr/sbin/sshd", "ssh", "pgrep");
  const Sandbox box;
  write_remote_probes(box);
  const auto lost = box.sh(with_sshd + R"sh(
    fails buildprobe check --cc gcc --runner "${ssh/-i user/-i host -oIdentitiesOnly=yes}" x86.sse2 2>refused
    buildprobe check --cc gcc --runner "$ssh" --probes p.toml waits &
    until [ -e there/started ]; do kill -0 $!; sleep 0.05; done
    connection=$(pgrep -P $sshd); kill $(pgrep -P "$connection" sshd) "$connection"
    wait $!)sh");
  CHECK(lost.exited(3));
  CHECK_THAT(lost.err, ContainsSubstring("lost the connection to 127.0.0.1"));
  CHECK_THAT(box.read("refused"), ContainsSubstring("cannot connect to") && ContainsSubstring("Permission denied"));
}

TEST_CASE("a bundle's results answer for its programs and no others") {
  NEEDS_TOOLS("qemu-x86_64");
  const Sandbox box;
  write_remote_probes(box);
  const std::string options = " --no-cache --cc gcc --cflags -g" + remote_questions;
  REQUIRE(box.sh("buildprobe bundle -o 'the bundle'" + options +
                 "; chmod -x the*/*; sh 'the bundle/run.sh' qemu-x86_64 -cpu Nehalem | sed 's/$/\\r/' >results.txt")
              .exited(0));
  CHECK(box.sh("buildprobe check --json --results results.txt" + options).satisfies(remote_answers));

  const auto refusal = [&](const std::string& script) {
    const auto result = box.sh(script + "; buildprobe check --cc gcc --probes p.toml with_library --results r.txt");
    CHECK(result.exited(2));
    return result.err;
  };
  CHECK_THAT(refusal("sed '$d' results.txt >r.txt"), ContainsSubstring("cut short"));
  CHECK_THAT(refusal("cp p.toml r.txt"), ContainsSubstring("r.txt:1:"));
  CHECK_THAT(refusal("cp results.txt r.txt; sed -i s/7/8/ library.c"), ContainsSubstring("another bundle"));
}

TEST_CASE("a bundle's results are data, and choose no file to write") {
  const Sandbox box;
  box.write("buildprobe.toml", R"toml(format = 1
[probe.says]
stage = "run"
code = '''#include <stdio.h>
int main(void) { return puts("honest") < 0; }'''
[option.USE_IT]
when = "runs(says)"
)toml");
  const auto result = box.sh(R"sh(
    top=$PWD; mkdir -p deep/er; cd deep/er
    options="--cc gcc --profile ../../buildprobe.toml"
    buildprobe bundle $options >/dev/null
    sh buildprobe-bundle/run.sh >honest.txt
    hex() { printf %s "$1" | od -An -v -tx1 | tr -d '\n'; }
    text=$(hex '$(touch ../escaped) `touch ../escaped` ") file(TOUCH ../escaped) #')
    { sed "\$d; s/$(hex honest)/$text/" honest.txt
      for name in ../../escaped "$top/escaped"; do printf 'program %s 0\nout\n41\nerr\ndone\n' "$name"; done
      tail -n 1 honest.txt; } >results.txt
    buildprobe run $options --results results.txt >/dev/null
    grep -q 'touch ../escaped' buildprobe-out/profile.toml
    . buildprobe-out/env.sh
    cmake -P buildprobe-out/cache.cmake
    find "$top" "$TMPDIR" -name escaped)sh");
  CHECK(result.exited(0));
  CHECK(result.out.empty());
}

TEST_CASE("a backend is verified by a bundle that ran on its target") {
  NEEDS_TOOLS("aarch64-linux-gnu-gcc", "qemu-aarch64");
  const Sandbox box;
  box.write("buildprobe.toml", "format = 1\n[backend.DOT]\nneeds = ['arm.dotprod']\ndispatch = true\n");
  CHECK(box.sh(R"(export CC=aarch64-linux-gnu-gcc; buildprobe bundle >/dev/null
    sh buildprobe-bundle/run.sh qemu-aarch64 -L /usr/aarch64-linux-gnu >results.txt
    buildprobe run --json --results results.txt)")
            .satisfies(".backends.DOT.verified"));
}

TEST_CASE("a project's try_run checks get measured answers") {
  NEEDS_TOOLS("aarch64-linux-gnu-gcc", "qemu-aarch64");
  const Sandbox box;
  box.write("t.cmake", "set(CMAKE_SYSTEM_NAME Linux)\nset(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)\n");
  box.write("a.c", R"(#include <stdio.h>
int main(int n, char **v) { printf("%s \"${x}\";\n", v[1]); return (char)-1 > 0 ? 3 : 4; })");
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p C)
try_run(FIRST BUILT ${CMAKE_BINARY_DIR} ${CMAKE_SOURCE_DIR}/a.c RUN_OUTPUT_VARIABLE SAID ARGS hello)
if(FIRST EQUAL 3)
  include(CheckCSourceRuns)
  check_c_source_runs("int main(void) { return 0; }" SECOND)
endif()
file(WRITE ${CMAKE_BINARY_DIR}/seen "${FIRST} ${SECOND} ${SAID}"))");
  const std::string qemu = "qemu-aarch64 -L /usr/aarch64-linux-gnu";
  const std::string project = " -S . -DCMAKE_TOOLCHAIN_FILE=$PWD/t.cmake";
  REQUIRE(box.sh("buildprobe try-run --runner '" + qemu + "' --" + project + "; cmake -C try-run.cmake -B b" + project)
              .exited(0));
  CHECK(box.read("b/seen") == "3 1 hello \"${x}\";\n");

  CHECK(box.sh("fails cmake -B failed" + project + "; buildprobe try-run --build-dir failed --bundle bundle\n" +
               "sh bundle/run.sh " + qemu +
               " >r.txt; buildprobe try-run --build-dir failed --results r.txt -o carried.cmake\n" +
               "grep -q 'FIRST\" \"3' carried.cmake")
            .exited(0));
  CHECK(box.sh("buildprobe try-run --build-dir failed --runner false -o never.cmake").exited(3));
  CHECK_FALSE(box.exists("never.cmake"));
}

} // namespace
} // namespace buildprobe::test
