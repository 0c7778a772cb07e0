#!/bin/bash -e
# fflag: is a yes only for what gfortran takes for Fortran without a complaint, in a batch as alone.
. "$(dirname "$0")/../prelude.bash"
needs gfortran

yes=(-fallow-argument-mismatch -ffixed-form -std=f95 -Wall -Wno-unused -Werror -march=native)
no=(-fmade-up -Wno-made-up -Wstrict-prototypes -fno-rtti -std=c99 -march=made-up)
questions=("${yes[@]/#/fflag:}" "${no[@]/#/fflag:}")
for mode in --no-cache --no-batch; do
  exits 1 buildprobe check --json "$mode" "${questions[@]}"
  for flag in "${yes[@]}"; do holds ".probes[\"fflag:$flag\"].builds == \"yes\""; done
  for flag in "${no[@]}"; do holds ".probes[\"fflag:$flag\"].builds == \"no\""; done
  holds '.probes["fflag:-Wno-made-up"].cause == "unknown-flag" and .probes["fflag:-fno-rtti"].cause == "ignored-flag"'
  holds '.findings == [] and (.compilers | keys) == ["fortran"] and .compilers.fortran.id == "gfortran"'
done

# A wrapper that swallows what it does not know cannot give a yes.
write lenient <<'EOF'
#!/bin/bash
for word; do [[ $word == -f* && $word != -fsyntax-only ]] || words+=("$word"); done
exec gfortran "${words[@]}"
EOF
exits 4 buildprobe check --json --fc ./lenient fflag:-fmade-up
holds '.probes["fflag:-fmade-up"].builds == "unknown"'

# A flag that breaks every compile is an error, and no "no".
FFLAGS=-fmade-up exits 3 buildprobe check --json fflag:-Wall
holds '.probes["fflag:-Wall"].builds == "error" and .findings[0].culprits == ["-fmade-up"]'
