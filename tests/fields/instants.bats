#!/usr/bin/env bats
# now, @SECONDS and times with offsets, in --where and --at. tests/unit/when-test.c has the very
# second of midnight, and now on the days when the clocks change.

load ../support/helpers
load ../support/reading

need_zones() {
    [[ -e ${TZDIR:-/usr/share/zoneinfo}/Europe/Paris ]] || skip 'tzdata is not installed'
}

# set_clock HOUR: makes up a local zone in which it is half past that hour. The day and the hour
# then last for 30 minutes, whenever the test runs.
set_clock() {
    NOW=$(date +%s)
    OFFSET=$(($1 * 3600 + 1800 - NOW % 86400))
    local sign=- size=${OFFSET#-}
    ((OFFSET >= 0)) || sign=+
    export TZ=LOCAL$sign$((size / 3600)):$((size / 60 % 60)):$((size % 60))
}

# spell MOMENT FORMAT: in UTC.
spell() {
    need python3
    python3 -c 'import sys, time; print(time.strftime(sys.argv[2], time.gmtime(int(sys.argv[1]))))' "$@"
}

# ago SECONDS FORMAT: on the clock of set_clock.
ago() {
    spell $((NOW + OFFSET - $1)) "$2"
}

# kept OPTION...: the names in the first column of the CSV file `input` that pass.
kept() {
    pfcli distinct --csv -f name --by name "$@" input | cut -f 1 | paste -s -d ' '
}

rows() {
    printf '%s\n' name,t "$@" >input
}

@test "instants are right at midnight, in ISO weeks and when the clocks change" {
    need_zones
    when-test
}

@test "beside periods of records, now means the local period that holds it" {
    local hour field
    for hour in 0 12 23; do
        set_clock $hour
        rows "a,$(ago $((8 * 86400)) %F)" "b,$(ago $((7 * 86400)) %F)" "c,$(ago 86400 %F)" "d,$(ago 0 %F)"
        for field in t t:day; do
            same "$(kept --where "$field>=now-7d")" 'b c d'
            same "$(kept --where "$field>now-1w")" 'c d'
            same "$(kept --where "$field<now")" 'a b c'
            same "$(kept --where "$field=now-1d")" c
            same "$(kept --where "$field!=now | now-8d")" 'b c'
        done
    done
    set_clock 0
    rows "a,$(ago 86400 %d/%m/%Y)" "b,$(ago 0 %d/%m/%Y)"
    same "$(kept --time-format %d/%m/%Y --where 't>=now')" b
    same "$(kept --time-format %d/%m/%Y --where 't:day=now-90min')" a
}

@test "beside times, now is an instant, on the local clock if they have no offset" {
    set_clock 0
    rows "a,$(ago 7200 '%F %T')" "b,$(ago 1800 '%F %T')" "c,$((NOW - 7200))" "d,$((NOW - 1800))" \
        "e,$(spell $((NOW - 7200 + 9 * 3600)) %FT%T+09:00)" \
        "f,$(spell $((NOW - 1800 - 8 * 3600)) '%d/%b/%Y:%T -0800')"
    same "$(kept --where 't>=now-90min')" 'b d f'
    same "$(kept --where 't<now-90min')" 'a c e'
    same "$(kept --where 't>now-3h' --where 't<=now')" 'a b c d e f'
}

@test "stored keys and dated files take now" {
    set_clock 23
    { users 1 1 | sed "s/^/$(ago $((2 * 86400)) %F) /" &&
        users 2 3 | sed "s/^/$(ago 86400 %F) /" &&
        users 4 7 | sed "s/^/$(ago 0 %F) /"; } >input
    pfcli add -f 2 --by 1:day all.hyll input
    pfcli add -f 2 --by 1:day 'd/{}.hyll' input
    same "$(pfcli count --where 'day>=now-1d' all.hyll)" 6
    same "$(pfcli count --where 1=now-1d all.hyll)" 2
    same "$(pfcli count --where 'day<now' 'd/{}.hyll')" 3
    same "$(pfcli count --where 'day=now|now-2d' d/*.hyll)" 5
    same "$(pfcli merge --where day=now all.hyll | pfcli count)" 4
}

@test "times with offsets are compared as instants, also in the hour that comes twice" {
    need_zones
    rows a,2026-10-25T02:45:00+02:00 b,2026-10-25T02:15:00+01:00 c,2026-10-24T18:00:00-07:00 d,1792889999
    local instant zone
    for instant in 2026-10-25T01:00Z 2026-10-25T02:00:00+01:00 '2026-10-25 06:30:00.000+0530' @1792890000; do
        for zone in UTC Europe/Paris; do
            same "$(kept --time-zone $zone --where "t>=$instant")" 'b c'
            same "$(TZ=$zone kept --where "t<$instant")" 'a d'
        done
    done
    same "$(kept --where 't=@1792890000')" c
    same "$(said pfcli distinct --csv -f name --where 't>@0' input)" ''
}

@test "--time-zone, or else the local zone, puts an instant in its period" {
    need_zones
    printf '%s\n' '2027-01-03 a' '2027-01-04 b' '2027-01-04 c' >input
    pfcli add -f 2 --by 1:day all.hyll input
    local condition
    for condition in day=2027-01-03T23:30Z week=@1799019000 'week=2027-01-03T15:30:00.5-08:00'; do
        same "$(TZ=UTC0 pfcli count --where "$condition" all.hyll)" 1
        same "$(TZ=Europe/Paris pfcli count --where "$condition" all.hyll)" 2
        same "$(TZ=UTC0 pfcli count --time-zone Europe/Paris --where "$condition" all.hyll)" 2
        same "$(TZ=Asia/Tokyo pfcli merge --time-zone UTC --where "$condition" all.hyll | pfcli count)" 1
        same "$(TZ=UTC0 pfcli distinct --time-zone Europe/Paris -f 2 --where "1:$condition" input)" 2
    done
    fails 2 "there is no zone 'Paris'" pfcli count --time-zone Paris all.hyll
}

@test "what only looks like an instant is a usage error that shows one" {
    rows a,2026-11-03
    local time
    for time in now-1m now-1M now-7 now-1y now+1d now- now-1.5h today @ @1.5 @-1 @999999999999 \
        now-999999999999w 2026-02-30T00:00Z 2026-11-03T14:05+25:00 2026-11-3 ''; do
        fails 2 "not '$time'" pfcli distinct --csv -f name --where "t>=$time" input
        fails 2 "--at takes*not '$time'" pfcli count --at="$time" missing
    done
    fails 2 'now-90min*months' pfcli distinct --csv -f name --where t=now-1m input
    fails 2 'to the second' pfcli distinct --csv -f name --where 't>2026-11-03T14:05:09.5Z' input
    fails 2 "'time:day'" pfcli distinct --log --where time=now-1d input
    for time in today yesterday '2026-11-03|monday' 2026-11-3 20261103; do
        fails 2 'is no period*2026-11-03*now' pfcli distinct --csv -f name --where "t:day=$time" input
        fails 2 'is no period*now' pfcli count --where "day!=$time" missing
    done
}

@test "globs, - and text keep their meaning" {
    rows a,2026-11-03 b,
    same "$(kept --where 't:day=2026-11-*')" a
    same "$(kept --where 't:day=-')" b
    same "$(kept --where 't:week=2026-w45')" a
    rows a,now b,@12 c,now-1m d,nowhere e,2026-11-03T14:05:09Z f,2026-11-03T15:05:09+01:00
    same "$(kept --where 't=now|@12')" 'a b'
    same "$(kept --where 't=\now-1m')" c
    same "$(kept --where 't=now*')" 'a c d'
    same "$(kept --where 't=2026-11-03T14:05:09Z')" e
}

@test "--resume and --every refuse now, but take other instants" {
    rows a,2026-11-03 b,now
    local condition
    for condition in 't>=now-7d' 't:day=2026-11-03|now' 't<now'; do
        fails 2 '--resume cannot go with now' pfcli add --csv -f name --where "$condition" --resume state a.hyll input
        fails 2 '--every cannot go with now' pfcli add --csv -f name --where "$condition" --every 1 a.hyll input
    done
    same "$(ls)" input
    pfcli add --csv -f name --where 't>@0' --resume state a.hyll input
    pfcli add --csv -f name --where 't=\now' --every 1 a.hyll input
    same "$(pfcli count a.hyll)" 2
}
