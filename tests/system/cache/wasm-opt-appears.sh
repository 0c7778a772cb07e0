#!/bin/bash -e
# Clang runs wasm-opt after an optimised link if it finds one, so a new one is an input.
. "$(dirname "$0")/../prelude.bash"
needs clang-19 wasm-ld-19 /usr/lib/wasm32-wasi/libc.a

write buildprobe.toml 'format = 1' '[probe.program]' 'code = "int main(void) { return 0; }"'
mkdir tools
check=(buildprobe check --probes buildprobe.toml --cc "clang-19 --target=wasm32-wasi -B$PWD/tools" program)
exits 0 "${check[@]}"
write tools/wasm-opt '#!/bin/sh'
exits 0 "${check[@]}"
write tools/wasm-opt '#!/bin/sh' 'echo "Fatal: error parsing wasm" >&2' 'exit 1'
exits 1 "${check[@]}"
contains "$stdout" 'error parsing wasm'

# The libraries of the link before it are still inputs.
write tools/wasm-opt '#!/bin/sh'
write buildprobe.toml 'format = 1' '[probe.program]' 'code = "int main(void) { return 0; }"' 'libraries = ["quill"]'
export LDFLAGS=-L$PWD/tools
exits 1 "${check[@]}"
write tools/libquill.a '!<arch>'
exits 0 "${check[@]}"
