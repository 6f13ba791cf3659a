/* A rope's tube mesh.
 *
 * Links spin freely about their own axes, so the tube cannot take its roll from them. It takes it
 * from the last link alone, and carries that towards end A without twist. Each ring faces half way
 * between two links, so no turn is over a right angle, even where the rope doubles back. */
#include <string.h>

#include "rope.h"

sn_status sn_rope_mesh_def_init(sn_rope_mesh_def *def, size_t size) {
    static const sn_rope_mesh_def defaults = {.flags = SN_ROPE_MESH_CAPS,
                                              .sides = 8,
                                              .texture_length = 1,
                                              .position_stride = 12,
                                              .normal_stride = 12,
                                              .uv_stride = 8,
                                              .index_size = 4};
    return sn_kit_init_def(def, size, &defaults, sizeof defaults);
}

/* A place on the centre line, with unit vectors along the rope and towards the seam. */
typedef struct {
    vec p, tangent, seam;
} section;

/* Turns a section the shortest way to face along `tangent`. */
static section facing(section from, vec p, vec tangent) {
    double share = dot(from.seam, tangent) / (1 + dot(from.tangent, tangent));
    return (section){p, tangent, along(from.seam, plus(from.tangent, tangent), -share)};
}

/* A walk from end B to end A, a link at a time. */
typedef struct {
    const sn_world *world;
    const sn_rope_view *rope;
    sn_rope_batch batch;
    section link, start, end; /* the present link's own, and those of its nodes nearer A and B */
} walk;

static section link_section(walk *w, uint32_t index) {
    const sn_pose *pose = sn_rope_link_pose(w->world, w->rope, &w->batch, index);
    return (section){.p = pose->p, .tangent = x_axis(pose->q)};
}

static void begin_walk(walk *w, const sn_world *world, const sn_rope_view *rope) {
    sn_pose tip = sn_rope_node_pose(world, rope, rope->record.count);
    w->world = world;
    w->rope = rope;
    w->batch.first = w->batch.count = 0;
    w->start = (section){tip.p, x_axis(tip.q),
                         turned(tip.q, (vec){0, rope->head.seam_y, rope->head.seam_z})};
}

static void walk_to(walk *w, uint32_t index) {
    section link = link_section(w, index);
    w->end = w->start;
    w->link = facing(w->end, link.p, link.tangent);
    /* Keeps rounding from building up along a long rope. */
    vec seam = along(w->link.seam, link.tangent, -dot(w->link.seam, link.tangent));
    w->link.seam = along(seam, seam, (1 - dot(seam, seam)) / 2);

    vec sum = plus(link.tangent, index ? link_section(w, index - 1).tangent : link.tangent);
    double length = norm(sum);
    w->start = facing(w->link, link.p, length > 1e-3 ? times(sum, 1 / length) : w->link.seam);
}

vec sn_rope_seam(const sn_world *world, const sn_rope_view *rope, uint32_t index) {
    walk w;
    begin_walk(&w, world, rope);
    uint32_t link = rope->record.count;
    do walk_to(&w, --link);
    while (link > index);
    vec seam = turned(turn_back(sn_rope_node_pose(world, rope, index).q), w.link.seam);
    return unit_or((vec){0, seam.y, seam.z}, (vec){0, 1, 0});
}

/* A point of the cubic that passes through a link's nodes along their tangents. Both tangents are
 * within a right angle of the link, so the cubic's is too, and it never stops. */
static section smooth_section(const walk *w, double length, double t) {
    vec chord = minus(w->end.p, w->start.p), straight = times(w->link.tangent, length);
    vec leaving = minus(times(w->start.tangent, length), straight);
    vec arriving = minus(times(w->end.tangent, length), straight);
    double s = 1 - t;
    vec p = along(along(along(w->start.p, chord, t), leaving, t * s * s), arriving, -t * t * s);
    vec rate = along(along(straight, leaving, s * (s - 2 * t)), arriving, t * (t - 2 * s));
    return facing(w->link, p, unit_or(rate, w->link.tangent));
}

/* One vertex's place round a ring. */
typedef struct {
    float cosine, sine, u;
} spoke;

/* Vertices: the rings from A to B, each with its first vertex repeated for the seam; then for each
 * cap a ring without that, and its centre. */
typedef struct {
    sn_rope_mesh_def def;
    uint32_t rings, cap_start, vertices, indices;
    double radius;
    spoke spokes[SN_ROPE_MAX_SIDES + 1];
} tube;

/* Writes center + cosine * a + sine * b for the first `count` spokes. Here and below, what a loop
 * needs is in local variables, since a store to the caller's bytes could be changing anything. */
