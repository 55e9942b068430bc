/* Matching padded values against a glob. */
#ifndef PFCLI_VALUES_GLOB_TEMPLATE_H
#define PFCLI_VALUES_GLOB_TEMPLATE_H

#include "simd/primitives_template.h"
#include "values/glob.h"

static ALWAYS_INLINE bool piece_may_be_at(const struct glob_piece *piece, const uint8_t *at)
{
    return (load_le64(at) & piece->mask) == piece->bits;
}

static ALWAYS_INLINE bool piece_is_at(const struct glob_piece *piece, const uint8_t *at)
{
    if (piece->is_word)
        return piece_may_be_at(piece, at);
    for (size_t i = 0; i < piece->size; i++)
        if (!glob_atom_has(&piece->atoms[i], at[i]))
            return false;
    return true;
}

static ALWAYS_INLINE uint64_t piece_candidates(const struct glob_piece *piece, size_t atom_index,
                                               const uint8_t *at)
{
    const struct glob_atom *atom = &piece->atoms[atom_index];
    return atom->mask ? block_either(block_load(at + atom_index), atom->bits,
                                     atom->bits | (uint8_t)~atom->mask)
                      : UINT64_MAX;
}

/* Moves `rest`, which is no shorter than the piece, past the piece's first occurrence. */
static ALWAYS_INLINE bool skip_to_piece(const struct glob_piece *piece, struct text *rest)
{
    const size_t places = rest->size - piece->size + 1;
    for (size_t base = 0; base < places; base += BLOCK_SIZE) {
        const uint8_t *at = rest->data + base;
        uint64_t found = mask_below(places - base) & piece_candidates(piece, 0, at) &
                         piece_candidates(piece, piece->size / 2, at) &
                         piece_candidates(piece, piece->size - 1, at);
        for (; found; found = mask_without_first(found)) {
            if (piece_is_at(piece, at + mask_first(found))) {
                *rest = text_after(*rest, base + mask_first(found) + piece->size);
                return true;
            }
        }
    }
    return false;
}

/* The earliest place always leaves the most for the later pieces, so nothing is tried twice. */
static ALWAYS_INLINE bool take_piece(const struct glob_piece *piece, struct text *rest)
{
    if (rest->size < piece->size)
        return false;
    if (piece->is_last)
        return (!piece->is_first || rest->size == piece->size) &&
               piece_is_at(piece, rest->data + rest->size - piece->size);
    if (piece->size == 0)
        return true;
    if (!piece->is_first)
        return skip_to_piece(piece, rest);
    *rest = text_after(*rest, piece->size);
    return piece_is_at(piece, rest->data - piece->size);
}

static bool alternative_matches(const struct glob_piece *piece, struct text value)
{
    for (; take_piece(piece, &value); piece++)
        if (piece->is_last)
            return true;
    return false;
}

static ALWAYS_INLINE bytes atom_may_be_at(struct glob_atom atom, const uint8_t *at)
{
    return (bytes)((bytes_load(at) & atom.mask) == atom.bits);
}

/* For an alternative with a piece between stars. Most values lack three of its atoms at the right
   distances, which a test without branches shows. That test may be fooled by the padding. */
static void match_by_inner_piece(const struct glob_piece *first, const struct text *values,
                                 size_t count, bool *matches)
{
    const size_t last = first[1].size - 1;
    const struct glob_atom probes[] = {first[1].atoms[0], first[1].atoms[last / 2],
                                       first[1].atoms[last]};
    for (size_t i = 0; i < count; i++) {
        bytes found = {0};
        for (size_t base = 0; base + last < values[i].size; base += TEXT_PADDING) {
#pragma GCC unroll 8
            for (size_t part = 0; part < TEXT_PADDING; part += sizeof(bytes)) {
                const uint8_t *at = values[i].data + base + part;
                found |= atom_may_be_at(probes[0], at) & atom_may_be_at(probes[1], at + last / 2) &
                         atom_may_be_at(probes[2], at + last);
            }
        }
        if (UNLIKELY(bytes_any(found)) && !matches[i])
            matches[i] = alternative_matches(first, values[i]);
    }
}

/* For any alternative. Its first word decides those such as `304` and `2*`. */
static void match_by_start(const struct glob_piece *first, const struct text *values, size_t count,
                           bool *matches)
{
    const struct glob_piece start = *first;
    const bool is_decided =
        start.is_word && (start.is_last || (first[1].is_last && !first[1].size));
    const size_t most_extra = start.is_last ? 0 : SIZE_MAX / 2;
    for (size_t i = 0; i < count; i++) {
        const bool starts =
            (values[i].size - start.size <= most_extra) & piece_may_be_at(&start, values[i].data);
        matches[i] |= is_decided ? starts : starts && alternative_matches(first, values[i]);
    }
}

/* Says of each value whether it matches. */
static void glob_match(const struct glob *glob, const struct text *values, size_t count,
                       bool *matches)
{
    for (size_t i = 0; i < count; i++)
        matches[i] = glob->takes_empty && values[i].size == 0;
    for (size_t i = 0; i < glob->piece_count; i++) {
        const struct glob_piece *piece = &glob->pieces[i];
        if (!piece->is_first)
            continue;
        if (piece->size == 0 && !piece->is_last && !piece[1].is_last && piece[1].size)
            match_by_inner_piece(piece, values, count, matches);
        else
            match_by_start(piece, values, count, matches);
    }
}

#endif
