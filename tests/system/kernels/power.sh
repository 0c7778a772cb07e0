#!/bin/bash -e
# The POWER kernel is right under QEMU, and its mutant is caught.
. "$(dirname "$0")/common.bash"
needs powerpc64le-linux-gnu-g++ qemu-ppc64le

mutant sgemm.vsx sgemm/vsx.cpp vec_madd vec_msub
verify_and_mutate --cc powerpc64le-linux-gnu-gcc --runner 'qemu-ppc64le -L /usr/powerpc64le-linux-gnu'