static void put_circle(const tube *t, void *buffer, size_t stride, size_t first, uint32_t count,
                       vec center, vec a, vec b) {
    if (!buffer) return;
    const sn_vec3 c = narrow(center), x = narrow(a), y = narrow(b);
    char *out = (char *)buffer + first * stride;
    for (uint32_t i = 0; i < count; i++) {
        const spoke s = t->spokes[i];
        const float values[3] = {c.x + (x.x * s.cosine + y.x * s.sine),
                                 c.y + (x.y * s.cosine + y.y * s.sine),
                                 c.z + (x.z * s.cosine + y.z * s.sine)};
        for (size_t k = 0; k < 3; k++)
            memcpy(out + i * stride + k * sizeof(float), &values[k], sizeof(float));
    }
}

static void put_uv(void *buffer, size_t offset, float u, float v) {
    memcpy((char *)buffer + offset, &u, sizeof u);
    memcpy((char *)buffer + offset + sizeof u, &v, sizeof v);
}

static void put_positions(const tube *t, size_t first, uint32_t count, const section *at, vec side,
                          double radius) {
    put_circle(t, t->def.positions, t->def.position_stride, first, count,
               minus(at->p, t->def.origin), times(at->seam, radius), times(side, radius));
}

static void put_ring(const tube *t, uint32_t index, const section *at, double from_b) {
    const vec side = cross(at->tangent, at->seam), none = {0, 0, 0};
    const uint32_t count = t->def.sides + 1;
    const size_t first = (size_t)index * count, stride = t->def.uv_stride;
    put_positions(t, first, count, at, side, t->radius);
    put_circle(t, t->def.normals, t->def.normal_stride, first, count, none, at->seam, side);
    void *uvs = t->def.uvs;
    float v = (float)(from_b / t->def.texture_length);
    for (uint32_t i = 0; uvs && i < count; i++)
        put_uv(uvs, (first + i) * stride, t->spokes[i].u, v);
}

static void put_cap(const tube *t, uint32_t end, const section *at) {
    if (!(t->def.flags & SN_ROPE_MESH_CAPS)) return;
    const vec side = cross(at->tangent, at->seam), none = {0, 0, 0};
    const uint32_t sides = t->def.sides;
    const size_t first = t->cap_start + end * (sides + 1);
    put_positions(t, first, sides, at, side, t->radius);
    put_positions(t, first + sides, 1, at, side, 0);
    put_circle(t, t->def.normals, t->def.normal_stride, first, sides + 1,
               times(at->tangent, end == SN_ROPE_A ? -1 : 1), none, none);
    for (uint32_t i = 0; t->def.uvs && i <= sides; i++) {
        float reach = i < sides ? 0.5f : 0;
        put_uv(t->def.uvs, (first + i) * t->def.uv_stride, 0.5f + reach * t->spokes[i].cosine,
               0.5f + reach * t->spokes[i].sine);
    }
}

static void fill_spokes(tube *t) {
    for (uint32_t i = 0; i <= t->def.sides; i++) {
        /* A quaternion holds the sine and cosine of half its angle. */
        double angle = 6.283185307179586 * (i % t->def.sides) / t->def.sides;
        sn_quat q = sn_quat_from_rotation((sn_vec3){(float)(2 * angle), 0, 0});
        t->spokes[i] = (spoke){q.w, q.x, (float)i / (float)t->def.sides};
    }
}

static void put_vertices(const sn_world *world, const sn_rope_view *rope, tube *t) {
    uint32_t index = t->rings, parts = t->def.smoothing + 1;
    double from_b = rope->head.beyond_b;
    walk w;
    fill_spokes(t);
    begin_walk(&w, world, rope);
    put_ring(t, --index, &w.start, from_b);
    put_cap(t, SN_ROPE_B, &w.start);
    for (uint32_t link = rope->record.count; link-- > 0;) {
        double length = sn_rope_link_length(rope, link);
        walk_to(&w, link);
        from_b += length;
        for (uint32_t part = parts - 1; part > 0; part--) {
            double share = (double)part / parts;
            section at = smooth_section(&w, length, share);
            put_ring(t, --index, &at, from_b - share * length);
        }
        put_ring(t, --index, &w.start, from_b);
    }
    put_cap(t, SN_ROPE_A, &w.start);
}

typedef struct {
    char *next;
    bool slim, clockwise;
} index_stream;

static inline void put_index(index_stream *out, uint32_t index) {
    uint16_t slim = (uint16_t)index;
    if (out->slim)
        memcpy(out->next, &slim, sizeof slim);
    else
        memcpy(out->next, &index, sizeof index);
    out->next += out->slim ? sizeof slim : sizeof index;
}

