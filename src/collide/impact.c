/* When two forms first meet: times of impact, casts and overlap tests. */
#include "base/bits.h"
#include "collide/graze.h"
#include "collide/separation_ray.h"
#include "collide/triangles.h"

/* The search for the first time that the distance falls to `target`. */
typedef struct {
    float target, tolerance;
    bool is_cast;     /* it passes what it only grazes */
    bool swapped;     /* A and B, to have the lower kind first */
    bool fronts_only; /* it passes the triangles that its centre starts behind */
    bool found;
    float firmness; /* as sn_sweep_form gives it */
    float time;
    sn_gap gap;
    uint32_t triangle;
    sn_mesh_view view;
} search;

/* The size of the coordinates that a cast's target is given in. */
static float extent_of(const search *s, const sn_solid *target) {
    if (target->kind != SN_SOLID_TRIANGLE) return v3_length(target->center) + target->outer_radius;
    float furthest = 0;
    for (int i = 0; i < 3; i++) furthest = sn_max(furthest, v3_length(target->corners[i]));
    return v3_length(s->view.origin) + furthest;
}

/* Whether a cast stops at this touch. If so, sets the touch's normal and its firmness. */
static bool stops_cast(const search *s, const sn_path *a, const sn_path *b, sn_moment *touch,
                       float *firmness) {
    sn_vec3 way = v3_sub(a->translation, b->translation);
    float skin = cast_skin(s->swapped ? &b->solid : &a->solid,
                           extent_of(s, s->swapped ? &a->solid : &b->solid));
    if (touch->time == 0 && (touch->gap.distance < -skin || v3_is_zero(way))) {
        *firmness = INFINITY;
        return true;
    }
    sn_stop stop;
    if (!sn_cast_is_stopped(touch, way, skin, &stop)) return false;
    touch->gap.normal = stop.normal;
    *firmness = stop.firmness;
    return true;
}

static void search_solids(search *s, const sn_path *a, const sn_path *b, uint32_t triangle) {
    sn_moment moment = {.time = 0, .a = a->solid, .b = b->solid};
    float limit = sn_max(s->target + s->tolerance, 0) + paths_travel(a, b) * s->time;
    sn_gap_again(&moment.a, &moment.b, limit, &moment.witness, &moment.gap);
    if (!sn_advance(a, b, s->target, s->tolerance, s->time, &moment)) return;
    float firmness = INFINITY;
    if (s->is_cast && !stops_cast(s, a, b, &moment, &firmness)) return;
    if (s->found && moment.time == s->time &&
        (firmness == s->firmness ? triangle > s->triangle : firmness < s->firmness))
        return;
    if (!moment.gap.has_point) {
        sn_gap searched;
        sn_gap_by_search(&moment.a, &moment.b, INFINITY, &searched);
        moment.gap.point = searched.point;
    }
    s->found = true;
    s->firmness = firmness;
    s->time = moment.time;
    s->gap = moment.gap;
    s->triangle = triangle;
}

static bool passes_from_behind(const search *s) {
    const sn_solid *plane = &s->view.triangle.solid;
    return s->fronts_only &&
           v3_dot(v3_sub(s->view.mover.solid.center, plane->center), plane->axes.y) < 0;
}

static bool search_triangle(void *context, const sn_triangle *triangle) {
    search *s = context;
    if (sn_mesh_view_load(&s->view, triangle) && !passes_from_behind(s))
        search_solids(s, &s->view.mover, &s->view.triangle, triangle->index);
    s->view.way.limit = s->time;
    return s->time > 0 || s->firmness < INFINITY;
}

typedef struct {
    search *search;
    const sn_mesh *mesh;
    sn_screen screen;
} screening;

static bool search_batch(void *context, const sn_triangle_batch *batch) {
    screening *s = context;
    float clearance = 0;
    SN_EACH_LANE (lane, sn_baseline_triangle_kernels()->screen(&s->screen, batch, &clearance)) {
        sn_triangle triangle;
        sn_mesh_read_triangle(s->mesh, batch->places[lane], &triangle);
        if (!search_triangle(s->search, &triangle)) return false;
    }
    return true;
}

