#!/usr/bin/env bats
# The styles of --report, with tame keys and with hostile ones.

load ../support/helpers
load ../support/terminal

# groups KEY SIZE...: prints records of a key and an element, for grouped().
groups() {
    while (($#)); do
        local number
        for ((number = 1; number <= $2; number++)); do
            printf '%s;user:%s\0' "$1" "$number"
        done
        shift 2
    done
}

grouped() {
    pfcli distinct -z -d ';' -f 2 --by 1 "$@"
}

hostile_groups() {
    groups $'\e]0;title\a\e[2J' 1 $'a\nb\rc\td' 2 '"},{"\u0000' 3 $'\xff\xc0\x80\xed\xa0\x80' 4 \
        $'\xc2\x9b2J\x7f' 5 $'\xe2\x80\xaecba' 6 %s%n\$\(id\) 7 日本語のとても長いページの名前です 8 \
        "$(printf 'x%.0s' {1..5000})" 9
}

# Prints the width of the widest line, as a terminal would show it.
widest() {
    LC_ALL=C.UTF-8 wc -L
}

@test "json gives the estimate and its interval, rounded outward" {
    same "$(pfcli distinct --report=json /dev/null)" \
        '{"estimate":0,"low":0,"high":0,"exact":true}'
    same "$(users 0 99 | pfcli distinct --precision=14 --report=json)" \
        '{"estimate":100,"low":100,"high":102,"exact":false}'
    same "$(users 0 99999 | pfcli add - | pfcli count --report=json)" \
        '{"estimate":99471,"low":97889,"high":101053,"exact":false}'
}

@test "the interval is exact where doubles would not be" {
    need python3
    { printf HYLLd && printf '`%.0s' {1..16384}; } | pfcli count --report=json >report
    python3 -c '
import json, sys
row = json.load(sys.stdin)
assert row["estimate"] > 2**61
assert row["low"] == row["estimate"] * 9841 // 10000
assert row["high"] == -(-row["estimate"] * 10159 // 10000)' <report
}

@test "json rows have a key or a file" {
    same "$(printf 'a b c\n' | pfcli distinct -f 3 --by 1,2 --report=json)" \
        '{"key":"a\tb","keys":["a","b"],"estimate":1,"low":1,"high":1,"exact":true}'
    echo a | pfcli add a.hyll
    same "$(pfcli count --each --report=json a.hyll)" \
        '{"file":"a.hyll","estimate":1,"low":1,"high":2,"exact":false}'
}

@test "hostile keys are the same text in json as in rows" {
    need jq
    hostile_groups | grouped >text
    same "$(wc -l <text)" 9
    hostile_groups | grouped --report=json >json
    same "$(cut -f 2 text | sort | xargs)" '1 2 3 4 5 6 7 8 9'
    iconv -f UTF-8 -t UTF-16 json >/dev/null
    jq -r '"\(.key)\t\(.estimate)"' json | cmp text -
    jq -r '"\(.keys[0])\t\(.estimate)"' json | cmp text -
    run -1 env LC_ALL=C.UTF-8 grep '[[:cntrl:]]' json
}

@test "hostile file names stay text in every report" {
    need jq
    local name=$'"\e[2J\n\t\\\xff' shown='"\x1b[2J\n\t\\\xff'
    echo a | pfcli add "$name"
    same "$(pfcli count --each "$name")" "$shown"$'\t1'
    same "$(pfcli count --each --report=json "$name" | jq -r .file)" "$shown"
    same "$(COLUMNS=40 LC_ALL=C pfcli count --each --report=chart "$name")" \
        "$shown  1  #################"
    same "$(pfcli inspect "$name" | head -n 1)" "file       $shown"
    same "$(pfcli inspect --report=json "$name" | jq -r .file)" "$shown"
}

@test "bars are in proportion, in ASCII or in eighths of a block" {
    groups one 1 half 20 whole 40 >input
    same "$(COLUMNS=21 LC_ALL=C grouped --report=chart input)" \
        $'half   20  #####\none     1  #\nwhole  40  ##########'
    same "$(COLUMNS=21 LC_ALL=C.UTF-8 grouped --report=chart input)" \
        $'half   20  █████\none     1  ▎\nwhole  40  ██████████'
}

@test "a chart of a total, of zero or of nothing is no trouble" {
    export COLUMNS=20 LC_ALL=C
    same "$(users 1 3 | pfcli distinct --report=chart)" '3  #################'
    same "$(pfcli distinct --report=chart /dev/null)" 0
    grouped --report=chart /dev/null >nothing
    [[ ! -s nothing ]]
}

@test "a long label loses its middle" {
    groups /start/0123456789/0123456789/end 1 >input
    same "$(COLUMNS=29 LC_ALL=C grouped --report=chart input)" '/start...789/end  1  ########'
    same "$(COLUMNS=29 LC_ALL=C.UTF-8 grouped --report=chart input)" '/start/…6789/end  1  ████████'
}

@test "charts of hostile keys fill the width, and never pass it" {
    hostile_groups >input
    local locale width
    for locale in C C.UTF-8; do
        for width in 20 21 22 33 80 200; do
            COLUMNS=$width LC_ALL=$locale grouped --report=chart input >chart
            same "$(widest <chart) by $(wc -l <chart)" "$width by 9"
            run -1 env LC_ALL=C.UTF-8 grep -e '[[:cntrl:]]' -e $'\xe2\x80\xae' chart
        done
    done
}

@test "charts are ASCII unless the locale is UTF-8" {
    hostile_groups >input
    local locale
    for locale in C POSIX no_SUCH.UTF-8; do
        env LC_ALL=$locale pfcli distinct -z -d ';' -f 2 --by 1 --report=chart input >chart
        same "$(LC_ALL=C tr -d ' -~\n' <chart)" ''
        grep -qF '\xe6\x97\xa5' chart
    done
    LC_ALL=C.UTF-8 grouped --report=chart input | grep -q 日本語
}

@test "a chart is 80 wide if COLUMNS makes no sense" {
    local columns
    for columns in '' 0 -5 wide; do
        same "$(echo a | checked env COLUMNS="$columns" pfcli distinct --report=chart | widest)" 80
    done
}

@test "in a terminal, a chart of hostile keys takes its width and shows as it was written" {
    hostile_groups | pfcli add -z -d ';' -f 2 --by 1 - >stream
    terminal_start 47 sh -c 'pfcli count --each --report=chart stream; echo done; exec sleep 600'
    eventually terminal_shows 'done'
    COLUMNS=47 LC_ALL=C.UTF-8 pfcli count --each --report=chart stream |
        diff - <(terminal_screen | head -n 9)
}

@test "csv has a header, named as in --by or else by place" {
    printf 'id,"a,b",when,estimate\n1,"x ""y""",2026-11-03,e\n' >input
    same "$(pfcli distinct --csv -f id --by 'a\,b,when:month,estimate,id,id' --report=csv input)" \
        $'"a,b",when:month,estimate_key,id,id_5,estimate,exact\n"x ""y""",2026-11,e,1,1,1,true'
    same "$(echo a b c d | pfcli distinct -f 1 --by 4,2-3 --report=csv)" \
        $'key1,key2,key3,estimate,exact\nd,b,c,1,true'
    same "$(pfcli distinct --log --by day,path --report=csv /dev/null)" day,path,estimate,exact
    same "$(users 1 3 | pfcli distinct --report=csv)" $'estimate,exact\n3,true'
    same "$(users 1 3 | pfcli distinct --precision=14 --report=csv)" $'estimate,exact\n3,false'
    same "$(pfcli columns --csv -f id --report=csv input)" $'field,estimate,records,exact\nid,1,1,true'
    pfcli add a.hyll input
    same "$(pfcli count --each --report=csv a.hyll)" $'file,estimate\na.hyll,2'
    same "$(pfcli compare --report=csv a.hyll a.hyll)" \
        "$(pfcli compare a.hyll a.hyll | cut -f 1 | paste -sd ,
            pfcli compare a.hyll a.hyll | cut -f 2 | paste -sd ,)"
}

@test "a csv reader gets hostile keys back" {
    need python3
    hostile_groups | grouped >text
    same "$(wc -l <text)" 9
    hostile_groups | grouped --report=csv | PYTHONUTF8=1 python3 -c '
import csv, sys
for row in list(csv.reader(sys.stdin, strict=True))[1:]:
    print(*row[:-1], sep="\t")' | cmp text -
}

@test "a spreadsheet takes no cell of csv for a formula" {
    need ssconvert
    printf '%s\t1\n' '=2*3' '=6*7' '+6*7' '-6*7' '@SUM(6,7)' '=SUM(6,7)' "'=6*7" - -5 >input
    pfcli distinct --tsv -f 1 --by '\=2*3' --report=csv input >report.csv
    same "$(grep -c "^\"\?'" report.csv)" 7
    HOME=$PWD ssconvert -T Gnumeric_stf:stf_assistant -O 'separator=| quoting-mode=never eol=unix' \
        report.csv shown
    same "$(cut -d '|' -f 1 shown | LC_ALL=C sort)" "$(cut -f 1 input | LC_ALL=C sort)"

    printf 'a,b\n=6*7,1\n' >unguarded.csv
    HOME=$PWD ssconvert unguarded.csv shown.csv
    grep 42 shown.csv
}

@test "csv guards cells that start with a full-width sign, and no other wide text" {
    printf '%s\t1\n' {＝,＋,－}'6*7' ＠A1 "'＝1" Ａ＝1 ，1 >input
    pfcli distinct -d '\t' -f 2 --by 1 --report=csv input >report.csv
    same "$(tail -n +2 report.csv | cut -d , -f 1 | paste -s -d ' ')" \
        "''＝1 '＋6*7 ，1 '－6*7 '＝6*7 '＠A1 Ａ＝1"
}

# Debian's modules belong to its own Python, which may not be the first on PATH.
need_prometheus() {
    /usr/bin/python3 -c 'import prometheus_client' || skip 'prometheus_client is not installed'
}

# Prints the name, the labels and the value of each sample, with tabs between them.
samples() {
    PYTHONUTF8=1 /usr/bin/python3 -c '
import sys
from prometheus_client.parser import text_string_to_metric_families
for family in text_string_to_metric_families(sys.stdin.buffer.read().decode()):
    assert family.type == "gauge"
    for sample in family.samples:
        labels = (f"{name}={value}" for name, value in sample.labels.items())
        print(sample.name, *labels, f"{sample.value:g}", sep="\t")'
}

@test "Prometheus reads hostile keys back" {
    need_prometheus
    { hostile_groups && groups 'a",b="c"} 7' 1 $'end\\' 2 '\n' 3; } >input
    grouped input | LC_ALL=C sed $'s/^/pfcli_distinct\tkey1=/' >expected
    same "$(wc -l <expected)" 12
    grouped --report=prometheus input | samples | diff expected -
}

@test "label names are valid, unique and not reserved" {
    local names='User ID,User-ID,__name__,job,le,2xx,日本,key7'
    same "$(printf '%s\n' "$names" a,b,c,d,e,f,g,h |
        pfcli distinct --csv -f job --by "$names" --report=prometheus --metric=m | tail -n 1)" \
        'm{User_ID="a",User_ID_2="b",key___name__="c",key_job="d",key_le="e",key_2xx="f",key7="g",key7_8="h"} 1'
}

