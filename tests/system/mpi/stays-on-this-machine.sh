#!/bin/bash -e
# Ranks talk over loopback and shared memory only, also those of the user's own payload, and have a deadline.
. "$(dirname "$0")/common.bash"
needs strace

write p.toml <<'EOF'
format = 1
[probe.pair]
stage = "run"
needs = ["mpi"]
code = """
#include <mpi.h>
int main(void) { int n; MPI_Init(0, 0); MPI_Comm_size(MPI_COMM_WORLD, &n); MPI_Finalize(); return n != 2; }
"""
[probe.stuck]
stage = "run"
needs = ["mpi"]
timeout = 1
code = """
#include <mpi.h>
int main(void) { int n; MPI_Init(0, 0); return MPI_Recv(&n, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); }
"""
EOF
# What a batch job and a site's settings would say.
export SLURM_JOBID=1 SLURM_JOB_ID=1 SLURM_NODELIST=localhost OMPI_MCA_oob_tcp_if_exclude=lo
for mpi in openmpi mpich; do
  export MPICC=mpicc.$mpi
  exits 0 strace -f --seccomp-bpf -o calls -e trace=connect,sendto buildprobe check --json --probes p.toml pair
  holds '.probes.pair.runs == "yes"'
  contains calls 'connect('
  same "$(awk '/AF_INET/ && !/"127\.0\.0\.1"|"::1"/' calls)" ''
done
exits 3 buildprobe check --json --probes p.toml stuck
holds '.probes.stuck.cause == "timeout"'

# A launcher that we do not know may submit a job.
write srun '#!/bin/sh' "echo \"\$*\" >>'$PWD/asked'"
MPIEXEC=./srun exits 0 buildprobe check --json --probes p.toml mpi pair
holds 'all(.probes[]; .runs == "unknown") and [.findings[].code] == ["mpi-not-run"]'
equals asked $'--version\n'
