#!/bin/bash -e
# An assembler that emits the wrong instruction turns the backend off, with a warning.
. "$(dirname "$0")/../prelude.bash"
needs qemu-x86_64

write buildprobe.toml 'format = 1' '[backend.FAST]' 'needs = ["kernel.sgemm.avx2"]' 'dispatch = true'
# It spoils only the high registers, which no toy check reaches.
write bad/as <<'EOF'
#!/bin/bash
for word; do [[ $word == *.s ]] && sed -i '/%ymm1[0-5]$/s/vfmadd/vfmsub/' "$word"; done
exec /usr/bin/as "$@"
EOF

exits 0 buildprobe run --json --cc "gcc -B$PWD/bad/" --cxx "g++ -B$PWD/bad/" --runner 'qemu-x86_64 -cpu Haswell'
holds '.probes["x86.fma"].runs == "yes" and .probes["kernel.sgemm.avx2"].runs == "wrong"'
holds '.backends.FAST.value == false and (.findings[0] | .severity == "warning" and (.message | test("m=.*expected")))'
