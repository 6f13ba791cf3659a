#include "collide/mesh_view.h"

#include "collide/gjk.h"

void sn_mesh_view_init(sn_mesh_view *view, const sn_mover *convex, const sn_mover *mesh) {
    sn_quat axes = mesh->frame.q;
    sn_frame frame = frame_between(mesh->frame, convex->frame);
    view->origin = frame.p;
    frame.p = v3_zero();
    solid_place(&view->mover.solid, convex->form, frame);
    view->mover.pivot = quat_unrotate(axes, v3_sub(convex->center, convex->frame.p));
    view->mover.spindle = quat_unrotate(axes, convex->spindle);
    view->mover.girth = convex->girth;
    path_set_motion(&view->mover, quat_unrotate(axes, translation_seen_from(convex, mesh)),
                    quat_unrotate(axes, v3_sub(convex->rotation, mesh->rotation)));

    view->triangle.solid = (sn_solid){.kind = SN_SOLID_TRIANGLE, .corners = view->corners};
    view->triangle.pivot = quat_unrotate(axes, v3_sub(mesh->center, convex->frame.p));
    path_hold_still(&view->triangle);
}

/* From its centre. */
static sn_aabb core_bounds(const sn_solid *solid) {
    const sn_mat3 *m = &solid->axes;
    if (solid->kind == SN_SOLID_HULL) return hull_bounds(solid->hull, m);
    sn_vec3 upper = v3_scale(v3_abs(m->y), solid->half.y);
    if (solid->kind == SN_SOLID_CYLINDER)
        upper = v3_add(upper, sn_rim_extents(m->y, solid->half.x));
    if (solid->kind == SN_SOLID_BOX)
        upper = v3_add_scaled(v3_add_scaled(upper, v3_abs(m->x), solid->half.x), v3_abs(m->z),
                              solid->half.z);
    return (sn_aabb){v3_neg(upper), upper};
}

void sn_mesh_view_aim(sn_mesh_view *view, float margin) {
    const sn_path *path = &view->mover;
    const sn_solid *solid = &path->solid;
    sn_aabb box = core_bounds(solid);
    /* Turning moves nothing along its own axis. */
    float radius = path_radius(path), widest = sn_min(path->swing, 2 * radius);
    sn_vec3 swing = v3_min(sn_rim_extents(path->rotation, radius), v3(widest, widest, widest));
    float pad = solid->rounding + margin + 2e-7f * v3_length(view->origin);
    sn_vec3 middle = v3_add(view->origin, solid->center), pads = v3_add(swing, v3(pad, pad, pad));
    box =
        (sn_aabb){v3_add(middle, v3_sub(box.lower, pads)), v3_add(middle, v3_add(box.upper, pads))};
    view->way = sn_path_of(box, path->translation);
}

/* The plane is found in double, so that it is exact here however far away the corners are. */
bool sn_mesh_view_load(sn_mesh_view *view, const sn_triangle *triangle) {
    const sn_vec3 *corners = triangle->corners;
    sn_point area = doubled_area(d3_from(corners[0]), d3_from(corners[1]), d3_from(corners[2]));
    double squared = d3_dot(area, area);
    if (!(squared > 0)) return false;
    sn_point normal = d3_scale(area, 1 / sqrt(squared));
    double offset = d3_dot(normal, d3_sub(d3_from(corners[0]), d3_from(view->origin)));
    view->triangle.solid.axes.y = d3_round(normal);
    view->triangle.solid.center = d3_round(d3_scale(normal, offset));
    for (int i = 0; i < 3; i++) view->corners[i] = v3_sub(corners[i], view->origin);
    return true;
}

/* How far the triangle is outside each side of the solid's own bounds: the lower, then the upper.
 */
static void gaps_from_sides(const sn_mesh_view *view, const sn_solid *solid, sn_vec3 gaps[2]) {
    sn_aabb own = {v3_neg(solid->half), solid->half}, seen = sn_aabb_empty();
    if (solid->kind == SN_SOLID_HULL)
        own = (sn_aabb){v3_sub(solid->hull->bounds.lower, solid->hull->center),
                        v3_sub(solid->hull->bounds.upper, solid->hull->center)};
    for (int i = 0; i < 3; i++)
        seen = sn_aabb_with(
            seen, mat3_apply_transposed(solid->axes, v3_sub(view->corners[i], solid->center)));
    gaps[0] = v3_sub(own.lower, seen.upper);
    gaps[1] = v3_sub(seen.lower, own.upper);
}

