#!/usr/bin/env bats
# pfcli columns.

load ../support/helpers
load ../support/reading
load ../support/terminal

# rows ARGUMENT...: what columns prints, on one line, with = for TAB.
rows() {
    pfcli columns -q "$@" | tr '\t' = | paste -s -d ' '
}

@test "columns agrees with Python's csv, for every kernel and thread count" {
    for kind in csv tsv; do
        generate table "$kind" 8000 40 >expected
        for kernel in $(kernels); do
            PFCLI_KERNEL=$kernel pfcli columns "--$kind" -j 3 input | diff - expected
        done
        pfcli columns "--$kind" -j 1 <input | diff - expected
        pfcli columns "--$kind" -j 3 --exact input | diff - expected
    done
}

@test "numbered columns agree with cut and sort -u" {
    seq 60000 | awk '{ for (i = 1; i <= $1 % 12; i++) printf "%d,", $1 % (i * i * i); print 7 }' >input
    for column in $(seq 12); do
        sed 's/$/,/' input | cut -d , -f "$column" | grep . >values
        printf '%d\t%d\t%d\n' "$column" "$(sort -u values | wc -l)" "$(wc -l <values)"
    done >expected
    pfcli columns -d , -j 3 input | diff - expected
    pfcli columns --csv --no-header -d , <(sed 's/$/,/' input) | head -n 12 | diff - expected
    tr , ' ' <input | pfcli columns | diff - expected
}

@test "empty, unnamed and repeated columns have rows of their own" {
    given ',id,none,ID,,n,\n1,a,,x,p,5,\n2,a,,y,,6,\n3,b\n'
    same "$(rows --csv input)" \
        '(column 1)=3=3 id=2=3 none=0=0 ID (column 4)=2=2 (column 5)=1=1 n=2=2 (column 7)=0=0'
    given 'a,b\n'
    same "$(rows --csv input)" 'a=0=0 b=0=0'
    same "$(rows --csv /dev/null)" ''
    given 'a,b,\n1,x,p\n2,y,q\n'
    same "$(rows --csv input)" 'a=2=2 b=2=2 (column 3)=2=2'
}

@test "columns of several files are matched by name, in the order that they come" {
    printf 'z,Y\n1,a\n' >first
    printf 'x;y;z\n5;a;2\n' >second
    same "$(rows --csv -j 2 first second)" 'z=2=2 Y=1=2 x=1=1'
    same "$(rows --csv -j 2 second first)" 'x=1=1 y=1=2 z=2=2'
}

@test "columns finds the header with no names to go by" {
    given 'Sales report for May\n\nid;total\na;1,5\nb;2\nid;total\nb;3\n'
    same "$(rows --csv input)" 'id=2=3 total=3=3'
    given 'country,2025,2026\nes,1,2\npt,1,3\n'
    same "$(rows --csv input)" 'country=2=2 2025=1=2 2026=2=2'
    given 'name\nann\nbob lee jr\n'
    same "$(rows --csv input)" 'name=2=2'
    given 'Sales\nid,total\na,1\nb,1\n'
    same "$(rows --csv input)" 'id=2=2 total=1=2'
    for text in 'name\nLee, Al\nRoe, Jo\nDoe, Bo\n' 'id,,\na,b,c\nd,e,f\n' \
        'Full name, Age\nann,none\nbob,4\n' 'a,b,\nx,y,p\nz,y,q\n'; do
        given "$text"
        fails 1 'line 1 or line 2 could be the header' pfcli columns --csv input
    done
    same "$(rows --csv --skip-lines=0 input)" 'a=2=2 b=1=2 (column 3)=2=2'
}

@test "columns counts only the records that pass, and -f counts each field by itself" {
    given 'id,at,kind\n1,2026-01-05,a\n2,,a\n,2026-01-06,a\n4,2026-02-01,b\n5,2026-03-01,a,9\n'
    same "$(rows --csv --where kind=a input)" 'id=2=2 at=2=2 kind=1=3'
    same "$(rows --csv -f kind,at:month,at input)" 'kind=2=4 at:month=2=3 at=3=3'
    same "$(rows --csv --where kind=c input)" 'id=0=0 at=0=0 kind=0=0'
    fails 1 'line 6: it has more cells' pfcli columns --csv --strict input
    same "$(rows --csv -f id --by kind input)" 'a=id=2=2 b=id=1=1'
}

@test "columns lists the fields of an access log in their order" {
    given '%s - - [03/Nov/2026:14:05:09 +0000] "GET /a?%s HTTP/1.1" 200 5 "-" "x"\n' ::1 1 ::2 2
    same "$(rows --log input | grep -o 'ip=[^ ]*\|url=.*status=[^ ]*' | paste -s -d ' ')" \
        'ip=2=2 url=2=2 path=1=2 status=1=2'
}

