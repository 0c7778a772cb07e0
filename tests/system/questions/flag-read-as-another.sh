#!/bin/bash -e
# Another compiler's flag is a no, also where the driver silently takes it for a one-letter option with an argument.
. "$(dirname "$0")/common.bash"
needs clang-14 gfortran

for compiler in gcc clang-14; do
  CC=$compiler answers flag:-openmp no:unknown-flag flag:-undef yes ldflag:-umain yes
done
CC=gcc answers flag:-unroll no:unknown-flag fflag:-openmp no:unknown-flag fflag:-e03 no:unknown-flag \
  fflag:-extend-source no:unknown-flag

# Only the driver's plan shows the misreading, so without the plan there is no answer.
write dying-gcc <<'EOF'
#!/bin/sh
case "$*" in *-###*" - -openmp") kill -KILL $$ ;; esac
exec gcc "$@"
EOF
exits '[1-9]' buildprobe check --json --cc "$PWD/dying-gcc" flag:-openmp
holds '.probes["flag:-openmp"] | .builds == "error" and .cause == "compiler-crash"'
