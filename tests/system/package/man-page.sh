#!/bin/bash -e
# The man page has every command and option.
. "$(dirname "$0")/common.bash"
needs groff

install_into prefix
exits 0 groff -man -ww -Tascii -P-cbou -rLL=999n prefix/share/man/man1/buildprobe.1
equals "$stderr" ''
cp "$stdout" page

buildprobe --complete '' | cut -f1 >commands
grep -qx check commands
while read -r command; do
  grep -q "^ *$command\b" page || fail "the page lacks $command"
  buildprobe --complete "$command" -- | cut -f1 >>options
done <commands

grep -qx -e --require-verified options
while read -r option; do
  grep -q -e "$option\b" page || fail "the page lacks $option"
done <options
