#!/usr/bin/env bash
# Times `buildprobe cmake` against plain CMake, each in an empty build folder, and compares their results.
#
# usage: benchmarks/cmake.sh [SOURCE_FOLDER [CMAKE_ARG...]]
#
# Without a folder it generates a project with the usual mix of checks. BUILDPROBE names the executable.
# Exits 1 if a result differs or a target is missed.
set -euo pipefail
buildprobe=${BUILDPROBE:-buildprobe}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export BUILDPROBE_CACHE_DIR=$work/cache

generate_project() {
  local name
  echo 'cmake_minimum_required(VERSION 3.20)'
  echo 'project(generated C)'
  printf 'include(Check%s)\n' CCompilerFlag FunctionExists IncludeFile SymbolExists TypeSize
  for name in all extra shadow conversion undef cast-align vla thread-safety; do
    echo "check_c_compiler_flag(-W$name HAVE_W${name//-/_})"
  done
  for name in assert ctype dirent dlfcn errno fcntl limits locale poll pthread signal stdio stdlib string time unistd \
    sys/mman sys/socket sys/stat sys/time windows direct io sys/event; do
    echo "check_include_file($name.h HAVE_${name//\//_}_h)"
  done
  for name in {,f,l}{chmod,chown,stat,utimes,chflags} {get,set}{uid,gid,euid,pgid,rlimit,priority,progname} \
    str{dup,ndup,nlen,lcpy,lcat,error_r,casecmp,icmp,sep,tok_r,toll} mem{mem,rchr,set_s,move} pipe{,2} {v,}fork kqueue \
    {p,}{read,write}{,v} mk{dir,fifo,nod,stemp,dtemp} {local,gm,c}time{_r,_s} arc4random{,_buf}; do
    echo "check_function_exists($name HAVE_$name)"
  done
  for name in O_{CLOEXEC,NONBLOCK,BINARY,DIRECTORY,NOFOLLOW} {AF,PF}_{INET,INET6,UNIX,LINK} MSG_{NOSIGNAL,DONTWAIT} \
    SO_{REUSEPORT,NOSIGPIPE,KEEPALIVE} {send,recv}{,msg,mmsg} socket{,pair} accept{,4} connect{,x} bind listen \
    {get,set}sockopt shutdown closesocket ioctlsocket posix_f{advise,allocate} {open,unlink,link,symlink}at; do
    echo "check_symbol_exists($name \"fcntl.h;unistd.h;sys/socket.h\" HAVE_SYMBOL_$name)"
  done
  for name in short int long size_t off_t __int64; do
    echo "check_type_size($name SIZEOF_$name)"
  done
}

if (($#)); then
  source=$1
  shift
else
  source=$work/source
  mkdir "$source"
  generate_project >"$source/CMakeLists.txt"
fi
arguments=(-G "${CMAKE_GENERATOR:-Ninja}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -S "$source" -B "$work/build" "$@")

# Leaves the time in `milliseconds`, and the cache entries and generated headers in the named file.
configure() {
  local results=$1 start
  shift
  rm -rf "$work/build"
  start=${EPOCHREALTIME/[.,]/}
  "$@" "${arguments[@]}" >"$work/log" 2>&1 || { cat "$work/log" >&2 && exit 1; }
  milliseconds=$(((${EPOCHREALTIME/[.,]/} - start) / 1000))
  find "$work/build" -name CMakeFiles -prune -o -type f \( -name '*.h' -o -name compile_commands.json -o \
    -path "$work/build/CMakeCache.txt" \) -print | sort | while read -r file; do grep -Hv '^//' "$file" || true; done >"$results"
}

status=0
measure() {
  local name=$1 target=$2 verdict=met tenths
  configure "$work/accelerated" "$buildprobe" cmake --
  tenths=$((plain * 10 / milliseconds))
  ((tenths >= target * 10)) || verdict=MISSED status=1
  diff "$work/plain" "$work/accelerated" >&2 || verdict="$verdict, results DIFFER" status=1
  printf '%-16s %6d ms plain %6d ms %4d.%dx  target %2dx %s\n' "$name" "$plain" "$milliseconds" $((tenths / 10)) \
    $((tenths % 10)) "$target" "$verdict"
  tail -n 1 "$work/log" | sed 's/^/    /'
}

configure "$work/plain" cmake
plain=$milliseconds
measure 'first meeting' 1
measure warm 15

export CFLAGS="${CFLAGS:-} -DOTHER_FLAGS" CXXFLAGS="${CXXFLAGS:-} -DOTHER_FLAGS"
configure "$work/plain" cmake
plain=$milliseconds
measure 'questions known' 8
exit $status
