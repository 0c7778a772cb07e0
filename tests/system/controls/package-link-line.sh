#!/bin/bash -e
# A package's link line keeps its order, and a pkg-config that is broken gives no answer.
. "$(dirname "$0")/common.bash"
needs pkg-config

make_archive lib plugin '#include <stdio.h>' '__attribute__((constructor)) static void load(void) { puts("loaded"); }'
write plugin.pc 'Name: plugin' 'Description: registers itself' 'Version: 2' \
  "Libs: -L$PWD/lib -Wl,--push-state,--whole-archive -lplugin -Wl,--pop-state -lm"
write probes.toml 'format = 1' '[probe.loads]' 'stage = "run"' 'needs = ["package:plugin"]' \
  'code = "int main(void) { return 0; }"'
PKG_CONFIG_PATH=$PWD exits 0 buildprobe check --json --cc gcc --probes probes.toml loads
holds '.probes.loads.value == "loaded"'

for body in 'exit 1' 'echo "cannot start" >&2; exit 127'; do
  write broken '#!/bin/sh' "$body"
  PKG_CONFIG=$PWD/broken PKG_CONFIG_PATH=$PWD exits '3|4' buildprobe check --json --cc gcc package:plugin
done
