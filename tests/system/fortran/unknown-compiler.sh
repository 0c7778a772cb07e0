#!/bin/bash -e
# A Fortran compiler that tells neither its macros nor its commands still answers, and links mixed programs itself.
. "$(dirname "$0")/../prelude.bash"
slow
needs gfortran

write secretive <<'EOF'
#!/bin/bash
for word; do
  if [[ $word == @(-dM|-###|-v) ]]; then
    echo "error: unknown option '$word'" >&2
    exit 1
  fi
done
exec gfortran "$@"
EOF
exits 1 buildprobe check --json --fc ./secretive fflag:-O2 fflag:-fmade-up fortran.mangling fortran.iso_c_binding
holds '.compilers.fortran.id == "cc" and .probes["fortran.mangling"].value == "name_"'
holds '[.probes["fflag:-O2", "fflag:-fmade-up"].builds] == ["yes", "no"] and .probes["fortran.iso_c_binding"].runs == "yes"'

# It has not been seen which libraries a link by C would need.
exits 4 buildprobe check --json --fc ./secretive fortran.runtime
holds '.probes[] | .builds == "unknown" and .value == null'

exits 0 buildprobe doctor --json --fc ./secretive
holds '[.findings[] | select(.severity != "note")] == []'
