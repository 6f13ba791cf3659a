/* The sparse algebra by itself. Each answer is put back into the equations that it came from. */
#define SN_DOUBLE_LANES
#include "simd/portable.h"

#include "solver/sparse/ldl.h"
#include "solver/sparse/ordering.h"
#include "support/check.h"

#include <stdlib.h>

enum { MOST_NODES = 400, MOST_SPRINGS = 800, MOST_EDGES = 8000 };

/* A spring adds (p.x_a - q.x_b)^2 to twice the energy, and each node adds x.x. */
typedef struct {
    uint32_t ends[2];
    six rows[2];
} spring;

typedef struct {
    uint64_t seed;
    uint32_t size, spring_count;
    spring springs[MOST_SPRINGS];
    uint32_t starts[MOST_NODES + 1], rows[MOST_EDGES];
    sparse_node nodes[MOST_NODES + 1];
    six_by_six entries[MOST_EDGES];
    bool filled[MOST_EDGES], changed[MOST_NODES];
    six given[MOST_NODES];
    sparse_matrix matrix;
} problem;

static six random_six(problem *p, float size) {
    six s;
    for (int i = 0; i < 6; i++) s.at[i] = random_between(&p->seed, -size, size);
    return s;
}

static problem *new_problem(uint32_t size, uint64_t seed) {
    problem *p = calloc(1, sizeof *p);
    assert_non_null(p);
    p->seed = seed;
    p->size = size;
    return p;
}

static void add_spring(problem *p, uint32_t a, uint32_t b, float size) {
    spring *added = &p->springs[p->spring_count++];
    *added = (spring){.ends = {a, b}};
    for (int side = 0; side < 2; side++) added->rows[side] = random_six(p, size);
}

/* Renumbers the springs' ends in the order of elimination, and lists the columns. */
static void order_nodes(problem *p) {
    sn_graph graph;
    uint32_t *words = malloc(sn_graph_words(p->size, MOST_EDGES) * sizeof *words), count = 0;
    assert_non_null(words);
    sn_graph_init(&graph, words, p->size, MOST_EDGES);
    for (uint32_t i = 0; i < p->spring_count; i++)
        assert_true(sn_graph_connect(&graph, p->springs[i].ends[0], p->springs[i].ends[1]));
    assert_int_equal(sn_graph_order(&graph, SN_NONE), SN_ORDERED);
    for (uint32_t node = 0; node < p->size; node++) {
        for (uint32_t row = node + 1; row < p->size; row++)
            if (sn_graph_uses(&graph, graph.node_at[node], graph.node_at[row]))
                p->rows[count++] = row;
        p->starts[node + 1] = count;
    }
    for (uint32_t i = 0; i < p->spring_count; i++)
        for (int side = 0; side < 2; side++)
            p->springs[i].ends[side] = graph.place_of[p->springs[i].ends[side]];
    free(words);
}

static void assemble_spring(problem *p, const spring *s) {
    lane_velocity rows[2] = {velocity_of(&s->rows[0]), velocity_of(&s->rows[1])};
    for (int side = 0; side < 2; side++) {
        if (!p->changed[s->ends[side]]) continue;
        spatial *own = &p->nodes[s->ends[side]].diagonal;
        *own = spatial_add(*own, (spatial){ws_outer(rows[side].linear, 1),
                                           wmat_outer(rows[side].angular, rows[side].linear),
                                           ws_outer(rows[side].angular, 1)});
    }
    int later = s->ends[1] > s->ends[0];
    if (!p->changed[s->ends[!later]]) return;
    uint32_t entry = p->starts[s->ends[!later]];
    while (p->rows[entry] != s->ends[later]) entry++;
    lane_velocity a = rows[later], b = rows[!later];
    take_from_entry(
        &p->matrix, entry,
        (const wmat[2]){wmat_outer(a.linear, b.linear), wmat_outer(a.linear, b.angular)},
        (const wmat[2]){wmat_outer(a.angular, b.linear), wmat_outer(a.angular, b.angular)});
}

