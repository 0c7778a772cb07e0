# shellcheck shell=bash
# Tries what scripts/package made, as a user gets it. `scripts/test packages` runs these scripts, as root for chroot.
# They are written as the system tests are.
. "$(dirname "${BASH_SOURCE[0]}")/../system/prelude.bash"

packages=$BUILD_DIR/../packages
# Only a packaged one may be found.
rm "$(type -P buildprobe)"

write small.toml 'format = 1' '[backend.USE_PLAIN]' 'needs = ["kernel.sgemm.scalar", "header:stdio.h"]'

# usage: unpack ARCHITECTURE FOLDER
unpack() {
  mkdir -p "$2"
  tar -xf "$packages"/buildprobe-*-Linux-"$1".tar.gz --strip-components=1 -C "$2"
}

# usage: in_root COMMAND...
# In the folder `root`, with no variable but PATH.
in_root() { env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin "$(type -P chroot)" root "$@"; }

# The tarball's executable must get through the default profile in `root`, and see kernels run.
default_profile_runs_in_root() {
  unpack x86_64 root/opt
  exits 0 in_root /opt/bin/buildprobe run --json -o /out
  holds '.probes["kernel.sgemm.openmp"].runs == "yes" and .probes["kernel.sgemm.avx2"].builds == "yes"'
  contains root/out/config.h 'USE_AVX2 1'
}
