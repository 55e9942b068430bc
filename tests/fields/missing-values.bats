#!/usr/bin/env bats
# Values that are missing or cannot be read, and rows that only look like values.

load ../support/helpers
load ../support/reading

rows() {
    printf '%s\n' "$@" >input
}

hits() {
    printf '%s - - [03/Nov/2026:14:05:09 +0000] "GET /posts/7 HTTP/1.1" 200 5 "-" "curl"\n' "$@" >input
}

@test "beside a default field, a pattern with no named group only filters" {
    need_library pcre2
    hits 192.0.2.1 192.0.2.2
    echo '192.0.2.3 - - [03/Nov/2026:14:05:09 +0000] "GET / HTTP/1.1" 200 5' >>input
    finds --log --regex 'GET /posts' -- 192.0.2.1 192.0.2.2
    finds --log --regex '(GET|HEAD) /posts' -- 192.0.2.1 192.0.2.2
    finds --log --in url --regex '^/$' -- 192.0.2.3
    finds --log --regex '/posts/(?<post>\d+)' -- 7
    finds --regex 'GET /posts' -- 'GET /posts'
    rows '#Fields: c-ip cs-method' '192.0.2.1 GET' '192.0.2.2 PUT'
    finds --w3c --regex GET -- 192.0.2.1
}

@test "a number compares alike whether it is spelled short or long" {
    local number zeros=00000000000000000000
    for number in 0.1 0.3 19.99 5. 0.0000000000001 1234567.7654321 99999999999999.; do
        rows "$number" "$number$zeros" "0$zeros$number" "${number}01" 0
        finds --where "1>=$number$zeros" --where "1<=$number" -- \
            "$number" "$number$zeros" "0$zeros$number"
    done
    rows 1.2.3
    refuses "cannot compare '1.2.3'" --strict --where '1>1' input
}

@test "a malformed network is a usage error" {
    rows src,ip 10.0.0.1,10.0.0.1
    local pattern
    for pattern in 10.0.0.0/33 10.0.0/8 10.0.0.256/24 10.0.0.0/ 10.0.0.0/8x 10.0.0.0//8 \
        10.0.0.0/255.0.0.0 '10.0.0.0 /8' 2001:db8::/129 2001:db8:::/32 '::1|10.0.0.0/33' \
        10.0.0.0/8,192.168.0.0/16 '10.0.0.0/8, ::1' 127.0.0.1,10.0.0.0/8 'fc00::/7;fe80::/10' \
        '10.0.0.0/8 192.168.0.0/16' '10.0.0.0/8,192.168.*' 2001:db8:/32 10.0.0.0/-1 \
        fe80::g/10 fg80::/10 2001:db8:xxxx::/48 fe80::%eth0/10 2OO1:db8::/32 10.0.0.x/8 192.168.x.x/16 \
        '10.0.0.*/8' '10.*/8' '10.*.*.*/8' '192.168.1.*/24' '172.16.?.?/12' '10.0.0.[0-9]/8' \
        '10.0.0.*/33' '10.0.0.*/255.0.0.0' 'fe80::*/10' '2001:db8:*/32' '::1|10.0.0.*/8'; do
        fails 2 'is no network' pfcli distinct --csv -f ip --where "src!=$pattern" input
    done
    for pattern in 10/8 192.168/16 10.0.0.1,10.0.0.2 10.0.0.1-10.0.0.9 '10.0.*/24'; do
        fails 2 'is no network' pfcli distinct --csv -f ip --where "ip!=$pattern" input
        fails 2 'is no network' pfcli distinct --csv -f ip --where "src:ip=$pattern" input
    done
}

@test "other text with a slash is still a glob" {
    local value values=(4.5/10 10/8 11/03/2026 HTTP/1.1 10.0.0.1/feed 12:30:00/5 '/a,/b'
        std::map/2 utf8::decode/1 1.2.3.tar.gz/4 www.a.b.c/1)
    rows "${values[@]}" 1.2.3/4 10.0.0.0/24
    for value in "${values[@]}"; do
        finds --where "1=$value" -- "$value"
    done
    finds --where '1=1.2.3\/4' -- 1.2.3/4
    finds --where '1=10.0.*/24' -- 10.0.0.0/24
    finds --where '1=10.0.0.*\/24' -- 10.0.0.0/24
    finds --where '1=4.*/10' --where '1!=4.*/5' -- 4.5/10
    finds --where '1=12:30:*/5' -- 12:30:00/5
    rows 10.0.7.1 10.1.7.1 2001:db8:7::1
    finds --where '1:net=10.0.*/24|2001:db8:*/64' -- 10.0.7.1 2001:db8:7::1
}

