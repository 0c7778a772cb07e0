#!/bin/bash -e
# Colour and progress appear on a terminal only.
. "$(dirname "$0")/../prelude.bash"
quick
needs script

on_terminal() { TERM=xterm script -qec 'buildprobe check --cc gcc header:stdio.h' /dev/null; }

NO_COLOR='' exits 0 on_terminal
contains "$stdout" $'\e[32myes' '[1/1]'

NO_COLOR=1 exits 0 on_terminal
contains "$stdout" 'header:stdio.h  yes'
lacks "$stdout" $'\e'

exits 0 buildprobe check --cc gcc header:stdio.h
prints 'header:stdio.h  yes'
equals "$stderr" ''
