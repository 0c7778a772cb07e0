#!/bin/bash -e
# A flag that undoes a probe's flags where the user's come last is reported by doctor, check and run.
. "$(dirname "$0")/common.bash"
needs aarch64-linux-gnu-gcc

exits 1 doctor --cc ./lone-cc --cflags '-O2 -mno-avx512f'
found cancelled-feature '.culprits == ["-mno-avx512f"] and .fix_tested' 'is off'

exits 0 buildprobe check --json --cc ./lone-cc --cflags '-O2 -mno-avx512f' x86.avx2
holds '.findings == []'
write p.toml 'format = 1' '[backend.WIDE]' 'needs = ["x86.avx512f"]' 'dispatch = true'
exits 0 buildprobe run --json --profile p.toml --cc ./lone-cc --cflags '-O2 -mno-avx512f'
holds 'any(.findings[]; .code == "cancelled-feature" and .severity == "warning" and .culprits == ["-mno-avx512f"])'

exits 0 buildprobe check --json --cc ./lone-cc --cflags -fno-openmp openmp
holds '[.findings[] | .code, .culprits] == ["cancelled-feature", ["-fno-openmp"]]'

exits 0 buildprobe check --json --cc aarch64-linux-gnu-gcc --cflags -march=armv8-a arm.dotprod
holds 'any(.findings[]; .code == "cancelled-feature" and .severity == "note" and .culprits == ["-march=armv8-a"])'