@test "in a comparison, a value that is no number is malformed" {
    rows c,amount 'a,"1,200"' b,600 c, d,NULL e,5
    refuses "line 2: --where cannot compare '1,200'" --strict --csv -f c --where 'amount>500' input
    finds --csv -f c --where 'amount>500' -- b
    [[ $(said pfcli distinct --csv -f c --where 'amount>500' input) == *'(1 of 5 records skipped)'* ]]
    seq -f 'a %g€' 10 >input
    refuses '10 of 10 records are malformed' -f 1 --where '2>5' input
    rows 2026-11-03 2026-13-45
    refuses "line 2: *'2026-13-45'" --strict --where '1>2026-01-01' input
}

@test "a record that another filter leaves out need not be comparable" {
    rows kind,n,t note,many,soon sale,7,2026-11-03
    finds --strict --csv -f kind --where 'n>5' --where kind=sale -- sale
    finds --strict --csv -f kind --where kind=sale --where 'n>5' -- sale
    finds --strict --csv -f kind --where t:day=2026-11-03 --where kind=sale -- sale
}

@test "a database's nulls are empty unless they have quotes" {
    rows u,c 'a,\N' 'b, NULL ' 'c,"NULL"' 'd,"\N"' e,Null f,NULLS g,
    finds --csv -f c -- NULL '\N' Null NULLS
    finds --csv -f u --where c= -- a b g
    same "$(table --csv -f u --by c --where 'u=[abcg]' input)" '-=3 NULL=1'
    same "$(pfcli columns -q --csv input)" $'u\t7\t7\nc\t4\t4'
    same "$(pfcli columns -q --csv -f c input)" $'c\t4\t4'
    rows $'a\t\\N' $'b\tNULL' $'c\tx'
    finds --tsv --no-header -f 1,2 -- $'a\t' $'b\t' $'c\tx'
    finds -f 2 -- '\N' NULL x
    rows NULL,b 1,2
    finds --csv -f NULL -- 1
}

@test "a warning names --null if NULL was taken for empty" {
    rows u,c,d 'a,\N,NULL' b,x,y
    same "$(said pfcli distinct --csv -f u,c input)" ''
    [[ $(said pfcli distinct --csv -f u,d input) == *warning*NULL*--null=LIST* ]]
    [[ $(said pfcli columns --csv input) == *warning*NULL*--null=LIST* ]]
    same "$(said pfcli distinct --csv -f u,d --null=NULL input)" ''
}

@test "--null replaces the words, also for plain fields" {
    rows u,c 'a,\N' b,NULL c,NA d,n/a 'e,"NA"'
    finds --csv -f c --null= -- '\N' NULL NA n/a
    finds --csv -f u --where c= --null='NA, n/a' -- c d
    rows 'a - x' 'b y -'
    finds -f 2 --null=- -- y
    finds -f 2- --null=- -- $'\tx' $'y\t'
    same "$(table -f 1 --by 3 --where 2= --null=y input)" '-=1'
    same "$(pfcli columns --null=- input)" $'1\t2\t2\n2\t1\t1\n3\t1\t1'
    fails 2 '--null has no meaning with --json' pfcli distinct --json -f a --null=NA input
    fails 2 '--null needs fields*-z' pfcli distinct --null=NA input
}

