#!/bin/bash -e
# The smallest set of flags that makes a user's kernel wrong is named.
. "$(dirname "$0")/../prelude.bash"
quick

write buildprobe.toml <<'EOF'
format = 1
[probe.kahan]
stage = "run"
sources = ["sum.c", { path = "check.cpp", plain = true }]
[option.USE_KAHAN]
when = "kahan"
EOF
write sum.c <<'EOF'
float sum(const float* x, int n) {
  float total = 0, lost = 0;
  for (int i = 0; i < n; i++) { float next = x[i] - lost, grown = total + next; lost = (grown - total) - next; total = grown; }
  return total;
}
EOF
write check.cpp <<'EOF'
extern "C" float sum(const float* x, int n);
int main() {
  static float x[4097] = {1e9f};
  for (int i = 1; i < 4097; ++i) x[i] = 0.0625f;
  return sum(x, 4097) != 1000000256.0f;
}
EOF

exits 0 buildprobe run --json --cc gcc --cflags '-g -fPIC'
holds '.options.USE_KAHAN.value'
exits 0 buildprobe run --json --cc gcc --cflags '-g -ffast-math -fPIC'
holds '.options.USE_KAHAN.value == false and (.findings[0] | .culprits == ["-ffast-math"] and .fix_tested)'
