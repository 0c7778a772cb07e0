# shellcheck shell=bash
# What `explain`, `diff` and the HTML report say of a profile in which one probe fails unless FANCY is defined.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

write buildprobe.toml <<'EOF'
format = 1
[probe.fancy]
code = """
#ifndef FANCY
#error <script>document.title='owned'</script> is not fancy
#endif
int main(void) { return 0; }
"""
[option.USE_FANCY]
when = "fancy"
[option.USE_MORE]
needs = ["USE_FANCY"]
[option.USE_STDIO]
when = "header:stdio.h"
EOF
