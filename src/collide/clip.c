#include "collide/clip.h"

#include "collide/patch.h"

enum { MAX_POINTS = 2 * SN_PATCH_CORNERS + 8 };

/* The points found so far. One patch, the incident one, is cut to the outline of the other. */
typedef struct {
    sn_vec3 normal;
    float least, reach, tolerance;
    float rounding_a, rounding;
    bool incident_is_b;
    uint32_t count;
    sn_manifold_point points[MAX_POINTS + 1];
} collector;

/* Adds a point of the incident core, `distance` from the other core. */
SN_INLINE void collect(collector *c, sn_vec3 point, float distance, uint32_t feature) {
    float separation = sn_max(distance - c->rounding, c->least);
    if (!(separation <= c->reach) || c->count == MAX_POINTS) return;
    float to_a = c->incident_is_b ? c->rounding_a - c->rounding - separation : c->rounding_a;
    sn_vec3 on_a = v3_add_scaled(point, c->normal, to_a);
    c->points[c->count++] =
        (sn_manifold_point){on_a, v3_add_scaled(on_a, c->normal, separation), separation,
                            c->incident_is_b ? feature | SN_FEATURE_OF_B : feature};
}

/* Such that dot(origin - p, slope) is the way from p to the patch's plane along `direction`. */
SN_INLINE sn_vec3 slope_to(const sn_patch *patch, sn_vec3 direction) {
    return v3_scale(patch->normal, 1 / v3_dot(patch->normal, direction));
}

typedef struct {
    sn_vec3 at;
    uint32_t feature, edge; /* the name of the edge that leaves it */
} vertex;

/* Keeps the part of a point, line or polygon whose heights are not above zero. */
static uint32_t cut(const vertex *in, const float *heights, uint32_t count, bool closed,
                    uint32_t name, vertex *out) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count && kept + 2 <= MAX_POINTS; i++) {
        uint32_t next = i + 1 < count ? i + 1 : closed ? 0 : i;
        float here = heights[i], there = heights[next];
        uint32_t leaving = there > 0 && closed ? name : in[i].edge;
        if (here <= 0)
            out[kept++] = (vertex){in[i].at, in[i].feature, here == 0 ? leaving : in[i].edge};
        if (!((here < 0 && there > 0) || (here > 0 && there < 0))) continue;
        sn_vec3 at = v3_add_scaled(in[i].at, v3_sub(in[next].at, in[i].at), here / (here - there));
        out[kept++] = (vertex){at, joint_feature(in[i].edge, name), leaving};
    }
    return kept;
}

/* `direction` runs from the incident patch to the polygon. */
static void clip_to_polygon(collector *c, const sn_patch *incident, const sn_patch *polygon,
                            sn_vec3 direction) {
    vertex buffers[2][MAX_POINTS], *kept = buffers[0];
    uint32_t count = incident->count;
    for (uint32_t i = 0; i < count; i++)
        kept[i] = (vertex){incident->corners[i], incident->features[i], incident->features[i]};
    for (uint32_t e = 0; e < polygon->count && count > 0; e++) {
        sn_vec3 from = polygon->corners[e],
                to = polygon->corners[e + 1 < polygon->count ? e + 1 : 0];
        sn_vec3 outward = v3_cross(direction, v3_sub(to, from));
        float heights[MAX_POINTS], highest = 0;
        float allowance = c->tolerance * c->tolerance * v3_dot(outward, outward);
        for (uint32_t i = 0; i < count; i++) {
            float height = v3_dot(v3_sub(kept[i].at, from), outward);
            heights[i] = height * height > allowance ? height : 0;
            highest = sn_max(highest, heights[i]);
        }
        if (highest == 0) continue;
        vertex *out = buffers[kept == buffers[0]];
        count = cut(kept, heights, count, incident->count > 2, polygon->features[e] + 0x10000, out);
        kept = out;
    }
    sn_vec3 slope = slope_to(polygon, direction);
    for (uint32_t i = 0; i < count; i++)
        collect(c, kept[i].at, v3_dot(v3_sub(polygon->origin, kept[i].at), slope), kept[i].feature);
}

