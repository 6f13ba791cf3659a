/* A triangle in each lane, as part of the surface round it. Places are from the solid's centre, in
 * the mesh's axes. */
#pragma once

#include "collide/triangles.h"
#include "simd/rows.h"

/* The sine of the sharpest fold that is met feature by feature. */
#define GENTLE_FOLD 0.45

typedef struct {
    lane_rows rows; /* of sn_triangle */
    wv given[3];    /* the corners in the mesh's frame */
    wv corners[3];
    wv normal; /* by the winding */
    wv up;     /* the same, turned to the solid's side */
    wf height; /* of the solid's centre, along that */
    wf error;  /* the most that rounding may put in a height */

    /* Edge i runs from corner i to the next. The rest are filled in as they are needed. */
    wv along[3], outward[3];
    wf lengths[3];
    wf beyond[3]; /* how far the centre is outside each edge */

    wm winged[3];
    wv to_wings[3];
    wf folds[3];   /* the sine of the angle by which the neighbour falls away */
    wm sharp[3];   /* or open */
    wm ridges[3];  /* gentle and convex */
    wm owned[3];   /* the ridges that this triangle answers for, and not its neighbour */
    wf spreads[3]; /* by corner: see peak_spread */
    wf steepest;   /* of the gentle folds, either way */
} wide_triangle;

SN_INLINE wv spread_vector(sn_vec3 v) { return vec(splat(v.x), splat(v.y), splat(v.z)); }
SN_INLINE wm at_most(wf a, wf b) { return but_not(all_lanes(), less(b, a)); }
SN_INLINE wf safe_inverse(wf a) { return inverse(maximum(a, splat(1e-30))); }
SN_INLINE wv unit(wv a) { return wv_scale(a, safe_inverse(length(a))); }

SN_INLINE wv into_axes(const sn_mat3 *axes, wv v) {
    return vec(dot(spread_vector(axes->x), v), dot(spread_vector(axes->y), v),
               dot(spread_vector(axes->z), v));
}

SN_INLINE wm lanes_below(uint32_t count) {
    static const float numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    wf number;
    memcpy(&number, numbers, sizeof number);
    return less(number, splat(count));
}

SN_INLINE void place_corners(const sn_mesh_view *view, wide_triangle *t) {
    for (int i = 0; i < 3; i++)
        t->corners[i] = wv_sub(wv_sub(t->given[i], spread_vector(view->origin)),
                               spread_vector(view->mover.solid.center));
}

SN_INLINE void find_planes(const sn_mesh_view *view, wide_triangle *t) {
    wv u = wv_sub(t->given[1], t->given[0]), v = wv_sub(t->given[2], t->given[0]),
       area = cross(u, v);
    wf scale = safe_inverse(length(area));
    t->normal = wv_scale(area, scale);
    wf depth = dot(t->normal, t->corners[0]);
    t->up = wv_pick(less(zero(), depth), wv_neg(t->normal), t->normal);
    t->height = absolute(depth);
    /* The normal errs by a rounding over the sine of the corner. */
    wf lever = add(wv_largest(t->corners[0]), splat(view->mover.solid.outer_radius));
    t->error =
        mul(times(lever, 3e-7), maximum(mul(mul(wv_largest(u), wv_largest(v)), scale), one()));
}

/* Lanes past the last triangle repeat it. */
SN_INLINE void load_planes(const sn_probe *probe, const sn_triangle *triangles, uint32_t count,
                           wide_triangle *t) {
    EACH_LANE (lane) t->rows.of[lane] = (float *)&triangles[lane < count ? lane : count - 1];
    for (int i = 0; i < 3; i++)
        t->given[i] = gather_vector(&t->rows, FLOAT_AT(sn_triangle, corners) + 3 * i);
    place_corners(probe->screen->view, t);
    find_planes(probe->screen->view, t);
}

