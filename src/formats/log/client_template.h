/* Who made a request: the words before the time in an access log's line.

   Usually they are `[vhost] address ident user`, with a dash for the ident. An address or a user
   that is not known is a dash too, or under nginx's escape=json nothing at all. */
#ifndef PFCLI_FORMATS_LOG_CLIENT_TEMPLATE_H
#define PFCLI_FORMATS_LOG_CLIENT_TEMPLATE_H

#include "formats/log_values_template.h"

struct log_client {
    struct span vhost;
    struct span address; /* perhaps a list of them */
    struct span user;
};

static enum address_kind log_address_kind(const uint8_t *text, struct span list)
{
    uint8_t room[ADDRESS_ROOM];
    return log_read_address(text, list, room).kind;
}

static bool log_is_numeric(const uint8_t *text, struct span list)
{
    const enum address_kind kind = log_address_kind(text, list);
    return kind == ADDRESS_NUMERIC || kind == ADDRESS_WITH_PORT;
}

/* The first word from `from` on, which is empty if none is left. */
static struct span next_word(const uint8_t *text, uint32_t from, uint32_t end)
{
    while (from < end && text[from] == ' ')
        from++;
    return (struct span){from, find_byte(text, from, end, ' ')};
}

static bool is_lone_dash(const uint8_t *text, struct span word)
{
    return text_is_dash(span_text(text, word));
}

/* A word, or a list of addresses such as `192.0.2.1, 10.0.0.1`. */
static struct span next_list(const uint8_t *text, uint32_t from, uint32_t end)
{
    struct span list = next_word(text, from, end);
    while (list.end + 1 < end &&
           (text[list.end - 1] == ',' || (text[list.end + 1] == ',' && !is_lone_dash(text, list))))
        list.end = next_word(text, list.end, end).end;
    return list;
}

/* `address - user`, or else `vhost - - user` with no address. A host is usually logged with its
   port, and a client is not. */
static struct log_client log_client_of_one_word(const uint8_t *text, struct span word,
                                                struct span dash, uint32_t end)
{
    const struct span none = {word.start, word.start};
    const struct span next = next_word(text, dash.end, end);
    const bool has_gap = dash.start > word.end + 1;
    const bool has_spare_dash = is_lone_dash(text, next) && next.end + 1 < end;
    if ((has_gap || has_spare_dash) && log_address_kind(text, word) != ADDRESS_NUMERIC)
        return (struct log_client){word, none, {has_gap ? dash.end : next.end, end}};
    return (struct log_client){none, word, {dash.end, end}};
}

/* With a real ident or with none, only the words themselves tell which is the address. */
static struct log_client log_client_without_dash(const uint8_t *text, struct span first,
                                                 uint32_t end)
{
    const struct span second = next_list(text, first.end, end);
    if (log_address_kind(text, first) != ADDRESS_NUMERIC && log_is_numeric(text, second))
        return (struct log_client){first, second, {next_word(text, second.end, end).end, end}};
    return (struct log_client){{first.start, first.start}, first, {second.end, end}};
}

/* The head ends with the space before the time. */
static struct log_client log_find_client(const uint8_t *text, struct span head)
{
    const struct span none = {head.start, head.start};
    const struct span first = next_list(text, head.start, head.end);
    struct span dash = next_list(text, first.end, head.end);
    if (is_lone_dash(text, first))
        return (struct log_client){
            none, none, {is_lone_dash(text, dash) ? dash.end : first.end, head.end}};
    if (is_lone_dash(text, dash))
        return log_client_of_one_word(text, first, dash, head.end);

    struct log_client client = {none, first, none};
    while (dash.start < dash.end && !is_lone_dash(text, dash)) {
        client = (struct log_client){client.address, dash, none};
        dash = next_list(text, dash.end, head.end);
    }
    /* A dash that the time follows at once is the user. */
    if (dash.end + 1 >= head.end)
        return log_client_without_dash(text, first, head.end);
    client.user = (struct span){dash.end, head.end};
    if (log_address_kind(text, client.address) == ADDRESS_NAME &&
        log_address_kind(text, client.vhost) == ADDRESS_NUMERIC)
        return (struct log_client){client.address, client.vhost, client.user};
    return client;
}

#endif
