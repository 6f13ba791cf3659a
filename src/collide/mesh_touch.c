/* Triangles that pass the screen are met in batches, and those that this leaves one by one. */
#include "collide/mesh_touch.h"

#include "base/bits.h"
#include "collide/gjk.h"
#include "collide/groups.h"
#include "collide/triangle_touch.h"

/* As a share of the solid's inner radius: see sn_probe.deepest. */
#define TRUSTED_DEPTH 0.1f

/* A solid that is clear of the mesh looks this many steps ahead, so that those need no search. It
 * does so only within this share of its outer radius, since it has more triangles to try. */
#define LOOKAHEAD_STEPS 12.0f
#define LOOKAHEAD_SHARE 0.4f

/* In slops. A path strays from its tangent by half of this, which is then within both the margin
 * and the solid's inner radius. */
#define MOST_BEND 40.0f

typedef struct {
    sn_mesh_encounter mesh;
    const sn_triangle_kernels *kernels;
    sn_screen screen;
    sn_probe probe;
    bool deep;
    uint32_t sides; /* as in sn_findings */
    float clearance, center_clearance;
    uint32_t count;
    uint32_t places[SN_TRIANGLE_BATCH];
    sn_groups groups;
} search;

/* Whether a contact with a triangle counts. On a one-sided mesh it must push the solid out by the
 * front, or straight off an edge with its centre in front. `normal` is from the solid to the mesh.
 */
static bool is_solid_to(const search *s, const sn_triangle *triangle, sn_vec3 normal) {
    if (!s->mesh.mesh->one_sided) return true;
    const sn_vec3 *c = triangle->corners;
    sn_point front = d3_unit(doubled_area(d3_from(c[0]), d3_from(c[1]), d3_from(c[2])));
    double lean = d3_dot(front, d3_from(normal));
    if (fabs(lean) > (double)SN_SAME_NORMAL) return lean < 0;
    sn_point center = point_add(d3_from(s->mesh.view.origin), s->probe.path->solid.center);
    return d3_dot(front, d3_sub(center, d3_from(c[0]))) > 0;
}

/* Returns how many are left. */
static uint32_t keep_solid(const search *s, const sn_triangle *triangle, sn_meeting *meetings,
                           uint32_t count) {
    if (!s->mesh.mesh->one_sided) return count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (is_solid_to(s, triangle, meetings[i].normal)) meetings[kept++] = meetings[i];
    return kept;
}

static void meet_batch(search *s) {
    sn_findings found;
    sn_triangle batch[SN_TRIANGLE_BATCH];
    for (uint32_t i = 0; i < s->count; i++)
        sn_mesh_read_triangle(s->mesh.mesh, s->places[i], &batch[i]);
    s->kernels->meet(&s->probe, batch, s->count, &found);
    s->count = 0;
    s->deep = found.deep;
    s->sides |= found.sides;
    if (s->deep) return;
    s->center_clearance = sn_min(s->center_clearance, found.center_clearance);
    SN_EACH_LANE (i, found.met | found.left) {
        sn_manifold manifold;
        if (!(found.left >> i & 1))
            sn_group_meetings(&s->groups, found.meetings[i],
                              keep_solid(s, &batch[i], found.meetings[i], found.counts[i]),
                              batch[i].index);
        else if (sn_touch_triangle(&s->mesh, &batch[i], &manifold) &&
                 is_solid_to(s, &batch[i], manifold.normal))
            sn_group_manifold(&s->groups, &manifold, batch[i].index);
    }
}

static bool take_triangle(search *s, uint32_t place) {
    s->places[s->count++] = place;
    sn_mesh_fetch_wings(s->mesh.mesh, place);
    if (s->count < SN_TRIANGLE_BATCH) return true;
    meet_batch(s);
    /* A fast body need not be followed past the impacts that it has manifolds for. */
    sn_box_path *way = &s->mesh.view.way;
    way->limit = sn_min(way->limit, sn_groups_deadline(&s->groups));
    return !s->deep;
}

static bool screen_batch(void *context, const sn_triangle_batch *batch) {
    search *s = context;
    sn_mesh_fetch_wings(s->mesh.mesh, batch->places[0]);
    SN_EACH_LANE (lane, s->kernels->screen(&s->screen, batch, &s->clearance)) {
        if (!take_triangle(s, batch->places[lane])) return false;
    }
    return true;
}

