#!/usr/bin/env bash
# Measures the user CPU time of `doctor --log` on logs of 1 GB beside grep with a list of usual error words.
# BUILDPROBE names an optimised executable. Exits 1 if a log takes 20 s or 100 MB, or its cause is missed.
# shellcheck disable=SC2317 # The forms of the log are called by name.
set -euo pipefail
buildprobe=${BUILDPROBE:-buildprobe}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cause="ImportError: /env/libstdc++.so.6: version \`GLIBCXX_3.4.30' not found (required by /env/x.so)"

plain_lines() {
  local n
  for n in {1..2000}; do
    echo "[$n/2000] /usr/bin/c++ -DUSE_FEATURE_$n -I/src/include -O2 -Wall -Werror=format -o obj/file$n.cpp.o -c /src/file$n.cpp"
    echo "/src/file$n.cpp:$n:7: warning: unused variable 'value$n' [-Wunused-variable]"
    echo "warning: unknown warning option '-Werror=restrict' [-Wunknown-warning-option]"
  done
}
decorate() { sed $'s/^/2026-01-02T03:04:05.6789012Z \e[1m/; s/warning:/\e[35m&\e[0m/; s/$/\e[0m\r/'; }
as_utf16() { decorate | iconv -f UTF-8 -t UTF-16LE; }

status=0
printf '%-10s %8s %8s %8s %6s\n' log seconds 'peak MB' 'grep s' ratio
for form in cat decorate as_utf16; do
  plain_lines | $form >"$work/block"
  for _ in {1..20}; do cat "$work/block"; done >"$work/part"
  for ((size = 0, part = $(wc -c <"$work/part"); size < 1000000000; size += part)); do cat "$work/part"; done >"$work/log"
  echo "$cause" | $form >>"$work/log"
  command time -o "$work/ours" -f '%U %M' "$buildprobe" doctor --log "$work/log" >"$work/found" || true
  grep -q GLIBCXX_3.4.30 "$work/found" || status=1
  LC_ALL=C command time -o "$work/grep" -f %U grep -acE 'error:|Error |undefined|not found|cannot|FAILED' "$work/log" >"$work/count" || true
  tail -qn 1 "$work/ours" "$work/grep" | paste -s - | awk -v name="${form/cat/plain}" \
    '{ printf "%-10s %8.1f %8.1f %8.1f %6.1f\n", name, $1, $2 / 1024, $3, $1 / $3; exit $1 >= 20 || $2 >= 100 * 1024 }' || status=1
done
exit $status
