# shellcheck shell=bash
# `buildprobe audit` on libraries that are built with one fault each.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

# usage: audit_finds CODE JQ_CONDITION ARGUMENT...
# The findings above a note must be exactly one, with a command that reproduces it.
audit_finds() {
  exits 1 buildprobe audit --json "${@:3}"
  holds "[.findings[] | select(.severity != \"note\")] | length == 1 and
         (.[0] | .code == \"$1\" and (.reproduce | length > 0) and ($2))"
}

# user.cpp calls rpc::table(), which table.cpp defines and other.cpp does not.
write_table_sources() {
  write user.cpp 'namespace rpc { int table(); }' 'int init() { return rpc::table(); }'
  write table.cpp 'namespace rpc { int table() { return 1; } }'
  write other.cpp 'int other() { return 2; }'
}
