#!/usr/bin/env bats
# --log-format. real-servers.bats holds it against the real servers.
# shellcheck disable=SC2016 # the variables are nginx's

load ../support/helpers
load ../support/reading

export LC_ALL=C

CUSTOM='$time_iso8601|$host|"$request"|$status|$remote_addr'

# reads FORMAT LINE FIELDS VALUES: the fields of the line are VALUES, with = between them.
reads() {
    local kernel
    printf '%s\n' "$2" >input
    for kernel in ${KERNELS:=$(kernels)}; do
        same "$(PFCLI_KERNEL=$kernel table --log-format "$1" --strict -f "${3%%,*}" --by "$3" input)" \
            "$4=1" || return
    done
}

# rejects FORMAT LINE CAUSE
rejects() {
    printf '%s\n' "$2" >input
    refuses "$3" --log-format "$1" --strict input
}

@test "the common formats give what --log gives" {
    local format field
    for field in ip user time method url path status referer agent; do
        pfcli add --format=ascii - --log -f ip --by "$field" "$SOURCE/samples/access.log" >expected
        for format in '%h %l %u %t \"%r\" %>s %b \"%{Referer}i\" \"%{User-agent}i\"' \
            '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent"'; do
            gives expected --log-format "$format" --strict --by "$field" "$SOURCE/samples/access.log"
        done
    done
}

@test "the samples are what their script writes, and count as awk does" {
    need python3
    python3 -B "$SOURCE/samples/generate_custom_logs.py" .
    cmp custom.log "$SOURCE/samples/custom.log"
    cmp alb.log "$SOURCE/samples/alb.log"
    same "$(table --log-format "$CUSTOM" --strict --by vhost custom.log)" \
        "$(cut -d '|' -f 2,5 custom.log | sort -u | cut -d '|' -f 1 | uniq -c |
            awk '{ print $2 "=" $1 }' | paste -s -d ' ')"
    awk '$9 >= 500 { sub(/:[0-9]+$/, "", $4); print $4 }' alb.log | sketch_of >expected
    gives expected --log-format alb --strict --where 'status=5*' alb.log
}

@test "an unknown field is answered with those that the format has" {
    fails 2 'it has time, vhost, method, url, path, status, ip' \
        pfcli distinct --log-format "$CUSTOM" -f agent /dev/null
}

@test "a format is taken however it was copied" {
    local format
    for format in '$remote_addr\t"$http_x_id"' "'\$remote_addr\\t' '\"\${http_x_id}\"';" \
        '"$remote_addr\t" "\"$http_x_id\""' "escape=json '\$remote_addr\\t\"\$http_x_id\"'" \
        $'log_format main \'$remote_addr\\t\' # who\n  \'"$http_x_id"\';' \
        '%a\t"%{X-Id}i"' '"%a\t\"%{X-Id}i\"" main' 'LogFormat "%h\t\"%400,501{x-id}i\"" main'; do
        reads "$format" $'::ffff:192.0.2.1\t"a \\" b"' ip,http_x_id '192.0.2.1=a \\" b'
    done
    reads '"$remote_addr" "$status"' '"192.0.2.1" "200"' ip,status 192.0.2.1=200
}

@test "values may hold their separator where only one split is possible" {
    reads '$remote_addr:$remote_port $status' '2001:db8::1:443 200' ip,remote_port 2001:db8::1=443
    reads '$remote_addr $upstream_addr $status' '::1 a:80, b:80 : c:80 502' upstream_addr,status \
        'a:80, b:80 : c:80=502'
    reads '$remote_addr|$http_user_agent' '::1|a|b' agent 'a|b'
    reads '$time_iso8601:$host' '2026-11-03T14:05:09+01:00:a.example' vhost,day a.example=2026-11-03
    reads '$upstream_addr,$http_user_agent,$status' 'a:80, b:80,x (y, z),200' upstream_addr,agent \
        'a:80, b:80=x (y, z)'
    reads '$host $uri$is_args$args' 'a /b c?d' path,url '/b c=/b c?d'
    reads '${host}${uri}${is_args}${args}|$status' 'a/b?d|200' path,url '/b=/b?d'
    reads '$host ${uri}$is_args${query_string}' 'a /b?d' path,url '/b=/b?d'
}

@test "a line that does not fit is malformed" {
    local time=2026-11-03T14:05:09+00:00
    rejects "$CUSTOM" "$time|a|\"GET / HTTP/1.1" 'does not fit the log format at request'
    rejects "$CUSTOM" "$time|a|\"GET / HTTP/1.1\"|2000|::1" 'at status'
    rejects "$CUSTOM" "$time|a|\"GET / HTTP/1.1\"|200|::1|0.3" 'at remote_addr'
    rejects "$CUSTOM" "a.log:$time|a|\"GET / HTTP/1.1\"|200|::1" 'at time_iso8601'
    rejects '$remote_addr $status' '::1 200 5' 'goes on where the log format ends'
    rejects '<$remote_addr>' '::1>' 'does not start'
    rejects '$remote_addr|$http_referer|$http_user_agent' '::1|a|b|c' 'at http_user_agent'
    rejects '$cookie_a $cookie_b "$remote_addr"' 'a b c "::1"' 'at cookie_b'
    rejects alb "$(head -n 1 "$SOURCE/samples/access.log")" 'does not fit'
}

