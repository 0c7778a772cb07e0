#!/bin/bash -e
# doctor finds a scratch folder that forbids execution.
. "$(dirname "$0")/common.bash"
needs unshare

write noexec <<'EOF'
#!/bin/sh
mkdir -p mounted && mount -t tmpfs -o noexec none mounted && TMPDIR=$PWD/mounted exec "$@"
EOF

exits 1 unshare -rm ./noexec buildprobe doctor --json --cc gcc
found cannot-execute '.fix_tested and (.fix | contains("TMPDIR="))'
