#include "collide/mesh_view.h"

#include "collide/gjk.h"

void sn_mesh_view_init(sn_mesh_view *view, const sn_mover *convex, const sn_mover *mesh) {
    const sn_quat back = quat_inverse(mesh->frame.q);
    const sn_mat3 into = mat3_from_quat(back);
    view->origin = frame_unapply(mesh->frame, convex->frame.p);
    solid_place(&view->mover.solid, convex->form,
                (sn_frame){v3_zero(), quat_mul(back, convex->frame.q)});
    view->mover.pivot = mat3_apply(into, v3_sub(convex->center, convex->frame.p));
    view->mover.spindle = mat3_apply(into, convex->spindle);
    view->mover.girth = convex->girth;
    path_set_motion(&view->mover, mat3_apply(into, translation_seen_from(convex, mesh)),
                    mat3_apply(into, v3_sub(convex->rotation, mesh->rotation)));
    sn_course_set(&view->course, &view->mover);

    sn_solid *triangle = &view->triangle.solid;
    solid_set_frame(triangle, SN_SOLID_TRIANGLE, (sn_frame){v3_zero(), quat_identity()});
    triangle->half = v3_zero();
    triangle->inner_radius = triangle->outer_radius = 0;
    triangle->corners = view->corners;
    view->triangle.pivot = mat3_apply(into, v3_sub(mesh->center, convex->frame.p));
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

/* Turning moves nothing along its own axis. */
SN_INLINE sn_vec3 strays_on_axes(sn_vec3 rotation, float lever, float most) {
    return v3_min(sn_rim_extents(rotation, lever), v3(most, most, most));
}

void sn_mesh_view_aim(sn_mesh_view *view, float margin) {
    const sn_path *path = &view->mover;
    const sn_course *course = &view->course;
    const sn_solid *solid = &path->solid;
    sn_aabb box = core_bounds(solid);
    float lever = course->lever, most = course->bulge;
    if (solid->kind == SN_SOLID_HULL) {
        lever += solid->outer_radius;
        most += course->turning;
    } else if (course->turning > 0) {
        box = sn_aabb_join(box, core_bounds(&course->end));
    }
    float pad = solid->rounding + sn_max(margin, -0.9f * solid->inner_radius) +
                2e-7f * v3_length(view->origin);
    sn_vec3 middle = v3_add(view->origin, solid->center),
            pads = v3_add(strays_on_axes(path->rotation, lever, most), v3(pad, pad, pad));
    box =
        (sn_aabb){v3_add(middle, v3_sub(box.lower, pads)), v3_add(middle, v3_add(box.upper, pads))};
    view->way = sn_path_of(box, course->shift);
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
