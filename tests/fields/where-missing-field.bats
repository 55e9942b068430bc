#!/usr/bin/env bats
# The warning about a filter on a field that no record has.

load ../support/helpers
load ../support/reading

@test "a filter that leaves nothing since no record has its field gets only that warning" {
    local format lack="pfcli: warning: --where: no record has a plain value at"
    echo '{"id":1,"ts":"2026-11-03T10:00:00Z"}' >json
    echo 'id=1 ts=2026-11-03T10:00:00Z' >logfmt
    for format in json logfmt; do
        same "$(said pfcli distinct "--$format" -f id --where di=1 "$format")" "$lack 'di'"
        same "$(said pfcli distinct "--$format" -f id --where day=2026-11-03 "$format")" \
            "$lack 'day'; for the day of a time, put its field in front, as in time:day"
    done
}
