/* Writes the benchmark's inputs to stdout, the same on every run.

   generate SHAPE BYTES         whole records of a shape, until BYTES are written
   generate members KEYS EACH   lines of "KEY ELEMENT", EACH for a key, no element twice */
#include <config.h>

#include "../unit/check.h"
#include "base/text.h"

enum {
    VISITORS = 2000000,
    READERS = 300000,
    PAGES = 20000,
    DAYS = 30
};

static uint64_t written;
static uint64_t wanted;
static uint64_t dice = 1;

static void put_byte(int byte)
{
    putchar_unlocked(byte);
    written++;
}

static void put(const char *string)
{
    for (; *string; string++)
        put_byte(*string);
}

static void put_digits(uint64_t number, unsigned base, size_t width)
{
    char digits[64];
    size_t count = 0;
    for (; number || count < width; number /= base)
        digits[count++] = "0123456789abcdefghijklmnopqrstuvwxyz"[number % base];
    while (count)
        put_byte(digits[--count]);
}

static void put_number(const char *prefix, uint64_t number, size_t width)
{
    put(prefix);
    put_digits(number, 10, width);
}

/* Low numbers are far likelier, as with pages and readers. */
static uint32_t skewed_below(uint32_t limit)
{
    return random_below(&dice, 1 + random_below(&dice, 1 + random_below(&dice, limit)));
}

/* Whatever belongs to one visitor is drawn from a generator seeded with the visitor's number. */

static void put_address(uint64_t visitor)
{
    const uint64_t bits = random_next(&visitor);
    for (int octet = 0; octet < 4; octet++)
        put_number(octet ? "." : "", bits >> 8 * octet & 255, 1);
}

static void put_uuid(uint64_t visitor)
{
    static const unsigned widths[] = {8, 4, 4, 4, 12};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        put(i ? "-" : "");
        put_digits(random_next(&visitor) >> (64 - 4 * widths[i]), 16, widths[i]);
    }
}

static void put_word(uint64_t *visitor, uint32_t shortest, uint32_t longest)
{
    for (uint32_t left = shortest + random_below(visitor, longest - shortest + 1); left; left--)
        put_byte('a' + (int)random_below(visitor, 26));
}

static void put_path(void)
{
    uint64_t page = skewed_below(PAGES);
    put_number("/articles/", page, 1);
    put("-");
    put_word(&page, 4, 24);
}

/* Time runs through November 2026 as the output grows. */
static void put_time(const char *before_day, const char *before_hour)
{
    const uint64_t second = written * DAYS * 86400 / (wanted + 1000);
    put_number(before_day, second / 86400 % DAYS + 1, 2);
    put_number(before_hour, second / 3600 % 24, 2);
    put_number(":", second / 60 % 60, 2);
    put_number(":", second % 60, 2);
}

static void put_agent(uint64_t reader)
{
    static const char *const agents[] = {
        "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/",
        "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 Safari/",
        "Mozilla/5.0 (Linux; Android 15) AppleWebKit/537.36 (KHTML, like Gecko) Mobile Chrome/",
        "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/",
    };
    if (reader % 11 == 0)
        put(reader % 2 ? "Mozilla/5.0 (compatible; +https://example.net/) ExampleBot/" : "Spider/");
    else
        put(agents[reader % COUNT_OF(agents)]);
    put_number("", 140 + random_below(&dice, 2), 1);
}

static void write_ipv4(void)
{
    put_address(random_below(&dice, VISITORS));
}

static void write_few_ipv4(void)
{
    put_address(random_below(&dice, 100000));
}

static void write_many_ipv4(void)
{
    put_address(random_below(&dice, 5000000));
}

static void write_uuid(void)
{
    put_uuid(random_below(&dice, VISITORS));
}

/* Mostly short, some of a few hundred bytes, in no order that a branch predictor could learn. */
static void write_mixed(void)
{
    uint64_t visitor = random_below(&dice, VISITORS);
    put_word(&visitor, 1, 8U << random_below(&visitor, 6));
}

static void write_crlf(void)
{
    uint64_t visitor = random_below(&dice, VISITORS);
    put_word(&visitor, 3, 9);
    put(".");
    put_word(&visitor, 3, 12);
    put("@example.com\r");
}

static void write_utf8(void)
{
    static const char *const syllables[] = {"ка", "ми", "ро", "ñu", "é",  "東", "京", "ße",
                                            "λο", "an", "ti", "ø",  "신", "ur", "ça", "ż"};
    uint64_t visitor = random_below(&dice, VISITORS);
    for (uint32_t left = 4 + random_below(&visitor, 6); left; left--)
        put(syllables[random_below(&visitor, COUNT_OF(syllables))]);
}

/* As `uniq -c` and database shells align them. */
static void write_indented(void)
{
    for (uint32_t left = random_below(&dice, 8); left; left--)
        put(" ");
    put_uuid(random_below(&dice, VISITORS));
}

static void write_url(void)
{
    uint64_t visitor = random_below(&dice, VISITORS);
    put("https://www.example.org");
    for (uint32_t left = 1 + random_below(&visitor, 4); left; left--) {
        put("/");
        put_word(&visitor, 2, 20);
    }
    if (random_below(&visitor, 4) == 0) {
        put("?ref=");
        put_word(&visitor, 10, 120);
    }
}

