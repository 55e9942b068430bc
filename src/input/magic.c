#include <config.h>

#include "input/magic.h"

#define LEFT_OUT(library, command)                                                                 \
    .refusal = "this pfcli was built without " library "; pipe it through `" command "`"

static const struct wrapping gzip = {.name = "gzip", .decoder = &decoder_gzip};
static const struct wrapping utf16 = {"UTF-16", &decoder_utf16, .is_charset = true};

#ifdef HAVE_ZSTD
static const struct wrapping zstd = {.name = "zstd", .decoder = &decoder_zstd};
#else
static const struct wrapping zstd = {"zstd", LEFT_OUT("libzstd", "zstd -dc")};
#endif

#ifdef HAVE_LZMA
static const struct wrapping xz = {.name = "xz", .decoder = &decoder_xz};
#else
static const struct wrapping xz = {"xz", LEFT_OUT("liblzma", "xz -dc")};
#endif

#ifdef HAVE_BZ2
static const struct wrapping bzip2 = {.name = "bzip2", .decoder = &decoder_bzip2};
#else
static const struct wrapping bzip2 = {"bzip2", LEFT_OUT("libbz2", "bzip2 -dc")};
#endif

static const struct wrapping zip = {
    "zip", .refusal = "pipe it through `unzip -p`, or save a spreadsheet as CSV"};
static const struct wrapping lz4 = {"lz4", .refusal = "pipe it through `lz4 -dc`"};
static const struct wrapping sketch = {
    "a sketch", .refusal = "`pfcli count` and `pfcli merge` are what read sketches"};

/* Each byte lies between its lowest and its highest value. */
struct magic {
    const struct wrapping *wrapping;
    size_t size;
    uint8_t lowest[MAGIC_MAX + 1];
    uint8_t highest[MAGIC_MAX + 1];
};

#define BETWEEN(lowest, highest) sizeof(lowest) - 1, lowest, highest
#define EXACTLY(bytes) BETWEEN(bytes, bytes)

static const struct magic magics[] = {
    {&gzip, EXACTLY("\x1f\x8b")},
    {&zstd, EXACTLY("\x28\xb5\x2f\xfd")},
    {&zstd, BETWEEN("\x50\x2a\x4d\x18", "\x5f\x2a\x4d\x18")}, /* a skippable frame */
    {&xz, EXACTLY("\xfd\x37\x7a\x58\x5a\x00")},
    {&bzip2, BETWEEN("BZh11AY&SY", "BZh91AY&SY")},
    {&bzip2, BETWEEN("BZh1\x17rE8P\x90", "BZh9\x17rE8P\x90")}, /* an empty stream */
    {&utf16, EXACTLY("\xff\xfe")},
    {&utf16, EXACTLY("\xfe\xff")},
    {&zip, BETWEEN("PK\x03\x04", "PK\x07\x08")},
    {&lz4, EXACTLY("\x04\x22\x4d\x18")},
    {&lz4, EXACTLY("\x02\x21\x4c\x18")}, /* its legacy frame */
    {&sketch, EXACTLY("HYLLs")},
    {&sketch, EXACTLY("HYLLd")},
    {&sketch, BETWEEN("HYLL\x00", "HYLL\x01")},
};

bool magic_recognise(struct text head, const struct wrapping **found)
{
    bool certain = true;
    *found = NULL;
    for (const struct magic *magic = magics; magic < magics + COUNT_OF(magics); magic++) {
        size_t same = 0;
        while (same < min_size(head.size, magic->size) && head.data[same] >= magic->lowest[same] &&
               head.data[same] <= magic->highest[same])
            same++;
        if (same == magic->size) {
            *found = magic->wrapping;
            return true;
        }
        certain &= same < head.size;
    }
    return certain;
}
