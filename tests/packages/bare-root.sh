#!/bin/bash -e
# The static executable does its main job where there is nothing but GCC: no shell, and no /etc, /dev or /proc.
. "$(dirname "$0")/common.bash"

mkdir -p root/{tmp,usr/{lib,lib64}}
ln -s usr/lib usr/lib64 root
{
  dpkg -L gcc g++ {cpp,gcc,g++}-12 lib{gcc,stdc++}-12-dev binutils{,-x86-64-linux-gnu} libc6{,-dev} linux-libc-dev \
    libgcc-s1 libstdc++6 libgomp1 libatomic1
  ldd "$(g++ -print-prog-name=cc1plus)" /usr/bin/{as,ld} | awk '$2 == "=>" { print $3 }' | tee libraries
  xargs realpath <libraries
} | grep -E '^/(usr/)?(bin|lib|lib64|include)/' | grep -Ev '/(gconv|libnss_)' | sed 's|^/lib|/usr/lib|' |
  tar -c --no-recursion -T - 2>tar.log | tar -x -C root
absent root/{bin,etc,dev,proc,usr/bin/sh}
default_profile_runs_in_root
