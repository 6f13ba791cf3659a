/* A box or a hull against gently curved triangles. Only the edges and faces at vertices that are
 * near a triangle's plane can be near the triangle. */
#pragma once

#include "collide/cube.h"
#include "collide/simd/meetings.h"

typedef struct {
    const sn_hull *hull;
    sn_vec3 scale;
    wv down; /* the triangles' normals, away from the solid, in its own axes */
    uint32_t near_count;
    uint8_t near[SN_MAX_HULL_VERTICES];
    uint16_t lanes[SN_MAX_HULL_VERTICES]; /* by vertex: a bit for each triangle that it is near */
} polytope;

SN_INLINE sn_vec3 own_arm(const polytope *p, uint32_t vertex) {
    return v3_mul(hull_arm(p->hull, vertex), p->scale);
}

/* Lists the vertices within reach of each plane. */
SN_INLINE void find_near_vertices(const meeter *m, polytope *p) {
    const sn_solid *solid = &m->probe->path->solid;
    p->hull = solid->kind == SN_SOLID_BOX ? sn_cube() : solid->hull;
    p->scale = solid->kind == SN_SOLID_BOX ? solid->half : v3(1, 1, 1);
    wv normal = wv_neg(m->t.up);
    p->down = into_axes(&solid->axes, normal);
    /* A vertex at r closes by dot(normal, drift) + dot(r, normal x rotation). */
    wv turned = wv_add(p->down, cross(p->down, spread_vector(mat3_apply_transposed(
                                                   solid->axes, m->probe->path->rotation))));
    wv now = wv_mul(p->down, spread_vector(p->scale)),
       then = wv_mul(turned, spread_vector(p->scale));
    wf approach = dot(normal, spread_vector(m->drift)),
       level = sub(sub(m->t.height, m->t.error), splat(m->probe->margin));
    wf level_now = sub(level, maximum(approach, zero())), level_then = sub(level, approach);
    uint32_t count = 0;
    for (uint32_t v = 0; v < p->hull->vertex_count; v++) {
        wv arm = spread_vector(hull_arm(p->hull, v));
        wm near = both(m->active,
                       either(less(level_now, dot(arm, now)), less(level_then, dot(arm, then))));
        p->lanes[v] = (uint16_t)lane_bits(near);
        p->near[count] = (uint8_t)v;
        count += any(near);
    }
    p->near_count = count;
}

/* The lanes in which one of these vertices is near. */
SN_INLINE wm near_lanes(const polytope *p, const uint16_t *vertices, uint32_t count) {
    unsigned lanes = 0;
    for (uint32_t i = 0; i < count; i++) lanes |= p->lanes[vertices[i]];
    return lanes_in(lanes);
}

static void meet_edge(const meeter *m, const polytope *p, uint32_t index, const wm ridges[3]) {
    const sn_hull_edge *edge = &p->hull->edges[index];
    const sn_mat3 axes = m->probe->path->solid.axes;
    sn_vec3 from = own_arm(p, edge->vertices[0]), run = v3_sub(own_arm(p, edge->vertices[1]), from);
    sn_vec3 first = p->hull->faces[edge->faces[0]].normal,
            second = p->hull->faces[edge->faces[1]].normal;
    float size = v3_length(run);
    sn_vec3 along = v3_scale(run, 1 / sn_max(size, 1e-30f));
    core_edge placed = {
        mat3_apply(axes, from),
        mat3_apply(axes, along),
        size,
        {mat3_apply(axes, v3_cross(first, along)), mat3_apply(axes, v3_cross(along, second))},
        0};
    wm lanes = less(zero(), dot(p->down, spread_vector(v3_add(first, second))));
    for (int i = 0; i < 3; i++)
        if (any(both(lanes, ridges[i]))) meet_ridges(m, both(lanes, ridges[i]), &placed, i, index);
}

/* An edge can only meet a ridge if it is nearly level, and nearly the lowest line of its two faces.
 */
SN_INLINE wm may_cross(const polytope *p, const sn_hull_edge *edge, wf widest) {
    sn_vec3 run = v3_sub(own_arm(p, edge->vertices[1]), own_arm(p, edge->vertices[0]));
    wf rise = absolute(dot(p->down, spread_vector(run)));
    wf first = dot(p->down, spread_vector(v3_cross(p->hull->faces[edge->faces[0]].normal, run)));
    wf second = dot(p->down, spread_vector(v3_cross(run, p->hull->faces[edge->faces[1]].normal)));
    return less(square(maximum(rise, maximum(first, second))),
                times(square(widest), v3_dot(run, run)));
}

