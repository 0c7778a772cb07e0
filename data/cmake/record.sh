#!/bin/sh
# Stands in for a build command: appends its words to a file, and marks the place where its messages would appear.
printf '%s\000' "$@" BUILDPROBE_END >>"$0.commands" || exit
echo BUILDPROBE_MESSAGES
