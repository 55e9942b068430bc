#!/usr/bin/env bats
# Options that do not suit the input: what is refused, what gets a warning, and what is let be.

load ../support/helpers
load ../support/reading

@test "a key that none of ten JSON records has is an error" {
    seq -f '{"id":%g,"client":{"ip":1},"note":null}' 10 >input
    fails 1 "--by: none of 10 records has a plain value at 'nope'" \
        pfcli distinct --json -f id --by nope input
    fails 1 "value at 'client'" pfcli distinct --json -f id --by client input
    same "$(table --json -f id --by note input)" -=10
    same "$(head -n 9 input | table --json -f id --by nope)" -=9
    echo '{"id":11,"nope":"x"}' >other
    same "$(table --json -f id --by nope input other)" '-=10 x=1'
}

@test "a filter on a JSON path that no record has gets a warning" {
    given '{"id":1,"status":200}\n'
    same "$(said pfcli distinct --json -f id --where statsu!=200 input)" \
        "pfcli: warning: --where: no record has a plain value at 'statsu'"
    same "$(said pfcli distinct --json -f id --where status!=404 input)" ''
    same "$(said pfcli distinct -q --json -f id --where statsu!=200 input)" ''
}

@test "filters that leave nothing get a warning, even beside a cut line" {
    given '{"id":1}\n{"i\n'
    [[ $(said pfcli distinct --json -f id --where id=2,3 input) == *'--where left out every record'* ]]
    same "$(table --json -f id --where id=2 input)" 0
    same "$(said pfcli distinct --where 1=2 /dev/null)" ''
}

@test "a run fails if every record that passes the filters is skipped" {
    given 'a 1\nb 2\na 3\n'
    refuses "no field '5' (2 of 3 records skipped, and --where left out the rest" \
        -f 5 --where 1=a input
}

@test "ten times that all spell a date and an hour are not taken for epochs" {
    seq -f '%g 2026110412' 10 >input
    echo '1 1793714709' >epochs
    fails 1 'input: every ten-digit time spells a date' pfcli distinct --by 2:day epochs input
    fails 1 '--time-format=%Y%m%d%H' pfcli distinct --by 2:day input
    same "$(table --by 2:day --time-format=%Y%m%d%H input)" 2026-11-04=10
    same "$(table --by 2:day --time-format=%s input)" 2034-03-16=10
    split -l 1 input part
    fails 1 'every ten-digit time spells a date' pfcli distinct --by 2:day part*
    same "$(head -n 9 input | table --by 2:day,2:month)" 2034-03-16=2034-03=9
    same "$(seq -f '%.0f' 2026110412 2026110432 | table --by 1:day)" 2034-03-16=21
    same "$(sed 's/12$/T12/' input | table --by 2:day)" 2026-11-04=10
}

@test "offsets get a warning if summer time cannot explain them" {
    given 'a 2026-10-25T02:30:00+%s\n' 02:00 01:00
    same "$(said pfcli distinct --by 2:day input)" ''
    given 'a 2026-10-25T02:30:00+%s\n' 01:00 01:00 05:30
    [[ $(said pfcli distinct --by 2:day input) == *'offsets reach from +01:00 to +05:30; --time-zone'* ]]
    same "$(said pfcli distinct --by 2:day --time-zone UTC input)" ''
    given 'a %s\n' 2026-10-25T02:30:00-0800 1793714709
    [[ $(said pfcli distinct --by 2:day input) == *'from -08:00 to +00:00'* ]]
}

@test "--skip-lines passes over the first lines of each input, however they end and arrive" {
    given 'one\r\ntwo\rthree\n\na\nb\n'
    gzip <input >input.gz
    finds --skip-lines=4 input.gz -- a b
    finds --skip-lines=2 -- three a b
    finds --skip-lines=99 --
    finds --raw --skip-lines=2 -- '' a b
    same "$(generate each_split input pfcli distinct --skip-lines=1)" 4
    refuses "line 5: it has no field '2'" --skip-lines=3 --strict -f 2 input
    seq 300000 >input
    seq 100001 300000 | sketch_of >expected
    gives expected --skip-lines=100000 input
}

@test "a format that fails names the one that fits, and one that works does not" {
    local samples=$SOURCE/samples
    refuses 'a job for --syslog' --log "$samples/auth.log"
    refuses 'a job for --json' --log "$samples/events.jsonl"
    refuses 'a job for --json' --csv -f ip "$samples/events.jsonl"
    refuses 'a job for --log' --json -f ip "$samples/access.log"
    refuses 'a job for --w3c' --log "$samples/u_ex261103.log"
    refuses 'a job for --w3c' --syslog -f host "$samples/u_ex261103.log"
    same "$(sed '1i #Fields: ip user' "$samples/access.log" | pfcli distinct -q --log)" \
        "$(cut -d ' ' -f 1 "$samples/access.log" | sort -u | wc -l)"
    refuses 'a job for --log-format=alb' --log "$samples/alb.log"
    run -0 pfcli distinct --logfmt -f DPT "$samples/kern.log" "$samples/auth.log"
    [[ $output == *"no field 'DPT'"* && $output != *'a job for'* ]]
}

@test "a period that no full date matches gets a warning that names the modifier" {
    given 'id,date\n1,2026-12-03\n2,2026-12-24 18:00\n3,2027-01-02\n'
    local advice='write date:month=2026-12'
    [[ $(said pfcli distinct --csv -f id --where date=2026-12 input) == *"$advice" ]]
    same "$(table --csv -f id --where date:month=2026-12 input)" 2
    [[ $(said pfcli distinct --csv -f id --where date=2026-12-24 input) == *date:day=2026-12-24 ]]
    [[ $(said pfcli distinct --csv -f id --where date:month=2025-12 input) == *alternatives ]]
    [[ $(said pfcli distinct --csv -f id --where id=8080 input) == *alternatives ]]
}
