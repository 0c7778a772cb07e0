#!/bin/bash -e
# A bundle's results are data, and choose no file to write.
. "$(dirname "$0")/../prelude.bash"

write buildprobe.toml <<'EOF'
format = 1
[probe.says]
stage = "run"
code = '''#include <stdio.h>
int main(void) { return puts("honest") < 0; }'''
[option.USE_IT]
when = "runs(says)"
EOF
top=$PWD
mkdir -p deep/er
cd deep/er
options=(--cc gcc --profile ../../buildprobe.toml)
exits 0 buildprobe bundle "${options[@]}"
sh buildprobe-bundle/run.sh >honest.txt

hex() { printf %s "$1" | od -An -v -tx1 | tr -d '\n'; }
text=$(hex '$(touch ../escaped) `touch ../escaped` ") file(TOUCH ../escaped) #')
{
  sed "\$d; s/$(hex honest)/$text/" honest.txt
  printf 'program %s 0\nout\n41\nerr\ndone\n' ../../escaped "$top/escaped"
  tail -n 1 honest.txt
} >results.txt

exits 0 buildprobe run "${options[@]}" --results results.txt
contains buildprobe-out/profile.toml 'touch ../escaped'
load buildprobe-out/env.sh
exits 0 cmake -P buildprobe-out/cache.cmake
equals "$stdout" ''
same "$(find "$top/.." -name escaped)" ''