/* Adds the disc's rim points that lie over the incident polygon. */
static void collect_rim(collector *c, const sn_patch *incident, const sn_patch *disc,
                        sn_vec3 direction) {
    if (v3_dot(incident->normal, direction) < 0.1f) return;
    sn_vec3 slope = slope_to(incident, direction);
    for (uint32_t r = 0; r < disc->count; r++) {
        sn_vec3 rim = disc->corners[r];
        bool inside = true;
        for (uint32_t i = 0; i < incident->count && inside; i++) {
            sn_vec3 from = incident->corners[i], to = incident->corners[(i + 1) % incident->count];
            inside = v3_dot(v3_cross(v3_sub(to, from), v3_sub(rim, from)), direction) >= 0;
        }
        float distance = v3_dot(v3_sub(rim, incident->origin), slope);
        if (inside)
            collect(c, v3_add_scaled(rim, direction, -distance), distance,
                    disc->features[r] + 0x10000);
    }
}

static void clip_to_disc(collector *c, const sn_patch *incident, const sn_patch *disc,
                         sn_vec3 direction) {
    sn_vec3 slope = slope_to(disc, direction);
    float radius = disc->radius + c->tolerance;
    for (uint32_t i = 0; i < incident->count; i++) {
        sn_vec3 from = incident->corners[i];
        sn_vec3 edge = v3_sub(incident->corners[(i + 1) % incident->count], from);
        float height = v3_dot(v3_sub(disc->origin, from), slope), rise = -v3_dot(edge, slope);
        /* The edge's shadow on the disc's plane, from the disc's centre. */
        sn_vec3 start = v3_add_scaled(v3_sub(from, disc->origin), direction, height);
        sn_vec3 run = v3_add_scaled(edge, direction, rise);
        if (v3_dot(start, start) <= radius * radius)
            collect(c, from, height, incident->features[i]);
        float squared = v3_dot(run, run);
        if (squared < 1e-20f || (incident->count == 2 && i == 1)) continue;
        float middle = -v3_dot(start, run) / squared;
        sn_vec3 nearest = v3_add_scaled(start, run, middle);
        float chord = (radius * radius - v3_dot(nearest, nearest)) / squared;
        for (uint32_t end = 0; end < 2 && chord > 0; end++) {
            float t = middle + (end ? sqrtf(chord) : -sqrtf(chord));
            if (t > 0 && t < 1)
                collect(c, v3_add_scaled(from, edge, t), height + rise * t,
                        joint_feature(incident->features[i], end));
        }
    }
    if (incident->count > 2) collect_rim(c, incident, disc, direction);
}

/* Two lines that lie along each other touch at both ends of the stretch that they share. Where one
 * is off to the side of the other, the surfaces curve apart with the given radii. */
static void clip_to_line(collector *c, const sn_patch *a, const sn_patch *b, float radius_a,
                         float radius_b) {
    float radius = radius_a + radius_b, share = radius > 0 ? radius_a / radius : 0;
    sn_vec3 run = v3_sub(a->corners[1], a->corners[0]),
            other = v3_sub(b->corners[1], b->corners[0]);
    float length = v3_length(other);
    sn_vec3 axis = v3_unit_or(other, v3_zero());
    float start = v3_dot(v3_sub(a->corners[0], b->corners[0]), axis), along = v3_dot(run, axis);
    if (along * along <= SN_ALONGSIDE * v3_dot(run, run)) return;
    float ends[2] = {sn_clamp(start, 0, length), sn_clamp(start + along, 0, length)};
    if (fabsf(ends[1] - ends[0]) <= 2 * c->tolerance) return;
    for (uint32_t i = 0; i < 2; i++) {
        sn_vec3 point = v3_add_scaled(a->corners[0], run, (ends[i] - start) / along);
        sn_vec3 between = v3_sub(v3_add_scaled(b->corners[0], axis, ends[i]), point);
        sn_vec3 aside = square_to(between, c->normal);
        float squared = v3_dot(aside, aside), most = 0.25f * radius + c->tolerance;
        if (squared > most * most) continue;
        float curve = radius > 0 ? squared / (2 * radius) : 0;
        point = v3_add_scaled(point, v3_add_scaled(aside, c->normal, -curve), share);
        collect(c, point, v3_dot(between, c->normal) + curve, a->features[i]);
    }
}

SN_INLINE float side_radius(const sn_solid *solid) {
    return solid->kind == SN_SOLID_CYLINDER ? solid->half.x : solid->rounding;
}

