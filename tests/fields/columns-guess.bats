#!/usr/bin/env bats
# How pfcli columns finds the format when none is given.

load ../support/helpers
load ../support/reading

REQUEST='10.0.0.1 - - [03/Nov/2026:14:05:09 +0000] "GET /a?b=1&c=2 HTTP/1.1" 200 5 "-" "x, y"'

# reads_as OPTIONS FILE...
reads_as() {
    pfcli columns "${@:2}" >guessed 2>message
    same "$(grep -v warning message)" "pfcli: reading the input as with $1"
    # shellcheck disable=SC2086 # there may be two options
    pfcli columns -q $1 "${@:2}" | some | diff - guessed
}

# stays_plain MESSAGE_GLOB TEXT
stays_plain() {
    given "$2"
    pfcli columns input >guessed 2>message
    same "$(head -n 1 guessed | cut -f 1,3)" "1	$(grep -c . input)"
    # shellcheck disable=SC2053 # the pattern is meant as a glob
    [[ $(<message) == $1 ]] || same "$(<message)" "$1"
}

@test "columns finds the format of each sample" {
    while read -r file option; do
        reads_as "$option" "$SOURCE/samples/$file"
    done <<'END'
access.log --log
alb.log --log-format=alb
auth.log --syslog
kern.log --syslog
events.jsonl --json
export.csv --csv
signups.csv --csv
u_ex261103.log --w3c
END
}

@test "columns finds tables, documents and pairs as people save them" {
    while read -r option text; do
        given "$text"
        reads_as "$option" input
    done <<'END'
--csv name,city\nann,rome\nbob,rome\n
--csv \xef\xbb\xbfname;total\r\nann;1,5\r\nbob;2\r\n
--csv Sales report for May\n\nid,total\na,1\nb,2\n
--csv sep=;\na;b\nx;y\n
--csv country,2025,2026\nes,1,2\npt,1,3\n
--csv ,name\n0,ann\n1,bob\n
--csv id, name\n1, ann\n2, bob\n
--csv id,text\n1,a=1 b=2 c=3 d=4\n2,a=2 b=2 c=3 d=4\n
--csv id,text\n1,"two\nlines, long"\n2,b
--csv "id"\t"text"\n1\t"a\tb"\n
--tsv id\ttext\n1\ta, b\n2\t5" nail\n
--json [\n  {\n    "a": 1\n  }\n]\n
--json [{"a":1,"b":2},{"a":2,"b":3}]
--json starting\n{"a":1}\n{"a":2}\n
--logfmt level=info msg="a, \\"b\\" c"\nlevel=warn msg=d\n
END
    given 'name,city\nann,rome\nbob,rome\n'
    same "$(pfcli columns -q input 2>&1)" $'name\t2\t2\ncity\t1\t2'
}

@test "what only resembles a format stays plain text" {
    stays_plain '' 'Well, it was late\nStill, we went on\nAt last, we slept\n'
    stays_plain '' 'It cost 1,000 in all, they said.\nNobody knew.\nSo it goes, and goes, and goes\n'
    stays_plain '' 'name\nann\nbob\n'
    stays_plain '' 'int a;\nint b;\nint c;\n'
    stays_plain '' 'all:\n\tcc a.c\n\tcc b.c\n'
    stays_plain '' '[main]\nname=a\nport=1\n'
    stays_plain '' '[\nfirst\nsecond\n'
    stays_plain '*give --logfmt' '12:00:01 INFO login a=1 b=2 c=3\n12:00:02 INFO logout a=1 b=2 c=4\n'
    stays_plain '*--csv, and --no-header*' '1,ann\n2,bob\n'
    stays_plain '*--csv, and --no-header*' 'ann,rome\nbob,rome\n'
    stays_plain '*--csv, and --no-header*' 'ann@x.org,rome\nbob@x.org,oslo\n'
    stays_plain '*--tsv, and --no-header*' '/a\tann\n/b\tbob\n'
    stays_plain '*' '2026-11-03 12:00:01,123 INFO up\n2026-11-03 12:00:02,456 INFO down\n'
}

