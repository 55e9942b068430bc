#include <config.h>

#include "values/glob.h"

#include <stdlib.h>

#include "base/memory.h"

static uint8_t to_upper(uint8_t byte)
{
    return byte >= 'a' && byte <= 'z' ? (uint8_t)(byte - ('a' - 'A')) : byte;
}

static void admit(struct glob_atom *atom, uint8_t byte)
{
    const uint8_t cases[] = {to_lower(byte), to_upper(byte)};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        atom->members[cases[i] / 8] |= (uint8_t)(1U << cases[i] % 8);
}

static bool take_if(struct text *rest, uint8_t byte)
{
    if (rest->size == 0 || rest->data[0] != byte)
        return false;
    *rest = text_after(*rest, 1);
    return true;
}

static uint8_t take_literal(struct text *rest)
{
    if (rest->size > 1)
        take_if(rest, '\\');
    const uint8_t byte = rest->data[0];
    *rest = text_after(*rest, 1);
    return byte;
}

/* Takes nothing unless a closed set comes next. */
static bool take_set(struct text *pattern, struct glob_atom *atom)
{
    struct text rest = *pattern;
    struct glob_atom set = {0};
    if (!take_if(&rest, '['))
        return false;
    const bool is_negated = take_if(&rest, '!') || take_if(&rest, '^');
    do {
        if (rest.size == 0)
            return false;
        const uint8_t lowest = take_literal(&rest);
        const bool is_range = rest.size > 1 && rest.data[1] != ']' && take_if(&rest, '-');
        const uint8_t highest = is_range ? take_literal(&rest) : lowest;
        for (unsigned byte = lowest; byte <= highest; byte++)
            admit(&set, (uint8_t)byte);
    } while (!take_if(&rest, ']'));

    for (size_t i = 0; is_negated && i < sizeof set.members; i++)
        set.members[i] ^= UINT8_MAX;
    *atom = set;
    *pattern = rest;
    return true;
}

static struct glob_atom take_atom(struct text *rest)
{
    struct glob_atom atom = {0};
    if (take_if(rest, '?')) {
        memset(atom.members, UINT8_MAX, sizeof atom.members);
    } else if (!take_set(rest, &atom)) {
        const uint8_t byte = take_literal(rest);
        atom.mask = (uint8_t) ~(to_lower(byte) ^ to_upper(byte));
        atom.bits = byte & atom.mask;
        admit(&atom, byte);
    }
    return atom;
}

/* Values are trimmed, so blanks around an alternative could never match. */
static bool ends_alternative(struct text *rest)
{
    const struct text after_blanks = text_trim_start(*rest);
    if (after_blanks.size && after_blanks.data[0] != '|')
        return false;
    *rest = after_blanks;
    return true;
}

static void pack_word(struct glob_piece *piece)
{
    piece->is_word = piece->size <= sizeof piece->mask;
    for (size_t i = 0; i < min_size(piece->size, sizeof piece->mask); i++) {
        piece->mask |= (uint64_t)piece->atoms[i].mask << 8 * i;
        piece->bits |= (uint64_t)piece->atoms[i].bits << 8 * i;
        piece->is_word &= piece->atoms[i].mask != 0;
    }
}

struct glob glob_compile(struct text pattern)
{
    struct glob glob = {.atoms = memory_zeroed(pattern.size, sizeof *glob.atoms),
                        .pieces = memory_zeroed(pattern.size + 1, sizeof *glob.pieces)};
    struct glob_atom *next = glob.atoms;
    do {
        pattern = text_trim_start(pattern);
        struct glob_piece *piece = &glob.pieces[glob.piece_count++];
        *piece = (struct glob_piece){next, .is_first = true};
        while (!ends_alternative(&pattern)) {
            if (take_if(&pattern, '*')) {
                piece = &glob.pieces[glob.piece_count++];
                piece->atoms = next;
            } else {
                *next++ = take_atom(&pattern);
                piece->size++;
            }
        }
        piece->is_last = true;
        glob.takes_empty |= piece->is_first && piece->size == 1 && piece->atoms->bits == '-';
    } while (take_if(&pattern, '|'));
    for (size_t i = 0; i < glob.piece_count; i++)
        pack_word(&glob.pieces[i]);
    return glob;
}

void glob_free(struct glob *glob)
{
    free(glob->atoms);
    free(glob->pieces);
}
