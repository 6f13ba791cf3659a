/* Factors a sparse matrix as L D L^T, and solves with it, one turn at a time: see branches.h. Each
 * entry E below a node ends as E L^-T, with the L of that node's own block. */
#pragma once

#include "solver/sparse/pins.h"
#include "solver/sparse/products.h"

/* Does wldl_forward to three columns at once. */
SN_INLINE void reduce_three(six *first, wv lower) {
    column x = load_column(first), y = column_sub(load_column(first + 1), column_scale(x, lower.x));
    store_column(first + 1, y);
    store_column(first + 2, column_sub(column_sub(load_column(first + 2), column_scale(x, lower.y)),
                                       column_scale(y, lower.z)));
}

SN_INLINE void reduce_entry(const sparse_node *node, six_by_six *entry) {
    reduce_three(entry->columns, node->factors[0].lower);
    wmat rows = wmat_transpose(node->diagonal.coupling);
    const wv weights[3] = {rows.x, rows.y, rows.z};
    for (int c = 0; c < 3; c++) {
        wv by = wv_mul(weights[c], node->factors[0].pivots);
        six *to = &entry->columns[3 + c];
        store_column(to,
                     column_sub(load_column(to), combine_three(entry->columns, by.x, by.y, by.z)));
    }
    reduce_three(entry->columns + 3, node->factors[1].lower);
}

/* A block is factored as two of 3x3. Rounding must not take the second's pivots to zero. */
static void reduce_node(const sparse_matrix *m, uint32_t index) {
    sparse_node *node = &m->nodes[index];
    spatial *own = &node->diagonal;
    node->factors[0] = factor_part(node, own->linear, false);
    own->coupling = wldl_reduce(node->factors[0], own->coupling);
    ws rest = ws_sub(own->angular, ws_from_axes(own->coupling, node->factors[0].pivots));
    node->factors[1] =
        factor_part(node, ws_add_identity(rest, times(ws_trace(own->angular), EPSILON)), true);
    for (uint32_t i = m->column_starts[index]; i < m->column_starts[index + 1]; i++)
        if (m->filled[i]) reduce_entry(node, &m->entries[i]);
}

SN_INLINE lane_velocity over_pivots(const sparse_node *node, lane_velocity x) {
    return (lane_velocity){wv_mul(x.linear, node->factors[0].pivots),
                           wv_mul(x.angular, node->factors[1].pivots)};
}

/* Takes E_j D^-1 E_i^T from the block between the rows of each two entries. */
static void update_ancestors(const sparse_matrix *m, sn_turn turn) {
    const sparse_node *node = &m->nodes[turn.place];
    six pivots = six_of((lane_velocity){node->factors[0].pivots, node->factors[1].pivots});
    for (uint32_t i = turn.first; i < turn.end; i++) {
        if (!m->filled[i] || !m->changed[m->rows[i]]) continue;
        six_by_six scaled;
        for (int c = 0; c < 6; c++)
            store_column(&scaled.columns[c],
                         column_scale(load_column(&m->entries[i].columns[c]), pivots.at[c]));
        take_from_diagonal(&m->nodes[m->rows[i]].diagonal, &m->entries[i], &scaled);
        uint32_t target = m->column_starts[m->rows[i]];
        for (uint32_t j = i + 1; j < m->column_starts[turn.place + 1]; j++) {
            if (!m->filled[j]) continue;
            while (m->rows[target] != m->rows[j]) target++;
            take_product(&m->entries[target], m->filled[target], &m->entries[j], &scaled);
            m->filled[target] = true;
        }
    }
}

SN_INLINE void factor_turn(const sparse_matrix *m, sn_turn turn) {
    sparse_node *node = &m->nodes[turn.place];
    bool reduces = turn.reduces && m->changed[turn.place];
    if (node->pin) {
        if (reduces) reduce_pinned(node);
        if (turn.first < turn.end && m->changed[node->pin->parent])
            update_parent(node, &m->nodes[node->pin->parent].diagonal);
    } else {
        if (reduces) reduce_node(m, turn.place);
        if (turn.first < turn.end) update_ancestors(m, turn);
    }
}

/* D^-1 L^-1 x */
SN_INLINE void forward_through(sparse_node *node) {
    wv linear = wv_mul(wldl_forward(node->factors[0], node->x.linear), node->factors[0].pivots);
    wv rest = wv_sub(node->x.angular, wmat_apply(node->diagonal.coupling, linear));
    node->x = (lane_velocity){
        linear, wv_mul(wldl_forward(node->factors[1], rest), node->factors[1].pivots)};
}

SN_INLINE void forward_turn(const sparse_matrix *m, sn_turn turn) {
    sparse_node *node = &m->nodes[turn.place];
    if (node->pin) {
        if (turn.reduces) forward_pinned(node);
        if (turn.first < turn.end) pass_to_parent(node, &m->nodes[node->pin->parent].x);
        return;
    }
    if (turn.reduces) forward_through(node);
    six known = six_of(node->x);
    for (uint32_t i = turn.first; i < turn.end; i++) {
        if (!m->filled[i]) continue;
        lane_velocity *other = &m->nodes[m->rows[i]].x;
        store_velocity(other,
                       column_sub(load_velocity(other), block_apply(&m->entries[i], &known)));
    }
}

/* The sum of E^T x over a node's entries. */
SN_INLINE lane_velocity sum_below(const sparse_matrix *m, uint32_t index) {
    column products[6];
    for (int c = 0; c < 6; c++) products[c] = column_of(zero());
    for (uint32_t i = m->column_starts[index]; i < m->column_starts[index + 1]; i++) {
        if (!m->filled[i]) continue;
        column other = load_velocity(&m->nodes[m->rows[i]].x);
        for (int c = 0; c < 6; c++)
            products[c] =
                column_add(products[c], column_mul(load_column(&m->entries[i].columns[c]), other));
    }
    six sums;
    for (int c = 0; c < 6; c += 2) sum_two(&sums.at[c], products[c], products[c + 1]);
    return velocity_of(&sums);
}

/* The turns are taken last first. */
SN_INLINE void back_turn(const sparse_matrix *m, sn_turn turn) {
    sparse_node *node = &m->nodes[turn.place];
    if (!turn.reduces) return;
    if (node->pin) {
        back_pinned(node, &m->nodes[node->pin->parent].x);
        return;
    }
    lane_velocity known = {wv_zero(), wv_zero()};
    if (m->column_starts[turn.place] < m->column_starts[turn.place + 1])
        known = over_pivots(node, sum_below(m, turn.place));
    wv angular = wldl_back(node->factors[1], wv_sub(node->x.angular, known.angular));
    wv linear =
        wv_sub(wv_sub(node->x.linear, known.linear),
               wv_mul(wmat_project(node->diagonal.coupling, angular), node->factors[0].pivots));
    store_velocity(&node->x, stack(wldl_back(node->factors[0], linear), angular));
}

/* These two do it all on one thread. */
static inline void factor_matrix(const sparse_matrix *m) {
    for (uint32_t i = 0; i < m->size; i++) factor_turn(m, whole_turn(m, i));
}

static inline void solve_matrix(const sparse_matrix *m) {
    for (uint32_t i = 0; i < m->size; i++) forward_turn(m, whole_turn(m, i));
    for (uint32_t i = m->size; i-- > 0;) back_turn(m, whole_turn(m, i));
}
