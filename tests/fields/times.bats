#!/usr/bin/env bats
# Spellings of times, --time-format and --time-zone.

load ../support/helpers
load ../support/reading

# minute_of TIME OPTION...
minute_of() {
    echo "$1" | pfcli distinct -d '|' --by 1:minute "${@:2}" | cut -f 1
}

# pairs ARGUMENT...: what windows of two periods count, as `table` prints it.
pairs() {
    pfcli add - "$@" | pfcli count --window 2 - | tr '\t' = | paste -s -d ' '
}

# agrees_with_date ZONE: each column of `input` has as many times in each period as date finds.
agrees_with_date() {
    local period column
    TZ=$1 date -f epochs +%FT%R >minutes
    for period in minute=16 hour=13 day=10; do
        cut -c "-${period#*=}" minutes | sort | uniq -c | awk '{ print $2 "\t" $1 }' >expected
        for column in 1 2 3 4 5; do
            pfcli distinct -d '|' -f 1 --by "$column:${period%=*}" --time-zone "$1" input >actual
            cmp expected actual || return
        done
    done
}

@test "every usual spelling gives its minute" {
    local time
    for time in 1793714709.123 1793714709123456 1793714709123456789 20261103140509 \
        03/Nov/2026:14:05:09.123 '3 Nov 2026 14:05' '03-NOV-2026 14:05:09' '3. Nov. 2026 14:05' \
        'Nov 3, 2026, 2:05:09 PM' 'Tuesday, November 3rd, 2026 at 2:05pm' '2026-Nov-03 14:05' \
        $'Nov 3, 2026 2:05\xe2\x80\xafPM' 'Tue, 3 Nov 2026 14:05:09 +0100 (CET)' \
        'Tue, 03 Nov 2026 14:05:09 GMT' 'Tue Nov  3 14:05:09 2026' 'Tue Nov  3 14:05:09 CET 2026' \
        '[Tue Nov 03 14:05:09.123456 2026]' 'Tue Nov 03 14:05:09 +0000 2026' \
        'Tue Nov 03 2026 14:05:09 GMT+0100 (Central European Standard Time)' '03.11.2026 14:05' \
        '3.11.2026, 14:05:60' '2026.11.03 14:05:09' '2026-11-03 02:05:09PM UTC' \
        'Tue 2026-11-03 14:05:09 CET' 1.7937147091234567e+09 1.793714709123E12 1.7937147e9 \
        1.793714709123457E+15 1.793714709e18; do
        same "$time $(minute_of "$time")" "$time 2026-11-03T14:05"
    done
    same "$(minute_of '3 November 2026')" 2026-11-03T00:00
    same "$(minute_of 'Nov 3, 2026 12:05 AM')" 2026-11-03T00:05
    same "$(minute_of 'Nov 3, 2026 12:05 PM')" 2026-11-03T12:05
}

@test "what only looks like a time is malformed" {
    local time
    for time in 'Nov 2026' 'Nov 3' 03-Nov-12 '3 Nov 12' '03-Nov-12 14:05' 'Nov 3 14' 03.11.26 \
        11.13.2026 '3 Novel 2026' 'Nov 31, 2026' '3 Nov 2026 14:05 PM' '03.11.2026 14.05' \
        '2026-11-03 14:05 +2500' 20261303140509 17937147091234567 10.1.2026.4 \
        1.79371E+12 1.793714709e10 1.793714709e-09 1.5e3 0.1e9 1.793714709e 1.793714709e9x; do
        given '%s\n' "$time"
        refuses "cannot read the time '$time'*--time-format" -d '|' -f 1:day input
    done
    for time in 03/11/2026 '11/13/2026 14:05' 03-11-2026; do
        given '%s\n' "$time"
        refuses 'ambiguous: give --time-format=' -d '|' -f 1:day input
    done
}

@test "a time is judged alike whatever precedes it" {
    given '2026-11-03T14:%s\n' 05:09 65:09 05:69 59:60 06:00
    same "$(table --by 1:hour input)" 2026-11-03T14=3
    same "$(table --by 1:minute input)" \
        '2026-11-03T14:05=1 2026-11-03T14:06=1 2026-11-03T14:59=1'
}

