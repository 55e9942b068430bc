#!/usr/bin/env bats
# The recipes in samples/, used as their comments describe.

load ../support/helpers
load ../support/reading

SAMPLES=$SOURCE/samples
AWKWARD="-it's a \$(touch ran) *;"

# Cuts the sample log into three, as logrotate would leave it, with names that start with $1.
rotate() {
    split -n l/1/3 "$SAMPLES/access.log" | gzip >"$1.2.gz"
    split -n l/2/3 "$SAMPLES/access.log" >"$1.1"
    split -n l/3/3 "$SAMPLES/access.log" >"$1"
}

as_cron() {
    checked env -i PATH="$BUILD:/usr/bin:/bin" "$@" <&-
}

@test "daily-readers under cron is silent, and keeps each day's readers without the bots" {
    rotate "$AWKWARD"
    same "$(as_cron "$SAMPLES/daily-readers" "$AWKWARD-days" "$AWKWARD"{,.1,.2.gz} 2>&1)" ''

    local day
    for day in 02 03 04 05 06 07 08; do
        grep -F "[$day/Nov/2026" "$SAMPLES/access.log" | grep -v -e Bot -e spider -e '" 404 ' |
            awk -F '"' '{ split($1, word, " "); print word[1] "\t" $6 }' | sketch_of >expected
        pfcli merge --format=ascii "./$AWKWARD-days/2026-11-$day.hyll" | cmp expected -
    done
    [[ ! -e ran ]]
}

@test "daily-readers keeps the days whose logs have been rotated away" {
    rotate log
    as_cron "$SAMPLES/daily-readers" nightly log.2.gz log.1
    as_cron "$SAMPLES/daily-readers" nightly log.1 log
    as_cron "$SAMPLES/daily-readers" single "$SAMPLES/access.log"
    diff -r -x .resume single nightly
    same "$(echo nightly/*.hyll)" "$(echo nightly/2026-11-0{2..8}.hyll)"
}

@test "parallel-readers gives the sketches of a single run" {
    need parallel
    rotate "$AWKWARD"
    touch empty
    HOME=$PWD "$SAMPLES/parallel-readers" "$AWKWARD-days" "$AWKWARD"{,.1,.2.gz} empty
    pfcli add --log --by day 'single/{}.hyll' "$SAMPLES/access.log"
    diff -r -x .resume single "./$AWKWARD-days"
    [[ ! -e ran ]]
}

@test "parallel-readers passes over a log that holds only a cut line" {
    need parallel
    head -c 30 "$SAMPLES/access.log" >start
    head -n 1 "$SAMPLES/access.log" | tail -c 30 | gzip >end.gz
    head -n 1 "$SAMPLES/access.log" | tr -d '\n' >whole
    tail -n 100 "$SAMPLES/access.log" >log
    HOME=$PWD "$SAMPLES/parallel-readers" days start end.gz whole log
    pfcli add --log --by day 'single/{}.hyll' whole log
    diff -r -x .resume single days
    HOME=$PWD "$SAMPLES/parallel-readers" days start
    diff -r -x .resume single days

    users 1 3 >other
    HOME=$PWD fails 1 'pfcli: other' "$SAMPLES/parallel-readers" none log other
}

@test "parallel-readers stores nothing when a mapper fails" {
    need parallel
    rotate log
    truncate -s -20 log.2.gz
    HOME=$PWD fails 1 'pfcli: log.2.gz' "$SAMPLES/parallel-readers" days log log.1 log.2.gz
    [[ ! -e days ]]
}

@test "the samples are what their generator writes" {
    need python3
    python3 -B "$SAMPLES/generate.py" .
    local name
    for name in access.log export.csv events.jsonl signups.csv; do
        cmp "$name" "$SAMPLES/$name"
    done
}
