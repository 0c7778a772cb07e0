#!/bin/bash -e
# The parts of immintrin.h that batched kernels read give the objects that the whole gives, and hide no fault in the rest.
. "$(dirname "$0")/../prelude.bash"
needs clang++-19
kernels=$SOURCE_DIR/probes/kernels

for cxx in g++ clang++-19; do
  for kernel in 'conv/avx2.cpp -mavx2 -mfma' 'qgemm/avx512_vnni.cpp -mavx512f -mavx512bw -mavx512vnni'; do
    read -r source flags <<<"$kernel"
    read -ra flags <<<"$flags"
    $cxx -O1 "${flags[@]}" -c "$kernels/$source" -o whole.o
    $cxx -O1 "${flags[@]}" -c "$kernels/$source" -o parts.o -I"$kernels/batch/intrinsics" -MD -MF parts.d
    lacks parts.d avx512vlintrin.h
    cmp whole.o parts.o
  done
done

write include/avx512vlintrin.h '#ifdef __cplusplus' '#error a part that no kernel uses' '#endif' '#include_next <avx512vlintrin.h>'
exits 1 buildprobe check --json --cc gcc --cxxflags -Iinclude kernel.{sgemm,conv}.avx2
holds '[.probes[].builds] == ["no", "no"]'
for variable in CPPFLAGS=-Iinclude CPATH=include CPLUS_INCLUDE_PATH=include; do
  exits 1 env "$variable" buildprobe check --json --cc gcc --cxx g++ kernel.{sgemm,conv}.avx2
  holds '[.probes[].builds] == ["no", "no"]'
done
