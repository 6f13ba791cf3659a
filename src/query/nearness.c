#include "query/nearness.h"

#include "collide/mesh_view.h"
#include "collide/separation_ray.h"
#include "query/probe_mesh.h"

/* m: the size by which the searches set their tolerances for a point. */
#define POINT_SIZE 0.01f

/* rad: a smaller fold in a mesh is rounding. */
#define FLAT 1e-3f

enum { MOST_WAITING = 32 };

static void size_point(sn_solid *solid) {
    if (solid->outer_radius == 0) solid->inner_radius = solid->outer_radius = POINT_SIZE;
}

static bool measure(const sn_solid *own, const sn_solid *other, float reach, sn_nearness *out) {
    bool swapped = own->kind > other->kind;
    const sn_solid *a = swapped ? other : own, *b = swapped ? own : other;
    sn_gap gap;
    sn_gap_between(a, b, reach, &gap);
    if (gap.distance <= reach && !gap.has_point) sn_gap_by_search(a, b, reach, &gap);
    if (!(gap.distance <= reach)) return false;
    *out = (sn_nearness){.point = swapped ? gap.point
                                          : v3_add_scaled(gap.point, gap.normal, gap.distance),
                         .normal = swapped ? gap.normal : v3_neg(gap.normal),
                         .distance = gap.distance};
    return true;
}

static bool is_nearer(const sn_nearness *a, const sn_nearness *b) {
    return a->distance != b->distance ? a->distance < b->distance : a->triangle < b->triangle;
}

/* Triangles ------------------------------------------------------------------------------------ */

/* Until they are handed back, results are in the view's frame. */
typedef struct {
    sn_mesh_view view;
    sn_vec3 origin; /* the view's, from the query's */
    sn_quat axes;
    uint32_t flags;
    float rounding; /* of the corners */
} mesh_gauge;

static void set_gauge(mesh_gauge *g, const sn_query_shape *shape, const sn_form *form,
                      sn_frame frame, uint32_t flags) {
    sn_mover own = {.form = &shape->form, .frame = shape->frame, .center = shape->frame.p};
    sn_mover mesh = {.form = form, .frame = frame, .center = frame.p};
    sn_mesh_view_init(&g->view, &own, &mesh);
    size_point(&g->view.mover.solid);
    g->origin = shape->frame.p;
    g->axes = frame.q;
    g->flags = flags;
    g->rounding = 1e-6f * (v3_length(g->view.origin) + g->view.mover.solid.outer_radius);
}

static sn_nearness in_world(const mesh_gauge *g, sn_nearness found) {
    found.point = v3_add(g->origin, quat_rotate(g->axes, found.point));
    found.normal = quat_rotate(g->axes, found.normal);
    return found;
}

/* The shortest way for a capsule off a triangle that it runs through may be sideways, and on into
 * the next. So it is given the way out on the side of its centre. */
static void leave_by_face(const sn_solid *rod, const sn_solid *triangle, sn_nearness *found) {
    float height = v3_dot(v3_sub(rod->center, triangle->center), triangle->axes.y);
    float slant = v3_dot(rod->axes.y, triangle->axes.y), span = fabsf(slant) * rod->half.y;
    if (!(span > fabsf(height))) return;
    found->normal = v3_scale(triangle->axes.y, signed_like(1, height));
    found->point = v3_add_scaled(rod->center, rod->axes.y, -height / slant);
    found->distance = fabsf(height) - span - rod->rounding;
}

/* Of the triangle that is loaded in the view. */
static bool measure_triangle(const mesh_gauge *g, uint32_t index, float reach, sn_nearness *out) {
    const sn_solid *own = &g->view.mover.solid, *triangle = &g->view.triangle.solid;
    if (!measure(own, triangle, reach, out)) return false;
    if (own->kind == SN_SOLID_ROD && out->distance < -own->rounding)
        leave_by_face(own, triangle, out);
    out->triangle = index;
    float lean = v3_dot(out->normal, triangle->axes.y);
    out->back = lean < SN_BACK_FACE;
    /* As for contacts, an edge that is met square on is on the side of the shape's centre. */
    bool behind = v3_dot(v3_sub(own->center, triangle->center), triangle->axes.y) < 0;
    return !(g->flags & SN_QUERY_SKIP_BACK_FACES &&
             (out->back || (behind && lean < -SN_BACK_FACE)));
}

/* The nearest point ---------------------------------------------------------------------------- */

typedef struct {
    mesh_gauge gauge;
    sn_mesh_approach search;
    float reach;
    bool found;
    sn_nearness best;
} nearest_search;

static void try_nearer(void *context, const sn_triangle *triangle) {
    nearest_search *s = context;
    sn_nearness found;
    if (!sn_mesh_view_load(&s->gauge.view, triangle) ||
        !measure_triangle(&s->gauge, triangle->index, s->search.reach, &found) ||
        found.distance > s->reach || (s->found && !is_nearer(&found, &s->best)))
        return;
    s->found = true;
    s->best = found;
    s->search.reach = sn_reach_to_tie(found.distance, s->gauge.view.mover.solid.outer_radius);
}

