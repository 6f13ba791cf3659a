/* How meshes and height fields are stored and built. */
#pragma once

#include "base/memory.h"
#include "geometry/cloud.h"
#include "geometry/wide_boxes.h"

typedef struct {
    uint32_t corners[3];
    uint32_t number; /* the user's */
} sn_mesh_triangle;

/* Vertices, as in sn_triangle; SN_NONE where there is none. They are kept apart from the corners
 * because queries never read them. */
typedef struct {
    uint32_t of[3];
} sn_mesh_wings;

#define SN_NEAR_VERTICES 16

/* A child is a node's index, or a leaf: see mesh_tree.h. Unused lanes have empty boxes. */
typedef struct {
    sn_box_lanes boxes;
    uint32_t children[SN_BOX_LANES];
    /* For each leaf, the first of the SN_NEAR_VERTICES in a row that hold most of its corners. They
     * are fetched along with its triangles, instead of after them. */
    uint32_t near_vertices[SN_BOX_LANES];
} sn_mesh_node;

/* Enough to take a row of SN_MAX_VERTICES samples down to four blocks. */
#define SN_HEIGHT_LEVELS 12

typedef struct {
    const float *heights; /* scaled */
    uint32_t columns, rows;
    float spacing_x, spacing_z;
    /* The lowest and highest heights in a pyramid of square blocks. Those of level 0 are the cells,
     * which are not listed, and each level's are four times as wide as the one before. */
    const float *lowest, *highest;
    uint32_t level_starts[SN_HEIGHT_LEVELS];
    /* A bit for each sample that is missing, or NULL. Its height is that of a sample near it. */
    const uint8_t *holes;
} sn_height_field;

SN_INLINE bool sn_is_hole(const sn_height_field *field, size_t sample) {
    return field->holes && field->holes[sample / 8] >> sample % 8 & 1;
}

typedef struct {
    size_t bytes; /* of the one allocation that holds all this */
    uint32_t count, index_count;
    const sn_material *table;
    const uint8_t *indices; /* by a triangle's number, or by cell */
} sn_mesh_materials;

struct sn_mesh {
    sn_aabb bounds;
    size_t bytes;            /* of the one allocation that holds all this */
    uint32_t triangle_count; /* with those that holes take away */
    bool one_sided;
    sn_mesh_materials *materials; /* may be NULL */

    /* If not NULL, this is a view of that mesh at a scale, and only its bounds are its own. */
    const sn_mesh *unscaled;
    sn_vec3 scale;

    /* A mesh. */
    uint32_t vertex_count;
    const sn_vec3 *vertices; /* a float may be read after the last */
    const sn_mesh_triangle *triangles;
    const sn_mesh_wings *wings;
    const sn_mesh_node *nodes;
    uint32_t root; /* a child */

    sn_height_field field; /* if field.heights is not NULL */

    sn_atomic sharers; /* as in sn_hull */
};

/* Any number will do: one that the mesh does not have is of material 0. */
SN_INLINE uint32_t sn_mesh_material(const sn_mesh *mesh, uint32_t triangle) {
    const sn_mesh_materials *materials = mesh ? mesh->materials : NULL;
    if (!materials) return 0;
    uint32_t index = mesh->field.heights ? triangle / 2 : triangle;
    return index < materials->index_count ? materials->indices[index] : 0;
}

typedef struct {
    sn_cloud vertices;
    const void *indices; /* NULL: the vertices in order */
    uint32_t index_size, triangle_count;
    const uint32_t *numbers; /* ascending; NULL: from 0 */
    uint32_t flags;          /* SN_MESH_ bits, for its cleaning */
} sn_mesh_source;

/* These return NULL after failing the call. Building a mesh from a built one's vertices, and its
 * triangles in the order of their numbers, gives the same bits again. */
sn_mesh *sn_mesh_build(sn_call *call, sn_memory *memory, const sn_mesh_source *source);
sn_mesh *sn_height_field_build(sn_call *call, sn_memory *memory, const float *heights,
                               uint32_t columns, uint32_t rows, sn_vec3 scale);

