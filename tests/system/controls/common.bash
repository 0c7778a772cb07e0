# shellcheck shell=bash
# Toolchains and flags under which a plain way of asking gives a wrong answer.
. "$(dirname "${BASH_SOURCE[0]}")/../questions/common.bash"

# usage: make_archive FOLDER NAME SOURCE_LINE...
# Builds FOLDER/libNAME.a.
make_archive() {
  write "$1/$2.c" "${@:3}"
  gcc -c "$1/$2.c" -o "$1/$2.o"
  ar rc "$1/lib$2.a" "$1/$2.o"
}