@test "an estimate is marked in every style, and is never over the number of values" {
    seq 200000 | awk '{ print $1, $1 % 3 }' >input
    [[ $(rows input) =~ ^1=~(199[0-9]{3}|200000)=200000\ 2=3=200000$ ]]
    same "$(rows --exact input)" '1=200000=200000 2=3=200000'
    same "$(rows --precision=14 -f 2 input)" '2=~3=200000'
    same "$(pfcli columns --report=json -f 2 input)" \
        '{"field":"2","estimate":3,"low":3,"high":3,"exact":true,"records":200000}'
    pfcli columns --report=json -f 1 input | grep '"high":200000,"exact":false'
    LC_ALL=C pfcli columns --report=chart input >chart
    grep -E '^1  ~[0-9]{6}  200000  #+$' chart
    grep -x '2        3  200000  #' chart
}

@test "columns falls back to precision 14 for any thread count" {
    seq 100000 | awk '{ print $1, $1 % 3 }' >input
    for threads in 1 3; do
        same "$(rows --max-memory=200K -j "$threads" input)" "$(rows --precision=14 input)"
    done
    said pfcli columns --max-memory=200K input | grep 'all are estimates'
}

@test "names are escaped, and their number is bounded" {
    given '"a\tb",\033[m\n1,2\n'
    same "$(rows --csv input)" 'a\tb=1=1 \x1b[m=1=1'
    seq 16384 | paste -s -d ' ' >input
    same "$(pfcli columns input | tail -n 1)" $'16384\t1\t1'
    seq 16385 | paste -s -d ' ' >input
    fails 1 'over 16384 fields' pfcli columns input
    seq -f 'c%g' 16385 | paste -s -d , >input
    fails 1 'over 16384 fields' pfcli columns --csv input
}

@test "the groups of --regex are fields, after those of a format" {
    need_library pcre2
    given 'id,mail\n1,ann@x\n2,bob@x\n3,none\n'
    same "$(rows --regex '(\w+)@(?<site>\w+)' input)" '1=2=2 site=1=2'
    same "$(rows --regex '@\w+' input)" '0=1=2'
    same "$(rows --csv --regex '(\w+)@(?<site>\w+)' --in mail input)" 'id=2=2 mail=2=2 site=1=2'
    given 'Nov  3 14:05:09 gate sshd[1]: from a\nNov  3 14:05:09 gate sshd[2]: from a\n'
    same "$(rows --syslog --regex 'from (?<who>.)' input)" \
        'time=1=2 host=1=2 program=1=2 pid=2=2 message=1=2 who=1=2'
}

@test "columns refuses an open range, which would join fields" {
    fails 2 'give the range an end' pfcli columns -f 2- /dev/null
}

@test "columns --by agrees with a model, and with a run of distinct for each field" {
    for seed in 1 2 3; do
        generate keyed_columns "$seed" 20000 >expected
        for threads in 1 3; do
            pfcli columns -q --csv --by at:day,team -j "$threads" input | diff - expected
        done
        for field in at team user note rare; do
            awk -F '\t' -v OFS='\t' -v field="$field" '$3 == field && $4 { print $1, $2, $4 }' \
                expected | some | diff - <(pfcli distinct -q --csv -f "$field" --by at:day,team input)
        done
    done
}

@test "columns --by keeps values with their keys, however few records have a field" {
    for keys in 3 700; do
        seq 20000 | awk -v keys="$keys" -v OFS='\t' 'BEGIN { srand(1) } {
            team = int(rand() * keys)
            kept = rand() < 0.9
            printf "{\"team\":%d,\"kept\":%d", team, kept >"input"
            for (share = 1; share <= 27; share *= 3) {
                if (rand() * share >= 1)
                    continue
                value = int(rand() * 40)
                printf ",\"in%d\":\"%s%d\"", share, rand() < 0.2 ? "\\u0076" : "v", value >"input"
                records[team OFS "in" share] += kept
                distinct[team OFS "in" share] += kept && !seen[team, share, value]++
            }
            print "}" >"input"
        } END { for (row in records) if (records[row]) print row, distinct[row], records[row] }' |
            sort | some >expected
        for threads in 1 3; do
            pfcli columns --json --by team --where kept=1 -j "$threads" input |
                awk '$2 ~ /^in/ && $4' | sort | diff - expected
        done
    done
}

