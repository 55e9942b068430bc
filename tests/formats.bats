#!/usr/bin/env bats
# The particulars of access logs, CSV and JSON Lines. oracles.bats has their ordinary records.

load helpers
load reading

TIME='[03/Nov/2026:14:05:09 +0100]'
REST='"GET /a?b HTTP/1.1" 200 5 "https://example.org/" "curl"'

# logged FIELDS LINE: the line's values, with = between them.
logged() {
    printf '%s\n' "$2" >input
    pfcli add - --strict --log -f time --by "$1" input >expected
    gives expected --log -f time --by "$1" input && sed 's/\t[^\t]*$//; s/\t/=/g' expected
}

@test "--log finds the client, whatever surrounds it" {
    local head expected
    while IFS='|' read -r head expected; do
        same "$(logged vhost,ip,user "$head $TIME $REST")" "$expected"
    done <<'EOF_CASES'
192.0.2.1 - -|-=192.0.2.1=-
2001:db8::1 - ann|-=2001:db8::1=ann
client.example - ann - lee [x] y|-=client.example=ann - lee [x] y
192.0.2.1 - ""|-=192.0.2.1=""
192.0.2.1 ident ann|-=192.0.2.1=ann
192.0.2.1 ident -|-=192.0.2.1=-
192.0.2.1|-=192.0.2.1=-
example.org:443 192.0.2.1 - ann|example.org:443=192.0.2.1=ann
192.0.2.1, 192.0.2.2, 192.0.2.3 - -|-=192.0.2.1=-
192.0.2.1,192.0.2.2 - -|-=192.0.2.1=-
example.org 192.0.2.1, 192.0.2.2 - -|example.org=192.0.2.1=-
- - -|-=-=-
EOF_CASES
}

@test "--log takes escaped quotes, missing and extra fields, and garbage requests" {
    local rest expected fields=method,url,path,status,referer,agent,forwarded
    while IFS='|' read -r rest expected; do
        same "$(logged "$fields" "192.0.2.1 - - $TIME $rest")" "$expected"
    done <<'EOF_CASES'
"GET /a?b?c HTTP/2.0" 200 5|GET=/a?b?c=/a=200=-=-=-
"GET /a b HTTP/2" 200 - "-" "x y" 0.003 up=1|GET=/a b=/a b=200=-=x y=-
"GET /old" 200 5 "r" "-" "192.0.2.7, 192.0.2.8"|GET=/old=/old=200=r=-=192.0.2.7
"GET /\"a\" HTTP/1.1" 404 5 "\\" "\" \"" "-"|GET=/\\"a\\"=/\\"a\\"=404=\\\\=\\" \\"=-
"OPTIONS * HTTP/1.0" 200 5 "" ""|OPTIONS=*=*=200=-=-=-
"-" 408 0 "-" "a"|-=-=-=408=-=a=-
"" 400 0 "-" "a"|-=-=-=400=-=a=-
"\x16\x03\x01 \x02" 400 0 "-" "a"|-=-=-=400=-=a=-
"HELP me" 400 0 "-" "a"|-=-=-=400=-=a=-
EOF_CASES
}

@test "--log counts addresses by default, and has short names for periods" {
    given '%s\n' "192.0.2.1 - - $TIME $REST" "192.0.2.2 - - [2026-12-01T00:05:09+01:00] $REST"
    finds --log -- 192.0.2.1 192.0.2.2
    same "$(table --log --by hour,day,week,month input)" \
        '2026-11-03T14=2026-11-03=2026-W45=2026-11=1 2026-12-01T00=2026-12-01=2026-W49=2026-12=1'
}

@test "a cut log line is malformed only if it breaks before the last field needed" {
    given '%s\n' "1 - - $TIME \"GET /a" "2 - - $TIME \"GET /a HTTP/1.1\" 20" \
        "3 - - $TIME \"GET /a HTTP/1.1\" 200 5 \"-\" \"cu" "4 - - $TIME $REST" '5 - - [03/Nov/20'
    finds --log -- 1 2 3 4
    finds --log --where 'path=*' -- 2 3 4
    finds --log --where 'status=*' -- 3 4
    finds --log --where 'agent=*' -- 4
}

@test "error logs are not access logs" {
    given '%s\n' \
        '2026/11/03 14:05:09 [error] 7#7: *1 open() "/x" failed, request: "GET /"' \
        '2026/11/03 14:05:09 [warn] "ssl_stapling" ignored' \
        '[Tue Nov 03 14:05:09.1 2026] [core:error] [pid 7] [client 192.0.2.1:80] "x" is missing'
    refuses 'no \[time] "request"*3 of 3 records skipped' --log input
}

@test "CSV names are compared without ASCII case or blanks, and values are not" {
    given '\xef\xbb\xbf" User ID ",x\r\nAnn,1\r\n" ann ",2\r\n'
    finds --csv -f 'user id' -- Ann ann
}

@test "each CSV file has its own header and separator" {
    printf 'x;id\n1,5;a,b\n' >semicolons
    printf 'id\tx\nc\t1\n' >tabbed
    given 'x|y|id\n1|2|d\n'
    finds --csv -f id semicolons tabbed -- a,b c d
}

@test "the header is the widest row with every name, among the first 100" {
    given 'sep=;\nid\n"Report" for May, id\n\n;;\nid;x;y\na;1;2\n;;\nid;x;y\nb;1;2\n'
    finds --csv --strict -f id -- a b
    { seq 99 && printf 'x,id\n1,a\n'; } >input
    finds --csv -f id -- a
    { seq 100 && printf 'x,id\n1,a\n'; } >input
    refuses "no column is named 'id'" --csv -f id input
}

