#!/usr/bin/env bats
# The source has the order that HACKING shows.

load ../support/helpers

listed_folders() {
    sed -n '/^Layout$/,/^Adding things$/s,^    \([a-z]*\)/ .*,\1,p' "$SOURCE/HACKING" | some
}

# Prints FILE HEADER for each of the project's own includes.
includes() {
    (cd "$SOURCE/src" && grep -r --include='*.[ch]' '^#include "' -- *) |
        sed 's/:#include "\([^"]*\)".*/ \1/' | some
}

@test "HACKING lists each folder of the source" {
    same "$(listed_folders | sort)" "$(cd "$SOURCE/src" && printf '%s\n' */ | tr -d / | sort)"
}

@test "a folder includes only itself and the folders that are listed before it" {
    listed_folders >folders
    includes >edges
    same "$(awk 'NR == FNR { rank[$1] = NR; next }
        { split($1, from, "/"); split($2, to, "/") }
        !(to[1] in rank) || rank[to[1]] > rank[from[1]]' folders edges)" ''
}

@test "only a kernel's template includes another" {
    includes >edges
    same "$(awk '$2 ~ /_template/ && $1 !~ /_template/' edges)" ''
}
