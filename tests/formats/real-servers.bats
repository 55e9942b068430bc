#!/usr/bin/env bats
# Access logs as the real nginx, Apache and HAProxy write them.

load ../support/helpers
load ../support/reading

export LC_ALL=C

teardown() {
    [[ ${server_pid-} ]] || return 0
    kill "$server_pid"
    wait "$server_pid" || (($? == 143)) # HAProxy lets the signal end it
}

start_nginx() {
    need nginx
    cat >nginx.conf <<'EOF_CONF'
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    client_body_temp_path temp;
    fastcgi_temp_path temp;
    proxy_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    log_format full '$host $http_x_real_ip - $remote_user [$time_local] "$request" $status '
        '$body_bytes_sent "$http_referer" "$http_user_agent" "$http_x_forwarded_for" $request_time';
    log_format json escape=json '$host $http_x_real_ip - $remote_user [$time_local] "$request" '
        '$status $body_bytes_sent "$http_referer" "$http_user_agent" "$http_x_forwarded_for"';
    log_format tabs "$time_iso8601\t$http_user_agent\t$http_x_real_ip\t$remote_user\t"
        "$request_method\t$scheme://$host$request_uri\t${status}\t$http_referer\t"
        "$upstream_addr\t$http_x_forwarded_for";
    log_format pairs 'at=$msec host=$host xff="$http_x_forwarded_for" $remote_user '
        '[$time_local] "$http_referer"|"$request"|$status|$http_x_real_ip|$http_user_agent';
    log_format object escape=json '{"ip":"$http_x_real_ip","status":$status,'
        '"agent":"$http_user_agent","user":"$remote_user","path":"$uri"}';
    access_log tabs.log tabs;
    access_log pairs.log pairs;
    access_log object.log object;
    access_log json.log json;
    access_log full.log full;
    access_log combined.log combined;
    server {
        listen unix:socket;
        if ($args) { return 404; }
        return 200;
    }
}
EOF_CONF
    nginx -p "$PWD" -c nginx.conf -e error.log 3>&- &
    server_pid=$!
    eventually test -s nginx.pid
}

# has_lines COUNT FILE
has_lines() {
    (($(wc -l <"$2") == $1))
}

# nginx may log a request after its client has left. It writes combined.log last.
send_odd_requests() {
    generate nginx_client
    eventually has_lines 406 combined.log
}

@test "an access log's fields are what was sent to nginx" {
    local field
    start_nginx
    send_odd_requests
    for field in vhost ip user method url path status referer agent; do
        gives "expected.$field" --log -f forwarded --by "$field" full.log
    done
    for field in user method url path status referer agent; do
        pfcli add --format=ascii - --log -f time --by "$field" full.log >expected
        gives expected --log --strict -f time --by "$field" combined.log
    done
    # The garbage
    [[ $(said pfcli distinct -v --log --where status=400 --where method=- --where url=- \
        --where path=- combined.log) == *'406 records read, 0 skipped, 400 left out'* ]]
}

# directive NAME: nginx's log_format of that name, as it stands in the configuration.
directive() {
    awk -v RS=';' -v name="$1" '$1 == "log_format" && $2 == name { print $0 ";" }' nginx.conf
}

@test "nginx's own directives find what was sent to it" {
    local name field
    start_nginx
    send_odd_requests
    for name in tabs pairs; do
        for field in vhost ip user method url path status referer agent; do
            gives "expected.$field" --log-format "$(directive $name)" -f forwarded --by "$field" \
                --where 'status!=400' $name.log
        done
    done
    same "$(table --log-format "$(directive tabs)" -f forwarded --by day tabs.log)" \
        "$(table --log -f forwarded --by day full.log)"
}

@test "nginx's escape=json keeps quotes inside their values" {
    start_nginx
    visit http://example.org --unix-socket socket -A $'a","user":"b\\'
    eventually has_lines 4 object.log
    same "$(table --log-format "$(directive object)" --strict -f agent --by path,ip,user object.log)" \
        '/1=192.0.2.1=ann lee=1 /2=192.0.2.2=-=1 /3=-=bob=1 /4=-=-=1'
    clients json.log example.org --log-format "$(directive json)"
}

free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

start_apache() {
    need apache2 python3
    local module modules=/usr/lib/apache2/modules
    [[ -d $modules ]] || skip "Apache's modules are not in $modules"
    PORT=$(free_port)
    for module in mpm_prefork authn_core authn_anon authz_core authz_user auth_basic; do
        echo "LoadModule ${module}_module $modules/mod_$module.so"
    done >apache.conf
    cat >>apache.conf <<EOF_CONF
Listen 127.0.0.1:$PORT
ServerName example.org
PidFile apache.pid
ErrorLog error.log
DefaultRuntimeDir .
DocumentRoot /
<Location />
    AuthType Basic
    AuthName test
    AuthBasicProvider anon
    Anonymous *
    Require valid-user
</Location>
CustomLog vhost.log "%v:%p %{X-Real-IP}i %l %u %t \"%r\" %>s %b \"-\" \"-\" \"%{X-Forwarded-For}i\""
CustomLog port.log "%a:%{remote}p %l %u %t \"%r\" %>s %b"
CustomLog pieces.log "[%{%d/%b/%Y %T}t.%{msec_frac}t %{%z}t]\t%V\t%m %U%q\t%u\t%{X-Real-IP}i\t\\
%!200{X-Forwarded-For}i\t%D%%"
CustomLog bare.log "%{sec}t %h %r %{User-Agent}i %>s %{ms}T"
EOF_CONF
    apache2 -d "$PWD" -f apache.conf -X 3>&- &
    server_pid=$!
    eventually test -s apache.pid
}