/* Along the triangle's normal or an axis of the solid, each point's path keeps to its chord but for
 * an eighth of its acceleration. So the two ends of the motion tell nearly all. */
bool sn_mesh_view_stays_apart(const sn_mesh_view *view, float time, float first, float least) {
    const sn_path *path = &view->mover;
    const sn_solid *start = &path->solid, *triangle = &view->triangle.solid;
    sn_solid end;
    sn_path_pose(path, time, &end);
    float angle = path->angle * time;
    float height = v3_dot(v3_sub(triangle->center, start->center), triangle->axes.y);
    sn_vec3 facing = v3_scale(triangle->axes.y, signed_like(1, height));
    sn_solid plane = {.kind = SN_SOLID_PLANE, .center = triangle->center};
    float now = gap_along(start, &plane, facing);
    if (now > first &&
        sn_min(now, gap_along(&end, &plane, facing)) > least + 0.125f * angle * path->swing * time)
        return true;
    if (start->kind != SN_SOLID_BOX && start->kind != SN_SOLID_HULL) return false;

    float way = v3_length(path->translation) * time, lever = 0;
    for (int i = 0; i < 3; i++)
        lever = sn_max(v3_length(v3_sub(view->corners[i], path->pivot)) + way, lever);
    least += 0.125f * angle * (angle * lever + 2 * way) + 1e-6f * lever;
    sn_vec3 before[2], after[2];
    gaps_from_sides(view, start, before);
    gaps_from_sides(view, &end, after);
    bool apart = false;
    for (int side = 0; side < 2; side++) {
        for (int axis = 0; axis < 3; axis++)
            apart |= v3_at(before[side], axis) > sn_max(first, least) &&
                     v3_at(after[side], axis) > least;
    }
    return apart;
}

typedef struct {
    sn_point from, way; /* in the mesh's frame */
    uint32_t skipped;
    bool odd;
} crossing_count;

static bool count_crossing(void *context, const sn_triangle *triangle) {
    crossing_count *c = context;
    sn_point to[3];
    for (int i = 0; i < 3; i++) to[i] = d3_sub(d3_from(triangle->corners[i]), c->from);
    /* The line's direction as a sum of those to the corners, times `volume`. */
    double volume = d3_dot(to[0], d3_cross(to[1], to[2])), sum = 0;
    for (int i = 0; i < 3; i++) {
        double weight = volume * d3_dot(c->way, d3_cross(to[i], to[(i + 1) % 3]));
        if (!(weight > 0)) return true;
        sum += weight;
    }
    /* What is crossed at the very end of the line is a neighbour in the same plane. */
    c->odd ^= triangle->index != c->skipped && sum > 1.001 * volume * volume;
    return true;
}

bool sn_mesh_view_is_hidden(const sn_mesh_view *view, const sn_mesh *mesh, uint32_t index,
                            sn_vec3 point) {
    /* A step towards a place inside the triangle takes the point off any edge. The unequal weights
     * take it off any line of symmetry. */
    static const float weights[3] = {0.27f, 0.32f, 0.41f};
    sn_vec3 inwards = v3_zero();
    for (int i = 0; i < 3; i++)
        inwards = v3_add_scaled(inwards, v3_sub(view->corners[i], point), weights[i]);
    float step = 0.3f * view->mover.solid.inner_radius;
    sn_vec3 center = view->mover.solid.center;
    sn_vec3 way =
        v3_add_scaled(v3_sub(point, center), inwards, step / sn_max(v3_length(inwards), step));
    sn_vec3 from = v3_add(view->origin, center);
    crossing_count count = {d3_add(d3_from(view->origin), d3_from(center)), d3_from(way), index,
                            false};
    sn_box_path path = sn_path_of((sn_aabb){from, from}, way);
    sn_mesh_follow(mesh, &path, count_crossing, &count);
    return count.odd;
}
