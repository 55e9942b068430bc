#!/usr/bin/env bats
# Modifiers other than periods, and the conditions of --where other than globs.

load ../support/helpers
load ../support/reading

# turns MODIFIERS: each line of standard input is a value and what it becomes, or ! if malformed.
turns() {
    local value expected
    while read -r value expected; do
        given '%s\n' "x $value"
        if [[ $expected == '!' ]]; then
            fails 1 'finds no' pfcli distinct --by "2:$1" input
        else
            same "$(table --strict -f 1 --by "2:$1" input)" "$expected=1"
        fi
    done
}

# keeps CONDITION VALUE...: of the values in `input`, the condition keeps just these.
keeps() {
    finds -d '\t' -f 1 --where "$1" -- "${@:2}"
}

@test ":lower changes ASCII letters alone" {
    turns lower <<'EOF_CASES'
Ann.LEE@Example.ORG ann.lee@example.org
@AZ[`az{É0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ @az[`az{É0123456789abcdefghijklmnopqrstuvwxyz
EOF_CASES
}

@test ":ip gives one spelling for each address" {
    turns ip <<'EOF_CASES'
192.0.2.1 192.0.2.1
0.10.200.255:80 0.10.200.255
[2001:DB8:0:0:1:0:0:01]:443 2001:db8::1:0:0:1
2001:db8::1:1:1:1:1 2001:db8:0:1:1:1:1:1
::ffff:c000:201 192.0.2.1
unknown,192.0.2.7,10.0.0.1 192.0.2.7
- -
192.0.2.256 !
192.0.02.1 !
192.0.2 !
192.0.2.1.5 !
1920.0.2.1 !
example.org !
EOF_CASES
}

@test ":net takes 24 and 64 bits, or those that it is given" {
    turns net <<<$'192.0.2.77:80 192.0.2.0/24\n2001:db8:1:2:3::4 2001:db8:1:2::/64\nhost !'
    turns net13/35 <<<$'10.255.2.1 10.248.0.0/13\n2001:db8:ffff::1 2001:db8:e000::/35'
    turns net32 <<<$'192.0.2.1 192.0.2.1/32\n2001:db8::1 2001:db8::/64'
    turns net0/128 <<<$'192.0.2.1 0.0.0.0/0\n::1 ::1/128'
    fails 2 "'2:net33' is not a field" pfcli distinct -f 2:net33 /dev/null
    echo 192.0.2.1 | pfcli add -f 1:net a.hyll
    pfcli add -f 1:net24/64 a.hyll <<<192.0.2.1
    fails 1 differ pfcli add -f 1:net16 a.hyll /dev/null
}

@test ":host and :path take a URL apart" {
    turns host <<'EOF_CASES'
https://WWW.Example.org:8443/a?b=http://c/ www.example.org
http://ann:se@cret@example.org?x example.org
android-app://com.example.app com.example.app
//example.org/a example.org
Example.org:80 example.org
http://[2001:DB8::1]:80/ 2001:db8::1
- -
/a/b !
about:blank !
http:///a !
EOF_CASES
    turns path <<'EOF_CASES'
https://example.org:8443/A/b?c=/d#e /A/b
https://example.org?x=/y /
/a#b?c /a
//a//b //a//b
* *
about:blank !
EOF_CASES
}

@test "modifiers chain, wherever a field is named" {
    given 'HTTP://[2001:DB8::1]/A\nhttp://192.0.2.1/B\n'
    same "$(table -f 1:path:lower --by 1:host:net --where 1:path:lower=/a input)" 2001:db8::/64=1
}

@test "--where compares numbers by value, and nothing else passes" {
    given '%s\n' 9 10 010.0 1e2 -3 x 0x10 inf 9007199254740993
    keeps '1>=10' 10 010.0 1e2 9007199254740993
    keeps '1<10' 9 -3
    keeps '1 <= -2.5' -3
    keeps '1>100' 9007199254740993
    fails 2 "take a number, or a date*not 'ten'" pfcli distinct --where '1>ten' input
    fails 2 "not '2026-02-30'" pfcli distinct --where '1>=2026-02-30' input
}

@test "--where compares times with a date or a period" {
    local a='31/Oct/2026:23:59:59 +0000' b=2026-11-01 c=2026-11-02T10:30:15Z d=2026-12
    given '%s\n' "$a" "$b" "$c" "$d" soon
    keeps '1>=2026-11-01' "$b" "$c" "$d"
    keeps '1>2026-11-01' "$c" "$d"
    keeps '1<=2026-11' "$a" "$b" "$c"
    keeps '1<2026-11-02 10:30' "$a" "$b"
    keeps '1>2026-11-02T10:30:14' "$c" "$d"
    keeps '1<2026-W45' "$a" "$b"
    given '%s\n' "$a" "$b" "$c"
    keeps '1:week>=2026-11-02' "$c"
    keeps '1:day<2026-11' "$a"
}

@test "a comparison reports a date that needs --time-format" {
    given '%s\n' 03/11/2026 NULL
    refuses 'line 1: *ambiguous: give --time-format' --strict --where '1>=2026-11-01' input
    refuses 'line 1: *no date as --time-format' --strict --time-format %F --where '1>2026-10' input
    finds --strict --time-format %d/%m/%Y --where '1>=2026-11-01' -- 03/11/2026
}

@test "four digits are a year beside a period or a log's time" {
    given '%s\n' 2026-12-31 2027-01-05
    keeps '1:month>=2027' 2027-01-05
    keeps '1:day<=2026' 2026-12-31
    keeps '1:year>2026' 2027-01-05
    fails 2 'a period is compared with a date' pfcli distinct --where '1:day>=20270101' input
    given '%s host app: %s\n' 2026-12-31T23:59:59Z old 2027-01-01T00:00:00Z new
    finds --syslog -f message --where 'time>=2027' -- new
}

@test "an equals sign still ends the operator" {
    given 'id,age>65\na,yes\nb,no\n'
    finds --csv -f id --where 'age>65=yes' -- a
}

@test "an alternative in CIDR notation matches its addresses" {
    given '%s\n' 10.1.2.3 10.0.0.1:80 11.0.0.1 2001:db8::1 2001:db9::1 ::ffff:10.0.0.2 10.0.0.0/8 x
    keeps '1!=10.0.0.0/8|2001:db8::/32' 11.0.0.1 2001:db9::1 x
    keeps '1=x|11.0.0.9/28' 11.0.0.1 x
}

@test "a backslash makes a sign part of the name" {
    given 'id,a,a>\nann,9,5\nbob,1,6\ncy,9,7\n'
    finds --csv -f id --where 'a\>=5' -- ann
    finds --csv -f id --where 'a\>>5' -- bob cy
    finds --csv -f id --where 'a>=5' -- ann cy
}

@test "a network matches the networks that lie wholly in it" {
    given '%s\n' 10.1.2.3 11.0.0.1 2001:db8::1
    keeps '1:net!=10.0.0.0/8|2001:db8::/32' 11.0.0.1
    keeps '1:net8!=10.0.0.0/16' 10.1.2.3 11.0.0.1 2001:db8::1
}
