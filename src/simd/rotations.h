/* Quaternions and angles in lanes. */
#pragma once

#include "simd/matrices.h"

typedef struct {
    wv v;
    wf w;
} wq;

SN_INLINE wq wq_inverse(wq q) { return (wq){wv_neg(q.v), q.w}; }
SN_INLINE wq wq_scale(wq q, wf s) { return (wq){wv_scale(q.v, s), mul(q.w, s)}; }
SN_INLINE wq wq_pick(wm mask, wq yes, wq no) {
    return (wq){wv_pick(mask, yes.v, no.v), pick(mask, yes.w, no.w)};
}
SN_INLINE wq wq_normalize(wq q) {
    return wq_scale(q, inverse(root(plus(dot(q.v, q.v), q.w, q.w))));
}

/* The same rotation with w >= 0. */
SN_INLINE wq wq_shortest(wq q) { return wq_scale(q, pick(less(q.w, zero()), splat(-1), one())); }

/* This and `rotate` round as quat_mul and quat_rotate do. */
SN_INLINE wq wq_mul(wq a, wq b) {
    wv sum = wv_plus(wv_scale(b.v, a.w), a.v, b.w);
    return (wq){{minus(plus(sum.x, a.v.y, b.v.z), a.v.z, b.v.y),
                 minus(plus(sum.y, a.v.z, b.v.x), a.v.x, b.v.z),
                 minus(plus(sum.z, a.v.x, b.v.y), a.v.y, b.v.x)},
                minus(minus(minus(mul(a.w, b.w), a.v.x, b.v.x), a.v.y, b.v.y), a.v.z, b.v.z)};
}

SN_INLINE wv rotate(wq q, wv v) {
    wv t = cross(q.v, v);
    t = wv_add(t, t);
    return wv_add(wv_plus(v, t, q.w), cross(q.v, t));
}

SN_INLINE wmat wq_matrix(wq q) {
    wv twice = wv_add(q.v, q.v), own = wv_mul(twice, q.v), turn = wv_scale(twice, q.w);
    wf xy = mul(twice.x, q.v.y), xz = mul(twice.x, q.v.z), yz = mul(twice.y, q.v.z);
    return (wmat){{sub(one(), add(own.y, own.z)), add(xy, turn.z), sub(xz, turn.y)},
                  {sub(xy, turn.z), sub(one(), add(own.x, own.z)), add(yz, turn.x)},
                  {add(xz, turn.y), sub(yz, turn.x), sub(one(), add(own.x, own.y))}};
}

/* The angle, plus or minus whole turns, that is nearest `reference`. */
SN_INLINE wf nearest_branch(wf angle, wf reference) {
    return plus(angle, nearest_whole(times(sub(reference, angle), 0.5 / SN_PI)), splat(2 * SN_PI));
}

/* atan(t) / t, as a series in t^2. Doubles need more terms, which are summed in fours so that
 * they need not wait for each other. */
SN_INLINE wf arc_tangent_series(wf t2) {
    wf sum = zero();
#ifdef SN_DOUBLE_LANES
    wf t4 = square(t2), t8 = square(t4);
    for (int n = 17; n > 0; n -= 8) {
        wf four = plus(minus(splat(1.0 / n), t2, splat(1.0 / (n + 2))), t4,
                       minus(splat(1.0 / (n + 4)), t2, splat(1.0 / (n + 6))));
        sum = n == 17 ? four : plus(four, t8, sum);
    }
#else
    for (int n = 15; n > 0; n -= 2) sum = minus(splat(1.0 / n), t2, sum);
#endif
    return sum;
}

/* atan2(y, x) for x >= 0. */
SN_INLINE wf arc_tangent(wf y, wf x) {
    wf rise = absolute(y), small = minimum(rise, x), large = not_tiny(maximum(rise, x));
    /* Past tan(pi / 8), measure from the diagonal, which keeps the series short. */
    wm steep = less(times(large, 0.41421356), small);
    wf t = quot(pick(steep, sub(small, large), small), pick(steep, add(small, large), large));
    wf angle = plus(only(steep, splat(SN_PI / 4)), t, arc_tangent_series(square(t)));
    angle = pick(less(x, rise), sub(splat(SN_PI / 2), angle), angle);
    return pick(less(y, zero()), neg(angle), angle);
}

SN_INLINE wq wq_from_rotation(wv rotation) {
    wf angle2 = dot(rotation, rotation);
    wm wraps = less(splat(SN_PI * SN_PI), angle2);
    if (any(wraps)) {
        wf angle = not_tiny(root(angle2));
        wf wrapped = clamp(nearest_branch(angle, zero()), splat(-SN_PI), splat(SN_PI));
        rotation = wv_pick(wraps, wv_scale(rotation, quot(wrapped, angle)), rotation);
        angle2 = dot(rotation, rotation);
    }
    /* Taylor series of sin(a / 2) / a and cos(a / 2), within 1e-8 up to half a turn. */
    static const double sine[] = {0.5,
                                  1.0 / 48,
                                  1.0 / 3840,
                                  1.0 / 645120,
                                  1.0 / 185794560,
                                  1.0 / 81749606400,
                                  1.0 / 51011754393600};
    static const double cosine[] = {
        1, 1.0 / 8, 1.0 / 384, 1.0 / 46080, 1.0 / 10321920, 1.0 / 3715891200, 1.0 / 1961990553600};
    wf s = splat(sine[6]), c = splat(cosine[6]);
    for (int n = 5; n >= 0; n--) {
        s = minus(splat(sine[n]), angle2, s);
        c = minus(splat(cosine[n]), angle2, c);
    }
    return (wq){wv_scale(rotation, s), c};
}

/* The shortest rotation vector. */
SN_INLINE wv wq_to_rotation(wq q) {
    q = wq_shortest(q);
    wf sine = not_tiny(length(q.v));
    return wv_scale(q.v, quot(times(arc_tangent(sine, q.w), 2), sine));
}

SN_INLINE void wq_put(wq *to, uint32_t lane, sn_quat q) {
    wv_put(&to->v, lane, v3(q.x, q.y, q.z));
    put(&to->w, lane, q.w);
}

SN_INLINE sn_quat wq_result(const wq *from, uint32_t lane) {
    sn_vec3 v = wv_result(&from->v, lane);
    return (sn_quat){v.x, v.y, v.z, result(&from->w, lane)};
}
