#include "geometry/mesh_clean.h"

#include <float.h>

#include "math/precise.h"

/* An open-addressed table of indices, which serves for vertices, triangles and edges in turn. */
typedef struct {
    uint32_t *slots;
    uint32_t size;
} table;

/* Clears just enough of the memory to hold `items` at half load. */
static table empty_table(uint32_t *memory, size_t items) {
    table t = {memory, (uint32_t)(2 * items + 1)};
    memset(memory, 0xff, t.size * sizeof *memory);
    return t;
}

static uint32_t first_slot(table t, uint64_t a, uint64_t b, uint64_t c) {
    uint64_t hash = a * 0x9e3779b97f4a7c15u + b * 0xc2b2ae3d27d4eb4fu + c * 0x165667b19e3779f9u;
    hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9u;
    return (uint32_t)((hash >> 32) * t.size >> 32);
}

static uint32_t next_slot(table t, uint32_t slot) { return slot + 1 == t.size ? 0 : slot + 1; }

/* Welding -------------------------------------------------------------------------------------- */

/* Cells are several weld distances wide and round numbers lie mid-cell, so most vertices need look
 * in only one. */
static int64_t cell_of(double coordinate) {
    return (int64_t)floor(coordinate * (1 / (10 * SN_WELD_DISTANCE)) + 0.5);
}

static uint32_t cell_slot(table t, int64_t x, int64_t y, int64_t z) {
    return first_slot(t, (uint64_t)x, (uint64_t)y, (uint64_t)z);
}

/* The earliest of `found` and the vertices near `p` that are filed from `slot` on. */
static uint32_t earliest_near(table t, uint32_t slot, sn_cloud cloud, sn_point p, uint32_t found) {
    for (; t.slots[slot] != SN_NONE; slot = next_slot(t, slot)) {
        sn_point gap = d3_sub(d3_from(sn_cloud_point(cloud, t.slots[slot])), p);
        if (fabs(gap.x) <= SN_WELD_DISTANCE && fabs(gap.y) <= SN_WELD_DISTANCE &&
            fabs(gap.z) <= SN_WELD_DISTANCE && t.slots[slot] < found)
            found = t.slots[slot];
    }
    return found;
}

/* The vertex that stands for this one: an earlier one that is near, or else itself. */
static uint32_t weld(table t, sn_cloud cloud, uint32_t vertex) {
    const double reach = 1.1 * SN_WELD_DISTANCE;
    sn_point p = d3_from(sn_cloud_point(cloud, vertex));
    uint32_t found = vertex;
    for (int64_t x = cell_of(p.x - reach); x <= cell_of(p.x + reach); x++)
        for (int64_t y = cell_of(p.y - reach); y <= cell_of(p.y + reach); y++)
            for (int64_t z = cell_of(p.z - reach); z <= cell_of(p.z + reach); z++)
                found = earliest_near(t, cell_slot(t, x, y, z), cloud, p, found);
    if (found != vertex) return found;

    uint32_t slot = cell_slot(t, cell_of(p.x), cell_of(p.y), cell_of(p.z));
    while (t.slots[slot] != SN_NONE) slot = next_slot(t, slot);
    t.slots[slot] = vertex;
    return vertex;
}

/* Triangles ------------------------------------------------------------------------------------ */

static uint32_t read_index(const sn_mesh_source *source, uint32_t place) {
    if (!source->indices) return place;
    const unsigned char *at = (const unsigned char *)source->indices;
    at += (size_t)place * source->index_size;
    if (source->index_size == 2) {
        uint16_t narrow;
        memcpy(&narrow, at, sizeof narrow);
        return narrow;
    }
    uint32_t wide;
    memcpy(&wide, at, sizeof wide);
    return wide;
}

static bool check_indices(sn_call *call, const sn_mesh_source *source) {
    for (uint32_t place = 0; place < 3 * source->triangle_count; place++) {
        uint32_t index = read_index(source, place);
        if (index >= source->vertices.count)
            return sn_fail(call, SN_INVALID_ARGUMENT,
                           "index %u of triangle %u is out of range: there are %u vertices",
                           (unsigned)index, (unsigned)(place / 3),
                           (unsigned)source->vertices.count);
    }
    return true;
}

/* A triangle no wider than the rounding of its coordinates has no normal to speak of. */
static bool has_area(sn_cloud cloud, const uint32_t indices[3]) {
    sn_vec3 corners[3];
    for (int i = 0; i < 3; i++) corners[i] = sn_cloud_point(cloud, indices[i]);
    sn_point sides[3];
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        sides[i] = d3_sub(d3_from(corners[(i + 1) % 3]), d3_from(corners[i]));
        double squared = d3_dot(sides[i], sides[i]);
        longest = squared > longest ? squared : longest;
    }
    float rounding = 2 * FLT_EPSILON * sn_aabb_magnitude(sn_aabb_of_triangle(corners));
    double width = (double)sn_max(rounding, (float)SN_WELD_DISTANCE / 10);
    sn_point twice_area = d3_cross(sides[0], sides[1]);
    return d3_dot(twice_area, twice_area) > longest * width * width;
}