/* The first `count` springs take part. The others leave their entries unfilled. */
static void assemble_changed(problem *p, uint32_t count) {
    for (uint32_t i = 0; i < p->size; i++) {
        p->nodes[i].x = velocity_of(&p->given[i]);
        if (!p->changed[i]) continue;
        clear_column(&p->matrix, i);
        p->nodes[i].diagonal =
            (spatial){ws_diagonal(wv_all(1)), wmat_zero(), ws_diagonal(wv_all(1))};
    }
    for (uint32_t i = 0; i < count; i++) assemble_spring(p, &p->springs[i]);
}

static void assemble(problem *p, uint32_t count) {
    p->matrix =
        (sparse_matrix){p->size, p->starts, p->rows, p->nodes, p->entries, p->filled, p->changed};
    memset(p->changed, true, sizeof p->changed);
    assemble_changed(p, count);
}

static void give_loads(problem *p) {
    for (uint32_t i = 0; i < p->size; i++) p->given[i] = random_six(p, 1);
}

static void assert_balanced(const problem *p, uint32_t count, double tolerance) {
    six sums[MOST_NODES] = {{{0}}};
    for (uint32_t i = 0; i < p->size; i++) sums[i] = six_of(p->nodes[i].x);
    for (const spring *s = p->springs; s < p->springs + count; s++) {
        six ends[2] = {six_of(p->nodes[s->ends[0]].x), six_of(p->nodes[s->ends[1]].x)};
        double stretch = 0;
        for (int k = 0; k < 6; k++)
            stretch += s->rows[0].at[k] * ends[0].at[k] - s->rows[1].at[k] * ends[1].at[k];
        for (int k = 0; k < 6; k++) {
            sums[s->ends[0]].at[k] += stretch * s->rows[0].at[k];
            sums[s->ends[1]].at[k] -= stretch * s->rows[1].at[k];
        }
    }
    for (uint32_t i = 0; i < p->size; i++)
        for (int k = 0; k < 6; k++) assert_near(sums[i].at[k], p->given[i].at[k], tolerance);
}

static problem *random_graph(uint32_t size, uint32_t chords, float stiffness, uint64_t seed) {
    problem *p = new_problem(size, seed);
    for (uint32_t i = 1; i < size + chords; i++) {
        uint32_t a = i < size ? i : 1 + (uint32_t)(random_bits(&p->seed) % (size - 1));
        add_spring(p, a, (uint32_t)(random_bits(&p->seed) % a), sqrtf(stiffness));
    }
    order_nodes(p);
    give_loads(p);
    return p;
}

static void solve_and_check(problem *p, uint32_t springs, double tolerance) {
    assemble(p, springs);
    factor_matrix(&p->matrix);
    solve_matrix(&p->matrix);
    assert_balanced(p, springs, tolerance);
}

static void trees_and_loops_are_solved_to_rounding(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 24; seed++) {
        float stiffness = seed % 2 ? 1e8f : 1;
        problem *p = random_graph(2 + 3 * seed, seed % 3 * seed, stiffness, seed);
        solve_and_check(p, p->spring_count, 1e-12 * stiffness);
        free(p);
    }
}

static void entries_that_are_left_out_are_not_read(void **state) {
    (void)state;
    problem *p = random_graph(60, 60, 100, 1);
    for (uint32_t springs = 0; springs < p->spring_count; springs += 17) {
        memset(p->entries, 0xff, sizeof p->entries);
        solve_and_check(p, springs, 1e-10);
    }
    free(p);
}

static void branches_give_the_bits_of_one_pass(void **state) {
    (void)state;
    problem *p = random_graph(MOST_NODES, 20, 1e4f, 2);
    solve_and_check(p, p->spring_count, 1e-8);
    lane_velocity whole[MOST_NODES];
    for (uint32_t i = 0; i < p->size; i++) whole[i] = p->nodes[i].x;

    uint32_t work[2 * MOST_NODES];
    sn_turn turns[2 * MOST_NODES];
    sn_turn_counts counts = sn_find_branches(p->size, p->starts, p->rows, work, turns);
    assert_true(counts.in_branches > 0);
    assemble(p, p->spring_count);
    for (uint32_t i = 0; i < counts.count; i++) factor_turn(&p->matrix, turns[i]);
    for (uint32_t i = 0; i < counts.count; i++) forward_turn(&p->matrix, turns[i]);
    for (uint32_t i = counts.count; i-- > 0;) back_turn(&p->matrix, turns[i]);
    for (uint32_t i = 0; i < p->size; i++)
        assert_memory_equal(&p->nodes[i].x, &whole[i], sizeof whole[i]);
    free(p);
}

