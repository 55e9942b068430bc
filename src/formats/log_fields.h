/* The fields of --log, which --log-format has too. Their names are format_log.field_names. */
#ifndef PFCLI_FORMATS_LOG_FIELDS_H
#define PFCLI_FORMATS_LOG_FIELDS_H

/* In the order of a line. */
enum log_field {
    LOG_VHOST,
    LOG_IP,
    LOG_USER,
    LOG_TIME,
    LOG_METHOD,
    LOG_URL,
    LOG_PATH,
    LOG_STATUS,
    LOG_REFERER,
    LOG_AGENT,
    LOG_FORWARDED,
    LOG_FIELD_COUNT,
};

#endif
