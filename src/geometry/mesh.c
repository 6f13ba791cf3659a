/* One face for meshes and height fields. */
#include "geometry/mesh.h"

#include "base/bits.h"
#include "geometry/height_field.h"
#include "geometry/mesh_scale.h"
#include "geometry/mesh_tree.h"

SN_INLINE void follow_batches(const sn_mesh *mesh, const sn_box_path *path,
                              const sn_wide_path *wide, sn_batch_visitor *visit, void *context) {
    if (mesh->unscaled) {
        sn_follow_scaled(mesh, path, visit, context);
    } else if (mesh->field.heights) {
        sn_height_field_follow(mesh, path, wide, visit, context);
    } else {
        sn_mesh_tree_follow(mesh, path, wide, visit, context);
    }
}

void sn_mesh_follow_batches(const sn_mesh *mesh, const sn_box_path *path, sn_batch_visitor *visit,
                            void *context) {
    sn_wide_path wide;
    wide_path_set(&wide, path->start, path->translation);
    follow_batches(mesh, path, &wide, visit, context);
}

typedef struct {
    const sn_mesh *mesh;
    const sn_box_path *path;
    sn_wide_path wide;
    sn_triangle_visitor *visit;
    void *context;
    bool met;
} singling;

/* A bit for each triangle whose bounds the path meets. */
SN_INLINE uint32_t lanes_on_path(const singling *s, const sn_triangle_batch *batch,
                                 float entries[SN_BATCH_TRIANGLES]) {
    uint32_t met = 0;
    for (int at = 0; at < SN_BATCH_TRIANGLES; at += 4) {
        sn_spans spans = spans_up_to(s->path->limit);
        for (int axis = 0; axis < 3; axis++) {
            sn_quad a = quad_load(batch->corners[0][axis] + at);
            sn_quad b = quad_load(batch->corners[1][axis] + at);
            sn_quad c = quad_load(batch->corners[2][axis] + at);
            spans = spans_within(spans, &s->wide.axes[axis], quad_min(quad_min(a, b), c),
                                 quad_max(quad_max(a, b), c));
        }
        quad_store(entries + at, spans.enters);
        met |= spans_met(spans) << at;
    }
    return met & ((1u << batch->count) - 1);
}

static bool visit_singly(void *context, const sn_triangle_batch *batch) {
    const singling *s = context;
    float entries[SN_BATCH_TRIANGLES];
    SN_EACH_LANE (lane, lanes_on_path(s, batch, entries)) {
        if (is_beyond(entries[lane], s->path->limit)) continue;
        sn_triangle triangle;
        sn_mesh_read_triangle(s->mesh, batch->places[lane], &triangle);
        if (!s->visit(s->context, &triangle)) return false;
    }
    return true;
}

void sn_mesh_follow(const sn_mesh *mesh, const sn_box_path *path, sn_triangle_visitor *visit,
                    void *context) {
    singling s = {.mesh = mesh, .path = path, .visit = visit, .context = context};
    wide_path_set(&s.wide, path->start, path->translation);
    follow_batches(mesh, path, &s.wide, visit_singly, &s);
}

static bool note_meeting(void *context, const sn_triangle_batch *batch) {
    singling *s = context;
    float entries[SN_BATCH_TRIANGLES];
    s->met = lanes_on_path(s, batch, entries) != 0;
    return !s->met;
}

bool sn_mesh_meets_box(const sn_mesh *mesh, sn_aabb box) {
    sn_box_path path = sn_path_of(box, v3_zero());
    singling s = {.mesh = mesh, .path = &path};
    wide_path_set(&s.wide, box, v3_zero());
    follow_batches(mesh, &path, &s.wide, note_meeting, &s);
    return s.met;
}

void sn_isolate_triangle(sn_lone_triangle *out, const sn_triangle *triangle) {
    for (uint32_t i = 0; i < 3; i++) {
        out->vertices[i] = triangle->corners[i];
        out->vertices[3 + i] = triangle->wings[i];
        out->wings.of[i] = triangle->has_wing >> i & 1 ? 3 + i : SN_NONE;
    }
    out->vertices[6] = v3_zero();
    out->triangle = (sn_mesh_triangle){{0, 1, 2}, triangle->index};
    out->mesh = (sn_mesh){.bounds = sn_aabb_of_triangle(triangle->corners),
                          .triangle_count = 1,
                          .vertex_count = 6,
                          .vertices = out->vertices,
                          .triangles = &out->triangle,
                          .wings = &out->wings,
                          .root = sn_leaf_child(0, 1)};
}

void sn_mesh_read_triangle(const sn_mesh *mesh, uint32_t place, sn_triangle *out) {
    if (mesh->unscaled)
        *out = sn_scale_triangle(sn_mesh_triangle_at(mesh->unscaled, place), mesh->scale);
    else if (mesh->field.heights)
        sn_height_field_triangle(&mesh->field, place, out);
    else
        sn_mesh_tree_triangle(mesh, place, out);
}

bool sn_mesh_has_triangle(const sn_mesh *mesh, uint32_t place) {
    return !mesh->field.holes || sn_height_field_has(&mesh->field, place);
}

void sn_approach_mesh(const sn_mesh *mesh, const sn_mesh_approach *search) {
    if (mesh->field.heights) {
        sn_height_field_approach(mesh, search);
    } else {
        sn_mesh_tree_approach(mesh, mesh->root, search);
    }
}
