#!/bin/bash -e
# The header finds what runs on this CPU. No emulator has AVX10 or APX, so for those its CPUID and XCR0 are replaced.
. "$(dirname "$0")/common.bash"
needs clang-19

write_backends VBMI2=x86.avx512_vbmi2 IFMA=x86.avx512_ifma BITALG=x86.avx512_bitalg VPOPCNTDQ=x86.avx512_vpopcntdq \
  VP2INTERSECT=x86.avx512_vp2intersect INT8=x86.avx_vnni_int8 APX=x86.apx V1=x86.avx10_1 V2=x86.avx10_2
exits 0 buildprobe run --json --emit dispatch --cc clang-19
holds '[.probes | del(.["x86.avx10_2"])[]] | length == 8 and all(.builds == "yes" and (.runs == "yes" or .cause == "cpu-lacks-feature"))'
running=$(jq -r '. as $run | .backends | to_entries[] | select(.value.value and $run.probes[.value.instruction_sets[0]].runs == "yes").key' "$stdout" | sort | xargs)
gcc names.c
same "$(./a.out | xargs -n1 | sort | xargs)" "$running"

turn_all_on
replace buildprobe-out/dispatch.h 'return words[which];' 'return made_up(leaf, subleaf, which);'
replace buildprobe-out/dispatch.h 'saved = buildprobe_run_xgetbv();' 'saved = number("XCR0");'
cat >cpu.h <<'EOF'
#include <stdlib.h>
static unsigned number(const char* name) { return strtoul(getenv(name), 0, 0); }
static unsigned made_up(unsigned leaf, unsigned subleaf, int which) {
  if (leaf == 0) return 0x24;
  if (leaf == 0x24) return 0x70000 + number("VERSION");
  return leaf == 7 && subleaf == 1 && which == 3 ? number("EDX") : ~0u;
}
EOF
gcc -include cpu.h names.c
older='VBMI2 IFMA BITALG VPOPCNTDQ VP2INTERSECT'
export XCR0=0x800e7 EDX=0x280010 VERSION=2
finds "$older INT8 APX V1 V2" ./a.out
VERSION=4 finds "$older INT8 APX V1 V2" ./a.out
VERSION=1 finds "$older INT8 APX V1" ./a.out
EDX=0 finds "$older" ./a.out
XCR0=0xe7 finds "$older INT8 V1 V2" ./a.out
XCR0=0x80007 finds 'INT8 APX' ./a.out