SN_INLINE void load_edges(wide_triangle *t) {
    for (int i = 0; i < 3; i++) {
        wv edge = wv_sub(t->given[(i + 1) % 3], t->given[i]);
        t->lengths[i] = length(edge);
        t->along[i] = wv_scale(edge, safe_inverse(t->lengths[i]));
        t->outward[i] = cross(t->along[i], t->normal);
        t->beyond[i] = neg(dot(t->outward[i], t->corners[i]));
    }
}

/* The sine of the most that a peak's normals lean from the triangle's. At the tip of a cone that is
 * a fold over the angle of a corner, so twice that leaves some to spare. */
SN_INLINE wf peak_spread(const wide_triangle *t, int corner) {
    int before = (corner + 2) % 3;
    wf folds = add(maximum(t->folds[corner], zero()), maximum(t->folds[before], zero()));
    return mul(times(folds, 1.5),
               safe_inverse(absolute(dot(t->along[corner], t->outward[before]))));
}

SN_INLINE void load_folds(wide_triangle *t) {
    wf winged;
    EACH_LANE (lane)
        put(&winged, lane,
            (float)(int32_t)((const sn_triangle *)(void *)t->rows.of[lane])->has_wing);
    t->steepest = zero();
    for (int i = 2; i >= 0; i--) {
        wm has_wing = t->winged[i] = less(splat((1 << i) - 0.5), winged);
        winged = sub(winged, only(has_wing, splat(1 << i)));
        wv wing = gather_vector(&t->rows, FLOAT_AT(sn_triangle, wings) + 3 * i);
        t->to_wings[i] = wv_sub(wing, t->given[i]);
        wf drop = neg(dot(t->to_wings[i], t->up)), run = dot(t->to_wings[i], t->outward[i]);
        t->folds[i] = mul(drop, safe_inverse(root(plus(square(drop), run, run))));
        wm gentle = both(both(has_wing, less(zero(), run)),
                         less(absolute(t->folds[i]), splat(GENTLE_FOLD)));
        t->sharp[i] = but_not(all_lanes(), gentle);
        t->ridges[i] = both(gentle, less(splat(SN_FLAT), t->folds[i]));
        t->steepest = maximum(t->steepest, only(gentle, absolute(t->folds[i])));
        /* Which of the two far corners lies further along some direction decides the owner, and a
         * tie goes to both. */
        wf order = dot(wv_sub(wing, t->given[(i + 2) % 3]), spread_vector(v3(0.57f, 0.31f, 0.76f)));
        t->owned[i] = but_not(t->ridges[i], less(order, zero()));
    }
    for (int i = 0; i < 3; i++) t->spreads[i] = peak_spread(t, i);
}

/* The angle by which a direction square to a ridge is outside those between its two faces' normals.
 */
SN_INLINE wf ridge_misfit(const wide_triangle *t, int edge, wv outward) {
    wf lean = dot(outward, t->outward[edge]);
    return pick(less(zero(), dot(outward, t->up)), maximum(neg(lean), sub(lean, t->folds[edge])),
                one());
}

/* The corners that may stand out from the surface. */
SN_INLINE wm peaks_at(const wide_triangle *t, int corner) {
    int before = (corner + 2) % 3;
    return but_not(either(t->ridges[corner], t->ridges[before]),
                   either(t->sharp[corner], t->sharp[before]));
}

/* The angle by which a direction is outside a peak's normals. Only four of its edges are known, so
 * it is also held to their spread. */
SN_INLINE wf peak_misfit(const wide_triangle *t, int corner, wv outward) {
    int before = (corner + 2) % 3;
    wv far_wing = wv_minus(t->to_wings[before], t->along[before], t->lengths[before]);
    wf own = maximum(dot(t->along[corner], outward), neg(dot(t->along[before], outward)));
    wf wings = maximum(dot(unit(t->to_wings[corner]), outward), dot(unit(far_wing), outward));
    wf lean = sub(length(cross(outward, t->up)), t->spreads[corner]);
    return pick(less(zero(), dot(outward, t->up)), maximum(maximum(own, wings), lean), one());
}