static void write_number(void)
{
    put_number("", random_below(&dice, VISITORS) * 499ULL, 1);
}

static void write_log(void)
{
    static const unsigned statuses[] = {200, 200, 200, 200, 200, 206, 304, 404};
    const uint32_t reader = skewed_below(READERS);
    put_address(reader);
    put_time(" - - [", "/Nov/2026:");
    put(" +0000] \"GET ");
    put_path();
    if (random_below(&dice, 4) == 0)
        put_number("?page=", random_below(&dice, 50), 1);
    put_number(" HTTP/1.1\" ", statuses[random_below(&dice, COUNT_OF(statuses))], 1);
    put_number(" ", random_below(&dice, 90000), 1);
    put(random_below(&dice, 3) ? " \"https://www.example.com/\" \"" : " \"-\" \"");
    put_agent(reader);
    put("\"");
}

#define ORDER_NAMES "Order,created,User ID,path,total,note"

static void write_csv(void)
{
    if (written == 0)
        put(ORDER_NAMES "\n");
    put_number("", written, 1);
    put_time(",2026-11-", " ");
    put(",");
    put_uuid(skewed_below(READERS));
    put(",");
    put_path();
    put_number(",", random_below(&dice, 500), 1);
    put(random_below(&dice, 8) ? ".00,paid" : ".50,\"late, said \"\"sorry\"\"\"");
}

static void write_wide_csv(void)
{
    if (written == 0)
        put(ORDER_NAMES ",country,status,quantity,price,session,device\n");
    write_csv();
    put_number(",C", random_below(&dice, 50), 1);
    put_number(",20", random_below(&dice, 7), 1);
    put_number(",", random_below(&dice, 20), 1);
    put_number(",", random_below(&dice, 9000), 1);
    put_number(",s", random_below(&dice, 1000000), 1);
    put_number(",device-", random_below(&dice, 300), 1);
}

/* Twelve columns, in which most users occur once, and keys have 2, 190 and 20,000 values. */
static void write_orders(void)
{
    if (written == 0)
        put("order,created,user,plan,country,page,total,status,quantity,session,device,note\n");
    const uint64_t second = written * DAYS * 86400 / (wanted + 1000);
    put_number("", written, 1);
    put_number(",", second / 86400 + 1, 2);
    put_number("/11/2026 ", second / 3600 % 24, 2);
    put_number(":", second / 60 % 60, 2);
    put_number(":", second % 60, 2);
    put(",");
    put_uuid(random_below(&dice, 5000000));
    put(random_below(&dice, 4) ? ",free" : ",team");
    put_number(",C", skewed_below(190), 1);
    put(",");
    put_path();
    put_number(",", random_below(&dice, 500), 1);
    put_number(".00,20", random_below(&dice, 7), 1);
    put_number(",", random_below(&dice, 20), 1);
    put_number(",s", random_below(&dice, 1000000), 1);
    put_number(",device-", random_below(&dice, 300), 1);
    put(random_below(&dice, 8) ? ",paid" : ",\"late, said \"\"sorry\"\"\"");
}

static void write_json(void)
{
    const uint32_t reader = skewed_below(READERS);
    put_time("{\"ts\":\"2026-11-", "T");
    put("Z\",\"path\":\"");
    put_path();
    put_number("\",\"bytes\":", random_below(&dice, 90000), 1);
    put(",\"client\":{\"ip\":\"");
    put_address(reader);
    put("\",\"mobile\":false},\"user\":\"");
    put_uuid(reader);
    put("\"}");
}

static void write_members(uint64_t keys, uint64_t each)
{
    for (uint64_t element = 0; element < keys * each; element++) {
        put_number("k", element / each, 1);
        put_number(" ", element, 1);
        put_byte('\n');
    }
}

static bool write_shape(const char *name)
{
    static const struct {
        const char *name;
        void (*write)(void);
    } shapes[] = {
        {"ipv4", write_ipv4},     {"uuid", write_uuid},         {"mixed", write_mixed},
        {"crlf", write_crlf},     {"number", write_number},     {"log", write_log},
        {"csv", write_csv},       {"csv.wide", write_wide_csv}, {"json", write_json},
        {"orders", write_orders}, {"utf8", write_utf8},         {"indented", write_indented},
        {"url", write_url},       {"ipv4.few", write_few_ipv4}, {"ipv4.many", write_many_ipv4},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (strcmp(name, shapes[i].name) != 0)
            continue;
        while (written < wanted) {
            shapes[i].write();
            put_byte('\n');
        }
        return true;
    }
    return false;
}

int main(int argc, char **argv)
{
    /* Linux caches a file in folios as large as the writes, up to 2 MiB. */
    static char buffer[1 << 21];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    if (argc > 2)
        wanted = strtoull(argv[2], NULL, 10);

    if (argc == 4 && strcmp(argv[1], "members") == 0) {
        write_members(wanted, strtoull(argv[3], NULL, 10));
    } else if (argc != 3 || !write_shape(argv[1])) {
        fputs("usage: generate SHAPE BYTES | generate members KEYS EACH\n", stderr);
        return 2;
    }
    CHECK(!ferror(stdout) && fclose(stdout) == 0);
    return 0;
}
