#!/usr/bin/env bats
# Access logs as the real nginx and Apache write them.

load helpers
load reading

export LC_ALL=C

teardown() {
    [[ ${server_pid-} ]] || return 0
    kill "$server_pid"
    wait "$server_pid"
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
    log_format full '$host $http_x_client - $remote_user [$time_local] "$request" $status '
        '$body_bytes_sent "$http_referer" "$http_user_agent" "$http_x_forwarded_for" $request_time';
    log_format json escape=json '$host $http_x_client - $remote_user [$time_local] "$request" '
        '$status $body_bytes_sent "$http_referer" "$http_user_agent" "$http_x_forwarded_for"';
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

@test "an access log's fields are what was sent to nginx" {
    local field
    start_nginx
    generate nginx_client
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

start_apache() {
    need apache2 python3
    local module modules=/usr/lib/apache2/modules
    [[ -d $modules ]] || skip "Apache's modules are not in $modules"
    PORT=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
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
CustomLog vhost.log "%v:%p %{X-Client}i %l %u %t \"%r\" %>s %b \"-\" \"-\" \"%{X-Forwarded-For}i\""
CustomLog port.log "%a:%{remote}p %l %u %t \"%r\" %>s %b"
EOF_CONF
    apache2 -d "$PWD" -f apache.conf -X 3>&- &
    server_pid=$!
    eventually test -s apache.pid
}

# visit CURL-OPTION...: with and without an address and a user, numbered in the path.
visit() {
    need curl
    local get=(curl --silent --output /dev/null --noproxy '*' "${@:2}")
    "${get[@]}" "$1/1" -H 'X-Client: 192.0.2.1' -u 'ann lee:x' -H 'X-Forwarded-For: [::1]:80'
    "${get[@]}" "$1/2" -H 'X-Client: 192.0.2.2:4000' -H 'X-Forwarded-For: unknown, 192.0.2.7'
    "${get[@]}" "$1/3" -u bob:x
    "${get[@]}" "$1/4"
}

has_four_lines() {
    (($(wc -l <"$1") == 4))
}

# clients LOG VHOST
clients() {
    eventually has_four_lines "$1"
    same "$(table --log --strict -f path --by path,vhost,ip,user,forwarded "$1")" \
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
    eventually has_four_lines port.log
    same "$(table --log --strict -f path --by ip port.log)" 127.0.0.1=4
}