@test "a format that cannot be split is a usage error that says where" {
    local case
    for case in '$remote_addr$status=remote_addr ends and ?status' \
        '%h %{User-Agent}i %u=http_user_agent ends and ? remote_user' \
        '$cookie_a $http_user_agent $remote_addr=cookie_a ends' \
        '$remote_addr:$host=IPv6' '$host.$remote_addr=part of the value' \
        '$remote_addr $cookie_a $http_user_agent=cookie_a ends' '%h %J=at ?%J' \
        '$remote_addr ${a=at ?${a' '%h\n%u=line break' 'combined=--log reads' \
        "log_format a '\$remote_addr=not closed" '$host $cookie_a=it has vhost, cookie_a' \
        "$(printf '%%h %.0s' {0..256})=256 variables"; do
        fails 2 "${case#*=}" pfcli distinct --log-format "${case%%=*}" /dev/null
    done
}

@test "Amazon's load balancers' logs are read, with fewer fields or more" {
    local head='2026-11-03T14:05:09.123456Z lb 2001:db8::1:2817 - -1 -1 -1'
    local request='503 - 0 9 "GET https://a.example:443/b?c HTTP/2.0" "x y" - -'
    reads alb "h2 $head $request" ip,vhost,url,path,status,agent,hour,trace_id \
        '2001:db8::1=a.example=/b?c=/b=503=x y=2026-11-03T14=-'
    reads alb "$(head -n 1 "$SOURCE/samples/alb.log") \"new\"" conn_trace_id TID_00000000
    reads elb "$head $request" ip,path 2001:db8::1=/b
    reads elb "$head - - 0 9 \"- - - \" \"-\" - -" ip,method,url,status 2001:db8::1=-=-=-
}

@test "S3's logs are read, with quotes or without" {
    local head='0abc photos [03/Nov/2026:14:05:09 +0000] 192.0.2.3 ann 3E5 REST.GET.OBJECT a.jpg'
    reads s3 "$head \"GET /a.jpg?b HTTP/1.1\" 200 - 5 5 7 6 \"-\" \"\"x/1\"\" - id SigV4 - - a.example -" \
        ip,user,key,path,referer,agent,vhost '192.0.2.3=ann=a.jpg=/a.jpg=-="x/1"=a.example'
    reads s3 "$head - 200 - - 5 - - - - -" ip,path,object_size 192.0.2.3=-=5
}

@test "HAProxy's logs are read with any prefix or none" {
    local prefix
    for prefix in '' 'Nov  3 14:05:09 lb haproxy[14]: ' '<134>1 2026-11-03T14:05:09Z lb haproxy 14 - [a] '; do
        reads haproxy "$prefix::1:3317 [03/Nov/2026:14:05:09.123] in~ app/<NOSRV> 1/-1/-1/-1/+9 -1 +0 - - CC-- 1/1/0/0/0 0/0 \"GET https://a/b HTTP/2.0\"" \
            ip,server,status,path '::1=<NOSRV>=-1=/b'
    done
}

@test "a Network Load Balancer's logs are read, old and new, with times in UTC" {
    local line='tls 2.0 2026-11-03T23:05:09 net/lb/c6e7 g3d4 2001:db8::1:5134 192.0.2.9:443 5 - 98 246'
    line+=' - arn:aws:acm:cert/2a - ECDHE-RSA-AES128-SHA tlsv12 - example.com'
    reads nlb "$line" ip,vhost,tls_protocol_version,alpn_fe_protocol 2001:db8::1=example.com=tlsv12=-
    reads nlb "$line"' h2 h2 "h2","http/1.1" 2026-11-03T23:05:01 new' \
        time,sent_bytes,alpn_client_preference_list,tls_connection_creation_time \
        '2026-11-03T23:05:09Z=246="h2","http/1.1"=2026-11-03T23:05:01Z'
    same "$(table --log-format nlb --by day --time-zone Asia/Tokyo input)" 2026-11-04=1
    refuses '--log-format*nlb' --log input
    rejects nlb "${line% *}" 'does not fit'
}

@test "HAProxy's TCP and HTTP lines are not taken for each other" {
    local head='Nov  3 14:05:09 lb haproxy[14]: ::1:3317 [03/Nov/2026:14:05:09.123] in app/s1'
    reads haproxy-tcp "$head 0/-1/+5007 +212 SC 1/1/0/0/3 0/4" \
        ip,server,total_time,termination_state,backend_queue '::1=s1=+5007=SC=4'
    rejects haproxy "$(<input)" 'does not fit'
    refuses '--log-format*haproxy-tcp' --log input
    refuses 'job for --log-format=haproxy-tcp' --log-format haproxy input
    rejects haproxy-tcp "$head 1/2/3/4/5 200 9 - - ---- 1/1/0/0/0 0/0 \"GET / HTTP/1.1\"" 'does not fit'
}