SN_INLINE void meet_edges(const meeter *m, const polytope *p) {
    const wide_triangle *t = &m->t;
    wm ridges[3];
    for (int i = 0; i < 3; i++) ridges[i] = both(m->active, t->owned[i]);
    wf widest = add(t->steepest, splat(SN_SAME_NORMAL + ROCKING + m->turn));
    unsigned with_ridges = lane_bits(either(ridges[0], either(ridges[1], ridges[2])));
    uint64_t chosen[(3 * SN_MAX_HULL_VERTICES + 63) / 64];
    uint32_t words = (p->hull->edge_count + 63) / 64;
    chosen[0] = 0;
    for (uint32_t i = 1; i < words; i++) chosen[i] = 0;
    for (uint32_t i = 0; i < p->near_count; i++)
        for (uint32_t k = p->hull->fan_starts[p->near[i]]; k < p->hull->fan_starts[p->near[i] + 1];
             k++)
            chosen[p->hull->spokes[k] / 64] |= (uint64_t)1 << p->hull->spokes[k] % 64;
    for (uint32_t word = 0; word < words; word++) {
        for (uint64_t bits = chosen[word]; bits; bits &= bits - 1) {
            uint32_t index = 64 * word + sn_lowest_bit(bits);
            const sn_hull_edge *edge = &p->hull->edges[index];
            unsigned near =
                with_ridges & (p->lanes[edge->vertices[0]] | p->lanes[edge->vertices[1]]);
            if (!near) continue;
            wm level = may_cross(p, edge, widest);
            if (!(lane_bits(level) & near)) continue;
            level = both(level, near_lanes(p, edge->vertices, 2));
            meet_edge(m, p, index,
                      (const wm[3]){both(level, ridges[0]), both(level, ridges[1]),
                                    both(level, ridges[2])});
        }
    }
}

/* A face against one corner of each triangle. */
static void meet_peaks(const meeter *m, const polytope *p, wm lanes, uint32_t index, int corner) {
    const sn_hull_face *face = &p->hull->faces[index];
    const sn_solid *solid = &m->probe->path->solid;
    float offset = solid->kind == SN_SOLID_BOX
                       ? v3_dot(v3_abs(face->normal), p->scale)
                       : face->offset - v3_dot(face->normal, p->hull->center);
    wv peak = m->t.corners[corner], motion = motions_at(m, peak);
    wide_meeting at;
    at.normal = spread_vector(mat3_apply(solid->axes, face->normal));
    at.separation = sub(dot(peak, at.normal), splat(offset));
    set_motion(&at, motion);
    lanes = both(lanes, is_in_reach(m, at.normal, at.separation, at.closing));
    lanes = both(lanes, face_each_other(m, peak_misfit(&m->t, corner, wv_neg(at.normal)), &at));
    if (!any(lanes)) return;

    const uint16_t *corners = p->hull->corners + face->first;
    wv place = into_axes(&solid->axes, peak), way = into_axes(&solid->axes, wv_neg(motion));
    passage over = whole_step(m, at.separation);
    sn_vec3 from = own_arm(p, corners[face->count - 1]);
    for (uint32_t i = 0; i < face->count; i++) {
        sn_vec3 to = own_arm(p, corners[i]),
                out = v3_unit_or(v3_cross(v3_sub(to, from), face->normal), v3_zero());
        confine(&over, sub(dot(place, spread_vector(out)), splat(v3_dot(out, to))),
                dot(way, spread_vector(out)));
        from = to;
    }
    wf separation = at.separation;
    lanes = both(lanes, is_met(m, &over, &at));
    at.point = wv_minus(wv_minus(peak, motion, at.time), at.normal,
                        minus(separation, at.closing, at.time));
    offer_peaks(m, lanes, corner, &at, SN_FEATURE_OF_B | (index * 8 + 4 + (uint32_t)corner));
}

SN_INLINE void meet_own_faces(const meeter *m, const polytope *p) {
    const wide_triangle *t = &m->t;
    wm peaks[3];
    wf widest = zero();
    for (int i = 0; i < 3; i++) {
        peaks[i] = both(m->active, peaks_at(t, i));
        widest = maximum(widest, only(peaks[i], t->spreads[i]));
    }
    widest = add(widest, splat(SN_SAME_NORMAL + ROCKING + m->turn));
    wf least = root(maximum(sub(one(), square(widest)), zero()));
    wm with_peaks = either(peaks[0], either(peaks[1], peaks[2]));
    for (uint32_t index = 0; index < p->hull->face_count; index++) {
        const sn_hull_face *face = &p->hull->faces[index];
        wm facing = both(with_peaks, less(least, dot(p->down, spread_vector(face->normal))));
        if (!any(facing)) continue;
        facing = both(facing, near_lanes(p, p->hull->corners + face->first, face->count));
        for (int i = 0; i < 3; i++)
            if (any(both(facing, peaks[i]))) meet_peaks(m, p, both(facing, peaks[i]), index, i);
    }
}

static void meet_polytope(const meeter *m) {
    polytope room, *p = &room;
    find_near_vertices(m, p);
    const sn_mat3 axes = m->probe->path->solid.axes;
    for (uint32_t i = 0; i < p->near_count; i++)
        meet_with_vertex(m, m->active, mat3_apply(axes, own_arm(p, p->near[i])), p->near[i]);
    if (!any(both(m->active, either(m->t.ridges[0], either(m->t.ridges[1], m->t.ridges[2])))))
        return;
    meet_edges(m, p);
    meet_own_faces(m, p);
}
