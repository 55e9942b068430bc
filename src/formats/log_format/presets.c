/* The formats that vendors fix. */
#include <config.h>

#include "formats/log_format/plan.h"

#include <assert.h>
#include <pthread.h>

/* Vendors add fields at the end, so each format ends with the space before the next one. */
struct preset {
    const char *name;
    const char *last_required; /* the last variable that logs of all ages have */
    const char *format;
    bool has_prefix;
    bool has_absolute_urls;
    bool has_optional_quotes;
    bool has_unmarked_utc;
    bool may_be_cut;
};

static const struct preset presets[] = {
    {"alb", "http_user_agent",
     "$type $time_iso8601 $elb $remote_addr:$remote_port $target $request_processing_time "
     "$target_processing_time $response_processing_time $status $target_status_code "
     "$received_bytes $sent_bytes \"$request\" \"$http_user_agent\" $ssl_cipher $ssl_protocol "
     "$target_group_arn \"$trace_id\" \"$domain_name\" \"$chosen_cert_arn\" $matched_rule_priority "
     "$request_creation_time \"$actions_executed\" \"$redirect_url\" \"$error_reason\" "
     "\"$target_list\" \"$target_status_code_list\" \"$classification\" "
     "\"$classification_reason\" $conn_trace_id ",
     .has_absolute_urls = true},
    {"elb", "request",
     "$time_iso8601 $elb $remote_addr:$remote_port $backend $request_processing_time "
     "$backend_processing_time $response_processing_time $status $backend_status_code "
     "$received_bytes $sent_bytes \"$request\" \"$http_user_agent\" $ssl_cipher $ssl_protocol ",
     .has_absolute_urls = true},
    {"nlb", "domain_name",
     "$type $version $time_iso8601 $elb $listener $remote_addr:$remote_port $destination "
     "$connection_time $tls_handshake_time $received_bytes $sent_bytes $incoming_tls_alert "
     "$chosen_cert_arn $chosen_cert_serial $tls_cipher $tls_protocol_version $tls_keyexchange "
     "$domain_name $alpn_fe_protocol $alpn_be_protocol $alpn_client_preference_list "
     "$tls_connection_creation_time ",
     .has_unmarked_utc = true},
    {"s3", "http_user_agent",
     "$bucket_owner $bucket [$time_local] $remote_addr $remote_user $request_id $operation $key "
     "$request $status $error_code $bytes_sent $object_size $total_time $turn_around_time "
     "$http_referer $http_user_agent $version_id $host_id $signature_version $ssl_cipher "
     "$authentication_type $host $ssl_protocol $access_point_arn $acl_required ",
     .has_optional_quotes = true},
    {"haproxy", "request",
     "$remote_addr:$remote_port [$request_date] $frontend $backend/$server "
     "$receive_time/$queue_time/$connect_time/$response_time/$active_time $status $bytes_read "
     "$request_cookie $response_cookie $termination_state "
     "$actconn/$feconn/$beconn/$srv_conn/$retries $srv_queue/$backend_queue "
     "$captured_headers\"$request\" ",
     .has_prefix = true, .has_absolute_urls = true, .may_be_cut = true},
    {"haproxy-tcp", "backend_queue",
     "$remote_addr:$remote_port [$request_date] $frontend $backend/$server "
     "$queue_time/$connect_time/$total_time $bytes_read $termination_state "
     "$actconn/$feconn/$beconn/$srv_conn/$retries $srv_queue/$backend_queue ",
     .has_prefix = true},
};

bool layout_read_preset(struct layout *layout, const char *name)
{
    const struct preset *preset = presets;
    while (!text_equal_caseless(text_of(name), text_of(preset->name)))
        if (++preset == presets + COUNT_OF(presets))
            return false;
    struct error unused;
    layout_read_nginx(layout, text_of(preset->format), &unused);
    layout->has_prefix = preset->has_prefix;
    layout->has_absolute_urls = preset->has_absolute_urls;
    layout->may_be_cut = preset->may_be_cut;
    for (size_t i = 0; i < layout->count; i++) {
        struct variable *variable = &layout->variables[i];
        if (preset->has_optional_quotes &&
            (variable->shape == SHAPE_REQUEST || variable->shape == SHAPE_PROSE ||
             variable_is(variable, "http_referer")))
            variable->shape = SHAPE_QUOTED_OR_DASH;
        else if (variable->shape == SHAPE_TEXT && !variable_is(variable, "captured_headers"))
            variable->shape = SHAPE_WORD;
        variable->is_unmarked_utc =
            preset->has_unmarked_utc && (variable_is(variable, "time_iso8601") ||
                                         variable_is(variable, "tls_connection_creation_time"));
        if (variable_is(variable, preset->last_required))
            layout->required = i + 1;
    }
    assert(layout->required > 0);
    return true;
}

/* A guess asks about hundreds of lines in each input, so these are compiled once and kept. */
static struct layout compiled[COUNT_OF(presets)];

static void compile_all(void)
{
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        struct error error;
        const bool is_valid = layout_compile(&compiled[i], presets[i].name, &error);
        assert(is_valid);
        (void)is_valid;
    }
}

const char *layout_fitting_preset(struct text line)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (line.size == 0)
        return NULL;
    pthread_once(&once, compile_all);
    struct arena padded = {0};
    line = arena_copy(&padded, line);
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(presets) && !name; i++)
        if (KERNEL(log_format_fits)(&compiled[i], line))
            name = presets[i].name;
    arena_free(&padded);
    return name;
}
