#!/bin/bash -e
# The prelude lets no failure pass, wherever it happens, and reports its file, line and output.
. "$(dirname "$0")/../prelude.bash"
quick

run_test() {
  write inner.sh '#!/bin/bash -e' '. "$SOURCE_DIR/tests/system/prelude.bash"' "$2" 'true'
  exits "$1" ./inner.sh
}

while read -r mistake; do
  run_test 1 "$mistake"
  contains "$stderr" "inner.sh:3: $mistake"
done <<'EOF'
false | cat
echo "$(false)"
for word in $(false); do :; done
exits 0 false
exits 1 no-such-program
steps() { false; true; }; exits 0 steps
if same a b; then :; fi
(same a b) || true
exits 0 true; holds true
exits 0 echo '[]'; holds 'all(.[]; true)'
exits 0 echo '[1, 2]'; holds 'all(. == 1)'
exits 0 echo '[1, 2]'; holds '.[] == 2'
exits 0 echo a; prints a b
lacks no-such-file a
write f ab; lacks f c b
write f ab; contains f a c
write f ab; matches f '[a]*'
write f ab; equals f ab
write f ab; replace f c d
write f ab; absent f
BUILDPROBE_NO_SKIPS=1 needs no-such-tool
EOF

run_test 1 'exits 0 expr 1000 - 1000 + 1234 : 9 + x'
contains "$stderr" 'exited with 2, not 0' 'expr: '
run_test 1 'exit 77'
run_test 77 'unset BUILDPROBE_NO_SKIPS; needs bash no-such-tool; false'
run_test 77 'BUILDPROBE_NO_SKIPS=1 needs_optional no-such-tool; false'
run_test 0 'exits "0|1" false; exits 0 echo "[1]"; holds "all(. == 1)"; matches "$stdout" "[?]*"'
same "$(ls -A "$TMPDIR")" ''
