#!/usr/bin/env bats
# Jobs that run every day with the same words, on folders that older versions began.

load ../support/helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need python3
    # A zone in which it is about noon, so that no day ends during the test.
    export TZ="NOON$((10#$(date -u +%H) - 12))"
}

# ago DAYS [FORMAT]
ago() {
    python3 -c 'import datetime as d, sys
print((d.datetime.now().astimezone() - d.timedelta(int(sys.argv[1]))).strftime(sys.argv[2]))' \
        "$1" "${2-%Y-%m-%d}"
}

# hits VHOST DAYS-AGO PATH FIRST LAST: a request from each of these addresses.
hits() {
    local time
    time=$(ago "$2" '%d/%b/%Y:%H:%M:%S %z')
    seq -f "$1 192.0.2.%.0f - - [$time] \"GET $3 HTTP/1.1\" 200 5 \"-\" \"x\"" "$4" "$5"
}

# ascii_of: the sketch of the lines, as 1.0 wrote it.
ascii_of() {
    python3 -B "$SOURCE/tests/support/sketch_of.py"
}

# tagged_of FIELD: the sketch of the lines, as 2.0 wrote it for that field.
tagged_of() {
    ascii_of | python3 -c 'import sys, zlib
checked = f"{input()}#1|1={sys.argv[1]}|"
print(f"{checked}{zlib.crc32(checked.encode()):08x}")' "$1"
}

addresses() {
    seq -f '192.0.2.%.0f' "$1" "$2"
}

# Old files from 31 to 2 days ago, and logs from 2 days ago until today.
run_the_daily_add() {
    mkdir -p d/{example.org,closed.example}
    printf '/old\t%s\n' "$(addresses 60 69 | ascii_of)" >"d/example.org/$(ago 31).hyll"
    printf '/old\t%s\n' "$(addresses 21 30 | ascii_of)" >"d/example.org/$(ago 30).hyll"
    printf '/old\t%s\n' "$(addresses 11 20 | tagged_of ip)" >"d/example.org/$(ago 8).hyll"
    printf '/b\t%s\n' "$(addresses 9 10 | ascii_of)" >"d/example.org/$(ago 7).hyll"
    printf '/\t%s\n' "$(addresses 5 8 | tagged_of ip)" >"d/example.org/$(ago 2).hyll"
    printf '/\t%s\n' "$(addresses 1 6 | tagged_of ip)" >"d/closed.example/$(ago 20).hyll"
    { hits example.org 2 / 4 5 && hits example.org 1 / 1 2; } >access.log.1
    { hits example.org 1 /a 2 4 && hits shop.example 1 / 1 1; } >access.log
    hits example.org 0 /a 40 40 >>access.log
    pfcli add --log --by vhost,day,path 'd/{}/{}.hyll' access.log*
}

@test "an exporter has daily, weekly and monthly gauges whose labels last" {
    run_the_daily_add
    pfcli count --by vhost,day --window 1,7,30 --at now-1d --report=prometheus 'd/{}/{}.hyll' >out
    same "$(grep -v '^#' out)" "$(printf 'pfcli_distinct{vhost="%s",window="%s"} %s\n' \
        closed.example 1 0 closed.example 7 0 closed.example 30 6 \
        example.org 1 4 example.org 7 10 example.org 30 30 \
        shop.example 1 1 shop.example 7 1 shop.example 30 1)"
}

@test "the top pages of one site reach back seven days" {
    run_the_daily_add
    same "$(pfcli count --by path --where vhost=example.org --where 'day>=now-7d' --top 10 \
        'd/{}/{}.hyll')" $'/\t7\n/a\t4\n/b\t2'
}

@test "the daily add changes nothing when it runs twice" {
    run_the_daily_add
    cp -R d before
    pfcli add --log --by vhost,day,path 'd/{}/{}.hyll' access.log*
    diff -r before d
    same "$(pfcli count 'd/{}/{}.hyll')" 41
}

@test "a cohort table has a row for each pair of weeks" {
    mkdir signed-up active
    users 1 4 | ascii_of >signed-up/2026-11-02.hyll
    users 5 8 | tagged_of user >signed-up/2026-11-08.hyll
    { echo user,created && users 9 10 | sed 's/$/,2026-11-09/'; } |
        pfcli add --csv -f user --by created:day 'signed-up/{}.hyll'
    users 1 6 | tagged_of user >active/2026-11-08.hyll
    users 7 8 | ascii_of >active/2026-11-09.hyll
    { echo user,seen && users 8 9 | sed 's/$/,2026-11-15/'; } |
        pfcli add --csv -f user --by seen:day 'active/{}.hyll'
    same "$(pfcli compare --each --by week 'signed-up/{}.hyll' 'active/{}.hyll' | cut -f 1-3)" \
        "$(printf '2026-W%s\t2026-W%s\t%s\n' 45 45 6 45 46 2 46 45 0 46 46 1)"
}

@test "expiring old days keeps the others apart, whichever version stored them" {
    local version
    for version in ascii_of 'tagged_of ip'; do
        printf '%s\t%s\n' "$(ago 91)" "$(addresses 1 9 | $version)" \
            "$(ago 90)" "$(addresses 1 3 | $version)" >all.hyll
        pfcli merge --replace --where 'day>=now-90d' -o all.hyll all.hyll
        same "$(pfcli count --each all.hyll)" "$(ago 90)"$'\t3'

        { hits example.org 92 / 1 5 && hits example.org 0 / 3 4; } | pfcli add --log --by day all.hyll
        pfcli merge --replace --where 'day>=now-90d' -o all.hyll all.hyll
        same "$(pfcli count --each all.hyll)" "$(printf '%s\t%s\n' "$(ago 90)" 3 "$(ago 0)" 2)"
    done
}

@test "a file whose days have all expired goes on taking days" {
    hits example.org 91 / 1 5 | pfcli add --log --exact --by day all.hyll
    pfcli merge --replace --where 'day>=now-90d' -o all.hyll all.hyll
    pfcli merge --replace --where 'day>=now-90d' -o all.hyll all.hyll
    same "$(pfcli count all.hyll)" 0
    hits example.org 0 / 1 2 | pfcli add --log --by day all.hyll
    same "$(pfcli count --exact --each all.hyll)" "$(ago 0)"$'\t2'
}