# visit CURL-OPTION...: with and without an address and a user, numbered in the path.
visit() {
    need curl
    local get=(curl --silent --output /dev/null --noproxy '*' "${@:2}")
    "${get[@]}" "$1/1" -H 'X-Real-IP: 192.0.2.1' -u 'ann lee:x' -H 'X-Forwarded-For: [::1]:80'
    "${get[@]}" "$1/2" -H 'X-Real-IP: 192.0.2.2:4000' -H 'X-Forwarded-For: unknown, 192.0.2.7'
    "${get[@]}" "$1/3" -u bob:x
    "${get[@]}" "$1/4"
}

# clients LOG VHOST [FORMAT-OPTION...]
clients() {
    eventually has_lines 4 "$1"
    same "$(table "${3---log}" "${@:4}" --strict -f path --by path,vhost,ip,user,forwarded "$1")" \
        "/1=$2=192.0.2.1=ann lee=::1=1 /2=$2=192.0.2.2=-=192.0.2.7=1 /3=$2=-=bob=-=1 /4=$2=-=-=-=1"
}

@test "the client is found whether nginx logs a missing value as a dash or as nothing" {
    start_nginx
    visit http://example.org --unix-socket socket
    clients full.log example.org
    clients json.log example.org
}

@test "the client is found in Apache's logs, with a port or without an address" {
    start_apache
    visit "http://127.0.0.1:$PORT"
    clients vhost.log "$(cut -d ' ' -f 1 vhost.log | uniq)"
    eventually has_lines 4 port.log
    same "$(table --log --strict -f path --by ip port.log)" 127.0.0.1=4
}

# custom_log FILE: Apache's directive for that file.
custom_log() {
    sed -n "/^CustomLog $1/,\$p" apache.conf | sed '/"$/q'
}

@test "Apache's own directives find what was sent to it" {
    start_apache
    visit "http://127.0.0.1:$PORT" -A 'two words 404'
    clients vhost.log "$(cut -d ' ' -f 1 vhost.log | uniq)" --log-format "$(custom_log vhost.log)"
    clients pieces.log 127.0.0.1 --log-format "$(custom_log pieces.log)"
    eventually has_lines 4 bare.log
    same "$(table --log-format "$(custom_log port.log)" --strict -f path --by ip port.log)" \
        127.0.0.1=4
    same "$(table --log-format "$(custom_log bare.log)" --strict -f path --by ip,agent bare.log)" \
        '127.0.0.1=two words 404=4'
    same "$(table --log-format "$(custom_log pieces.log)" --strict -f path --by day pieces.log)" \
        "$(table --log -f path --by day port.log)"
}

@test "the preset reads HAProxy's HTTP log" {
    need haproxy python3
    PORT=$(free_port)
    # With several threads, HAProxy drops a line while another thread is slow to write its own.
    cat >haproxy.conf <<EOF_CONF
global
    nbthread 1
defaults
    mode http
    timeout client 1m
frontend web
    bind 127.0.0.1:$PORT
    log stdout format rfc3164 local0
    option httplog
    capture request header User-Agent len 99
    http-request deny if { path /3 }
    http-request return status 200
EOF_CONF
    haproxy -db -f haproxy.conf >haproxy.log 3>&- &
    server_pid=$!
    eventually bash -c ": </dev/tcp/127.0.0.1/$PORT"
    visit "http://127.0.0.1:$PORT" -A 'a} "GET /5 HTTP/1.1" [b'
    local number
    for number in 1 2 3 4; do
        eventually grep -q "GET /$number" haproxy.log
    done
    same "$(table --log-format haproxy --strict --where method=GET -f time:day \
        --by path,ip,status,frontend haproxy.log)" \
        '/1=127.0.0.1=200=web=1 /2=127.0.0.1=200=web=1 /3=127.0.0.1=403=web=1 /4=127.0.0.1=200=web=1'
}

@test "the preset reads HAProxy's TCP log" {
    need haproxy python3
    PORT=$(free_port)
    cat >haproxy.conf <<EOF_CONF
defaults
    mode tcp
    timeout client 1m
frontend door
    bind 127.0.0.1:$PORT
    log stdout format rfc3164 local0
    option tcplog
EOF_CONF
    haproxy -db -f haproxy.conf >haproxy.log 3>&- &
    server_pid=$!
    eventually bash -c ": </dev/tcp/127.0.0.1/$PORT"
    eventually grep -q NOSRV haproxy.log
    same "$(table --log-format haproxy-tcp --strict -f time:day \
        --by ip,frontend,server,bytes_read haproxy.log)" '127.0.0.1=door=<NOSRV>=0=1'
}
