#!/usr/bin/env bats
# Pairs of keys and values.

load ../support/helpers
load ../support/reading

@test "--logfmt finds a key only at the start of a word and outside strings" {
    local line expected
    while IFS='|' read -r line expected; do
        printf '%s\n' "$line" >input
        finds --strict --logfmt -f id -- "$expected"
    done <<'EOF_CASES'
id=1|1
uid=0 ID=0 x.id=0 url=/?id=0 id=1 id=2|1
msg="a id=0 \" id=0 \\" id=1|1
"a id=0" id=1|1
a 5" disk id=1 msg="x"|1
a " disk id=1 msg="x"|1
a " disk id=1|1
a= b="" flag id=a=b"c d=1|a=b"c
id=" a \"b\" \u00e9 " x=1|a "b" é
id="C:\data"|C:\data
id=C:\new|C:\new
id=-|-
SRC=a id=1 [SRC=b id=2 ]|1
EOF_CASES
}

@test "--logfmt finds a first key after a priority or a CEF header" {
    local line
    while read -r line; do
        printf '%s\n' "$line" >input
        finds --strict --logfmt -f id -- 1
    done <<'EOF_CASES'
<189>id=1 id=0
Nov  3 14:05:09 fw <5>id=1
<b>id=0 a<5>id=0 <1234>id=0 <>id=0 >id=0 id=1
CEF:0|Maker|Big Wall|1|100|drop|5|id=1 id=0
Nov  3 14:05:09 fw CEF: 1|a\|b|c\\|1|100||5|id=1
CEF:0|a|b|1|100|id=0|5|url=/a|id=0 id=1
CEF:0|a|b|1|100|c|5\|id=0 id=1
a|b|c|d|e|f|g|id=0 |id=0 id=1
EOF_CASES
    given '%s\n' '<189>a=1 b=2' 'CEF:0|m|p|1|100|drop|5|c=1 b=3'
    same "$(pfcli columns --logfmt input | cut -f 1 | paste -s -d ' ')" 'a b c'
}

@test "--logfmt takes auditd's single quotes off, and leaves other apostrophes" {
    local line expected
    while IFS='|' read -r line expected; do
        given '%b\n' "$line"
        finds --strict --logfmt -f id -- "$expected"
    done <<'EOF_CASES'
pid=1 msg='id=1 res=ok'|1
pid=1 msg='op=x id=1'|1
pid=1 msg='id=1' x=2|1
msg='op=x acct="a' b" id=1'\x1dUID="root"|1
msg='op=x why='a b' who=O'Brien id=1'|1
msg='op=x id="1"'|1
msg='op=x id='1' res=ok'|'1'
msg='op=x res=ok'\x1did=1|1
id=1\x1dARCH=x86_64|1
id=1\x1d|1
id=James'|James'
id='1'|'1'
msg='a b' id=James'|James'
msg=can't id=James'|James'
note="msg='a" id=James'|James'
sql='id=0' xmsg='id=0' id=1|1
EOF_CASES
    given "msg='word' id=01\03521A\n"
    finds --logfmt -f msg -- "'word'"
    finds --logfmt -f id -- $'01\03521A'
}

@test "columns lists the keys within and after auditd's single quotes" {
    printf "pid=1 msg='op=a res=ok'%b\n" '' '\035UID="root"' >input
    pfcli columns --logfmt input >listed
    same "$(tr '\t' = <listed | paste -s -d ' ')" 'UID=1=1 msg=1=2 op=1=2 pid=1=2 res=1=2'
}

@test "--logfmt finds keys and strings at any distance" {
    local size
    for size in {1..200}; do
        printf 'm="%*s id=0"\tid=a%d\n%*s id="b%d"\n' "$size" x "$size" "$size" x "$size" |
            sed 's/^ */w/'
        printf 'w%*s id=c%d\n' "$size" x "$size"
    done >input
    finds --strict --logfmt -f id -- {a,b,c}{1..200}
}

@test "--logfmt tells missing keys, empty values and cut lines apart" {
    given 'id=1 k=\nid=2\nk=a id=3\n'
    same "$(table --logfmt -f id --by k input)" '-=2 a=1'
    refuses "*no field 'ID'*" --logfmt -f ID input
    given 'id=1\nid="2\n'
    refuses '*line 2*not closed*' --strict --logfmt -f id input
    given 'id=1\nmsg="a id=2\n'
    refuses '*line 2*not closed*' --strict --logfmt -f id input
    fails 1 "*--by*'dpt'*" pfcli distinct --logfmt -f SRC --by dpt "$SOURCE/samples/kern.log"
    fails 2 '*cannot be a key*' pfcli distinct --logfmt -f 'a b' input
    fails 2 '*up to 64 keys*' pfcli distinct --logfmt -f "$(seq -s , 65)" input
}

@test "--logfmt agrees with grep on a firewall's log" {
    grep -o 'DPT=[0-9]*' "$SOURCE/samples/kern.log" | cut -d = -f 2 |
        sketch_of >expected
    gives expected --logfmt -f DPT "$SOURCE/samples/kern.log"
}

@test "columns lists the keys that -f would find" {
    given 'b=1 b=2 msg="x c=1" u=/?d=1 "y e=1" =f\nb=1 a= word\n'
    same "$(pfcli columns --logfmt input | tr '\t' = | paste -s -d ' ')" 'a=0=0 b=1=2 msg=1=1 u=1=1'
}
