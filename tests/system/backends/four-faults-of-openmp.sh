#!/bin/bash -e
# The four faults of OpenMP are told apart.
. "$(dirname "$0")/../prelude.bash"
needs clang-14 clang-19

write buildprobe.toml 'format = 1' '[option.USE_OPENMP]' 'when = "openmp and kernel.spconv.openmp"'
is_off_with() {
  exits 0 buildprobe run --json "$@"
  holds '.options.USE_OPENMP.value == false'
}

is_off_with --cc clang-19
holds '.probes.openmp.cause | IN("missing-header", "missing-library")'

write cc '#!/bin/bash' 'exec clang-14 "${@/#-fopenmp/-fopenmp=libgomp}"'
is_off_with --cc ./cc --cxx clang++-14
holds '[.findings[].code] == ["openmp-pragmas-ignored"]'

is_off_with --cc clang-14 --ldflags '-Wl,--no-as-needed -lgomp'
holds '[.findings[].code] == ["two-openmp-runtimes"]'

# In every fifth parallel region the barrier holds nobody back.
write leaky.c <<'EOF'
static int regions;
void __real_GOMP_barrier(void);
void __real_GOMP_parallel(void* body, void* data, unsigned threads, unsigned flags);
void __wrap_GOMP_barrier(void) { if (regions % 5 != 0) __real_GOMP_barrier(); }
void __wrap_GOMP_parallel(void* body, void* data, unsigned threads, unsigned flags) {
  ++regions;
  __real_GOMP_parallel(body, data, threads, flags);
}
EOF
gcc -c leaky.c
is_off_with --cc gcc --ldflags "-Wl,--wrap=GOMP_barrier,--wrap=GOMP_parallel,$PWD/leaky.o,-lgomp"
holds '.probes.openmp.runs == "yes" and .probes["kernel.spconv.openmp"].cause == "unstable-result"'
