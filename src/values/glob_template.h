/* Matching a padded value against a glob. */
#ifndef PFCLI_VALUES_GLOB_TEMPLATE_H
#define PFCLI_VALUES_GLOB_TEMPLATE_H

#include "simd/primitives_template.h"
#include "values/glob.h"

static ALWAYS_INLINE bool piece_is_at(const struct glob_piece *piece, const uint8_t *at)
{
    for (size_t i = 0; i < piece->size; i++)
        if (!glob_atom_has(&piece->atoms[i], at[i]))
            return false;
    return true;
}

static ALWAYS_INLINE uint64_t piece_candidates(const struct glob_piece *piece, size_t atom_index,
                                               const uint8_t *at)
{
    const struct glob_atom *atom = &piece->atoms[atom_index];
    return atom->is_literal ? block_either(block_load(at + atom_index), atom->lower, atom->upper)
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

static bool glob_matches(const struct glob *glob, struct text value)
{
    const struct glob_piece *const end = glob->pieces + glob->piece_count;
    for (const struct glob_piece *piece = glob->pieces; piece < end; piece++) {
        struct text rest = value;
        for (; take_piece(piece, &rest); piece++)
            if (piece->is_last)
                return true;
        while (!piece->is_last)
            piece++;
    }
    return value.size == 0 && glob->takes_empty;
}

#endif
