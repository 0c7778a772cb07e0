# shellcheck shell=sh
# record NAME SECONDS COMMAND...
# Runs the command in the working folder, and prints how it ended and, in hexadecimal, what it wrote.
record() {
  name=$1 left=$2
  shift 2
  (
    # Every sh that matters has these two, though POSIX asks only for -f.
    # shellcheck disable=SC3045
    ulimit -c 0
    ulimit -f 131072
    LD_LIBRARY_PATH=$PWD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    DYLD_LIBRARY_PATH=$PWD${DYLD_LIBRARY_PATH:+:$DYLD_LIBRARY_PATH}
    export LD_LIBRARY_PATH DYLD_LIBRARY_PATH
    exec "$@" </dev/null >.out 2>.err
  ) 2>/dev/null &
  program=$!
  (
    while [ "$left" -gt 0 ]; do
      sleep 1
      left=$((left - 1))
    done
    : >.late
    kill -9 "$program"
  ) </dev/null >/dev/null 2>&1 &
  watchdog=$!
  { wait "$program"; } 2>/dev/null
  status=$?
  kill -9 "$watchdog" 2>/dev/null
  { wait "$watchdog"; } 2>/dev/null
  program='' watchdog=''
  if [ -e .late ]; then status=timeout; fi
  echo "program $name $status"
  for stream in out err; do
    echo "$stream"
    dd if=".$stream" bs=1024 count=256 2>/dev/null | od -An -v -tx1 || exit 1
  done
  echo "done"
  rm -f .out .err .late
}

# Makes the folder $scratch, which goes when the script ends, however it ends.
make_scratch() {
  scratch=${TMPDIR:-/tmp}/buildprobe.$$.$1
  mkdir -m 700 "$scratch" || exit 1
  program='' watchdog=''
  trap 'kill -9 $program $watchdog 2>/dev/null; cd /; rm -rf "$scratch"' EXIT
  trap 'exit 1' HUP INT PIPE TERM
}