static bool has_corner(const sn_mesh_triangle *triangle, uint32_t vertex) {
    const uint32_t *c = triangle->corners;
    return c[0] == vertex || c[1] == vertex || c[2] == vertex;
}

/* Files triangles[index], unless one with the same corners in any order is there already. */
static bool file_if_new(table t, const sn_mesh_triangle *triangles, uint32_t index) {
    const uint32_t *c = triangles[index].corners;
    uint64_t x = c[0], y = c[1], z = c[2];
    uint32_t slot = first_slot(t, x + y + z, x * y + y * z + z * x, x * y * z);
    for (; t.slots[slot] != SN_NONE; slot = next_slot(t, slot)) {
        const sn_mesh_triangle *other = &triangles[t.slots[slot]];
        if (has_corner(other, c[0]) && has_corner(other, c[1]) && has_corner(other, c[2]))
            return false;
    }
    t.slots[slot] = index;
    return true;
}

static uint32_t keep_triangles(table t, const sn_mesh_source *source, const uint32_t *welded,
                               sn_mesh_triangle *out) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        sn_mesh_triangle *triangle = &out[count];
        triangle->number = source->numbers ? source->numbers[i] : i;
        for (uint32_t k = 0; k < 3; k++) {
            triangle->corners[k] = welded[read_index(source, 3 * i + k)];
            triangle->wings[k] = SN_NONE;
        }
        if (has_area(source->vertices, triangle->corners) && file_if_new(t, out, count)) count++;
    }
    return count;
}

/* Wings ---------------------------------------------------------------------------------------- */

/* A side is 3 * triangle + corner, from that corner to the next. */
static uint32_t corner_after(const sn_mesh_triangle *triangles, uint32_t side, uint32_t steps) {
    return triangles[side / 3].corners[(side + steps) % 3];
}

static uint32_t *wing_of(sn_mesh_triangle *triangles, uint32_t side) {
    return &triangles[side / 3].wings[side % 3];
}

/* The same for both directions, so that winding does not matter. */
static uint64_t edge_key(const sn_mesh_triangle *triangles, uint32_t side) {
    uint64_t a = corner_after(triangles, side, 0), b = corner_after(triangles, side, 1);
    return a < b ? a << 32 | b : b << 32 | a;
}

/* The first side filed on the same edge, which may be this one. */
static uint32_t first_on_edge(table t, const sn_mesh_triangle *triangles, uint32_t side) {
    uint64_t key = edge_key(triangles, side);
    uint32_t slot = first_slot(t, key >> 32, key & 0xffffffffu, 0);
    for (; t.slots[slot] != SN_NONE; slot = next_slot(t, slot))
        if (edge_key(triangles, t.slots[slot]) == key) return t.slots[slot];
    return t.slots[slot] = side;
}

static void find_wings(table t, sn_mesh_triangle *triangles, uint32_t count) {
    /* First, an edge's first side notes its one partner, or that it has several. */
    const uint32_t several = SN_NONE - 1;
    for (uint32_t side = 0; side < 3 * count; side++) {
        uint32_t first = first_on_edge(t, triangles, side), *partner = wing_of(triangles, first);
        if (first != side) *partner = *partner == SN_NONE ? side : several;
    }
    /* Partners come later, so going backwards never takes a finished wing for a note. */
    for (uint32_t side = 3 * count; side-- > 0;) {
        uint32_t partner = *wing_of(triangles, side);
        *wing_of(triangles, side) = SN_NONE;
        if (partner >= several) continue;
        *wing_of(triangles, side) = corner_after(triangles, partner, 2);
        *wing_of(triangles, partner) = corner_after(triangles, side, 2);
    }
}

bool sn_mesh_clean(sn_call *call, sn_memory *memory, const sn_mesh_source *source,
                   sn_mesh_triangle *out, uint32_t *count) {
    if (!sn_check_cloud(call, "vertices", source->vertices, (float)SN_MAX_DISTANCE) ||
        !check_indices(call, source))
        return false;
    size_t vertices = source->vertices.count, sides = (size_t)3 * source->triangle_count;
    size_t bytes = (vertices + 2 * (vertices > sides ? vertices : sides) + 1) * sizeof(uint32_t);
    uint32_t *welded = sn_allocate(memory, bytes);
    if (!sn_check_memory(call, welded != NULL)) return false;
    uint32_t *slots = welded + vertices;

    table cells = empty_table(slots, vertices);
    for (uint32_t i = 0; i < vertices; i++) welded[i] = weld(cells, source->vertices, i);
    *count = keep_triangles(empty_table(slots, source->triangle_count), source, welded, out);
    find_wings(empty_table(slots, (size_t)3 * *count), out, *count);
    sn_release(memory, welded, bytes);
    return *count > 0 || sn_fail(call, SN_INVALID_ARGUMENT, "no triangle has any area");
}
