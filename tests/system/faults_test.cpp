// The machine misbehaves around a run. Each fault is caused for real.
#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

/// A profile that is quick to probe, and of which every output file changes with $WORD.
struct FaultBox : Sandbox {
  FaultBox() {
    write("buildprobe.toml", R"(format = 1
[probe.word]
language = "c"
stage = "run"
code = '''
#include <stdio.h>
#include <stdlib.h>
int main(void) { fputs(getenv("WORD") ? getenv("WORD") : "none", stdout); return 0; }
'''
[variable.ECHOED]
value_of = "word"
[option.USE_IO]
when = "header:stdio.h and function:puts and not header:absent.h"
)");
    write("functions", R"sh(export CC=gcc CXX=g++
inputs="profile.toml cache.cmake config.h env.sh"
same_inputs() { for f in $inputs; do cmp "$1/$f" "$2/$f" >&2 || return; done; }
status_of() { if "$@" >stdout 2>stderr; then echo 0; else echo $?; fi; }
no_scratch_left() { test -z "$(ls -A "$TMPDIR" | tee /dev/stderr)"; }
no_process_left() {
  for _ in $(seq 100); do pgrep -f "$TMPDIR/" >/dev/null || return 0; sleep 0.05; done
  pgrep -af "$TMPDIR/" >&2; return 1
}
)sh");
  }

  Verdict holds(const std::string& script) const { return sh(". ./functions; set -x; " + script).exited(0); }

  /// Runs `script` where it may mount file systems that nobody else sees.
  Verdict holds_with_own_mounts(const std::string& script) const {
    write("mounting", ". ./functions\n" + script);
    return sh("unshare -rm bash -ex mounting").exited(0);
  }
  bool can_mount() const { return have_need(sh("unshare -rm mount -t tmpfs none .").status == 0, "mount namespaces"); }
};

void write_run_probe(const Sandbox& box, const std::string& statements) {
  box.write("p.toml", "format = 1\n[probe.p]\nlanguage = 'c'\nstage = 'run'\ntimeout = 1\ncode = '''\n"
                      "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
                      "int main(void) { " +
                          statements + " return 0; }\n'''\n");
}

const std::string check_run_probe = "buildprobe check --json --cc gcc --probes p.toml p";

} // namespace

TEST_CASE("a probe that hangs is an error, and its processes are ended") {
  const FaultBox box;
  write_run_probe(box, "signal(SIGTERM, SIG_IGN); fork(); sleep(500);");
  const auto result = box.sh(check_run_probe);
  CHECK(result.exited(3));
  CHECK(result.satisfies(R"(.probes.p | .builds == "yes" and .runs == "error" and .cause == "timeout")"));
  CHECK(box.holds("no_process_left; no_scratch_left"));
}

TEST_CASE("a probe that floods its output fills neither memory nor the report") {
  const FaultBox box;
  write_run_probe(box, R"(for (;;) puts("the same line again and again");)");
  const auto result = box.sh(check_run_probe);
  CHECK(result.satisfies(R"(.probes.p.cause == "timeout")"));
  CHECK(result.out.size() + result.err.size() < 100'000);
}

TEST_CASE("a probe gets an empty standard input, not the user's", "[quick]") {
  const FaultBox box;
  write_run_probe(box, R"(puts(getchar() == EOF ? "empty" : "stolen");)");
  CHECK(box.sh("echo typed | { " + check_run_probe + "; read -r rest; test $rest = typed; }")
            .satisfies(R"(.probes.p.value == "empty")"));
}

TEST_CASE("a probe that crashes ran wrong, and leaves no core file", "[quick]") {
  const FaultBox box;
  write_run_probe(box, "raise(SIGSEGV);");
  const auto result = box.sh("ulimit -c hard; " + check_run_probe);
  CHECK(result.exited(1));
  CHECK(result.satisfies(R"(.probes.p | .runs == "wrong" and .cause == "crash")"));
  CHECK(box.holds("fails ls core*; no_scratch_left"));
}

TEST_CASE("a compiler that is killed, starved or hung gives an error that is not remembered") {
  const FaultBox box;
  box.write("cc",
            "#!/bin/sh\ncase \"$*\" in *-mbmi2*) . " + path_text(box.path() / "fault") + ";; esac\nexec gcc \"$@\"\n");
  box.write("killer", "#!/bin/sh\nkill -9 $$\n");
  const std::string check = "buildprobe check --json --cc $PWD/cc x86.bmi2";
  for (const auto& [fault, cause] : std::map<std::string, std::string>{
           {"kill -9 $$", "compiler-crash"},
           {"set -- -wrapper " + path_text(box.path() / "killer") + " \"$@\"", "compiler-crash"},
           {"ulimit -v 40000", "compiler-crash"},
           {"sleep 500", "timeout"}}) {
    INFO(fault);
    box.write("fault", fault);
    const auto result = box.sh(check + (cause == "timeout" ? " --timeout 3" : ""));
    CHECK(result.exited(3));
    CHECK(result.satisfies(R"(.probes["x86.bmi2"] | .builds == "error" and .cause == ")" + cause + "\""));
  }
  box.write("fault", "");
  CHECK(box.sh(check).satisfies(R"(.probes["x86.bmi2"].builds == "yes")"));
}