@test "totals, further columns and comparisons are gauges too" {
    need_prometheus
    printf 'id\n1\n1\n' >input
    same "$(pfcli distinct --report=prometheus input | samples)" $'pfcli_distinct\t2'
    same "$(pfcli columns --csv --report=prometheus --metric=a:b input | samples)" \
        $'a:b\tfield=id\t1\na:b_records\tfield=id\t2'
    pfcli add --exact a.hyll input
    pfcli compare --report=prometheus --metric=m a.hyll a.hyll | samples >found
    grep -x $'m\tpart=both\t2' found
    grep -x $'m_jaccard\t1' found
}

@test "a report that would be invalid is refused" {
    echo a | pfcli add a.hyll
    fails 1 'a.hyll: named twice' pfcli count --each --report=prometheus a.hyll ./a.hyll a.hyll
    local name
    for name in '' 1a a-b 'a b' é; do
        fails 2 '--metric takes ASCII' pfcli count --report=prometheus --metric="$name" a.hyll
    done
    fails 2 '--metric needs --report=prometheus' pfcli count --metric=m a.hyll
    fails 2 'inspect has no --report=csv' pfcli inspect --report=csv a.hyll
    fails 2 'inspect has no --report=prometheus' pfcli inspect --report=prometheus a.hyll
}