@test "Apache's times are read by their formats, also in pieces" {
    local format line
    while IFS='|' read -r format line; do
        reads "%h $format %>s" "::1 $line 200" status,minute 200=2026-11-03T14:05
    done <<'END'
[%{%m.%d.%Y %T}t]|[11.03.2026 14:05:09]
%{%d/%m/%y %r}t|03/11/26 02:05:09 PM
%{%D %T %p}t|11/03/26 14:05:09 PM
%{%c}t|Tue Nov  3 14:05:09 2026
"%{%-d %B %Y, %-I:%M%P}t"|"3 November 2026, 2:05pm"
[%{%F}t] [%{%T}t]|[2026-11-03] [14:05:09]
%{%T}t %m %{%d}t/%{%m}t/%{%Y}t|14:05:09 GET 03/11/2026
%{%Y}t %m %{%F}t %m %{%d %R}t|2026 GET 2026-11-03 GET 03 14:05
%{end:%T}t %{begin:%F}t %{begin:%T}t|14:06:00 2026-11-03 14:05:09
%{begin:%F %T}t %{end:%F %T}t|2026-11-03 14:05:09 2026-11-04 00:00:00
%{%F}t %{sec}t|2026-11-03 1793714709
%{end:msec}t|1793714709123
%{usec}t|1793714709123456
%{sec}t%{msec_frac}t|1793714709123
%{%F %T}t.%{usec_frac}t|2026-11-03 14:05:09.123456
END
    given '::1 03.11.2026 GET 14:05:09 200 +0100\n'
    local apart='%h %{%d.%m.%Y}t %m %{%T}t %>s %{%z}t'
    same "$(table --log-format "$apart" --by time,hour --time-zone UTC input)" \
        '03.11.2026 14:05:09 +0100=2026-11-03T13=1'
    same "$(table --log-format "$apart" --where 'time<2026-11-03T14:00' input)" 0
    given '::1 2026-11-03 02:05\n'
    refuses 'no certain date as the log format' --log-format '%h %{%F %I:%M}t' -f hour input
    same "$(table --log-format '%h %{%F %I:%M}t' --by hour --time-format '%F %R' input)" \
        2026-11-03T02=1
}

@test "a condition on the status may leave a dash for any field" {
    local format='%h %u %!200t %400,501r %400{%F %T}t %400>s %400b %400{Referer}i'
    reads "$format" '::1 ann lee - - - - - -' ip,user,time,path,status '::1=ann lee=-=-=-'
    reads "$format" '::1 ann [03/Nov/2026:14:05:09 +0100] GET /a HTTP/1.1 2026-11-03 14:05:09 400 5 b' \
        ip,time,path,status '::1=03/Nov/2026:14:05:09 +0100=/a=400'
    format='%h [%{%F}t] %!200{%T}t'
    reads "$format" '::1 [2026-11-03] 14:05:09' ip,hour ::1=2026-11-03T14
    reads "$format" '::1 [2026-11-03] -' ip,time ::1=-
    rejects '%h %{%F}t' '::1 -' 'at time_custom'
}

@test "S3 does not escape the quotes in requests, referers and agents" {
    local head='0abc photos [03/Nov/2026:14:05:09 +0000] 192.0.2.3 ann 3E5 REST.GET.OBJECT a'
    local agent tail='- id SigV4 CIPHER AuthHeader b.example TLSv1.2 - -'
    for agent in 'Tab 10" Build' 'a" - b' 'a" "b' 'a"' "a\\"; do
        reads s3 "$head \"GET /a\" HTTP/1.1\" 200 - 5 5 7 6 \"r\" - s\" \"$agent\" $tail" \
            vhost,path,status,referer,agent "b.example=/a\"=200=r\" - s=${agent//\\/\\\\}"
    done
    reads s3 "$head - 200 - 5 5 7 6 \"r\" s\" - $tail" vhost,referer,agent 'b.example=r" s=-'
}

@test "a line that HAProxy cut short keeps what it has" {
    local head='192.0.2.1:4000 [03/Nov/2026:10:00:00.123] fe be/s1 0/0/1/2/3 200 168 - - ---- 6/6/0/0/0 0/0'
    reads haproxy "$head \"GET /a?bbb" ip,status,method,path,url '192.0.2.1=200=GET=/a=/a?bbb'
    reads haproxy "$head \"GET https://h/a?bbb" ip,method,path 192.0.2.1=GET=/a
    reads haproxy "$head {x} \"GET /a HTT" ip,path 192.0.2.1=/a
    reads haproxy "$head {Mozilla/5.0 (X11" ip,status,path 192.0.2.1=200=-
    rejects haproxy "${head% *}" 'does not fit'
}
