#!/bin/bash -e
# A compiler that is killed in a control or a comparison gives neither yes nor no.
. "$(dirname "$0")/common.bash"

# It drops -march=, and dies when asked for the macros under it.
write cc <<'EOF'
#!/bin/bash
[[ $* != *-march=* || ($* != *-dM* && $* != *'-###'*) ]] || kill -9 $$
kept=()
for word; do [[ $word == -march=* ]] || kept+=("$word"); done
exec gcc "${kept[@]}"
EOF
exits 3 buildprobe check --json --cc "$PWD/cc" flag:-march=x86-64
holds '.probes[].builds == "error"'

write inc/pen.h 'int pen_close_v2(int);' '#define pen_close(pen) pen_close_v2(pen)'
write cc '#!/bin/bash' '[[ $* != *-fno-builtin*-dM* ]] || kill -9 $$' 'exec gcc "$@"'
exits 3 buildprobe check --json --cc "$PWD/cc" --cflags=-Iinc symbol:pen_close@pen.h
holds '.probes[].builds == "error"'
