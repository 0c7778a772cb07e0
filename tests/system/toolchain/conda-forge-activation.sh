#!/bin/bash -e
# conda-forge's activated compiler is probed, with its CMAKE_ARGS.
. "$(dirname "$0")/../prelude.bash"
needs x86_64-conda-linux-gnu-cc qemu-x86_64

# conda-forge's own scripts add the emulator in this way where they have one.
write activated <<'EOF'
#!/bin/bash
export CONDA_PREFIX=$TOOLS_DIR
for script in "$TOOLS_DIR"/etc/conda/activate.d/*_linux-64.sh; do . "$script" >/dev/null; done
export CMAKE_ARGS="$CMAKE_ARGS -DCMAKE_CROSSCOMPILING_EMULATOR:STRING=qemu-x86_64;-cpu;Nehalem"
exec "$@"
EOF

exits 0 ./activated buildprobe check --json x86.sse4_2 x86.avx2 symbol:NDEBUG@stddef.h
holds '[.probes["x86.sse4_2", "x86.avx2"].runs] == ["yes", "no"]'