/* Takes corners that wind counter-clockwise. */
static inline void put_triangle(index_stream *out, uint32_t a, uint32_t b, uint32_t c) {
    put_index(out, a);
    put_index(out, out->clockwise ? c : b);
    put_index(out, out->clockwise ? b : c);
}

static void put_indices(const tube *t) {
    const uint32_t sides = t->def.sides, row = sides + 1, cap_a = t->cap_start, cap_b = cap_a + row;
    index_stream out = {t->def.indices, t->def.index_size == 2,
                        t->def.flags & SN_ROPE_MESH_CLOCKWISE};
    for (uint32_t first = 0; first + row < cap_a; first += row)
        for (uint32_t i = first; i < first + sides; i++) {
            put_triangle(&out, i, i + 1, i + row + 1);
            put_triangle(&out, i, i + row + 1, i + row);
        }
    for (uint32_t i = 0; i < sides && (t->def.flags & SN_ROPE_MESH_CAPS); i++) {
        put_triangle(&out, cap_a + sides, cap_a + (i + 1) % sides, cap_a + i);
        put_triangle(&out, cap_b + sides, cap_b + i, cap_b + (i + 1) % sides);
    }
}

static bool check_def(sn_kit_call *call, const sn_rope_mesh_def *def) {
    return sn_kit_check_def(call, def, sizeof *def) &&
           sn_kit_check_flags(call, "flags", def->flags,
                              SN_ROPE_MESH_CAPS | SN_ROPE_MESH_CLOCKWISE) &&
           sn_kit_check_range(call, "sides", def->sides, 3, SN_ROPE_MAX_SIDES) &&
           sn_kit_check_range(call, "smoothing", def->smoothing, 0, SN_ROPE_MAX_SMOOTHING) &&
           sn_kit_check_range(call, "radius", def->radius, 0, 1e6) &&
           sn_kit_check_range(call, "texture_length", def->texture_length, 1e-6f, 1e9) &&
           sn_kit_check_point(call, "origin", def->origin, SN_MAX_DISTANCE) &&
           sn_kit_check_range(call, "position_stride", def->position_stride, 12, 4096) &&
           sn_kit_check_range(call, "normal_stride", def->normal_stride, 12, 4096) &&
           sn_kit_check_range(call, "uv_stride", def->uv_stride, 8, 4096) &&
           (def->index_size == 2 || def->index_size == 4 ||
            sn_kit_fail(call, SN_INVALID_ARGUMENT, "index_size is %lu; it must be 2 or 4",
                        (unsigned long)def->index_size));
}

static bool measure(sn_kit_call *call, const sn_rope_view *rope, const sn_rope_mesh_def *def,
                    tube *t) {
    uint32_t caps = def->flags & SN_ROPE_MESH_CAPS ? 2 : 0, row = def->sides + 1;
    t->def = *def;
    t->radius = def->radius > 0 ? def->radius : rope->head.radius;
    t->rings = rope->record.count * (def->smoothing + 1) + 1;
    if (!sn_kit_check_range(call, "the number of vertices", (double)(t->rings + caps) * row, 0,
                            SN_MAX_VERTICES))
        return false;
    t->cap_start = t->rings * row;
    t->vertices = t->cap_start + caps * row;
    t->indices = 3 * def->sides * (2 * (t->rings - 1) + caps);
    return true;
}

static bool has_vertices(const tube *t) { return t->def.positions || t->def.normals || t->def.uvs; }

static bool check_room(sn_kit_call *call, const tube *t) {
    return (!has_vertices(t) || sn_kit_check_range(call, "vertex_capacity", t->def.vertex_capacity,
                                                   t->vertices, UINT32_MAX)) &&
           (!t->def.indices ||
            (sn_kit_check_range(call, "index_capacity", t->def.index_capacity, t->indices,
                                UINT32_MAX) &&
             (t->def.index_size == 4 ||
              sn_kit_check_range(call, "with index_size 2, the number of vertices", t->vertices, 0,
                                 65536))));
}

sn_status sn_rope_mesh(const sn_world *world, sn_rope rope, const sn_rope_mesh_def *def,
                       uint32_t *vertex_count, uint32_t *index_count) {
    sn_kit_call call;
    sn_rope_view view;
    tube t;
    t.vertices = t.indices = 0;
    if (KIT_READING(&call, world) && sn_rope_open(&call, rope, &view) && check_def(&call, def) &&
        sn_rope_check_links(&call, &view, 0, view.record.count) && measure(&call, &view, def, &t) &&
        check_room(&call, &t)) {
        if (has_vertices(&t)) put_vertices(world, &view, &t);
        if (def->indices) put_indices(&t);
    }
    if (vertex_count) *vertex_count = t.vertices;
    if (index_count) *index_count = t.indices;
    return sn_kit_end(&call);
}
