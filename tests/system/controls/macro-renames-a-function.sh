#!/bin/bash -e
# A name that is a macro for another function holds only if that function links.
. "$(dirname "$0")/common.bash"
quick

write inc/pen.h \
  'int pen_open_v2(int);' 'int pen_close_v2(int);' \
  '#define pen_open pen_open_v2' '#define pen_close(pen) pen_close_v2((pen))' '#define PEN_WIDTH (3)'
CC=gcc CFLAGS=-Iinc answers \
  symbol:pen_open@pen.h no:missing-symbol symbol:pen_close@pen.h no:missing-symbol symbol:PEN_WIDTH@pen.h yes

make_archive lib pen 'int pen_open_v2(int pen) { return pen; }' 'int pen_close_v2(int pen) { return pen; }'
CC=gcc CFLAGS=-Iinc LDFLAGS='-Llib -lpen' answers symbol:pen_open@pen.h yes symbol:pen_close@pen.h yes