@test "epochs with an exponent fall where the plain ones do" {
    awk 'BEGIN { for (t = 1793714000; t < 1793722000; t += 5)
        printf "%d %.10g %.12e\n", t, t, t * 1000 }' | sed -E 's/ (1)([0-9]*[1-9])0* / \1.\2e+09 /' >input
    same "$(head -n 1 input)" '1793714000 1.793714e+09 1.793714000000e+12'
    local period expected
    for period in minute hour; do
        expected=$(table -f 1 --by "1:$period" input)
        [[ $expected == 2026-11-03T13* ]]
        same "$(table --strict -f 1 --by "2:$period" input)" "$expected"
        same "$(table --strict -f 1 --by "3:$period" input)" "$expected"
    done
}

@test "a time without a year is at most a day past its file's modification" {
    given '%s\n' 'Dec 31 23:59:59' 'Jan  1 00:00:00' 'Jan  2 12:29:59' 'Jan  2 12:30:00' \
        'Jan  2 12:30:01' 'Feb 29 01:00:00'
    gzip <input >input.gz
    TZ=UTC0 touch -t 202301011230 input input.gz
    local file
    for file in input input.gz; do
        same "$(table -d '|' --by 1:day "$file")" \
            '2020-02-29=1 2022-01-02=1 2022-12-31=1 2023-01-01=1 2023-01-02=2'
    done
    cp input other
    TZ=UTC0 touch -t 201012310000 other
    same "$(table -d '|' --by 1:year input other)" '2008=1 2010=4 2011=1 2020=1 2022=2 2023=3'
}

@test "in a pipe, a time without a year is at most a day past the present" {
    local now
    now=$(LC_ALL=C date '+%b %e %T|%FT%R')
    same "$(minute_of "${now%|*}")" "${now#*|}"
}

@test "--time-format says how times are spelled" {
    same "$(minute_of 03/11/2026 --time-format %d/%m/%Y)" 2026-11-03T00:00
    same "$(minute_of '03/11/26 2:05 PM' --time-format '%m/%d/%y %I:%M %p')" 2026-03-11T14:05
    same "$(minute_of 2026110412 --time-format %Y%m%d%H)" 2026-11-04T12:00
    same "$(TZ=Asia/Tokyo minute_of 86400 --time-format %s)" 1970-01-02T00:00
    local zone=(--time-zone Asia/Kolkata)
    same "$(minute_of 86400 --time-format %s "${zone[@]}")" 1970-01-02T05:30
    same "$(minute_of '3/11/2026 14:05 -0100' --time-format '%d/%m/%Y %R %z' "${zone[@]}")" \
        2026-11-03T20:35
    same "$(minute_of '3/11/2026 14:05:09.5Z' --time-format '%d/%m/%Y %T' "${zone[@]}")" \
        2026-11-03T19:35
    same "$(minute_of '3/11/2026 14:05' --time-format '%d/%m/%Y %R' "${zone[@]}")" 2026-11-03T14:05
    given '03/11\n'
    touch -t 202006010000 input
    same "$(table --by 1:day:month --time-format %d/%m input)" 2019-11=1
}

@test "a time that does not fit --time-format is malformed" {
    local time
    for time in 11/13/2026 31/11/2026 03/11/26 '03/11/2026 14:05' 2026-11-03; do
        given '%s\n' "$time"
        refuses 'as --time-format describes it, or text is left over' -d '|' -f 1:day --time-format %d/%m/%Y input
    done
}

@test "a --time-format that cannot work is a usage error" {
    local format
    for format in '' dd/mm/yyyy %d/%M/%Y %H:%M '%F %T.%f' '%F %I:%M' '%F %H:%M %p' %; do
        fails 2 --time-format pfcli distinct --by 1:day --time-format "$format" /dev/null
    done
}

@test "--time-zone agrees with date across changes of summer time" {
    date -d @0 &>/dev/null || skip "date is not GNU's"
    generate zone_times 2026 47 03-07 10-31
    agrees_with_date America/Los_Angeles
    agrees_with_date America/St_Johns
    generate zone_times 2026 47 04-04 10-03
    agrees_with_date Australia/Lord_Howe
    agrees_with_date Asia/Kathmandu
    # Samoa left out a day.
    generate zone_times 2011 47 12-29
    agrees_with_date Pacific/Apia
    # Until 2011 Newfoundland changed at a minute past midnight.
    generate zone_times 2006 13 10-28
    agrees_with_date America/St_Johns
}

