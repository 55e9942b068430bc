#!/usr/bin/env bats
# System logs.

load ../support/helpers
load ../support/reading

@test "--syslog splits each kind of line" {
    local line expected kernel
    while IFS='|' read -r line expected; do
        given '%b\n' "$line"
        for kernel in $(kernels); do
            same "$(PFCLI_KERNEL=$kernel table --strict --syslog -f time,message \
                --by time,host,program,pid,message input)" "$expected=1"
        done
    done <<'EOF_CASES'
Nov  3 14:05:09 gate sshd[12]: Failed: a [b]|Nov  3 14:05:09=gate=sshd=12=Failed: a [b]
Nov 3 14:05:09 gate su: x|Nov 3 14:05:09=gate=su=-=x
Nov 03 14:05:09.123456 gate postfix/smtpd[7]:x|Nov 03 14:05:09.123456=gate=postfix/smtpd=7=x
Nov 13 14:05:09 gate app[7] x y|Nov 13 14:05:09=gate=app=7=x y
Nov 13 14:05:09 gate app[7]:|Nov 13 14:05:09=gate=app=7=-
Nov 13 14:05:09 gate -- MARK --|Nov 13 14:05:09=gate=-=-=-- MARK --
Nov 13 14:05:09 gate [ 1.5] x|Nov 13 14:05:09=gate=-=-=[ 1.5] x
Nov 13 14:05:09 2001:db8:: su: x|Nov 13 14:05:09=2001:db8::=su=-=x
<13>Nov 13 14:05:09 ann[5]: x|Nov 13 14:05:09=-=ann=5=x
2026-11-03T14:05:09.5+01:00  gate  kernel: [1.5] x|2026-11-03T14:05:09.5+01:00=gate=kernel=-=[1.5] x
<165>1 2026-11-03T14:05:09Z gate app 7 ID - x y|2026-11-03T14:05:09Z=gate=app=7=x y
<1>1 - - - - - [a b="\\"] ["][c] \xef\xbb\xbf[x]|-=-=-=-=[x]
1 2026-11-03T14:05:09Z gate app - - [a]|2026-11-03T14:05:09Z=gate=app=-=-
EOF_CASES
}

@test "--syslog reads the lines of routers, Heroku and journalctl" {
    local line expected kernel
    while IFS='|' read -r line expected; do
        given '%s\n' "$line"
        touch -t 202612010000 input
        for kernel in $(kernels); do
            same "$(PFCLI_KERNEL=$kernel table --strict --syslog -f time \
                --by time:minute,host,program,pid,message input)" "2026-11-03T14:05=$expected=1"
        done
    done <<'EOF_CASES'
Tue Nov  3 14:05:09 2026 daemon.info dnsmasq[7]: x|-=dnsmasq=7=x
Tue Nov  3 14:05:09 2026 [1793714709.123] kern.warn kernel: [1.5] x|-=kernel=-=[1.5] x
Tue Nov  3 14:05:09 2026 user.notice no tag|-=-=-=no tag
Tue Nov  3 14:05:09 2026 WEB su: x|WEB=su=-=x
Tue Nov  3 14:05:09 CET 2026 gate su: x|gate=su=-=x
Tue 2026-11-03 14:05:09 MSK gate su[7]: x|gate=su=7=x
Tue 2026-11-03 14:05:09 +03 WEB su[7]: x|WEB=su=7=x
Tue 2026-11-03 14:05:09 UTC WEB no tag: x|WEB=-=-=no tag: x
Tue 2026-11-03 14:05:09 CET su[7]: x|-=su=7=x
1793714709.123456 gate su[7]: x|gate=su=7=x
1793714709 2026 su: x|2026=su=-=x
2026-11-03 14:05:09 gate su: x|gate=su=-=x
2026-11-03 14:05:09,123 CET gate su: x|gate=su=-=x
2026-11-03 14:05:09 TEST no tag here|TEST=-=-=no tag here
2026-11-03 14:05:09 (none) su: x|(none)=su=-=x
2026/11/03 14:05:09 +0100 gate su: x|gate=su=-=x
Nov 3, 2026 2:05:09 PM gate su: x|gate=su=-=x
<166>Nov 03 2026 14:05:09 fw : %ASA-6-302013: x|fw=%ASA-6-302013=-=x
<166>Nov 03 2026 14:05:09: %ASA-6-302013: x|-=%ASA-6-302013=-=x
<166>2026-11-03T14:05:09Z: %ASA-6-302013: x|-=%ASA-6-302013=-=x
Nov  3 14:05:09.123 MSK: %SYS-5-CONFIG_I: x|-=%SYS-5-CONFIG_I=-=x
Nov  3 14:05:09 CRON: x|-=CRON=-=x
*Nov  3 14:05:09.123: IP packet sent|-=-=-=IP packet sent
<189>48: sw1: 000048: .Nov  3 14:05:09.123 UTC: %SYS-5-CONFIG_I: x|sw1=%SYS-5-CONFIG_I=-=x
<190>192.0.2.1: 2026 Nov  3 14:05:09 UTC: %DAEMON-6-SYSTEM_MSG: x|192.0.2.1=%DAEMON-6-SYSTEM_MSG=-=x
2026-11-03T14:05:09.123456+00:00 app[web.1]: x|-=app=web.1=x
64 <158>1 2026-11-03T14:05:09+00:00 host heroku router - at=info|host=heroku=router=at=info
<190>1 2026-11-03T14:05:09+00:00 d.1f app web.1 - [a1] x|d.1f=app=web.1=[a1] x
EOF_CASES
}

@test "--syslog takes no date, counter or label for a time" {
    local line
    for line in '2026-11-03 gate su: x' '20261103 gate su: x' '48: 00:00:46: %SYS-5-RELOAD: x' \
        'ERROR: 2026-11-03 14:05:09 gate su: x' '12 34 gate su: x' '<13>' '*' '5 <13>'; do
        given '%s\n' "$line"
        refuses '*line 1*does not start with a time*' --strict --syslog -f host input
    done
}

# splits: each line of standard input has a line of a log, a bar, and its host, program and message.
splits() {
    local line expected kernel found
    while IFS='|' read -r line expected; do
        given 'Nov  3 14:05:09 %b\n' "$line"
        for kernel in $(kernels); do
            found=$(PFCLI_KERNEL=$kernel pfcli distinct --strict --syslog -f time \
                --by host,program,message input)
            same "${found//$'\t'/=}" "$expected=1"
        done
    done
}

@test "--syslog takes no priority, year, zone or remark for the host or the program" {
    splits <<'EOF_CASES'
box auth.info sshd[1]: x|box=sshd=x
(none) local7.warn kernel: x|(none)=kernel=x
box syslog.info -- MARK --|box=-=-- MARK --
box <190> su: x|box=su=x
aix auth\x7csecurity:info sshd[1]: x|aix=sshd=x
aix daemon:err\x7cerror ftpd: x|aix=ftpd=x
<auth.info> bsd sshd[1]: x|bsd=sshd=x
<4.6> bsd sshd[1]: x|bsd=sshd=x
2019 wlan authmgr[1]: x|wlan=authmgr=x
2019 192.0.2.1 <stm 5> x|192.0.2.1=-=<stm 5> x
2019 2026 su: x|2026=su=x
UTC 2019 gate su: x|gate=su=x
CEST 2019 gate su: x|gate=su=x
GMT gate su: x|gate=su=x
-05:00 gate su: x|gate=su=x
--- last message repeated 1 time ---|-=-=--- last message repeated 1 time ---
last message repeated 2 times|-=-=last message repeated 2 times
-- MARK --|-=-=-- MARK --
app[7] x y|-=app=x y
EOF_CASES
}

@test "--syslog keeps hosts and programs that only look like something else" {
    splits <<'EOF_CASES'
user.info sshd[1]: x|user.info=sshd=x
mail.info mail.info postfix[1]: x|mail.info=postfix=x
gate user.info: x|gate=user.info=x
gate user.info[3]: x|gate=user.info=x
gate mail:info is x|gate=mail=info is x
gate example.info is up|gate=-=example.info is up
gate su: auth.info x: y|gate=su=auth.info x: y
2026 sshd[1]: error: x|2026=sshd=error: x
2026 auth.info sshd[1]: x|2026=sshd=x
2026 -- MARK --|2026=-=-- MARK --
2026 last message repeated 2 times|2026=-=last message repeated 2 times
4711 no tag here|4711=-=no tag here
UTC su: x|UTC=su=x
TEST no tag here|TEST=-=no tag here
last su: x|last=su=x
[::1] su: x|[::1]=su=x
gate[192.0.2.1] su: x|gate[192.0.2.1]=su=x
EOF_CASES
}

@test "--syslog takes the year and the offset that follow the clock" {
    given 'Nov  3 23:05:09 2019 a su: x\nNov  3 23:05:09 -0500 2018 b su: x\n'
    pfcli distinct --strict --syslog -f host --by day --time-zone UTC input >days
    same "$(<days)" $'2018-11-04\t1\n2019-11-03\t1'
}

@test "--syslog reads what logger writes" {
    need logger
    local style
    for style in --rfc3164 --rfc5424 --rfc5424=notq --rfc5424=notime,nohost; do
        logger --no-act --stderr --socket-errors=off --socket "$PWD/none" "$style" \
            --id=42 --tag app 'a: [b] c' 2>>input
    done
    same "$(wc -l <input)" 4
    same "$(table --strict --syslog -f message --by program,pid,message input)" 'app=42=a: [b] c=1'
}

@test "--syslog refuses other lines and unknown fields" {
    given 'Nov  3 14:05:09 a b: c\n-- Boot 1f --\n'
    refuses '*line 2*does not start with a time*' --strict --syslog -f host input
    given 'Nov  3 14:05:09 gat\n'
    refuses '*line 1*cut short*' --strict --syslog -f host input
    given '<1>1 - a b - - [c d="]\n'
    refuses '*line 1*cut short*' --strict --syslog -f host input
    refuses '*malformed*' --syslog -f host "$SOURCE/samples/access.log"
    fails 2 "*no field 'ip'*" pfcli distinct --syslog -f ip input
}

@test "--syslog agrees with cut on the sample" {
    cut -d ' ' -f 4- "$SOURCE/samples/auth.log" | sketch_of >expected
    gives expected --syslog -f message "$SOURCE/samples/auth.log"
    same "$(table --syslog -f program --by day "$SOURCE/samples/auth.log")" \
        '2026-11-02=2 2026-11-03=2 2026-11-04=2'
}

@test "the sample logs are what their generator writes" {
    need python3
    python3 -B "$SOURCE/samples/generate_logs.py" .
    local name
    for name in auth.log kern.log u_ex261103.log; do
        cmp "$name" "$SOURCE/samples/$name"
    done
}
