#!/usr/bin/env bats
# The particulars of access logs. against-other-programs.bats has their ordinary records.

load ../support/helpers
load ../support/reading

TIME='[03/Nov/2026:14:05:09 +0100]'
REST='"GET /a?b HTTP/1.1" 200 5 "https://example.org/" "curl"'

# logged FIELDS LINE: the line's values, with = between them.
logged() {
    printf '%s\n' "$2" >input
    pfcli add --format=ascii - --strict --log -f time --by "$1" input >expected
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
 - ann|-=-=ann
192.0.2.1 - |-=192.0.2.1=-
192.0.2.1  - -|-=192.0.2.1=-
192.0.2.1 - - ann|-=192.0.2.1=- ann
192.0.2.1 , 192.0.2.2 - -|-=192.0.2.1=-
unknown, 192.0.2.1 - -|-=192.0.2.1=-
192.0.2.1 192.0.2.9 -|-=192.0.2.1=-
192.0.2.1 example.org - ann|example.org=192.0.2.1=ann
192.0.2.9 192.0.2.1 - |192.0.2.9=192.0.2.1=-
192.0.2.9:80 client.example - -|192.0.2.9:80=client.example=-
192.0.2.9:80 - - -|192.0.2.9:80=-=-
example.org 192.0.2.1 - |example.org=192.0.2.1=-
example.org client.example - |example.org=client.example=-
example.org  - ann|example.org=-=ann
example.org - - |example.org=-=-
example.org:80 - - ann|example.org:80=-=ann
example.org:80 192.0.2.1 ident ann|example.org:80=192.0.2.1=ann
example.org:80 192.0.2.1 ident -|example.org:80=192.0.2.1=-
Nov  3 14:05:09 web nginx 192.0.2.1 - -|nginx=192.0.2.1=-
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

@test "ip and forwarded are the address alone" {
    local written expected
    while read -r written expected; do
        same "$(logged ip,forwarded "$written - - $TIME $REST \"$written\"")" "$expected=$expected"
    done <<'EOF_CASES'
192.0.2.1:4000 192.0.2.1
[2001:db8::1] 2001:db8::1
[2001:db8::1]:4000 2001:db8::1
2001:db8::1:54321 2001:db8::1
2001:db8:1:2:3:4:5:6:80 2001:db8:1:2:3:4:5:6
2001:db8::1:80 2001:db8::1:80
::1 ::1
fe80::1%eth0 fe80::1%eth0
::ffff:192.0.2.1 192.0.2.1
::FFFF:192.0.2.1:4000 192.0.2.1
[::ffff:192.0.2.1]:4000 192.0.2.1
0:0:0:0:0:ffff:c000:201 192.0.2.1
64:ff9b::192.0.2.1 64:ff9b::192.0.2.1
Unknown,,-,192.0.2.1:80,192.0.2.2 192.0.2.1
unknown -
client.example:4000 client.example
192.0.2.1.pool.example 192.0.2.1.pool.example
192.0.2.xxx 192.0.2.xxx
2001:db8:x:x:x:x:x:0 2001:db8:x:x:x:x:x:0
9f86d081884c7d659a2feaa0c55ad015 9f86d081884c7d659a2feaa0c55ad015
n4bQgYhMfWWaL+qgxVrQFa/BTw== n4bQgYhMfWWaL+qgxVrQFa/BTw==
sha256:9f86d081 sha256:9f86d081
unix: unix:
EOF_CASES
}

@test "an address with something stuck to it is malformed, if it is needed" {
    local written
    for written in access.log:192.0.2.1 access.log-192.0.2.1 12:192.0.2.1 a_log:2001:db8::1 \
        access.log:client.example '<13>192.0.2.1' 192.0.2.1/32 192.0.2192.0.2.144 ip=192.0.2.1 \
        192.0.2.1:80:80; do
        given '%s\n' "$written - - $TIME $REST"
        refuses 'line 1: its address has something stuck to it' --log input
        finds --log -f path -- /a
        given '%s\n' "192.0.2.9 - - $TIME $REST \"$written\""
        refuses 'line 1: its forwarded address has something stuck' --log -f forwarded input
    done
    given '%s\n' "access.log:example.org:80 192.0.2.1 - - $TIME $REST"
    finds --log -- 192.0.2.1
    refuses 'stuck to it' --log -f vhost input
}
