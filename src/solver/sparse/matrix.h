/* A sparse symmetric positive definite matrix of 6x6 blocks, in lanes.
 *
 * Its nodes are numbered in the order of elimination. Each has a block on the diagonal, and a
 * column of entries below it, which includes the fill. */
#pragma once

#include "solver/sparse/branches.h"
#include "solver/sparse/six.h"

/* An exact constraint that takes the place of a node's only entry. With each unknown x as a linear
 * part u and an angular part w, it is
 *
 *     u + w x lever = parent's u + parent's w x parent_lever + jump.
 *
 * The parent may be past the last node of the matrix, and its x is then zero. */
typedef struct {
    uint32_t parent;
    const wv *lever, *parent_lever;
    const ws *coupling; /* the entry between the two angular parts, negated, or NULL for none */
    wv jump;
    wv multiplier; /* what a solve finds that it adds to the node's right-hand side */
} sparse_pin;

typedef struct {
    lane_velocity x;  /* the right-hand side, and after a solve the answer */
    spatial diagonal; /* after factoring, its coupling is reduced */
    wldl factors[2];
    sparse_pin *pin; /* or NULL */
    /* 0 for each unknown that is held at zero, and 1 for the others; or NULL. A pinned node's
     * linear part is the pin's to hold. */
    const lane_velocity *free;
} sparse_node;

SN_INLINE wldl factor_part(const sparse_node *node, ws part, bool angular) {
    if (!node->free) return ws_factor(part);
    return ws_factor_free(part, angular ? node->free->angular : node->free->linear);
}

typedef struct {
    uint32_t size;
    const uint32_t *column_starts, *rows;
    sparse_node *nodes;
    six_by_six *entries;
    bool *filled;  /* by entry: else it is zero in every lane, and its memory is not read */
    bool *changed; /* by node: else it keeps its factor, and takes nothing from its descendants */
} sparse_matrix;

SN_INLINE void clear_column(const sparse_matrix *m, uint32_t node) {
    for (uint32_t i = m->column_starts[node]; i < m->column_starts[node + 1]; i++)
        m->filled[i] = false;
}

/* A node's factor depends on all its descendants in the elimination tree. Its parent there is the
 * row of its first entry. */
static inline void spread_changes(const sparse_matrix *m) {
    for (uint32_t node = 0; node < m->size; node++)
        if (m->changed[node] && m->column_starts[node] < m->column_starts[node + 1])
            m->changed[m->rows[m->column_starts[node]]] = true;
}

/* An entry that is not filled reads as zero. */
SN_INLINE void take_from_column(six *to, bool filled, column taken) {
    store_column(to, column_sub(filled ? load_column(to) : column_of(zero()), taken));
}

/* Takes a block from an entry, given as its upper and its lower pair of 3x3 parts. */
SN_INLINE void take_from_entry(const sparse_matrix *m, uint32_t entry, const wmat upper[2],
                               const wmat lower[2]) {
    bool filled = m->filled[entry];
    for (size_t half = 0; half < 2; half++) {
        six *to = m->entries[entry].columns + 3 * half;
        take_from_column(to, filled, stack(upper[half].x, lower[half].x));
        take_from_column(to + 1, filled, stack(upper[half].y, lower[half].y));
        take_from_column(to + 2, filled, stack(upper[half].z, lower[half].z));
    }
    m->filled[entry] = true;
}

SN_INLINE sn_turn whole_turn(const sparse_matrix *m, uint32_t node) {
    return (sn_turn){node, true, m->column_starts[node], m->column_starts[node + 1], node};
}
