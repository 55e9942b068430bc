#ifndef PFCLI_FORMATS_LOGFMT_SCAN_H
#define PFCLI_FORMATS_LOGFMT_SCAN_H

#include "record/records.h"

static inline bool logfmt_is_key_byte(uint8_t byte)
{
    return byte > ' ' && byte != '=' && byte != '"';
}

bool logfmt_scan(struct records *records);
KERNEL_VARIANTS(logfmt_scan);

#endif
