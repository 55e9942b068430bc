#!/usr/bin/env bats
# --regex and --in.

load ../support/helpers
load ../support/reading

export LC_ALL=C

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need_library pcre2
}

@test "the lines that match, and what they match, are those of grep -P" {
    local pattern
    generate random_text ' ' $'\t' '   ' >input
    grep -P x /dev/null || (($? == 1)) || skip 'grep has no -P'
    for pattern in '[a-z]\w*' '(?i)(?<=\s)[^a\s]{2,}' '^\s*\K\S+' '\S+(?=\s*$)'; do
        grep -anoP "$pattern" input | awk -F : '!seen[$1]++' | cut -d : -f 2- | sketch_of >expected
        (($(pfcli count expected) > 20))
        gives expected --regex "$pattern" input
    done
}

@test "the element is the first group, and numbers and names mean groups" {
    given 'user ann from 192.0.2.1\nnothing\nuser bob from 192.0.2.1:22\n'
    local pattern='user (\w+) from (?<ip>\S+)'
    finds --regex "$pattern" -- ann bob
    finds --regex "$pattern" -f 2:ip,1 -- $'192.0.2.1\tann' $'192.0.2.1\tbob'
    finds --regex "$pattern" --where 'IP=*:22' -- bob
    same "$(table --regex "$pattern" --by ip:net input)" 192.0.2.0/24=2
    [[ $(said pfcli distinct -v --regex "$pattern" input) == *'0 skipped, 1 left out'* ]]
    fails 2 "--regex has no group '3'" pfcli distinct --regex "$pattern" -f 3 input
    fails 2 "--regex has no group 'port'" pfcli distinct --regex "$pattern" -f port input
}

@test "with no format, 0 is the whole match, and periods come from a group named time" {
    given '2026-11-03 id=7;\n2026-11-04 id=8;\n'
    finds --regex 'id=(\d)' -f 0,1 -- $'id=7\t7' $'id=8\t8'
    finds --regex '(?<time>\S+) id=(\d)' -f 2,month -- $'7\t2026-11' $'8\t2026-11'
}

@test "a name that alternatives share means the one that matched" {
    given 'from a\nrhost=b\n'
    finds --regex '(?J)from (?<ip>\S+)|rhost=(?<ip>\S+)' -f ip -- a b
    finds --regex '(?J)from (?<ip>\S+)|rhost=(?<ip>\S+)' -- a b
}

@test "--in matches one field of any format, whose own fields remain" {
    given '%s\n' '{"m":"id=7 ok","u":"a"}' '{"m":"none","u":"id=8"}' '{"u":"c"}'
    finds --json --in m --regex 'id=(\d+)' -- 7
    finds --json --in m --regex 'id=(?<id>\d+)' -f u,id -- $'a\t7'
    given 'm,u\n"x, ID=9",b\n'
    finds --csv --in m:lower --regex 'id=(\d+)' -- 9
    finds --csv --regex 'ID=(\d+)' -- 9
    finds -d '"' --in 2 --regex '^x, (.*)' -- ID=9
    fails 2 '--in needs --regex' pfcli distinct --in 1 input
}

@test "a group that took no part is a field that the record lacks" {
    given 'a1\nb\n'
    refuses "line 2: it has no field 'n'" --strict --regex '[ab](?<n>\d)?' input
}

@test "a bad pattern is a usage error, and reaching a limit an error" {
    fails 2 '--regex: missing closing parenthesis, at byte 2' pfcli distinct --regex '(a' /dev/null
    { echo fine && repeat 40 a && echo '!'; } >input
    refuses 'input: line 2: --regex: match limit exceeded' --regex '^(a+)+$' input
    given '\xff\n'
    refuses 'line 1: --regex: UTF-8 error' --regex '(*UTF).' input
}

@test "a pattern sees a JSON object without the blanks around it" {
    local text
    for text in '{"a":1}  {"a":2}\n' '[ {"a":1}, {"a":2} ]\n' '  {"a":1}\n{"a":2} \n'; do
        given "$text"
        finds --json --regex '^\{"a":(\d)\}$' -- 1 2
    done
}
