#!/bin/bash -e
# A lost or refused ssh connection is an error.
. "$(dirname "$0")/common.bash"
needs /usr/sbin/sshd ssh pgrep

start_sshd
exits 3 buildprobe check --cc gcc --runner "${ssh/-i user/-i host -oIdentitiesOnly=yes}" x86.sse2
contains "$stderr" 'cannot connect to' 'Permission denied'

check_and_cut_the_connection() {
  buildprobe check --cc gcc --runner "$ssh" --probes p.toml waits &
  until [[ -e there/started ]]; do
    kill -0 $!
    sleep 0.05
  done
  connection=$(pgrep -P "$sshd")
  # Only for a user other than root does sshd serve the connection from a further process.
  pkill -P "$connection" sshd || (($? == 1))
  kill "$connection" || :
  wait $!
}
exits 3 check_and_cut_the_connection
contains "$stderr" 'lost the connection to 127.0.0.1'
