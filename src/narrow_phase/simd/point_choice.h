/* Chooses the four points that stand for a larger set in each lane, as sn_spread does. */
#pragma once

#include "narrow_phase/simd/manifolds.h"

/* A place is along two axes across the normal, and then along it. */
typedef struct {
    wv at;
    wf code;            /* for the caller to name it by */
    wm present, corner; /* the second: of the incident face */
    wf weight;          /* scratch */
} candidate;

/* Those that no lane has are left out. */
typedef struct {
    wf highest; /* the most that a place's last part may be */
    candidate *all;
    uint32_t count;
} candidates;

SN_INLINE void add_candidate(candidates *list, wm lanes, wv at, wf code, wm corner) {
    candidate *added = &list->all[list->count];
    added->at = at;
    added->code = code;
    added->present = both(lanes, less(at.z, list->highest));
    added->corner = corner;
    list->count += any(added->present);
}

/* An edge that is parallel to a side is inside it or outside for all of its length. */
SN_INLINE wf steep_inverse(wf run) {
    return inverse(pick(less(absolute(run), splat(TINY_VALUE)), splat(TINY_VALUE), run));
}

/* The best candidate so far. */
typedef struct {
    wv at;
    wf code, score;
} contest;

SN_INLINE void enter_contest(contest *c, wm lanes, const candidate *entrant, wf score) {
    wm wins = both(both(lanes, entrant->present), less(times(c->score, SN_CLEARLY), score));
    c->score = pick(wins, score, c->score);
    c->at = wv_pick(wins, entrant->at, c->at);
    c->code = pick(wins, entrant->code, c->code);
}

SN_INLINE wf squared_span(wv from, wv to) {
    return add(square(sub(to.x, from.x)), square(sub(to.y, from.y)));
}

/* Twice the area of a triangle, with a sign. */
SN_INLINE wf area_of(wv a, wv b, wv c) {
    return minus(mul(sub(b.x, a.x), sub(c.y, a.y)), sub(b.y, a.y), sub(c.x, a.x));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them. */
#define EACH_CANDIDATE(c, list)                                                                    \
    for (candidate *c = (list)->all, *end = (c) + (list)->count; (c) < end; (c)++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
    wf count, least; /* the second: of the places' last parts */
    wv sum;
} candidate_totals;

SN_INLINE candidate_totals total_of(const candidates *list) {
    candidate_totals total = {zero(), splat(HUGE_VALUE), wv_zero()};
    EACH_CANDIDATE(c, list) {
        total.least = pick(c->present, minimum(c->at.z, total.least), total.least);
        total.sum = wv_add(total.sum, wv_only(c->present, c->at));
        total.count = add(total.count, only(c->present, one()));
    }
    return total;
}

SN_INLINE contest choose_deepest(const candidates *list, wf slop) {
    candidate_totals total = total_of(list);
    wv middle = wv_scale(total.sum, inverse(maximum(total.count, one())));
    wf least = plus(total.least, slop, splat(SN_SAME_DEPTH));
    contest best = {wv_zero(), zero(), zero()};
    EACH_CANDIDATE(c, list) {
        enter_contest(
            &best, not_in(less(least, c->at.z)), c,
            mul(not_tiny(squared_span(middle, c->at)), pick(c->corner, splat(100), one())));
    }
    return best;
}

/* A place's separation is its last part plus `height`. Point i is there in the lanes where its
 * score is above zero, and so are those before it. In the others it repeats the first. Returns a
 * lower bound on the width of the area that they span. */
static wf choose_points(const candidates *list, wf height, wf slop,
                        contest points[SN_MANIFOLD_POINTS]) {
    points[0] = choose_deepest(list, slop);
    const wv first = points[0].at;
    contest second = {first, points[0].code, zero()}, third = second, fourth = second;

    /* A point that carries load counts for more than one that is only near. */
    wf touching = plus(maximum(first.z, neg(height)), slop, splat(SN_SAME_DEPTH));
    EACH_CANDIDATE(c, list) {
        c->weight = quot(pick(c->corner, splat(1.1), one()),
                         add(slop, maximum(sub(c->at.z, touching), zero())));
        wf span = root(squared_span(first, c->at));
        enter_contest(&second, less(slop, span), c, mul(span, c->weight));
    }
    wf base = root(squared_span(first, second.at)), negligible = mul(times(slop, 0.5), base);
    EACH_CANDIDATE(c, list) {
        wf span = absolute(area_of(first, second.at, c->at));
        enter_contest(&third, less(negligible, span), c, mul(span, c->weight));
    }
    points[1] = second, points[2] = third, points[3] = fourth;
    wm has_third = less(zero(), third.score);
    if (!any(has_third)) return zero();
    wf area = area_of(first, second.at, third.at);
    wf outward = pick(less(zero(), area), splat(-1), one());
    EACH_CANDIDATE(c, list) {
        wf span = maximum(maximum(mul(area_of(first, second.at, c->at), outward),
                                  mul(area_of(second.at, third.at, c->at), outward)),
                          mul(area_of(third.at, first, c->at), outward));
        enter_contest(&fourth, both(has_third, less(negligible, span)), c, mul(span, c->weight));
    }
    points[3] = fourth;
    return only(has_third,
                quot(absolute(area), not_tiny(add(base, root(squared_span(first, third.at))))));
}
