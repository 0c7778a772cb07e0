#!/bin/bash -e
# The cache sees a compiler's plug-in change.
. "$(dirname "$0")/common.bash"

plug_in() {
  gcc -shared -fPIC -x c - -o guard.so <<END
int plugin_is_GPL_compatible;
int plugin_init(void) { return $1; }
END
}
write p.toml 'format = 1' '[probe.p]' "stage = 'compile'" "code = 'int x;'" \
  "flags = ['-iplugindir=$PWD', '-fplugin=guard']"

plug_in 0
expect yes --probes p.toml p
plug_in 1
exits '1|3' buildprobe check --json --probes p.toml p
holds '.probes.p.builds != "yes"'