bool sn_find_nearest(const sn_query_shape *shape, const sn_form *form, sn_frame frame,
                     uint32_t flags, float reach, sn_nearness *out) {
    if (shape->form.type == SN_SEPARATION_RAY) {
        sn_tip_hit at;
        /* One that slides measures along the normal, which is less than along its own line. */
        const float steepest_secant = 4;
        float beyond = shape->form.slides ? steepest_secant * reach : reach;
        if (!sn_measure_tip(&shape->form, shape->frame, form, frame, beyond,
                            flags & SN_QUERY_SKIP_BACK_FACES, &at))
            return false;
        *out = (sn_nearness){at.point, at.normal, at.distance, at.triangle, at.back};
        return true;
    }
    if (!form->mesh) {
        sn_solid own, other;
        solid_place(&own, &shape->form, shape->frame);
        solid_place(&other, form, frame);
        size_point(&own);
        return measure(&own, &other, reach, out);
    }
    nearest_search s = {.reach = reach};
    set_gauge(&s.gauge, shape, form, frame, flags);
    sn_aabb box = sn_form_bounds(&shape->form, frame_between(frame, shape->frame));
    s.search = (sn_mesh_approach){box_grown(box, s.gauge.rounding),
                                  sn_reach_to_tie(reach, s.gauge.view.mover.solid.outer_radius),
                                  try_nearer, &s};
    sn_approach_mesh(form->mesh, &s.search);
    if (s.found) *out = in_world(&s.gauge, s.best);
    return s.found;
}

/* Facings --------------------------------------------------------------------------------------
 * Triangles are taken from the deepest on. One that lies behind the tangent plane at a deeper point
 * adds nothing, since a shape that is clear of that plane is clear of it. This is what leaves one
 * point on a flat floor, and none on the seams between its triangles. */

typedef struct {
    sn_nearness near;
    sn_vec3 corners[3];
    bool on_face;
} facet;

typedef struct {
    mesh_gauge gauge;
    float reach;
    sn_nearness *facings;
    uint32_t count;

    /* One walk of the mesh gathers the deepest of those after `last`, in order. */
    sn_nearness last;
    facet waiting[MOST_WAITING];
    uint32_t waiting_count;
    bool overflowed;
} facing_search;

static bool is_behind(const facing_search *s, const sn_nearness *plane, sn_vec3 point) {
    sn_vec3 away = v3_sub(point, plane->point);
    return v3_dot(away, plane->normal) <= s->gauge.rounding + FLAT * v3_length(away);
}

static bool is_shielded(const facing_search *s, const sn_vec3 *points, uint32_t count) {
    for (uint32_t i = 0; i < s->count; i++) {
        uint32_t behind = 0;
        while (behind < count && is_behind(s, &s->facings[i], points[behind])) behind++;
        if (behind == count) return true;
    }
    return false;
}

static bool gather_facet(void *context, const sn_triangle *triangle) {
    facing_search *s = context;
    sn_mesh_view *view = &s->gauge.view;
    facet found;
    if (!sn_mesh_view_load(view, triangle) || is_shielded(s, view->corners, 3) ||
        !measure_triangle(&s->gauge, triangle->index, s->reach, &found.near) ||
        !is_nearer(&s->last, &found.near))
        return true;
    memcpy(found.corners, view->corners, sizeof found.corners);
    found.on_face = v3_length(v3_cross(found.near.normal, view->triangle.solid.axes.y)) < FLAT;
    if (s->waiting_count == MOST_WAITING) {
        s->overflowed = true;
        if (!is_nearer(&found.near, &s->waiting[MOST_WAITING - 1].near)) return true;
        s->waiting_count--;
    }
    uint32_t at = s->waiting_count++;
    for (; at > 0 && is_nearer(&found.near, &s->waiting[at - 1].near); at--)
        s->waiting[at] = s->waiting[at - 1];
    s->waiting[at] = found;
    return true;
}

uint32_t sn_find_facings(const sn_query_shape *shape, const sn_form *form, sn_frame frame,
                         uint32_t flags, float reach, sn_nearness out[SN_MAX_MESH_HITS]) {
    facing_search s;
    set_gauge(&s.gauge, shape, form, frame, flags);
    sn_probe probe;
    sn_probe_init(&probe, &shape->form, shape->frame, v3_zero());
    s.reach = reach;
    s.facings = out;
    s.count = 0;
    s.last = (sn_nearness){.distance = -INFINITY};
    do {
        s.waiting_count = 0;
        s.overflowed = false;
        sn_visit_near_triangles(&probe, sn_screen_kernel_for(shape->simd), form, frame, reach,
                                gather_facet, &s);
        for (uint32_t i = 0; i < s.waiting_count && s.count < SN_MAX_MESH_HITS; i++) {
            const facet *next = &s.waiting[i];
            s.last = next->near;
            /* An edge that lies in the plane is the seam where the next triangle starts to rise. */
            if (next->on_face ? !is_shielded(&s, next->corners, 3)
                              : !is_shielded(&s, &next->near.point, 1))
                out[s.count++] = next->near;
        }
    } while (s.overflowed && s.count < SN_MAX_MESH_HITS);
    for (uint32_t i = 0; i < s.count; i++) out[i] = in_world(&s.gauge, out[i]);
    return s.count;
}
