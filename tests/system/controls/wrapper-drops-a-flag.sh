#!/bin/bash -e
# A flag that a wrapper drops in silence is no yes, and the same flag without the wrapper is.
. "$(dirname "$0")/common.bash"

write cc <<'EOF'
#!/bin/bash
kept=()
for word; do [[ $word == -march=* ]] || kept+=("$word"); done
exec gcc "${kept[@]}"
EOF
CC=gcc answers flag:-march=haswell yes flag:-march=x86-64 yes
CC=$PWD/cc answers flag:-march=haswell no:ignored-flag flag:-march=x86-64 no:ignored-flag flag:-fno-common yes

# This one drops a whole family, so that a made-up member passes as well.
replace cc '-march=*' '-W[a-z][a-z]*'
exits 4 buildprobe check --json --cc "$PWD/cc" flag:-Wshadow
holds '.probes[].builds == "unknown"'
