#ifndef PFCLI_CODEC_FORMAT_H
#define PFCLI_CODEC_FORMAT_H

enum sketch_format {
    FORMAT_UNSET,
    FORMAT_ASCII,
    FORMAT_REDIS,
    FORMAT_TAGGED,
};

#endif