@test "columns --by agrees with awk on many keys, and on long ones" {
    local keys padding options
    while read -r keys padding; do
        seq 120000 | awk -v keys="$keys" -v format="%0${padding}d" -v OFS='\t' 'BEGIN { srand(1) } {
            key = sprintf(format, rand() * rand() * keys)
            value[2] = int(rand() * 50)
            value[3] = rand() < 0.01 ? $1 : ""
            print key, value[2], value[3] >"input"
            for (column = 2; column <= 3; column++) {
                records[key OFS column] += value[column] != ""
                distinct[key OFS column] += value[column] != "" && !seen[key, column, value[column]]++
            }
        } END { for (row in records) print row, distinct[row], records[row] }' | sort >expected
        for options in -j1 -j3 '-j3 --max-memory=24M'; do
            # shellcheck disable=SC2086 # there may be two options
            pfcli columns -q --tsv --no-header -f 2,3 --by 1 --exact $options input |
                sort | some | diff - expected
        done
    done <<'END'
2 1
15000 1
1500 400
END
}

@test "columns --by counts each record once, though it falls back on the way" {
    local threads
    seq 300000 | awk '{ print $1 % 3, $1 }' >input
    for threads in 1 3; do
        pfcli columns -f 2 --by 1 --max-memory=1M -j "$threads" input >rows 2>warning
        grep 'all are estimates' warning
        same "$(cut -f 1,4 rows | xargs)" '0 100000 1 100000 2 100000'
    done
}

@test "columns --by lists a key whose records have no value" {
    given 'site,id\na,1\nb,\n'
    same "$(rows --csv -f id --by site input)" 'a=id=1=1 b=id=0=0'
}

@test "the key of columns --by comes first in every report" {
    given 'field,id\na\\,1\na\\,2\n,2\n'
    set -- --csv -f id --by field input
    same "$(rows "$@")" '-=id=1=1 a\\=id=2=2'
    same "$(rows --top 1 "$@")" 'a\\=id=2=2'
    same "$(pfcli columns --report=csv "$@")" \
        $'field_key,field,estimate,records,exact\n-,id,1,1,true\na\\\\,id,2,2,true'
    same "$(pfcli columns --report=json "$@" | head -n 1)" \
        '{"key":"-","keys":["-"],"field":"id","estimate":1,"low":1,"high":1,"exact":true,"records":1}'
    pfcli columns --report=prometheus "$@" | grep -Fx 'pfcli_distinct_records{field_key="-",field="id"} 1'
    LC_ALL=C pfcli columns --report=chart "$@" | grep -E '^-  id +1  1  #+$'
    fails 1 'named twice' pfcli columns --csv -f id,id --by field --report=prometheus input
}

@test "a note names --exact where an estimate leaves open whether a column is a key" {
    seq 200000 | awk '{ print $1, $1 % 150000, $1 % 3 }' >input
    same "$(said pfcli columns input)" \
        "pfcli: an estimate cannot tell whether values repeat in '1'; --exact can"
    same "$(said pfcli columns --exact input)" ''
    same "$(rows --exact -f 1 input)" 1=200000=200000
}

@test "on a terminal columns has headings, and distinct gives an estimate's margin" {
    given 'kind,name\nfruit,a\nfruit,b\n'
    seq 200000 >many
    terminal_start 120 sh -c 'pfcli columns --csv --by kind input; pfcli distinct input
        pfcli distinct many; pfcli distinct -q many; pfcli distinct --exact many; echo done; sleep 60'
    eventually terminal_shows 'done'
    same "$(terminal_screen | head -n 4)" 'kind   field  distinct  records
fruit  kind          1        2
fruit  name          2        2
3'
    same "$(terminal_screen | grep -c -e --exact)" 1
    terminal_screen | sed -n 6p | grep -E 'this is an estimate, within 0\.[12][0-9]% .*--exact'
    same "$(said pfcli distinct many)" ''
}

@test "a JSON record that starts like the one before it gets its own paths" {
    printf '%s\n' '{"a":1,"b":"x"}' '{"a":2,"b":"y"}' '{"a":3,"b":{"c":4}}' '{"a":4,"b":{"c":5}}' \
        '{"a":5,"b":{"c":6},"d":7}' '{"a": 6,"b":{"c":[1,2]},"d":null}' \
        '{"e":null,"e":1}' '{"e":2,"e":1}' '{"e":"","e":3}' '{"e":9,"e":nul}' >input
    for kernel in $(kernels); do
        [ "$(PFCLI_KERNEL=$kernel rows --json input)" = 'a=6=6 b=2=2 b.c=4=4 d=1=1 e=2=2' ]
    done
}

@test "keys that come in changing order keep their own columns" {
    printf '%s\n' 'a=1 request_one=1' 'a=2 request_two=1' 'a=3 request_one=2' 'a=4 request_on=1' \
        'request_one=3 a=5 a=6' >input
    [ "$(rows --logfmt input)" = 'a=5=5 request_on=1=1 request_one=3=3 request_two=1=1' ]
}
