#!/usr/bin/env bats
# W3C extended logs.

load ../support/helpers
load ../support/reading

ALL=vhost,ip,user,time,method,url,path,status,referer,agent,forwarded

@test "--w3c gives IIS's fields the names of --log" {
    given '%s\r\n' '#Version: 1.0' \
        '#Fields: date time cs-method cs-uri-stem cs-uri-query cs-username c-ip cs(User-Agent) cs(Referer) cs-host sc-status X-Forwarded-For' \
        '2026-11-03 14:05:09 GET /a b ann ::ffff:192.0.2.1 "x+y - h 200 192.0.2.7:80,+192.0.2.8'
    same "$(table --strict --w3c --by "$ALL" input)" \
        'h=192.0.2.1=ann=2026-11-03T14:05:09Z=GET=/a?b=/a=200=-="x+y=192.0.2.7=1'
    finds --w3c -f 'CS(user-agent)' -- '"x+y'
    finds --w3c -f c-ip -- ::ffff:192.0.2.1
}

@test "--w3c reads CloudFront's tabs under a header with spaces" {
    given '#Fields: date time c-ip cs(Host) cs-uri-stem cs-uri-query x-host-header x y\n%b\n' \
        '2026-11-03\t14:05:09\t2001:db8::1\td1.example\t/a\t-\twww.example\ta b\t'
    same "$(table --strict --w3c --by vhost,url,x,y,hour input)" \
        'www.example=/a=a b=-=2026-11-03T14=1'
}

@test "--w3c reads quoted values and runs of spaces" {
    given '#Fields: a cs-uri  b\n"x ""y"" z" /p?q 1\n"x"   /r "2" \n"-" /s 3\n'
    finds --w3c -f a -- 'x "y" z' x
    finds --strict --w3c -f path -- /p /r /s
    finds --strict --w3c -f b -- 1 2 3
}

@test "--w3c times are UTC unless the log says that they are local" {
    given '#Time Format: Local\n#Fields: date time\n2026-11-03 01:05:09\n'
    finds --w3c -f time -- 2026-11-03T01:05:09
}

@test "--w3c local time ends where another log's header starts" {
    local firewall='#Version: 1.5\n#Time Format: Local\n#Software: Firewall\n#Fields: date time\n'
    local start
    for start in '#Version: 1.0' '#Software: IIS'; do
        given "$firewall%s\n#Fields: time date\n%s\n$start\n#Fields: date time\n%s\n" \
            '2026-11-03 01:00:00' '02:00:00 2026-11-03' '2026-11-03 03:00:00'
        finds --w3c -f time -- 2026-11-03T0{1:00:00,2:00:00,3:00:00Z}
        given "$firewall$start\n#Fields: date time\n%s\n$firewall%s\n" '2026-11-03 0'{1,2}:00:00
        finds --w3c -f time -- 2026-11-03T0{1:00:00Z,2:00:00}
    done
}

@test "--w3c local time ends with its log across threads and resumed runs" {
    local lines=('#Version: 1.5' '#Time Format: Local' '#Software: Firewall' '#Fields: date time id'
        local '#Software: IIS' '#Version: 1.0' '#Fields: date time id' utc)
    local line options=(--w3c -f id --by hour --time-zone Europe/Paris --exact)
    for line in "${lines[@]}"; do
        if [[ $line == '#'* ]]; then
            echo "$line"
        else
            seq -f "2026-11-03 10:00:00 $line%.0f" 100000
        fi >>input
        pfcli add -q "${options[@]}" --resume state resumed.hyll input
    done
    pfcli add -j 4 "${options[@]}" whole.hyll input
    pfcli count --each whole.hyll >hours
    same "$(<hours)" $'2026-11-03T10\t100000\n2026-11-03T11\t100000'
    cmp resumed.hyll whole.hyll
}

@test "--w3c reads a list of addresses with + or %20 for its spaces" {
    printf '%s\n' '#Fields: X-Forwarded-For' unknown,+192.0.2.1:4000 192.0.2.2+,+10.0.0.1 \
        unknown,+unknown,++2001:db8::1 unknown,%20192.0.2.3 unknown,+unknown >input
    finds --w3c -f X-Forwarded-For:ip -- 192.0.2.{1,2,3} 2001:db8::1
    printf '%s\n' unknown,+proxy.example +aGFzaA+ fe80::1%20 >>input
    finds --w3c -f forwarded -- 192.0.2.{1,2,3} 2001:db8::1 proxy.example +aGFzaA+ fe80::1%20
}

@test "--w3c follows #Fields through a file, with any number of threads" {
    awk 'BEGIN {
        for (i = 1; i <= 300000; i++) {
            if (i % 70001 == 1 || i % 50000 == 7) {
                turned = !turned
                printf "\357\273\277#Remark: x\n#Fields: %s\n", turned ? "id x" : "x y id"
            }
            if (i == 250000) print "cut"
            print turned ? i " a#Fields:" : "a b " i
        }
    }' >input
    seq 300000 | sketch_of >expected
    local threads line
    line=$(grep -n '^cut' input | cut -d : -f 1)
    for threads in 1 2 7; do
        gives expected -j "$threads" --w3c -f id input
        [[ $(said pfcli distinct -j "$threads" --w3c -f id input) == *"line $line:"*'1 of 300001'* ]]
    done
}

@test "--w3c refuses what it cannot place" {
    given '#Fields: c-ip x\n192.0.2.1 a\n192.0.2.2 a b\n'
    refuses '*line 3*one value for each name*' --strict --w3c input
    refuses "*no field 'y'*" --w3c -f y input
    refuses '*no #Fields: line*' --w3c input "$SOURCE/samples/access.log"
    given '#Fields: c-ip %s\n192.0.2.1 a\n' "$(repeat 70000 x)"
    refuses '*over 64 KiB*' --w3c input
    fails 2 '*up to 64 fields*' pfcli distinct --w3c -f "$(seq -s , 65)" input
}

@test "--w3c agrees with awk on the sample, and counts addresses by default" {
    awk '!/^#/ { print $9 }' "$SOURCE/samples/u_ex261103.log" | sketch_of >expected
    gives expected --strict --w3c "$SOURCE/samples/u_ex261103.log"
}

@test "--w3c days move with --time-zone" {
    given '#Fields: date time c-ip\n2026-11-03 07:59:59 192.0.2.1\n2026-11-03 08:00:00 192.0.2.2\n'
    same "$(table --w3c --by day input)" 2026-11-03=2
    same "$(table --w3c --by day --time-zone America/Los_Angeles input)" '2026-11-02=1 2026-11-03=1'
}

@test "columns lists the names of every #Fields line" {
    given '#Fields: date time b\n2026-11-03 01:00:00 x\n2026-11-04 01:00:00 -\n#Fields: B a\n"y z" 1\n'
    same "$(pfcli columns --w3c input | tr '\t' = | paste -s -d ' ')" 'B=2=2 date=2=2 a=1=1 time=2=2'
}
