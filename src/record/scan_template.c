/* The loops over records. Compiled once for each instruction set. */
#include <config.h>

#include "formats/csv/scan_template.h"
#include "formats/delimited/scan_template.h"
#include "formats/json/scan_template.h"
#include "formats/log/scan_template.h"
#include "lines/split.h"
#include "record/elements_template.h"

enum line_format {
    BLANK_SEPARATED,
    DELIMITED,
    ACCESS_LOG,
    JSON_LINES,
};

static ALWAYS_INLINE bool scan_line(struct scanner *scanner, enum line_format format,
                                    struct span line)
{
    const char *flaw = NULL;
    scanner->scratch.size = 0;
    if (format == ACCESS_LOG)
        flaw = split_log(scanner, line);
    else if (format == JSON_LINES)
        flaw = split_json(scanner, line);
    else
        split_delimited(scanner, format == DELIMITED ? MARK_DELIMITERS : MARK_BLANKS, line);
    if (format == JSON_LINES && !flaw && UNLIKELY(scanner->json_lists))
        return select_despite_lists(scanner, line, scanner->json_lists);
    return UNLIKELY(flaw) ? scanner_skip(scanner, line, SKIP_MALFORMED, text_of(flaw))
                          : select_record(scanner, line);
}

static ALWAYS_INLINE bool scan_each_line(struct scanner *scanner, enum line_format format)
{
    const enum line_rule rule = scanner->selection->line_rule;
    struct tally *tally = &scanner->result->tally;
    /* A blank may be the delimiter. */
    struct line_cursor cursor = {scanner->text, rule, .trim = format != DELIMITED};
    size_t line_bytes = 0;
    while (cursor.position < cursor.text.size) {
        struct span *const lines = scanner->records;
        const size_t count = KERNEL(split_lines)(&cursor, lines);
        tally->lines += count;
        tally->records += count;
        for (size_t i = 0; i < count; i++) {
            line_bytes += lines[i].end - lines[i].start;
            if (!scan_line(scanner, format, lines[i]))
                return false;
        }
    }
    /* Most text has one byte between any two lines, and then needs no pass to count them. */
    if (rule == LINES_TEXT && line_bytes + tally->lines != cursor.text.size)
        tally->lines = KERNEL(count_lines)(cursor.text);
    return true;
}

bool KERNEL(scan_lines)(struct scanner *scanner)
{
    const struct selection *selection = scanner->selection;
    if (selection->format == RECORD_LOG)
        return scan_each_line(scanner, ACCESS_LOG);
    if (selection->format == RECORD_JSON) {
        scanner->json_odd_brace = 0;
        return scan_each_line(scanner, JSON_LINES);
    }
    return selection->has_delimiter ? scan_each_line(scanner, DELIMITED)
                                    : scan_each_line(scanner, BLANK_SEPARATED);
}
