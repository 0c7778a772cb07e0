#!/bin/bash -e
# doctor finds a scratch folder that forbids execution.
. "$(dirname "$0")/common.bash"
needs unshare
unshare -rm mount -t tmpfs none . || machine_lacks 'mount namespaces'

write noexec <<'EOF'
#!/bin/sh
mkdir -p mounted && mount -t tmpfs -o noexec none mounted && TMPDIR=$PWD/mounted exec "$@"
EOF

exits 1 unshare -rm ./noexec buildprobe doctor --json --cc gcc
command=$(jq -r '.findings[0].reproduce' "$stdout")
cp "$stdout" report.json
exits '[1-9]*' unshare -rm ./noexec sh -c "$command"
cp "$stderr" reproduced
cp report.json "$stdout"
found cannot-execute '.fix_tested and (.fix | contains("TMPDIR="))' 'Permission denied'
