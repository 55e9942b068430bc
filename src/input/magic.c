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

struct magic {
    const struct wrapping *wrapping;
    struct signature signature;
};

static const struct magic magics[] = {
    {&gzip, SIGNATURE("\x1f\x8b")},
    {&zstd, SIGNATURE("\x28\xb5\x2f\xfd")},
    {&zstd, SIGNATURE_BETWEEN("\x50\x2a\x4d\x18", "\x5f\x2a\x4d\x18")}, /* a skippable frame */
    {&xz, SIGNATURE("\xfd\x37\x7a\x58\x5a\x00")},
    {&bzip2, SIGNATURE_BETWEEN("BZh11AY&SY", "BZh91AY&SY")},
    {&bzip2, SIGNATURE_BETWEEN("BZh1\x17rE8P\x90", "BZh9\x17rE8P\x90")}, /* an empty stream */
    {&utf16, SIGNATURE("\xff\xfe")},
    {&utf16, SIGNATURE("\xfe\xff")},
};

size_t magic_shared_size(const struct signature *signature, struct text head)
{
    size_t same = 0;
    while (same < min_size(head.size, signature->size) &&
           head.data[same] >= signature->lowest[same] &&
           head.data[same] <= signature->highest[same])
        same++;
    return same;
}

bool magic_recognise(struct text head, const struct wrapping **found)
{
    bool certain = true;
    *found = NULL;
    for (const struct magic *magic = magics; magic < magics + COUNT_OF(magics); magic++) {
        const size_t same = magic_shared_size(&magic->signature, head);
        if (same == magic->signature.size) {
            *found = magic->wrapping;
            return true;
        }
        certain &= same < head.size;
    }
    return certain;
}