@test "only --time-zone moves times, and only those with an offset" {
    same "$(TZ=Asia/Tokyo minute_of 2026-11-03T14:05-08:00)" 2026-11-03T14:05
    same "$(minute_of 2026-11-03T14:05-08:00 --time-zone UTC)" 2026-11-03T22:05
    same "$(minute_of '2026-11-03 14:05 CST' --time-zone Asia/Tokyo)" 2026-11-03T14:05
    same "$(minute_of 'Tue, 03 Nov 2026 23:05:09 PST' --time-zone UTC)" 2026-11-04T07:05
    same "$(minute_of 'Fri, 3 Jul 2026 14:05 EDT' --time-zone UTC)" 2026-07-03T18:05
    same "$(minute_of 'Tue 03 Nov 2026 02:05:09 PM CST' --time-zone UTC)" 2026-11-03T14:05
    # Liberia was 44 minutes and 30 seconds behind.
    given '1970-06-01T12:00:%sZ\n' 29 30
    same "$(table --by 1:minute --time-zone Africa/Monrovia input)" \
        '1970-06-01T11:15=1 1970-06-01T11:16=1'
    given '9999-12-31T23:00Z\n'
    refuses 'cannot read the time' -f 1:day --time-zone Asia/Tokyo input
}

@test "an unknown zone is a usage error" {
    local zone
    for zone in Europe/Pariss Europe '' UTC+2 +02:00 zone.tab; do
        fails 2 "no zone '$zone'" pfcli distinct --by 1:day --time-zone "$zone" /dev/null
    done
}

@test "minute and year stand alone in a log, and windows follow them on the calendar" {
    given '%s - - [%s +0000] "GET / HTTP/1.1" 200 1\n' 10.0.0.1 31/Dec/2023:23:59:00 \
        10.0.0.2 01/Jan/2024:00:00:00 10.0.0.3 01/Jan/2026:00:00:00
    same "$(table --log --by year input)" '2023=1 2024=1 2026=1'
    same "$(pairs --log --by year input)" '2023=1 2024=2 2026=1'
    same "$(pairs --log --by minute input)" \
        '2023-12-31T23:59=1 2024-01-01T00:00=2 2026-01-01T00:00=1'
    given '%s\n' 3000 8080
    pfcli add --by 1 ports input
    fails 1 'hold no period' pfcli count --window 2 ports
}

@test "a period of a week, a month or a year is a usage error" {
    fails 2 "':day' cannot follow ':week'" pfcli distinct --by 1:week:day /dev/null
    fails 2 "':year' cannot follow ':month'" pfcli distinct --by 1:month:year /dev/null
}

@test "dates in any order get their own days, and an impossible hour never passes for a known one" {
    awk 'BEGIN { for (i = 0; i < 9000; i++)
        printf "%d,202%d-%02d-%02d %02d:30:00\n", i, i % 3, i * 5 % 12 + 1, i * 11 % 28 + 1, i * 7 % 31 }' >input
    awk -F '[, :]' '$3 < 24 { count[$2]++ } END { for (day in count) print day "\t" count[day] }' input |
        LC_ALL=C sort >expected
    pfcli distinct -q -d , -f 1 --by 2:day input | diff expected -
}

# gives_minutes OPTION...: each line of standard input is FORMAT|TIME|MINUTE. An empty FORMAT is none.
gives_minutes() {
    local format time minute
    while IFS='|' read -r format time minute; do
        same "$time $(minute_of "$time" ${format:+--time-format "$format"} "$@")" "$time $minute" ||
            return
    done
}

@test "--time-format reads back each conversion that date writes" {
    date -d @0 &>/dev/null || skip "date is not GNU's"
    awk 'BEGIN { for (i = 0; i < 4000; i++) printf "@%d\n", 1577000000 + int(i / 4) * 262807 + i % 4 * 1013 }' >epochs
    local format period
    for format in %c '%x %X' '%D %r' '%A %e %B %C%y %l:%M:%S %P' '%Y-%j %k.%M.%S' \
        '%G-W%V-%u %T' '%g %V %a %T.%N' '%Y %W %w %T' '%U %a %Y %T%:z' '%Y%m%d%H%M%S%3N' \
        '%-d/%-m/%y %-H:%-M:%-S %Z' '%S %M %H%%%t%Od %h %EY' %s %s%3N '%s.%6N %z'; do
        LC_ALL=C TZ=UTC0 date -f epochs "+%s|$format" >input
        for period in minute=%FT%R hour=%FT%H day=%F; do
            TZ=UTC0 date -f epochs "+${period#*=}" | sort | uniq -c | awk '{ print $2 "\t" $1 }' >expected
            pfcli distinct --strict -d '|' -f 1 --by "2:${period%=*}" --time-format "$format" input >actual
            cmp expected actual
        done
    done
}