@test "a header with an unnamed column beats a padded title, and a row that holds its name" {
    given ',User,\n,user,role\n0,ann,admin\n1,bob,user\n2,cy,guest\n'
    finds --csv --strict -f user -- ann bob cy
}

@test "a header of one column means no separator" {
    given 'name\nLee, Ann\n"a;b"\nc|d\n'
    finds --csv -f name -- 'Lee, Ann' 'a;b' 'c|d'
}

@test "an unknown column lists those found, and a wanted one may not stand twice" {
    given 'Title\nid;name;Name\n1;a;b\n'
    refuses "no column is named 'mail'; the columns are 'id', 'name', 'Name'" --csv -f id,mail input
    refuses 'numbers need --no-header' --csv -f 2 input
    refuses "two columns are named 'name'" --csv -f name input
    finds --csv -f id -- 1
}

@test "CSV with no rows has no elements" {
    given ''
    finds --csv -f id --
    given 'id,x'
    finds --csv -f id --
}

@test "--no-header takes numbers, and asks for -d rather than guess" {
    given 'a,"b,c"\nd,e\n'
    finds --csv --no-header -f 2 -- b,c e
    given 'a;b\n'
    refuses "separator seems to be ';'*-d" --csv --no-header -f 1 input
    finds --csv --no-header -d ';' -f 1 -- a
}

@test "a quote is special only where a CSV field starts" {
    given 'a,b\n5" disk,1\nx"",2\n"y""\r\nz",3\n'
    finds --csv -f a,b -- $'5" disk\t1' $'x""\t2' $'y"\r\nz\t3'
}

@test "an unclosed quote, or text after a closing one, fails the input" {
    given 'a,b\n1,2\n3,"4\n5,6\n'
    refuses 'input: line 3: a quote is not closed' --csv -f a input
    given 'a,b\n1,"x\ny"\n3,"4\n5,"6"\n'
    refuses 'input: line 4: text follows a closing quote' --csv -f a input
}

@test "the CSV header and separator do not depend on how the bytes arrive" {
    given '"a\nb";c\n'
    [[ $(generate each_split input pfcli distinct --csv --no-header -f 1) == \
        "pfcli: standard input: the separator seems to be ';'; say which it is with -d" ]]
    { printf 'id,x\r\n1,"\n' && repeat 100 '\n' | sed s/^/./ && printf 'x,y,id\n"\n2,y\n'; } >input
    same "$(generate each_split input pfcli distinct --csv -f id)" 2
}

@test "JSON strings are unescaped, and numbers and booleans are as written" {
    given '{"a":%s}\n' '"\u00e9\ud83d\ude00\/\"\\\n\b"' 1.0 1 -1E+3 12345678901234567890123 true \
        '"null"'
    finds --json -f a -- $'é😀/"\\\n\b' 1.0 1 -1E+3 12345678901234567890123 true null
    given '{"a":"%s"}\n' '\ud800' '\ud801' 'a\u0000' a
    same "$(pfcli distinct --json -f a input)" 4
}

@test "null, arrays and objects are absent" {
    given '{"a":%s,"b":1}\n' null '["x"]' '{"a":"x"}'
    refuses "no field 'a' (3 of 3" --json -f a input
    same "$(table --json -f b --by a input)" -=1
}

@test "a JSON path goes through objects or names a key with dots, and the first match wins" {
    given '%s\n' '{"a":{"b":{"c":1}}}' '{"a.b":{"c":2}}' '{"a":{"b.c":3},"a.b.c":0}' \
        '{"a.b.c":4,"a.b.c":0}' '{"a":{"b":{}},"c":0}' \
        '{"a":[{"b":{"c":0}}],"x":{"a.b.c":0},"A.B.C":0,"a":{"b":{"c":5}}}'
    finds --json -f a.b.c -- 1 2 3 4 5
}

@test "cut or broken JSON is malformed only before the last field needed" {
    local line
    given '%s\n' '{"a":"x","b":"cu' '{"a":12,'
    finds --json --strict -f a -- x 12
    for line in '{"a":12' '{"a":"x' '{"a":' '{"b":1' '{"a":"\q"}' '{"a":"\u12"}' '{"a":tru}' \
        '{"a":1 2}' '"a":1' "{'a':1"; do
        given '%s\n' "$line"
        refuses 'line 1: it is not one whole JSON object' --json -f a input
    done
}

@test "a JSON value is not read a second time as a key" {
    { printf '{"a":"' && repeat 100000 x && printf '%s\n' '\n":1}'; } >input
    refuses 'line 1: it is not one whole JSON object' --json -f a,b input
}

@test "JSON objects that share a line are refused, not counted as one" {
    given '{"a":1}{"a":2}\n{"a":3,"b":{}} {"a":4}\n'
    refuses 'line 1: it has several JSON objects*2 of 2' --json -f a input
    given '%s\n' '{"a":"}{"}' '{"b":"\"} {","a":[{},{}],"a":2}'
    finds --json -f a -- '}{' 2
}

@test "a JSON array is refused with the jq command that opens it" {
    given '[{"a":1},{"a":2}]\n'
    refuses "jq -c '.\[]'" --json -f a input
    given '[\n  {\n    "a": 1\n  }\n]\n'
    refuses "jq -c '.\[]'" --json -f a input
}