@test "a ruler under the header and a count of rows are no records" {
    local table completed='Completion time: 2026-11-03T14:05:09.1234567'
    for table in 'id,user\n--,----\n1,ann\n2,bob\n\n(2 rows affected)\n' \
        "id,user\n1,ann\n2,bob\n\n(2 rows affected)\n\n\n$completed+01:00\n" \
        "user\r\nann\r\nbob\r\n\r\n(2 rows affected)\r\n\r\n$completed-04:00\r\n" \
        "user\n----\nann\nbob\n\n$completed+00:00" \
        "user\nann\nbob\n(2 rows affected)\n${completed%4567}+01:00 \n" \
        "user,id\nann,1\nbob,2\n,\n(2 rows affected),\n,\n$completed+01:00,\n" \
        "user\nann\n(1 row affected)\n$completed+01:00\nuser\nbob\n$completed+01:00\n" \
        'id ,user  \r\n---,------\r\n  1,ann   \r\n  2,bob   \r\n\r\n(2 row(s) affected)\r\n' \
        ' id | user \n----+------\n  1 | ann\n  2 | bob\n(2 rows)\n\n' \
        ' user \n------\n ann\n bob\n(2 rows)\n\n' \
        'id|user\n1|ann\n2|bob\n(2 rows)' \
        'id;user\n1;ann\n2;bob\n;\n(2 rows);\n;\n' \
        '| id | user |\n|---:|:-----|\n| 1 | ann |\n| 2 | bob |\n' \
        '+----+------+\n| id | user |\n+----+------+\n|  1 | ann  |\n|  2 | bob  |\n+----+------+\n2 rows in set (0.00 sec)\n' \
        '\n"USER"\n"ann"\n"bob"\n\n2 rows selected.\n\n' \
        'user\nann\n(1 row)\nuser\nbob\n(1 row)\n' \
        'id,user\n--,----\n1,ann\n(1 rows affected)\nid,user\n--,----\n2,bob\n(1 rows affected)\n'; do
        given "$table"
        finds --strict --csv -f user -- ann bob
        pfcli columns --strict --csv input | grep -qix $'user\t2\t2'
    done
    given 'id\tuser\n--\t----\n1\tann\n\n(1 rows affected)\n'
    finds --strict --tsv -f user -- ann
    rows id,user --,---- '' '(0 rows affected)'
    finds --strict --csv -f user --
    rows ann '(1 rows affected)'
    finds --csv --no-header -f 1 -- ann
}

@test "values that resemble a ruler or a count of rows are kept" {
    rows x,y -,- 1,2
    finds --csv -f y -- - 2
    rows name,grade --,-- ann,A
    finds --csv -f grade -- -- A
    rows name,grade ann,A -----,-----
    finds --csv -f grade -- A -----
    rows name,grade ----,A
    finds --csv -f name -- ----
    rows name,grade ----,
    finds --csv -f name -- ----
    rows morse --- .-
    finds --csv -f morse -- --- .-
    rows seats '(3 rows)' '(2 rows)' '3 rows'
    finds --csv -f seats -- '(3 rows)' '(2 rows)' '3 rows'
    rows seats front '"(3 rows)"'
    finds --csv -f seats -- front '(3 rows)'
    rows seats,n '(3 rows),' '(2 rows),1'
    finds --csv -f seats -- '(3 rows)' '(2 rows)'
}

@test "only the last row closes a table, wherever its text is cut" {
    { echo seats && seq -f '(%g rows)' 100000; } >input
    same "$(pfcli distinct --csv -f seats -j4 input)" 99999
    same "$(pfcli distinct --csv -f seats < <(cat input))" 99999
    same "$(pfcli distinct --csv -f seats < <(printf 'seats\n(1 row)\n' && sleep 0.1 && echo a))" 2
    local completed='Completion time: 2026-11-03T14:05:09.1234567+01:00'
    same "$(pfcli distinct --csv -f seats < <(printf 'seats\na\n(1 row affected)\n' && sleep 0.1 &&
        echo "$completed"))" 1
    same "$(pfcli distinct --csv -f seats < <(echo seats && yes a | head -500 &&
        at_once '%s\n' '(500 rows affected)' "$completed" && sleep 0.3 && printf 'seats\na\n'))" 1
}

@test "--resume counts a row that closed the table once another row follows it" {
    rows seats front '(3 rows)' ''
    pfcli add --csv -f seats --resume state seats.hyll input
    same "$(pfcli count seats.hyll)" 1
    echo back >>input
    pfcli add --csv -f seats --resume state seats.hyll input
    same "$(pfcli count seats.hyll)" 3
}

@test "in columns, an unreadable value is lost to its own row only" {
    rows id,ip,t 1,192.0.2.1,never 2,none,2026-11-03
    same "$(pfcli columns -q --csv -f ip:net,id,ip,t:day input)" \
        $'ip:net\t1\t1\nid\t2\t2\nip\t2\t2\nt:day\t1\t1'
    [[ $(said pfcli columns --csv -f ip:net,id input) == *'line 3: '*'1 of 2'*'in part'* ]]
    fails 1 'line 3: ' pfcli columns --strict --csv -f ip:net,id input
    same "$(pfcli columns -q --csv -f ip,id --where 'ip:net!=10.*' input)" $'ip\t1\t1\nid\t1\t1'
    rows '{"id":1,"tag":["a","b"]}' '{"id":2,"tag":"c"}'
    same "$(pfcli columns -q --json -f id,tag input)" $'id\t2\t2\ntag\t1\t1'
}
