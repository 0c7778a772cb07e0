#!/bin/bash -e
# A package is held against its version range, and must link.
. "$(dirname "$0")/../prelude.bash"
needs pkg-config

write pc/good.pc 'Name: good' 'Description: d' 'Version: 1.10.2' 'Cflags: -DGOOD' 'Libs: -L/opt/good -lm'
write pc/hollow.pc 'Name: hollow' 'Description: d' 'Version: 1' 'Libs: -lnot-installed'
export PKG_CONFIG_LIBDIR=$PWD/pc

exits 1 buildprobe check --json --cc gcc 'package:good>=1.9,<2' 'package:good<1.10' package:hollow package:absent
holds '.probes["package:good>=1.9,<2"] | .value == "1.10.2" and .flags == ["-DGOOD"] and .libraries == ["m"]'
holds '[.probes["package:good<1.10", "package:hollow", "package:absent"].builds] == ["no", "no", "no"]'

PKG_CONFIG=/absent exits 4 buildprobe check --json --cc gcc package:good
exits 2 buildprobe check --json --cc gcc 'package:good=>1'