static void a_changed_spring_needs_only_its_ancestors_factored(void **state) {
    (void)state;
    problem *p = random_graph(120, 30, 1e4f, 4);
    solve_and_check(p, p->spring_count, 1e-8);
    for (spring *s = p->springs; s < p->springs + p->spring_count; s += 13) {
        memset(p->changed, false, sizeof p->changed);
        for (int side = 0; side < 2; side++) {
            s->rows[side] = random_six(p, 100);
            p->changed[s->ends[side]] = true;
        }
        spread_changes(&p->matrix);
        uint32_t changed = 0;
        for (uint32_t i = 0; i < p->size; i++) changed += p->changed[i];
        assert_true(changed < p->size / 2);
        assemble_changed(p, p->spring_count);
        factor_matrix(&p->matrix);
        solve_matrix(&p->matrix);
        assert_balanced(p, p->spring_count, 1e-8);

        lane_velocity partly[MOST_NODES];
        for (uint32_t i = 0; i < p->size; i++) partly[i] = p->nodes[i].x;
        solve_and_check(p, p->spring_count, 1e-8);
        for (uint32_t i = 0; i < p->size; i++)
            assert_memory_equal(&p->nodes[i].x, &partly[i], sizeof partly[i]);
    }
    free(p);
}

static void assert_same_vector(wv a, wv b) { assert_near(length(wv_sub(a, b)), 0, 1e-10); }

/* Each node hangs from the next, and the last from nothing that moves. */
static void pins_hold_exactly_and_balance_the_loads(void **state) {
    (void)state;
    enum { LINKS = 12 };
    problem *p = new_problem(LINKS, 3);
    lane_velocity levers[LINKS];
    sparse_pin pins[LINKS];
    give_loads(p);
    for (uint32_t i = 0; i < LINKS; i++) {
        six arms = random_six(p, 1), jump = random_six(p, 1);
        levers[i] = velocity_of(&arms);
        pins[i] = (sparse_pin){.parent = i + 1,
                               .lever = &levers[i].linear,
                               .parent_lever = &levers[i].angular,
                               .jump = velocity_of(&jump).linear};
        p->nodes[i].pin = &pins[i];
        p->rows[i] = i + 1;
        p->starts[i + 1] = i + (i + 1 < LINKS);
    }
    assemble(p, 0);
    factor_matrix(&p->matrix);
    solve_matrix(&p->matrix);
    for (uint32_t i = 0; i < LINKS; i++) {
        lane_velocity x = p->nodes[i].x, load = velocity_of(&p->given[i]);
        assert_same_vector(
            velocity_at(x, *pins[i].lever),
            wv_add(velocity_at(p->nodes[i + 1].x, *pins[i].parent_lever), pins[i].jump));
        wv below = i ? pins[i - 1].multiplier : wv_zero(),
           arm = i ? *pins[i - 1].parent_lever : wv_zero();
        assert_same_vector(x.linear, wv_sub(wv_add(load.linear, pins[i].multiplier), below));
        assert_same_vector(x.angular,
                           wv_sub(wv_add(load.angular, cross(*pins[i].lever, pins[i].multiplier)),
                                  cross(arm, below)));
    }
    free(p);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_and_loops_are_solved_to_rounding),
        cmocka_unit_test(entries_that_are_left_out_are_not_read),
        cmocka_unit_test(branches_give_the_bits_of_one_pass),
        cmocka_unit_test(a_changed_spring_needs_only_its_ancestors_factored),
        cmocka_unit_test(pins_hold_exactly_and_balance_the_loads),
    };
    return RUN_TESTS(tests, argc, argv);
}