static void clip_patches(collector *c, const sn_solid *a, const sn_solid *b, sn_patch *patch_a,
                         sn_patch *patch_b) {
    if (b->kind == SN_SOLID_PLANE) {
        uint32_t stride = patch_a->radius > 0 ? 2 : 1;
        for (uint32_t i = 0; i < patch_a->count; i += stride)
            collect(c, patch_a->corners[i],
                    v3_dot(v3_sub(b->center, patch_a->corners[i]), c->normal),
                    patch_a->features[i]);
        return;
    }
    float facing_a = v3_dot(patch_a->normal, c->normal);
    float facing_b = -v3_dot(patch_b->normal, c->normal);
    if (sn_max(facing_a, facing_b) < SN_LEAST_OUTLINE) {
        if (patch_a->count > 2) sn_patch_keep_edge(patch_a, c->normal);
        if (patch_b->count > 2) sn_patch_keep_edge(patch_b, v3_neg(c->normal));
        if (patch_a->count == 2 && patch_b->count == 2)
            clip_to_line(c, patch_a, patch_b, side_radius(a), side_radius(b));
        return;
    }
    c->incident_is_b = facing_a > facing_b + 1e-3f;
    const sn_patch *incident = c->incident_is_b ? patch_b : patch_a;
    const sn_patch *outline = c->incident_is_b ? patch_a : patch_b;
    sn_vec3 direction = c->incident_is_b ? v3_neg(c->normal) : c->normal;
    if (outline->radius > 0)
        clip_to_disc(c, incident, outline, direction);
    else
        clip_to_polygon(c, incident, outline, direction);
}

/* Faces that share a corner or an edge give its points twice. Drops the repeats from `first` on.
 * An edge is named for the corner that it leaves, so two faces can also give unlike points one
 * name.
 */
static void drop_repeats(collector *c, uint32_t first) {
    uint32_t kept = first;
    for (uint32_t i = first; i < c->count; i++) {
        bool repeated = false;
        for (uint32_t j = 0; j < first && !repeated; j++) {
            sn_vec3 apart = v3_sub(c->points[i].lever_a, c->points[j].lever_a);
            repeated = v3_dot(apart, apart) <= c->tolerance * c->tolerance;
            if (c->points[i].feature == c->points[j].feature)
                c->points[i].feature = joint_feature(c->points[i].feature, 0);
        }
        if (!repeated) c->points[kept++] = c->points[i];
    }
    c->count = kept;
}

/* Clips every facing patch of A against every one of B. */
static void clip_faces(collector *c, const sn_solid *a, const sn_solid *b, float slop) {
    sn_patch patch_a, patch_b;
    sn_patch_facing(a, c->normal, &patch_a);
    patch_b.other_count = 0;
    for (uint32_t i = 0; i <= patch_a.other_count; i++) {
        if (i > 0) sn_patch_of_face(a, patch_a.others[i - 1], &patch_a);
        if (b->kind != SN_SOLID_PLANE && (i == 0 || patch_b.other_count))
            sn_patch_facing(b, v3_neg(c->normal), &patch_b);
        for (uint32_t j = 0; j <= patch_b.other_count; j++) {
            if (j > 0) sn_patch_of_face(b, patch_b.others[j - 1], &patch_b);
            if (c->count > MAX_POINTS - 8)
                c->count = sn_spread(c->points, c->count, c->normal, slop, true);
            uint32_t first = c->count;
            clip_patches(c, a, b, &patch_a, &patch_b);
            if (first) drop_repeats(c, first);
        }
    }
}

void sn_clip(const sn_solid *a, const sn_solid *b, const sn_gap *gap, float reach, float slop,
             sn_manifold *out) {
    collector c;
    c.normal = gap->normal;
    c.least = gap->distance;
    c.reach = reach;
    c.tolerance = SN_ON_OUTLINE * slop;
    c.rounding_a = a->rounding;
    c.rounding = a->rounding + b->rounding;
    c.incident_is_b = false;
    c.count = 0;

    clip_faces(&c, a, b, slop);

    /* Patches that meet at a rim or a corner may overlap nowhere, or miss the deepest point. */
    bool missed = gap->has_point && gap->distance <= reach;
    for (uint32_t i = 0; i < c.count; i++)
        missed = missed && c.points[i].separation >
                               gap->distance + (c.count > 2 ? SN_SAME_DEPTH : SN_SAME_TIP) * slop;
    if (missed)
        c.points[c.count++] =
            (sn_manifold_point){gap->point, v3_add_scaled(gap->point, c.normal, gap->distance),
                                gap->distance, SN_NEAREST_FEATURE};

    out->normal = c.normal;
    out->count = c.count > SN_MANIFOLD_POINTS
                     ? sn_spread(c.points, c.count, c.normal, slop, b->kind == SN_SOLID_TRIANGLE)
                     : c.count;
    for (uint32_t i = 0; i < out->count; i++) out->points[i] = c.points[i];
}
