#ifndef PFCLI_CODEC_FORMAT_H
#define PFCLI_CODEC_FORMAT_H

enum sketch_format {
    FORMAT_UNSET,
    FORMAT_ASCII,
    FORMAT_REDIS,
    FORMAT_TAGGED,
};

static inline const char *sketch_format_name(enum sketch_format format)
{
    return format == FORMAT_ASCII ? "ascii" : format == FORMAT_REDIS ? "redis" : "tagged";
}

#endif
