#!/bin/bash -e
# A kernel on which the compiler crashes every time loses its backend, and the run goes on.
. "$(dirname "$0")/common.bash"

write cc <<'EOF'
#!/bin/sh
case "$*" in *-mavx512f*sgemm* | *sgemm*-mavx512f*)
  echo 'cc1plus: internal compiler error: Segmentation fault' >&2
  exit 4
esac
exec g++ "$@"
EOF
exits 0 buildprobe run --json --cc gcc --cxx "$PWD/cc" --compile-only
holds '.backends | .USE_AVX2.value and (.USE_AVX512.value | not)'
holds 'any(.findings[]; .code == "compiler-crash" and .severity == "warning" and (.message | contains("kernel.sgemm.avx512")))'
