#!/usr/bin/env bats
# What a newcomer is told after a likely mistake, and that the remedy works.

load ../support/helpers

@test "text in place of a sketch names distinct and add" {
    seq 5 >text
    printf 'a\tb\n' >pairs
    pfcli add good.hyll text
    fails 1 'text: not a sketch*pfcli distinct*pfcli add' pfcli count text
    fails 1 'pairs: not a sketch*pfcli distinct*pfcli add' pfcli count --each pairs
    fails 1 'text: not a sketch*pfcli distinct*pfcli add' pfcli compare good.hyll text
}

@test "a folder shows how to name its files" {
    mkdir days 'two words'
    fails 1 'Is a directory*as in days/\*.hyll' pfcli count days/
    fails 1 'Is a directory*as in FOLDER/\*.hyll' pfcli count 'two words'
    fails 1 "a folder, not a sketch*'FOLDER/{}.hyll'" pfcli add days /dev/null
}

@test "a spreadsheet is to be saved as CSV, and other archives unzipped" {
    local member
    for member in '[Content_Types].xml' xl/workbook.xml _rels/.rels export.csv; do
        { printf 'PK\3\4' && head -c 26 /dev/zero && echo "$member"; } >input
        if [[ $member == *.csv ]]; then
            fails 1 'this is zip*unzip -p FILE' pfcli distinct input
        else
            fails 1 'this is a spreadsheet*save the sheet as CSV' pfcli distinct input
        fi
    done
    printf '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1' >input
    fails 1 'this is a spreadsheet' pfcli distinct input
}

@test "Parquet is shown a pipe from DuckDB" {
    printf 'PAR1\x15\0' >input
    fails 1 'this is Parquet*--csv*duckdb -c' pfcli distinct input
}

@test "the suggested --time-format reads the time that was seen" {
    local time format minute
    while IFS='|' read -r time format minute; do
        echo "$time" >input
        fails 1 "give --time-format='$format' (" pfcli distinct -d '|' -f 1:day input
        same "$(pfcli distinct -d '|' --by 1:minute --time-format "$format" input)" "$minute"$'\t1'
    done <<'END'
23/11/2026|%d/%m/%Y|2026-11-23T00:00
11-23-2026 14:05|%m-%d-%Y %H:%M|2026-11-23T14:05
11/23/2026, 2:05:09 PM|%m/%d/%Y, %I:%M:%S %p|2026-11-23T14:05
11/23/98 2:05pm|%m/%d/%y %I:%M%p|1998-11-23T14:05
23/11/2026T14:05:09.123+01:00|%d/%m/%YT%H:%M:%S|2026-11-23T14:05
Mon 23/11/2026 14.05|%a %d/%m/%Y %H.%M|2026-11-23T14:05
END
    echo 03/11/2026 14:05 >input
    fails 1 "'%d/%m/%Y %H:%M' or '%m/%d/%Y %H:%M' (" pfcli distinct -d '|' -f 1:day input
    echo 23/23/2026 >input
    fails 1 'no date in a usual spelling' pfcli distinct -d '|' -f 1:day input
}

@test "help is a command too" {
    [[ $(pfcli help) == *'Usage: pfcli COMMAND'* ]]
    [[ $(pfcli help merge) == *'Usage: pfcli merge'* ]]
    fails 2 "unknown command 'mrege'" pfcli help mrege
}

@test "the help of inspect offers only the reports that it takes" {
    [[ $(pfcli inspect --help) == *'print text (default), json or chart'$'\n'* ]]
}

@test "a period without its field, and an unknown modifier, are explained" {
    need_library pcre2
    seq -f '{"user":%g,"time":"2026-11-03"}' 12 >input
    fails 1 'as in time:day' pfcli distinct --json -f user --by day input
    same "$(pfcli distinct --json -f user --by time:day input)" $'2026-11-03\t12'
    fails 1 'the modifiers are :lower, :ip*:year' pfcli distinct --json -f user:lowr input
    fails 1 'the modifiers are :lower' pfcli distinct --json -f user --by time:dya input
    fails 2 'the modifiers are :lower' pfcli distinct -f 1:lowr input
    fails 2 'the modifiers are :lower' pfcli distinct --regex '(?<a>.)' -f a:lowr input
}
