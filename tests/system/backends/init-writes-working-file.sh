#!/bin/bash -e
# init writes a file that works, with examples that work, and replaces nothing.
. "$(dirname "$0")/../prelude.bash"
needs qemu-x86_64

exits 0 buildprobe init
cp buildprobe.toml first
echo '# mine' >>buildprobe.toml
exits 2 buildprobe init
matches buildprobe.toml $'*# mine\n'
exits 0 buildprobe init 'new folder'
diff first 'new folder/buildprobe.toml'
exits 0 buildprobe init --json other.toml
holds '.file == "other.toml"'

# The default profile has tests of its own, and is left out for speed.
run() { buildprobe run --json --cc gcc --runner 'qemu-x86_64 -cpu Haswell'; }
sed '/^extends/d' first >buildprobe.toml
exits 0 run
holds '.options.USE_THREADS.value'

sed '/^extends/d; s/^#: //' first >buildprobe.toml
mkdir include src test
cp "$SOURCE_DIR/examples/own-kernel/dot.hpp" include
cp "$SOURCE_DIR/examples/own-kernel/dot_avx2.cpp" src
cp "$SOURCE_DIR/examples/own-kernel/check_dot.cpp" test
exits 0 run
holds '.backends.USE_FAST_DOT.verified and .options.USE_EPOLL.value and .variables.POINTER_SIZE.value == 8'

replace src/dot_avx2.cpp '; i < count; ++i' '; i + 1 < count; ++i'
exits 0 run
holds '.backends.USE_FAST_DOT.value == false and (.probes.dot_avx2.reason | test("dot count=1: result"))'