/* The same as the last, but a NaN is a hole. */
sn_mesh *sn_holed_field_build(sn_call *call, sn_memory *memory, const float *heights,
                              uint32_t columns, uint32_t rows, sn_vec3 scale);

/* Makes `out` a view of the mesh. A mirrored triangle keeps its front. */
void sn_mesh_scale(const sn_mesh *mesh, sn_vec3 scale, sn_mesh *out);

/* Visits the triangles whose bounds the path meets, in a fixed order and roughly from near to far.
 * A visitor that lowers path->limit is spared the triangles beyond it. */
void sn_mesh_follow(const sn_mesh *mesh, const sn_box_path *path, sn_triangle_visitor *visit,
                    void *context);

/* A search outwards from a box. Its visitor may lower the reach, which is finite. */
typedef struct {
    sn_aabb box;
    float reach;
    void (*visit)(void *context, const sn_triangle *triangle);
    void *context;
} sn_mesh_approach;

/* Visits the triangles whose bounds are within reach, roughly from near to far. */
void sn_approach_mesh(const sn_mesh *mesh, const sn_mesh_approach *search);

/* From a box as the mesh stores it. */
SN_INLINE float sn_approach_distance(const sn_mesh *mesh, const sn_mesh_approach *search,
                                     sn_aabb box) {
    return sn_aabb_distance(mesh->unscaled ? sn_aabb_scaled(box, mesh->scale) : box, search->box);
}

SN_INLINE void sn_approach_triangle(const sn_mesh_approach *search, sn_triangle triangle) {
    if (sn_aabb_distance(sn_aabb_of_triangle(triangle.corners), search->box) <= search->reach)
        search->visit(search->context, &triangle);
}

#define SN_BATCH_TRIANGLES 8

/* Triangles that lie close together, side by side. Lanes past the count repeat some of them. */
typedef struct {
    _Alignas(32) float corners[3][3][SN_BATCH_TRIANGLES]; /* by corner and axis */
    uint32_t places[SN_BATCH_TRIANGLES];
    uint32_t count;
    float entry; /* the path meets none of them before this */
} sn_triangle_batch;

/* Returns false to stop. */
typedef bool sn_batch_visitor(void *context, const sn_triangle_batch *batch);

/* As sn_mesh_follow, but the batches also hold triangles that the path only comes near. */
void sn_mesh_follow_batches(const sn_mesh *mesh, const sn_box_path *path, sn_batch_visitor *visit,
                            void *context);

SN_INLINE sn_vec3 sn_batch_corner(const sn_triangle_batch *batch, uint32_t lane, int corner) {
    return v3(batch->corners[corner][0][lane], batch->corners[corner][1][lane],
              batch->corners[corner][2][lane]);
}

/* Whether the bounds of any triangle meet a box. */
bool sn_mesh_meets_box(const sn_mesh *mesh, sn_aabb box);

SN_INLINE uint32_t sn_mesh_number_at(const sn_mesh *mesh, uint32_t place) {
    return mesh->field.heights ? place : mesh->triangles[place].number;
}

/* One triangle as a mesh of its own, for code that takes nothing smaller. */
typedef struct {
    sn_mesh mesh;
    sn_mesh_triangle triangle;
    sn_mesh_wings wings;
    sn_vec3 vertices[7];
} sn_lone_triangle;

void sn_isolate_triangle(sn_lone_triangle *out, const sn_triangle *triangle);

/* Asks for the part of a triangle that following a path has not read. */
SN_INLINE void sn_mesh_fetch_wings(const sn_mesh *mesh, uint32_t place) {
    if (!mesh->field.heights) SN_PREFETCH(&mesh->wings[place]);
}

/* `place` counts from 0 to triangle_count - 1, in the order of storage. */
void sn_mesh_read_triangle(const sn_mesh *mesh, uint32_t place, sn_triangle *out);

SN_INLINE sn_triangle sn_mesh_triangle_at(const sn_mesh *mesh, uint32_t place) {
    sn_triangle triangle;
    sn_mesh_read_triangle(mesh, place, &triangle);
    return triangle;
}

/* False if a hole has taken it away. */
bool sn_mesh_has_triangle(const sn_mesh *mesh, uint32_t place);
