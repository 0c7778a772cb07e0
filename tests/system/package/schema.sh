#!/bin/bash -e
# The schema takes every built-in file and sample, and refuses a misspelt key.
. "$(dirname "$0")/../prelude.bash"
needs /usr/share/perl5/JSON/Validator.pm /usr/share/perl5/TOML/Tiny.pm

write valid <<'EOF'
#!/usr/bin/perl
use JSON::PP; use JSON::Validator; use TOML::Tiny;
my $schema = JSON::Validator->new->schema("$ENV{SOURCE_DIR}/packaging/buildprobe.schema.json");
for my $file (@ARGV) {
  open my $in, '<:utf8', $file or die; local $/;
  my $data = from_toml(<$in>, inflate_boolean => sub { $_[0] eq 'true' ? JSON::PP::true : JSON::PP::false });
  die "$file: $_\n" for $schema->validate($data);
}
EOF

exits 0 find "$SOURCE_DIR"/{probes,profiles,examples/own-kernel,tests/data/format-1} -name '*.toml' \
  -not -name resolved.toml -not -path "$SOURCE_DIR/*/buildprobe-out/*" -print -exec ./valid {} +
contains "$stdout" /probes/ /profiles/ /own-kernel/ /format-1/

write key.toml 'format = 1' '[option.A]' 'whne = "threads"'
exits '[1-9]*' ./valid key.toml
contains "$stderr" whne
write nested.toml 'format = 1' '[probe.a.b]' 'stage = "rnu"'
exits '[1-9]*' ./valid nested.toml
contains "$stderr" stage
