#!/bin/bash -e
# Distributions' usual flags get no warning.
. "$(dirname "$0")/common.bash"
needs dpkg-buildflags gfortran
slow
export CC=gcc CXX=g++ FC=gfortran

# usage: is_sound CFLAGS LDFLAGS [FFLAGS]
is_sound() {
  CFLAGS=$1 CXXFLAGS=$1 LDFLAGS=$2 FFLAGS=${3:--O2} exits 0 doctor
  holds '.examined | index("its shared library") != null and index("what a shared library does to its process") != null'
}

debian() { DEB_BUILD_MAINT_OPTIONS='hardening=+all optimize=+lto' dpkg-buildflags --get "$1"; }
CPPFLAGS=$(debian CPPFLAGS) is_sound "$(debian CFLAGS)" "$(debian LDFLAGS)" "$(debian FFLAGS)"

# Fedora's, with specs files that do what its own do.
write hardened-cc1 '*cc1_options:' '+ %{!r:%{!fpie:%{!fPIE:%{!fpic:%{!fPIC:%{!fno-pic:-fPIE}}}}}}'
write hardened-ld '*self_spec:' '+ %{!static:%{!shared:%{!r:-pie}}}'
fedora="-O2 -flto=auto -ffat-lto-objects -fexceptions -g -grecord-gcc-switches -pipe -Wall -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3
  -Wp,-D_GLIBCXX_ASSERTIONS -specs=$PWD/hardened-cc1 -fstack-protector-strong -m64 -march=x86-64 -mtune=generic
  -fasynchronous-unwind-tables -fstack-clash-protection -fcf-protection -mtls-dialect=gnu2 -fno-omit-frame-pointer
  -mno-omit-leaf-frame-pointer"
is_sound "$fedora -Werror=format-security" \
  "-Wl,-z,relro -Wl,--as-needed -Wl,-z,pack-relative-relocs -Wl,-z,now -specs=$PWD/hardened-ld -Wl,--build-id=sha1" "$fedora"

# Arch's.
is_sound '-march=x86-64 -mtune=generic -O2 -pipe -fno-plt -fexceptions -Wp,-D_FORTIFY_SOURCE=3 -Wformat -Werror=format-security
  -fstack-clash-protection -fcf-protection -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -g -flto=auto' \
  '-Wl,-O1 -Wl,--sort-common -Wl,--as-needed -Wl,-z,relro -Wl,-z,now -Wl,-z,pack-relative-relocs -flto=auto'

# Gentoo's.
is_sound '-march=native -O2 -pipe' '-Wl,-O1 -Wl,--as-needed' '-march=native -O2 -pipe'

# conda-forge's.
mkdir -p prefix/{include,lib}
conda="-march=nocona -mtune=haswell -ftree-vectorize -fPIC -fstack-protector-strong -fno-plt -O2 -ffunction-sections -pipe
  -isystem $PWD/prefix/include"
AR=ar RANLIB=ranlib CPPFLAGS='-DNDEBUG -D_FORTIFY_SOURCE=2 -O2' is_sound "$conda" "-Wl,-O2 -Wl,--sort-common -Wl,--as-needed
  -Wl,-z,relro -Wl,-z,now -Wl,--disable-new-dtags -Wl,--gc-sections -Wl,--allow-shlib-undefined -Wl,-rpath,$PWD/prefix/lib
  -Wl,-rpath-link,$PWD/prefix/lib -L$PWD/prefix/lib" "$conda"
