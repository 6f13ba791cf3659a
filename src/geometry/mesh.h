/* How meshes and height fields are stored and built. */
#pragma once

#include "base/memory.h"
#include "geometry/bounds.h"
#include "geometry/cloud.h"

typedef struct {
    uint32_t corners[3];
    uint32_t wings[3]; /* vertices, as in sn_triangle; SN_NONE where there is none */
    uint32_t number;   /* the user's */
} sn_mesh_triangle;

/* A node splits a run of triangles in two. Runs of at most SN_LEAF_TRIANGLES have no node. The
 * first half's node follows its parent's. */
typedef struct {
    uint8_t insets[2][6]; /* each half's box, in 255ths of this node's box in from each side */
    uint32_t split;       /* the second half's first triangle */
    uint32_t second;      /* the second half's node */
} sn_mesh_node;

#define SN_LEAF_TRIANGLES 4

typedef struct {
    float lower, upper;
} sn_height_range;

/* Enough to halve a row of SN_MAX_VERTICES samples down to one block. */
#define SN_HEIGHT_LEVELS 24

typedef struct {
    const float *heights; /* scaled */
    uint32_t columns, rows;
    float spacing_x, spacing_z;
    /* A pyramid of square blocks of cells, each level's twice as wide as the one before. */
    const sn_height_range *ranges;
    uint32_t level_starts[SN_HEIGHT_LEVELS];
    uint32_t level_count;
} sn_height_field;

struct sn_mesh {
    sn_aabb bounds;
    size_t bytes; /* of the one allocation that holds all this */
    uint32_t triangle_count;

    /* A mesh. */
    uint32_t vertex_count;
    const sn_vec3 *vertices;
    const sn_mesh_triangle *triangles;
    const sn_mesh_node *nodes;

    sn_height_field field; /* if field.heights is not NULL */
};

typedef struct {
    sn_cloud vertices;
    const void *indices; /* NULL: the vertices in order */
    uint32_t index_size, triangle_count;
    const uint32_t *numbers; /* NULL: the triangles are numbered in order */
} sn_mesh_source;

/* These return NULL after failing the call. Building a mesh from a built one's vertices, triangles
 * and numbers gives the same bits again. */
sn_mesh *sn_mesh_build(sn_call *call, sn_memory *memory, const sn_mesh_source *source);
sn_mesh *sn_height_field_build(sn_call *call, sn_memory *memory, const float *heights,
                               uint32_t columns, uint32_t rows, sn_vec3 scale);

/* Visits the triangles whose bounds the path meets, in a fixed order and roughly from near to far.
 * A visitor that lowers path->limit is spared the triangles beyond it. */
void sn_mesh_follow(const sn_mesh *mesh, const sn_box_path *path, sn_triangle_visitor *visit,
                    void *context);

/* `place` counts from 0 to triangle_count - 1, in the order of storage. */
sn_triangle sn_mesh_triangle_at(const sn_mesh *mesh, uint32_t place);
