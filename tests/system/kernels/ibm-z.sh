#!/bin/bash -e
# The IBM Z kernel is right under QEMU, and its mutant is caught.
. "$(dirname "$0")/common.bash"
needs s390x-linux-gnu-g++ qemu-s390x

mutant sgemm.vxe sgemm/vxe.cpp s390_vfmasb s390_vfmssb
verify_and_mutate --cc s390x-linux-gnu-gcc --runner 'qemu-s390x -L /usr/s390x-linux-gnu'