/* A solid may be across a triangle's plane from its centre only if the whole surface has it on one
 * side, which is its centre's somewhere. Otherwise it may have gone through. */
static bool sides_agree(uint32_t sides) {
    const uint32_t both = SN_MET_FRONT | SN_MET_BACK;
    return !(sides & SN_MET_ACROSS) || (sides & SN_MET_FROM_CENTER && (sides & both) != both);
}

/* False if it has to be done again, one triangle at a time. */
static bool search_mesh(search *s, float distance) {
    groups_clear(&s->groups, &s->mesh.encounter, s->mesh.mesh);
    s->count = s->sides = 0;
    s->deep = false;
    s->clearance = distance;
    s->center_clearance = s->probe.path->solid.inner_radius;
    sn_mesh_view_aim(&s->mesh.view, distance);
    /* Where arcs are followed, only what is near now or will be hit gives a point. */
    const sn_encounter *e = &s->mesh.encounter;
    bool follows_arcs = s->probe.only_culls && swings_wide(e);
    sn_screen_set(&s->screen, &s->mesh.view, e->margin, follows_arcs ? 0 : e->margin,
                  !follows_arcs);
    sn_mesh_follow_batches(s->mesh.mesh, &s->mesh.view.way, screen_batch, s);
    if (s->count) meet_batch(s);
    return !s->deep && sides_agree(s->sides);
}

/* Whether the paths of the solid's features are nearly straight, as the mesh and it see them. */
static bool moves_straight(const sn_encounter *e) {
    return e->a->angle * e->a->swing <= MOST_BEND * e->slop &&
           path_visible_turn(e->a) * v3_length(e->a->translation) <= WIDE_SWING * e->slop;
}

SN_INLINE uint32_t fixed_above(float length) {
    return (uint32_t)(sn_clamp(length, 0, 100) * 65536) + 1;
}

/* To look much further than the mesh was last found to be would gain nothing. */
static float lookahead(const sn_encounter *e, const sn_course *course, const sn_pair_cache *cache) {
    float travel = v3_length(course->shift) + course->turning;
    float most = LOOKAHEAD_SHARE * e->a->solid.outer_radius;
    float spare = sn_cached_spare_room(cache);
    if (spare == 0 || 2 * travel > most) return 0;
    return sn_min(sn_min(e->margin + LOOKAHEAD_STEPS * travel, most), 2 * (spare + travel));
}

uint32_t sn_touch_mesh(const sn_triangle_kernels *kernels, const sn_mover *a, const sn_mover *b,
                       float margin, sn_pair_cache *cache, sn_manifold out[SN_MAX_MANIFOLDS]) {
    search s;
    sn_mesh_encounter_init(&s.mesh, a, b, margin);
    const sn_encounter *e = &s.mesh.encounter;
    const float inner_radius = e->a->solid.inner_radius;
    s.kernels = kernels;
    s.probe = (sn_probe){e->a,
                         &s.screen,
                         margin,
                         e->slop,
                         negligible_closing(e),
                         TRUSTED_DEPTH * inner_radius,
                         !moves_straight(e),
                         s.mesh.mesh};
    if (!search_mesh(&s, margin + lookahead(e, &s.mesh.view.course, cache))) {
        s.probe.only_culls = true;
        (void)search_mesh(&s, margin);
    }
    float intrusion = inner_radius - s.center_clearance;
    uint32_t count = sn_finish_groups(&s.groups, mat3_from_quat(b->frame.q), out);
    *cache = (sn_pair_cache){{intrusion < 100, fixed_above(intrusion)}};
    /* On flat ground the points that were kept stand for the others, however the solid moves. */
    if (count && (count > 1 || s.groups.curved))
        sn_cache_clearance(cache,
                           sn_clamp(s.groups.left_out, SN_LEAST_LEFT_OUT * margin, 0.5f * margin));
    if (count) return count;
    cache->words[2] = fixed_above(s.clearance - margin);
    sn_cache_clearance(cache, s.clearance);
    return 0;
}