@test "a table of one column is read as lines, with a hint if its name suggests a table" {
    local name
    for name in users.csv USERS.CSV users.csv.1; do
        printf '%s\n' ann bob ann >$name
        same "$(pfcli columns $name 2>message)" $'1\t2\t3'
        grep -q 'if this is a table, give --csv' message
    done
    printf 'id\n7\n' | gzip >ids.tsv.gz
    pfcli columns ids.tsv.gz 2>&1 | grep -q 'give --tsv'
    mkdir all.csv
    for name in csv all.csv/users users.csvx; do
        printf 'name\nann\n' >$name
        same "$(pfcli columns $name 2>&1)" $'1\t2\t2'
    done
    cp "$SOURCE/samples/access.log" export.csv.log
    same "$(pfcli columns -f ip export.csv.log 2>&1 >/dev/null)" \
        'pfcli: reading the input as with --log'
}

@test "-d, a numbered field or a rule for lines keeps columns from guessing" {
    given 'a,b\nx,y\n'
    same "$(pfcli columns -d , input 2>&1)" $'1\t2\t2\n2\t2\t2'
    for option in -f1 '--where=1!=q' --raw; do
        same "$(pfcli columns "$option" input 2>&1)" $'1\t2\t2'
    done
    same "$(pfcli columns --by 1 input 2>&1)" $'a,b\t1\t1\t1\nx,y\t1\t1\t1'
    same "$(pfcli columns -q -f a --where b=y input)" $'a\t1\t1'
}

@test "looking at the start of a pipe or a compressed input loses nothing" {
    seq 100000 | awk 'BEGIN { print "id,rest" } { print $1 "," $1 % 7 }' >input
    gzip -k input
    expected=$'id\t100000\t100000\nrest\t7\t100000'
    same "$(pfcli columns -q <input)" "$expected"
    same "$(pfcli columns -q input.gz)" "$expected"
    same "$(pfcli columns -q < <(cat input.gz))" "$expected"
    same "$(iconv -t UTF-16 input | pfcli columns -q)" "$expected"
    same "$({ echo 'x y' && cat input; } | pfcli columns -q --skip-lines=1)" "$expected"
    same "$(pfcli columns -q <(head -n 3 input) <(sed 2,3d input))" "$expected"
    mkfifo first second
    { head -n 50000 input >first && sed 2,50000d input >second; } 3>&- &
    same "$(pfcli columns -q first second)" "$expected"
    head -c 100 input.gz >cut.gz
    fails 1 'truncated' pfcli columns cut.gz
    fails 1 'truncated' pfcli columns <(cat cut.gz)
}

@test "inputs of different formats are refused, and empty ones have no say" {
    printf 'id,n\na,1\n' >table
    printf 'id,n\n' >bare
    echo '{"id":1}' >object
    echo 'some words' >words
    reads_as --csv /dev/null bare table bare
    fails 1 'object: this looks like --json, unlike*table: --csv' pfcli columns table object
    fails 1 'table: this looks like --csv, unlike*words: plain text' pfcli columns words table
    fails 1 'missing: cannot open' pfcli columns table missing
}

@test "columns finds a container's log, and the format of its messages" {
    printf '2026-11-03T08:00:01.5Z stdout F %s\n' starting "$REQUEST" "$REQUEST" >input
    reads_as '--container --log' input
    grep -x $'ip\t1\t2' guessed
    printf '{"log":"a=%s b=2\\n","stream":"stderr","time":"2026-11-03T08:00:01Z"}\n' 1 2 >input
    reads_as '--container --logfmt' input
    same "$(cut -f 1,2 guessed)" $'container.time\t1\ncontainer.stream\t1\na\t2\nb\t1'
    printf '2026-11-03T08:00:01.5Z stdout F %s\n' 'some words' 'other words' >input
    reads_as --container input
    grep -x $'1\t2\t2' guessed
}
