#!/bin/sh
# Reads the names of source files, and fails if their folders include each other in a circle.
set -eu
circles=$(awk '
    function folder_of(path) { sub(/\/[^\/]*$/, "", path); return path }
    { known[$0] = 1 }
    END {
        for (file in known) {
            from = folder_of(file)
            split(file, parts, "/")
            places = split(from " " parts[1] " " parts[1] "/src src scenes tests bench", searched)
            while ((getline line <file) > 0) {
                if (line !~ /^ *# *include *"/) continue
                split(line, quoted, "\"")
                for (i = 1; i <= places && !((searched[i] "/" quoted[2]) in known); i++) {}
                if (i > places) continue
                to = folder_of(searched[i] "/" quoted[2])
                if (to != from) print from, to
            }
            close(file)
        }
    }' | tsort 2>&1 >/dev/null) || true
[ -z "$circles" ] || { printf 'folders include each other:\n%s\n' "$circles" && exit 1; }
