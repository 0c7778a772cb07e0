# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=${BUILDPROBE_TOOLS:-$root/.tools}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

say() { printf '%s\n' "$*" >&2; }

die() {
  say "$*"
  exit 1
}

# usage: listed FILE GROUP...
listed() {
  awk -v wanted=" ${*:2} " '/^\[/ { on = index(wanted, " " substr($1, 2, length($1) - 2) " "); next }
                            on && /^[^#]/ { print $1 }' "$root/scripts/$1"
}

is_debian_12() { grep -qs '^12\.' /etc/debian_version; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# usage: install_packages GROUP...
install_packages() {
  local package installed missing=()
  if ! is_debian_12; then
    say "This is not Debian 12, so nothing is installed for you. If a step fails, get the equivalents of:"
    listed packages.txt "$@" | xargs | fold -s -w 100 >&2
    return
  fi
  installed=$'\n'$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')$'\n'
  for package in $(listed packages.txt "$@"); do
    [[ $installed == *$'\n'$package$'\n'* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" != 0 ] && ! command -v sudo >/dev/null; then
    die "Packages are missing. As root, run: apt-get install --no-install-recommends ${missing[*]}"
  fi
  say "Installing with apt-get: ${missing[*]}"
  as_root apt-get update -qq >&2 || say "Some package lists could not be updated; trying with the rest."
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${missing[@]}" </dev/null >/dev/null
}

# usage: install_conda_packages GROUP
# Fails, and says what to get, if there is no program to install them with.
install_conda_packages() {
  local prefix=$tools package installer wanted=() missing=() options=()
  [ "$1" = native ] || prefix=$tools/$1
  case $1 in osx-* | win-*) options=(--platform "$1") ;; esac
  for package in $(listed conda-packages.txt "$1"); do
    wanted+=("$package")
    compgen -G "$prefix/conda-meta/${package%%=*}-[0-9]*.json" >/dev/null || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! installer=$(command -v micromamba); then
    say "These conda-forge packages are missing: ${missing[*]} ($1). Put micromamba on PATH and they will be installed."
    return 1
  fi
  # `create` would refuse a folder that already holds another platform's packages.
  mkdir -p "$prefix/conda-meta"
  touch "$prefix/conda-meta/history"
  say "Installing from conda-forge into $prefix: ${missing[*]}"
  "$installer" install -q -y -p "$prefix" --override-channels -c conda-forge "${options[@]}" "${wanted[@]}" >&2 ||
    die "micromamba could not install them."
}

# usage: configure NAME SOURCE_DIR CMAKE_ARGUMENT...
# The toolchain variables describe what is to be probed, so they are kept out of buildprobe's own build.
configure() {
  local generator=()
  if [ ! -e "$root/build/$1/CMakeCache.txt" ] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
  env -u CC -u CXX -u CFLAGS -u CXXFLAGS -u CPPFLAGS -u LDFLAGS -u CMAKE_TOOLCHAIN_FILE \
    cmake -B "$root/build/$1" -S "$2" ${generator[@]+"${generator[@]}"} --log-level=WARNING "${@:3}" |
    sed '/^-- /d' >&2
}

# usage: build NAME TARGET...
build() { cmake --build "$root/build/$1" --parallel "$jobs" --target "${@:2}" >&2; }
