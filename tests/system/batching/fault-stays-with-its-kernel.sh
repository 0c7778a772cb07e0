#!/bin/bash -e
# In a batch, a kernel that is wrong or does not compile is the only one that fails, and each family's check can fail.
. "$(dirname "$0")/../prelude.bash"

# A compiler that miscompiles what the file `faults` lists, as lines of a source and a definition.
write spoiling-g++ <<'EOF'
#!/bin/bash
while read -r source definition; do
  if [[ "$*" == *"/$source "* ]]; then set -- "$@" -include "$FAULTS.$definition.h"; fi
done <"$FAULTS"
exec g++ "$@"
EOF
export FAULTS=$PWD/faults
write faults.short.h '#include <string.h>' '#define memcpy(to, from, size) memcpy(to, from, (size) / 2)'
write faults.broken.h '#error spoilt'
check=(buildprobe check --json --no-cache --cc gcc --cxx ./spoiling-g++ --cxxflags -O1
  kernel.{sgemm,qgemm,conv,spconv}.scalar kernel.sgemm.openmp)
answers='.probes | map_values(if .builds == "yes" then .runs else "no" end)'

write faults 'qgemm/scalar.cpp short' 'conv/scalar.cpp broken'
exits 1 "${check[@]}"
holds "$answers"' == {"kernel.sgemm.scalar": "yes", "kernel.qgemm.scalar": "wrong", "kernel.conv.scalar": "no",
  "kernel.spconv.scalar": "yes", "kernel.sgemm.openmp": "yes"}'

write faults {sgemm,conv,spconv}'/scalar.cpp short'
exits 1 "${check[@]}"
holds "$answers"' == {"kernel.sgemm.scalar": "wrong", "kernel.qgemm.scalar": "yes", "kernel.conv.scalar": "wrong",
  "kernel.spconv.scalar": "wrong", "kernel.sgemm.openmp": "yes"}'
