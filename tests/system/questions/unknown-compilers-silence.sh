#!/bin/bash -e
# An unknown compiler's silence about a flag is no yes.
. "$(dirname "$0")/common.bash"
quick

write cc '#!/bin/sh' 'exec gcc -D__PCC__ "$@"'
CC=./cc answers flag:-Wno-made-up unknown flag:-Wall yes flag:-fmade-up no:unknown-flag
