/* Cleans a mesh, orders it for its tree, and packs it into one allocation. */
#include "geometry/mesh_clean.h"
#include "geometry/mesh_tree.h"

typedef struct {
    sn_cloud source;
    sn_mesh_triangle *triangles;
    sn_tree_item *items, *spare;
    sn_mesh_node *nodes;
    uint32_t *renumbered; /* for each vertex of the source; SN_NONE if it is not used */
    uint32_t triangle_count, node_count, vertex_count;
    sn_aabb bounds;
} draft;

static void grow_tree(draft *d) {
    d->bounds = sn_aabb_empty();
    for (uint32_t i = 0; i < d->triangle_count; i++) {
        sn_aabb box = sn_aabb_empty();
        for (int k = 0; k < 3; k++)
            box = sn_aabb_with(box, sn_cloud_point(d->source, d->triangles[i].corners[k]));
        d->items[i] = (sn_tree_item){box, i};
        d->bounds = sn_aabb_join(d->bounds, box);
    }
    d->node_count = sn_mesh_tree_build(d->items, d->spare, d->triangle_count, d->bounds, d->nodes);
}

/* In order of first use, so that a leaf's vertices share cache lines. */
static void renumber_vertices(draft *d) {
    memset(d->renumbered, 0xff, d->source.count * sizeof *d->renumbered);
    for (uint32_t i = 0; i < d->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            uint32_t *number = &d->renumbered[d->triangles[d->items[i].triangle].corners[k]];
            if (*number == SN_NONE) *number = d->vertex_count++;
        }
    }
}

static sn_mesh *pack(sn_call *call, sn_memory *memory, const draft *d) {
    size_t bytes = sizeof(sn_mesh) + d->node_count * sizeof(sn_mesh_node) +
                   d->triangle_count * sizeof(sn_mesh_triangle) + d->vertex_count * sizeof(sn_vec3);
    sn_mesh *mesh = sn_allocate(memory, bytes);
    if (!sn_check_memory(call, mesh != NULL)) return NULL;
    sn_mesh_node *nodes = (sn_mesh_node *)(mesh + 1);
    sn_mesh_triangle *triangles = (sn_mesh_triangle *)(nodes + d->node_count);
    sn_vec3 *vertices = (sn_vec3 *)(triangles + d->triangle_count);

    memcpy(nodes, d->nodes, d->node_count * sizeof *nodes);
    for (uint32_t i = 0; i < d->triangle_count; i++) {
        sn_mesh_triangle triangle = d->triangles[d->items[i].triangle];
        for (int k = 0; k < 3; k++) {
            triangle.corners[k] = d->renumbered[triangle.corners[k]];
            if (triangle.wings[k] != SN_NONE) triangle.wings[k] = d->renumbered[triangle.wings[k]];
        }
        triangles[i] = triangle;
    }
    for (size_t i = 0; i < d->source.count; i++)
        if (d->renumbered[i] != SN_NONE) vertices[d->renumbered[i]] = sn_cloud_point(d->source, i);
    *mesh = (sn_mesh){d->bounds, bytes, d->triangle_count, d->vertex_count, vertices, triangles,
                      nodes,     {0}};
    return mesh;
}

sn_mesh *sn_mesh_build(sn_call *call, sn_memory *memory, const sn_mesh_source *source) {
    size_t most = source->triangle_count;
    size_t bytes =
        most * (sizeof(sn_mesh_triangle) + 2 * sizeof(sn_tree_item) + sizeof(sn_mesh_node)) +
        source->vertices.count * sizeof(uint32_t);
    draft d = {.source = source->vertices, .triangles = sn_allocate(memory, bytes)};
    if (!sn_check_memory(call, d.triangles != NULL)) return NULL;
    d.items = (sn_tree_item *)(d.triangles + most);
    d.spare = d.items + most;
    d.nodes = (sn_mesh_node *)(d.spare + most);
    d.renumbered = (uint32_t *)(d.nodes + most);

    sn_mesh *mesh = NULL;
    if (sn_mesh_clean(call, memory, source, d.triangles, &d.triangle_count)) {
        grow_tree(&d);
        renumber_vertices(&d);
        mesh = pack(call, memory, &d);
    }
    sn_release(memory, d.triangles, bytes);
    return mesh;
}
