#!/bin/bash -e
# The cache sees a wrapper's settings change, but not its log.
. "$(dirname "$0")/common.bash"

write cc <<'EOF'
#!/bin/sh
test -e "$(dirname "$0")/old" && case "$*" in *'-###'*) ;; *-Wshadow*) echo "error: no -Wshadow" >&2; exit 1;; esac; exec gcc "$@"
EOF
CC=$PWD/cc expect yes flag:-Wshadow
touch old
CC=$PWD/cc expect no flag:-Wshadow

write logging '#!/bin/sh' 'echo "$*" >>"$(dirname "$0")/log"; exec gcc "$@"'
CC=$PWD/logging expect yes flag:-Wshadow

write hiding '#!/bin/sh' "exec gcc \"\$@\" @$PWD/words"
write words "-L$PWD/lib"
exits 1 buildprobe check --cc ./hiding library:late
mkdir lib
ar rc lib/liblate.a
exits 0 buildprobe check --cc ./hiding library:late