@test "a week without a day stands for its first, and a day that the year lacks is malformed" {
    gives_minutes <<'END'
%Y-%W|2026-44|2026-11-02T00:00
%Y-%U|2026-44|2026-11-01T00:00
%Y-%W|2026-00|2026-01-01T00:00
%G-W%V|2026-W01|2025-12-29T00:00
%G-W%V|2026-W53|2026-12-28T00:00
%Y-%m-01|2026-11-01|2026-11-01T00:00
END
    local case
    for case in %G-W%V=2025-W53 %Y-%W=2024-00 %Y-%W=2026-53 %Y-%j=2026-366 %Y%m%d=2026113 \
        '%F %T %Z=2026-11-03 02:05:09 PM' '%F %T=2026-11-03 02:05:09 PM'; do
        given '%s\n' "${case#*=}"
        refuses 'as --time-format describes it' -d '|' -f 1:day --time-format "${case%=*}" input
    done
}

@test "a --time-format that leaves the time in doubt is a usage error that names the remedy" {
    local case
    for case in '%D %T %p=hours are %I' '%F %R%P=hours are %I' '%F %l=%I with %p' %Y-W%V=%G \
        %G-%m-%d=%Y '%j %T=need the year' '%W=need the year' '%F %H:%m=twice' '%Y %d=its month' \
        '%Y %a=its week' '%F %H %S=need minutes'; do
        fails 2 "${case#*=}" pfcli distinct --by 1:day --time-format "${case%=*}" /dev/null
    done
}

@test "an offset counts wherever it stands" {
    gives_minutes --time-zone UTC <<'END'
%a %b %d %T %Z %Y|Tue Nov 03 01:05:09 GMT+08:00 2026|2026-11-02T17:05
%F %T %Z|2026-11-03 14:05:09 +03|2026-11-03T11:05
%F %T %Z|2026-11-03 14:05:09 UTC-3|2026-11-03T17:05
%F %T %Z|2026-11-03 14:05:09 CET +0100|2026-11-03T13:05
%F %T %Z|2026-11-03 14:05:09 America/Port-au-Prince|2026-11-03T14:05
%F %T %Z%z|2026-11-03 14:05:09 GMT+0100|2026-11-03T13:05
%F %T %z %Z|2026-11-03 14:05:09 +0100 CET|2026-11-03T13:05
%F %T %z|2026-11-03 14:05:09.25 +0100 (UTC)|2026-11-03T13:05
%F %T UTC|2026-11-03 14:05:09 UTC+2|2026-11-03T12:05
%F %T +0100|2026-11-03 14:05:09 +0100|2026-11-03T13:05
%FT%T-05:00|2026-11-03T14:05:09-05:00|2026-11-03T19:05
%F %T|2026-11-03 14:05:09 (GMT+1)|2026-11-03T13:05
%s %z|1793714709 +0900|2026-11-03T14:05
%s|1793714709 -0330|2026-11-03T14:05
|November 3, 2026 11:25 PM (GMT+1)|2026-11-03T22:25
|2026-11-03 14:05 IST (India, UTC+05:30)|2026-11-03T08:35
|2026-11-03 14:05 (GMT−5)|2026-11-03T19:05
|2026-11-03 14:05 CET +01:00|2026-11-03T13:05
|2026-07-03 14:05 +0200 (UTC+01:00)|2026-07-03T12:05
|Tue Nov 3 14:05:09 2026 +0100|2026-11-03T13:05
END
    gives_minutes --time-zone Asia/Tokyo <<'END'
|2026-11-03 14:05 (UTC)|2026-11-03T23:05
|2026-07-03 14:05 (GMT Daylight Time)|2026-07-03T14:05
%FT%TZ|2026-11-03T14:05:09Z|2026-11-03T23:05
%F-%H-30|2026-11-03-14-30|2026-11-03T14:00
END
    gives_minutes <<<'%s %z|1793714709 +0900|2026-11-03T23:05'
}

@test "an offset that is in doubt is malformed" {
    local zone
    for zone in +100 '(UTC+5.5)' '(Etc/GMT+1)' CET-1 '+0100 +0200' '(GMT+25)'; do
        given '2026-11-03 14:05 %s\n' "$zone"
        refuses 'cannot read the time' -d '|' -f 1:day input
        refuses 'cannot read the time' -d '|' -f 1:day --time-format '%F %R' input
    done
}