/* A body that lies on a mesh touches many triangles, and goes deep into few. */
static void search_mesh(search *s, const sn_mesh *mesh) {
    if (s->target >= 0) {
        sn_mesh_view_aim(&s->view, s->target + s->tolerance);
        sn_mesh_follow(mesh, &s->view.way, search_triangle, s);
        return;
    }
    float least = s->target + 2 * s->tolerance;
    screening screened = {.search = s, .mesh = mesh};
    sn_mesh_view_aim(&s->view, least);
    sn_screen_set(&screened.screen, &s->view, least, least, false);
    sn_mesh_follow_batches(mesh, &s->view.way, search_batch, &screened);
}

static void search_in_order(search *s, const sn_mover *a, const sn_mover *b) {
    if (!sn_form_is_convex(a->form)) return;
    if (solid_kind(b->form) != SN_SOLID_TRIANGLE) {
        sn_path path_a, path_b;
        path_place(&path_a, a);
        path_place(&path_b, b);
        paths_set_motion(a, b, &path_a, &path_b);
        search_solids(s, &path_a, &path_b, 0);
        return;
    }
    sn_mesh_view_init(&s->view, a, b);
    search_mesh(s, b->form->mesh);
    s->gap.normal = quat_rotate(b->frame.q, s->gap.normal);
    s->gap.point = v3_add(a->frame.p, quat_rotate(b->frame.q, s->gap.point));
}

/* Afterwards the gap's normal runs from A to B, and its point is on B. */
static bool first_meeting(search *s, const sn_mover *a, const sn_mover *b) {
    s->time = 1;
    s->swapped = solid_kind(a->form) > solid_kind(b->form);
    if (!s->swapped) {
        search_in_order(s, a, b);
        s->gap.point = v3_add_scaled(s->gap.point, s->gap.normal, s->gap.distance);
    } else {
        search_in_order(s, b, a);
        s->gap.normal = v3_neg(s->gap.normal);
    }
    return s->found;
}

/* What counts as touching: a little over the rounding of the sizes involved. */
static float touch_tolerance(const sn_mover *a, const sn_mover *b) {
    const sn_form *convex = sn_form_is_convex(a->form) ? a->form : b->form;
    float size = sn_form_outer_radius(convex);
    if (sn_form_is_convex(b->form)) size = sn_min(size, sn_form_outer_radius(b->form));
    return 1e-5f * size + 2e-7f * v3_length(v3_sub(a->translation, b->translation));
}

static sn_mover sliding(const sn_form *form, sn_frame frame, sn_vec3 translation) {
    return (sn_mover){.form = form, .frame = frame, .center = frame.p, .translation = translation};
}

float sn_time_of_impact(const sn_mover *a, const sn_mover *b, float depth) {
    if (sn_either_is_ray(a->form, b->form)) return 1;
    const sn_mesh *mesh = a->form->mesh ? a->form->mesh : b->form->mesh;
    search s = {.target = -depth,
                .tolerance = sn_max(0.05f * fabsf(depth), touch_tolerance(a, b)),
                .fronts_only = mesh && mesh->one_sided};
    return first_meeting(&s, a, b) ? s.time : 1;
}

bool sn_forms_overlap(const sn_form *a, sn_frame frame_a, const sn_form *b, sn_frame frame_b) {
    if (a->type == SN_SEPARATION_RAY) return sn_ray_overlaps(a, frame_a, b, frame_b);
    if (b->type == SN_SEPARATION_RAY) return sn_ray_overlaps(b, frame_b, a, frame_a);
    sn_mover mover_a = sliding(a, frame_a, v3_zero()), mover_b = sliding(b, frame_b, v3_zero());
    search s = {0};
    return first_meeting(&s, &mover_a, &mover_b);
}

bool sn_sweep_form(const sn_form *a, sn_frame frame_a, sn_vec3 translation, const sn_form *b,
                   sn_frame frame_b, sn_cast_hit *hit, float *firmness) {
    sn_mover mover_a = sliding(a, frame_a, translation), mover_b = sliding(b, frame_b, v3_zero());
    search s = {.tolerance = touch_tolerance(&mover_a, &mover_b), .is_cast = true};
    if (!first_meeting(&s, &mover_a, &mover_b)) return false;
    *hit = (sn_cast_hit){s.gap.point, v3_neg(s.gap.normal), s.time, s.triangle};
    *firmness = s.firmness;
    return true;
}

bool sn_cast_form(const sn_form *a, sn_frame frame_a, sn_vec3 translation, const sn_form *b,
                  sn_frame frame_b, sn_cast_hit *hit) {
    float firmness;
    return sn_sweep_form(a, frame_a, translation, b, frame_b, hit, &firmness);
}
