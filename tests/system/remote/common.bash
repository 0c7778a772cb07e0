# shellcheck shell=bash
# Programs that run elsewhere: over ssh, or carried in a bundle.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

# Starts an sshd of the test's own on loopback, whose sessions have there/ as their temporary folder. Sets $sshd to its
# process, and $ssh to the command that logs in to it.
start_sshd() {
  local port tries=0
  ssh-keygen -q -t ed25519 -N '' -f host
  ssh-keygen -q -t ed25519 -N '' -f user
  mkdir there
  ((UID != 0)) || mkdir -p /run/sshd
  until grep -qs 'Server listening' sshd.log; do
    if ! kill -0 "${sshd:-none}" 2>/dev/null; then
      ((++tries < 10)) || fail 'sshd does not start' sshd.log
      port=$((20000 + RANDOM % 10000))
      /usr/sbin/sshd -D -f /dev/null -E "$PWD/sshd.log" -h "$PWD/host" -o "ListenAddress=127.0.0.1:$port" \
        -o "AuthorizedKeysFile=$PWD/user.pub" -o StrictModes=no -o PidFile=none -o "SetEnv=TMPDIR=$PWD/there" &
      sshd=$!
    fi
    sleep 0.05
  done
  write known "[127.0.0.1]:$port $(cat host.pub)"
  ssh="ssh -F /dev/null -i user -oUserKnownHostsFile=known -p $port 127.0.0.1"
}

write library.c 'int mine(void) { return 7; }'
write p.toml <<'EOF'
format = 1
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
EOF

questions=(--probes p.toml says wrong unsteady with_library x86.sse4_2 x86.avx2)
answered_as_on_nehalem() {
  holds '.probes.says.value == "done" and .probes.unsteady.cause == "unstable-result"'
  holds '[.probes["wrong", "with_library", "x86.sse4_2", "x86.avx2"].runs] == ["wrong", "yes", "yes", "no"]'
}