TEST_CASE("a signal at any moment leaves whole files and a right next run") {
  const FaultBox box;
  box.write("script", R"sh(
WORD=new buildprobe run -o out >&2; cp -r out new
start=$(date +%s%N); WORD=old buildprobe run --no-cache -o out >&2; span_ms=$((($(date +%s%N) - start) / 1000000))
cp -r out old
RANDOM=1; interrupted=0; set -m
for signal in INT TERM KILL INT TERM KILL INT TERM KILL INT TERM KILL; do
  rm -rf "$BUILDPROBE_CACHE_DIR"; cp old/* out
  WORD=new buildprobe run -o out >/dev/null &
  delay=$((RANDOM % span_ms)); sleep "$((delay / 1000)).$(printf %03d $((delay % 1000)))"
  kill -$signal $! || :
  status=0; wait $! || status=$?
  for f in $inputs; do cmp -s out/$f old/$f || cmp out/$f new/$f; done
  no_process_left
  if [ $signal = KILL ]; then
    rm -rf "$TMPDIR"/*
  else
    no_scratch_left
    # 143 is a SIGTERM that came before main.
    case $status in 0) same_inputs out new;; 130 | 143) same_inputs out old; interrupted=$((interrupted + 1));; *) exit 1;; esac
  fi
  WORD=new buildprobe run -o out >/dev/null; same_inputs out new
  test "$(ls -A out)" = "$(ls -A new)"
done
test $interrupted -gt 0
)sh");
  CHECK(box.holds(". ./script"));
}

TEST_CASE("an interrupt ends a probe that ignores it", "[quick]") {
  const FaultBox box;
  write_run_probe(
      box, R"(signal(SIGTERM, SIG_IGN); signal(SIGINT, SIG_IGN); fork(); fopen(getenv("STARTED"), "w"); sleep(500);)");
  CHECK(box.holds("sed -i 's/timeout = 1/timeout = 400/' p.toml; STARTED=$PWD/started " + check_run_probe + R"sh( &
    until [ -e started ]; do kill -0 $!; sleep 0.02; done
    kill -TERM $!; status=0; wait $! || status=$?
    test $status = 130; no_process_left; no_scratch_left)sh"));
}

TEST_CASE("an interrupt ends a wait for input or for the reader of the output", "[quick]") {
  CHECK(FaultBox().holds(R"sh(
    mkfifo idle; exec 3<>idle
    ends_when_told() {
      sleep 0.5; kill -TERM $!; status=0; wait $! || status=$?
      test $status = 130; no_scratch_left
    }
    buildprobe doctor --log - <idle &
    ends_when_told
    dd if=/dev/zero of=idle oflag=nonblock bs=1 count=2000000 2>/dev/null || :
    buildprobe list >idle &
    ends_when_told)sh"));
}

TEST_CASE("a full or read-only output folder keeps the earlier files") {
  const FaultBox box;
  BUILDPROBE_RETURN_UNLESS(box.can_mount());
  CHECK(box.holds_with_own_mounts(R"sh(
mkdir disk; mount -t tmpfs -o size=1m none disk
WORD=old buildprobe run -o disk/out; cp -r disk/out old
cp /dev/zero disk/filler || :; truncate -s -8K disk/filler
test $(WORD=new status_of buildprobe run -o disk/out) = 3; grep 'disk/out/.*No space left' stderr
same_inputs old disk/out; test "$(ls -A old)" = "$(ls -A disk/out)"
rm disk/filler; mount -o remount,ro,bind disk
test $(WORD=new status_of buildprobe run -o disk/out) = 3; grep 'disk/out/.*Read-only' stderr
)sh"));
}

TEST_CASE("a full scratch disk is never a no, and a full cache disk does no harm") {
  const FaultBox box;
  BUILDPROBE_RETURN_UNLESS(box.can_mount());
  CHECK(box.holds_with_own_mounts(R"sh(
ask() { status_of buildprobe check header:stdio.h function:puts sizeof:long library:m flag:-O2 threads "$@"; }
mkdir disk; mount -t tmpfs -o size=4k none disk
test $(ask --cache-dir disk/cache) = 0; rm -rf disk/cache
for size in 4 8 16 24 32 48 64 80 96 128 160 192 256; do
  mount -o remount,size=${size}k disk
  case $(TMPDIR=$PWD/disk ask) in 0) ;; 3) grep -i 'no space left' stdout stderr;; *) cat stdout stderr; exit 1;; esac
  test -z "$(ls -A disk)"
done
test $(ask) = 0
)sh"));
}

TEST_CASE("no home folder and no temporary folder are needed", "[quick]") {
  const FaultBox box;
  CHECK(box.holds(R"sh(buildprobe run -o out; mv out want
    env -i PATH="$PATH" CC=gcc CXX=g++ buildprobe run -o out; same_inputs want out
    unset BUILDPROBE_CACHE_DIR XDG_CACHE_HOME; rm -r out
    HOME=$PWD/absent TMPDIR=$PWD/absent buildprobe run -o out; same_inputs want out; fails test -e absent)sh"));
}

TEST_CASE("few file descriptors give the right answer or an error that names them") {
  const FaultBox box;
  CHECK(box.holds(R"sh(buildprobe run -o out; mv out want
    for limit in 8 12 14 16 18 20 24 40; do
      case $(ulimit -n $limit; status_of buildprobe run -j 16 -o out) in
        0) same_inputs want out; rm -r out;;
        3) test $limit -lt 24; grep -i 'too many open files' stdout stderr;;
        *) cat stderr; exit 1;;
      esac
      rm -rf "$BUILDPROBE_CACHE_DIR"; no_scratch_left
    done)sh"));
}

TEST_CASE("a closed or full standard output harms no file", "[quick]") {
  const FaultBox box;
  CHECK(box.holds(R"sh(buildprobe run -o out; mv out want
    buildprobe run -o out <&- >&- 2>&-; same_inputs want out; rm -r out
    exec 3> >(:); wait $!
    status=0; buildprobe run -o out >&3 2>&3 || status=$?
    test $status = 0; same_inputs want out; no_scratch_left
    status=0; buildprobe check --json header:stdio.h >/dev/full || status=$?
    test $status = 3
    test $(WORD=new status_of sh -c 'buildprobe run --json -o out >/dev/full') = 3; same_inputs want out
    WORD=new buildprobe run -o out >/dev/full; grep new out/config.h)sh"));
}

TEST_CASE("eight runs at once share a cache and an output folder") {
  const FaultBox box;
  CHECK(box.holds(R"sh(for n in 1 2 3 4 5 6 7 8; do WORD=word$n buildprobe run -o out >/dev/null & runs="$runs $!"; done
    for run in $runs; do wait $run; done
    mv out raced; WORD=$(. raced/env.sh; echo $ECHOED) buildprobe run --no-cache -o out
    same_inputs raced out; test "$(ls -A raced)" = "$(ls -A out)"; no_scratch_left)sh"));
}

TEST_CASE("make's jobserver bounds the compiles, and gets its tokens back") {
  NEEDS_TOOLS("make");
  const FaultBox box;
  box.write("cc", R"sh(#!/bin/sh
: >"$RUNNING/$$"; ls "$RUNNING" | wc -l >>"$RUNNING.counts"; sleep 0.05
gcc "$@"; status=$?
rm "$RUNNING/$$"; exit $status
)sh");
  box.write("ask", "#!/bin/sh\nexec buildprobe check --no-cache -j 8 --cc \"$PWD/cc\" header:stdio.h header:math.h "
                   "header:time.h header:errno.h function:puts sizeof:int flag:-O2 library:m\n");
  box.write("Makefile", "joined:\n\t+./ask\nexcluded:\n\t./ask\n");
  CHECK(box.holds(R"sh(export RUNNING=$PWD/running; mkdir running
    most() { sort -n running.counts | tail -1; rm running.counts; }
    make -j2 joined 2>stderr; test $(most) = 2; fails grep jobserver stderr
    make -j2 excluded; test $(most) -gt 2
    mkfifo tokens; exec 7<>tokens; printf ab >&7
    MAKEFLAGS="-j3 --jobserver-auth=fifo:$PWD/tokens" ./ask; test $(most) = 3
    read -r -t 1 -n 3 back <&7 || :; test $back = ab -o $back = ba)sh"));
}

} // namespace buildprobe::test
