#!/bin/bash -e
# A toolchain file's BLA_SIZEOF_INTEGER and BLA_STATIC choose the same library with cache.cmake as without.
. "$(dirname "$0")/common.bash"
needs cmake "$SYSTEM/libopenblas.a" "$SYSTEM/blas64/libblas64.so"

write buildprobe.toml 'format = 1' '[variable.INTEGERS]' 'value_of = "blas"'
write CMakeLists.txt 'cmake_minimum_required(VERSION 3.22)' 'project(p C)' 'find_package(BLAS REQUIRED)' \
  'message(STATUS "chosen: ${INTEGERS} ${BLAS_LIBRARIES}")'

write wide.cmake 'set(BLA_VENDOR Generic)' 'set(BLA_SIZEOF_INTEGER 8)'
exits 0 buildprobe run --toolchain wide.cmake -o wide
exits 0 cmake -C wide/cache.cmake -B wide/build
contains "$stdout" 'chosen: ilp64 -lblas64'

write static.cmake 'set(BLA_STATIC ON)'
exits 0 buildprobe run --toolchain static.cmake -o static
exits 0 cmake -C static/cache.cmake -B static/build
contains "$stdout" 'chosen: lp64 -l:libopenblas.a'

BLA_SIZEOF_INTEGER=8 BLAS_LIBS=-lopenblas exits 1 buildprobe check --json blas
holds '[.findings[].code] == ["named-library-unusable"] and (.probes.blas.reason | contains("have 4 bytes"))'

# The library is there, so a linker whose messages cannot be read must not turn it into a no.
write terse-gcc <<'EOF'
#!/bin/sh
case "$*" in *--trace-symbol*) ;; *) exec gcc "$@" ;; esac
gcc "$@" >/dev/null 2>&1 || { echo 'ld: error: probe.o wants more than it was given' >&2; exit 1; }
EOF
BLA_STATIC=ON exits '[1-9]' buildprobe check --json --cc "$PWD/terse-gcc" blas
holds '.probes.blas.builds == "unknown"'
