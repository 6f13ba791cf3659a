#!/bin/sh
# Checks that every symbol a static library defines starts with sn_: it shares its user's namespace.
set -eu
nm -g --defined-only "$1" | awk '
    NF == 3 { seen = 1 }
    NF == 3 && $3 !~ /^_?sn_/ { print "symbol without the sn_ prefix: " $3; failed = 1 }
    END { exit failed || !seen }'
