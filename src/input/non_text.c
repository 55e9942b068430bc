#include <config.h>

#include "input/non_text.h"

#include "base/endian.h"
#include "codec/stream.h"
#include "input/magic.h"

enum {
    TAR_HEADER_SIZE = 512,
    TAR_CHECKSUM_AT = 148,
    TAR_CHECKSUM_SIZE = 8,
    LZMA_HEAD_SIZE = 14,
    ZIP_FIRST_NAME_AT = 30,
    ZIP_HEAD_SIZE = 64, /* shows enough of that name */

    /* This shows a sketch after a key of 60 KiB, and is less than a file's first block. */
    HEAD_MAX = 128 * 1024,
};

static const struct non_text zip = {"zip", "pipe its files in with `unzip -p FILE`", false};
static const struct non_text office = {"a spreadsheet or another office document",
                                       "save the sheet as CSV, and give --csv", false};
static const struct non_text lz4 = {"lz4", "pipe it through `lz4 -dc`", false};
static const struct non_text lzip = {"lzip", "pipe it through `lzip -dc`", false};
static const struct non_text lzma = {"lzma", "pipe it through `xz --format=lzma -dc`", false};
static const struct non_text compress = {"compress (.Z)", "pipe it through `gzip -dc`", false};
static const struct non_text parquet = {"Parquet",
                                        "give --csv, and pipe it in as CSV with `duckdb -c \"COPY "
                                        "(FROM read_parquet('FILE')) TO '/dev/stdout'\"`",
                                        false};
static const struct non_text tar = {
    "tar", "unpack it and name its files, or pipe them in with `tar -xOf FILE`", true};

#define SKETCH_REMEDY "`pfcli count` and `pfcli merge` are what read sketches"
static const struct non_text sketch = {"a sketch", SKETCH_REMEDY, false};
static const struct non_text keyed_sketches = {"a stream of sketches", SKETCH_REMEDY, false};

/* Letters alone could start a line of text, so each signature goes on to a control character. */
static const struct {
    const struct non_text *non_text;
    struct signature signature;
} signatures[] = {
    {&zip, SIGNATURE_BETWEEN("PK\x03\x04", "PK\x07\x08")},
    {&office, SIGNATURE("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")}, /* .xls */
    {&lz4, SIGNATURE("\x04\x22\x4d\x18")},
    {&lz4, SIGNATURE("\x02\x21\x4c\x18")}, /* its legacy frame */
    {&lzip, SIGNATURE("LZIP\x01")},
    {&compress, SIGNATURE("\x1f\x9d")},
    {&parquet, SIGNATURE("PAR1\x15")}, /* Thrift's mark for a first field that is an i32 */
    {&sketch, SIGNATURE_BETWEEN("HYLL\0\0\0\0", "HYLL\1\0\0\0")},
};

/* The checksum is what all dialects of tar share: the sum of the header's bytes, in octal, with
   spaces for its own. */
static bool is_tar(struct text head)
{
    if (head.size < TAR_HEADER_SIZE || !memchr(head.data, '\0', TAR_HEADER_SIZE))
        return false;
    const struct text field = {head.data + TAR_CHECKSUM_AT, TAR_CHECKSUM_SIZE};
    unsigned sum = TAR_CHECKSUM_SIZE * ' ';
    for (size_t i = 0; i < TAR_HEADER_SIZE; i++)
        if (i < TAR_CHECKSUM_AT || i >= TAR_CHECKSUM_AT + TAR_CHECKSUM_SIZE)
            sum += head.data[i];

    const struct text digits = text_trim_start(field);
    unsigned stated = 0;
    for (size_t i = 0; i < digits.size && digits.data[i] != '\0' && digits.data[i] != ' '; i++) {
        if (digits.data[i] < '0' || digits.data[i] > '7')
            return false;
        stated = stated * 8 + (unsigned)(digits.data[i] - '0');
    }
    return stated == sum;
}

/* lzma has no signature, so each field must hold what encoders write:

       properties | dictionary size, 4 bytes | text size, 8 bytes | 0, from the range coder */
static bool is_lzma(struct text head)
{
    if (head.size < LZMA_HEAD_SIZE || head.data[0] >= 9 * 5 * 5 || head.data[13] != 0)
        return false;
    const uint32_t dictionary = (uint32_t)load_le64(head.data + 1);
    const uint64_t size = load_le64(head.data + 5);
    if (dictionary < 4096)
        return false;
    const bool is_round =
        dictionary >> __builtin_ctz(dictionary) <= 3 || dictionary % (1024 * 1024) == 0;
    return is_round && (size == UINT64_MAX || (size > 0 && size < UINT64_C(1) << 38));
}

/* .xlsx and .ods are zip archives, and their writers differ in the member that they put first. */
static bool is_office_zip(struct text head)
{
    static const char *const members[] = {
        "[Content_Types].xml", "_rels/", "docProps/", "xl/", "mimetypeapplication/vnd.oasis.",
    };
    const struct text name = text_after(head, min_size(head.size, ZIP_FIRST_NAME_AT));
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (text_starts(name, members[i]))
            return true;
    return false;
}

static const struct non_text *judge_line(struct text line)
{
    struct text column;
    bool has_key = false;
    for (; text_split(&line, '\t', &column); has_key = true)
        continue;
    if (!stream_starts_with_sketch(column))
        return NULL;
    return has_key ? &keyed_sketches : &sketch;
}

static const struct non_text *judge_start(struct text head)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (magic_shared_size(&signatures[i].signature, head) == signatures[i].signature.size)
            return signatures[i].non_text == &zip && is_office_zip(head) ? &office
                                                                         : signatures[i].non_text;
    if (is_tar(head))
        return &tar;
    return is_lzma(head) ? &lzma : NULL;
}

/* Moves on through the first line, and returns whether it has ended. */
static bool follow_line(struct non_text_watch *watch)
{
    for (; watch->line_end < watch->head.size; watch->line_end++) {
        const uint8_t byte = watch->head.data[watch->line_end];
        if (byte != '\n' && byte != '\r' && byte != '\0')
            continue;
        if (watch->line_end > watch->line_start)
            return true;
        watch->line_start++;
    }
    return false;
}

const struct non_text *non_text_watch(struct non_text_watch *watch, struct text bytes,
                                      bool are_last)
{
    const struct non_text *found = NULL;
    /* Most inputs are cleared by their first piece, and the rest is not copied. */
    for (bool more = bytes.size || are_last; more && !watch->is_over; more = bytes.size) {
        const struct text piece = {bytes.data, min_size(bytes.size, TAR_HEADER_SIZE)};
        const bool start_was_judged = watch->head.size >= TAR_HEADER_SIZE;
        buffer_append(&watch->head, piece);
        bytes = text_after(bytes, piece.size);

        const struct text head = buffer_text(&watch->head);
        const bool is_final = (are_last && bytes.size == 0) || head.size >= HEAD_MAX;
        const bool has_line = follow_line(watch) || is_final;
        found = start_was_judged ? NULL : judge_start(head);
        if (found == &zip && head.size < ZIP_HEAD_SIZE && !is_final)
            found = NULL;
        if (!found && has_line)
            found = judge_line(
                text_after((struct text){head.data, watch->line_end}, watch->line_start));
        watch->is_over = found || is_final || (has_line && head.size >= TAR_HEADER_SIZE);
    }
    if (watch->is_over)
        non_text_watch_free(watch);
    return found;
}

void non_text_watch_free(struct non_text_watch *watch)
{
    buffer_free(&watch->head);
}
