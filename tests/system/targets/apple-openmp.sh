#!/bin/bash -e
# A driver that refuses -fopenmp, as Apple's does, gets it through the preprocessor.
. "$(dirname "$0")/common.bash"
needs clang-19 ld64.lld-19 zig "$TOOLS_DIR/osx-64/lib/libomp.dylib"

write apple-cc <<'EOF'
#!/bin/bash
[[ " $* " != *" -fopenmp "* || $* == *"-Xpreprocessor -fopenmp"* ]] ||
  { echo "clang: error: unsupported option '-fopenmp'" >&2; exit 1; }
exec clang-19 --target=x86_64-apple-macos11 "$@"
EOF
make_macos_sdk

exits 0 buildprobe check --json --cc ./apple-cc --cflags "-isysroot sdk -I$TOOLS_DIR/osx-64/include" \
  --ldflags "-fuse-ld=lld -L$TOOLS_DIR/osx-64/lib" openmp
holds '.probes.openmp | .flags == ["-Xpreprocessor", "-fopenmp"] and .libraries == ["omp"]'
