/* A binary tree split by binned surface area, with each box held in bytes relative to its parent.
 * That keeps a node at 20 bytes, and small triangles beside huge ones still get tight boxes. */
#include "geometry/mesh_tree.h"

#define BINS 16

/* Below this depth runs are simply halved, which takes 2^24 triangles to leaves in 22 more. */
#define COSTED_DEPTH 40
#define MAX_DEPTH 64

/* A run of triangles, with its node and its box as a walk decodes it. */
typedef struct {
    sn_aabb box;
    uint32_t begin, end, node;
} run;

SN_INLINE bool is_leaf(const run *r) { return r->end - r->begin <= SN_LEAF_TRIANGLES; }
SN_INLINE sn_vec3 inset_step(sn_aabb box) {
    return v3_scale(v3_sub(box.upper, box.lower), 1.0f / 255);
}

SN_INLINE sn_aabb inset_box(sn_aabb box, sn_vec3 step, const uint8_t by[6]) {
    return (sn_aabb){v3_add(box.lower, v3_mul(step, v3(by[0], by[1], by[2]))),
                     v3_sub(box.upper, v3_mul(step, v3(by[3], by[4], by[5])))};
}

SN_INLINE void open_run(const sn_mesh_node *node, const run *whole, run halves[2]) {
    sn_vec3 step = inset_step(whole->box);
    halves[0] = (run){inset_box(whole->box, step, node->insets[0]), whole->begin, node->split,
                      whole->node + 1};
    halves[1] =
        (run){inset_box(whole->box, step, node->insets[1]), node->split, whole->end, node->second};
}

/* Building ------------------------------------------------------------------------------------- */

/* The most steps up from `outer` that stay at or below `inner`, in inset_box's own arithmetic. */
static uint8_t steps_inside(float outer, float inner, float step) {
    if (!(step > 0)) return 0;
    uint8_t count = (uint8_t)sn_clamp((inner - outer) / step, 0, 255);
    while (count > 0 && outer + step * (float)count > inner) count--;
    return count;
}

static void fit_insets(sn_aabb outer, const sn_tree_item *items, uint32_t count, uint8_t by[6]) {
    sn_aabb inner = sn_aabb_empty();
    for (uint32_t i = 0; i < count; i++) inner = sn_aabb_join(inner, items[i].box);
    for (int axis = 0; axis < 3; axis++) {
        float step = v3_at(inset_step(outer), axis);
        by[axis] = steps_inside(v3_at(outer.lower, axis), v3_at(inner.lower, axis), step);
        by[axis + 3] = steps_inside(-v3_at(outer.upper, axis), -v3_at(inner.upper, axis), step);
    }
}

/* Bins of equal width along one axis, over the centres of the items. */
typedef struct {
    int axis;
    float start, per_length;
} binning;

typedef struct {
    binning bins;
    int first_beyond;
    float cost;
} cut;

SN_INLINE sn_vec3 twice_center(const sn_tree_item *item) {
    return v3_add(item->box.lower, item->box.upper);
}

SN_INLINE int bin_of(binning bins, const sn_tree_item *item) {
    float place = (v3_at(twice_center(item), bins.axis) - bins.start) * bins.per_length;
    return (int)sn_min(place, BINS - 1);
}

static float half_area(sn_aabb box) {
    sn_vec3 size = v3_sub(box.upper, box.lower);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/* The first and last bins are never empty, so every cut leaves items on both sides. */
static void improve_cut(cut *best, binning bins, const sn_tree_item *items, uint32_t count) {
    sn_aabb boxes[BINS];
    uint32_t counts[BINS] = {0};
    for (int i = 0; i < BINS; i++) boxes[i] = sn_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        int bin = bin_of(bins, &items[i]);
        boxes[bin] = sn_aabb_join(boxes[bin], items[i].box);
        counts[bin]++;
    }
    float areas_beyond[BINS];
    sn_aabb beyond = sn_aabb_empty(), before = sn_aabb_empty();
    for (int i = BINS - 1; i > 0; i--) {
        beyond = sn_aabb_join(beyond, boxes[i]);
        areas_beyond[i] = half_area(beyond);
    }
    uint32_t passed = 0;
    for (int i = 1; i < BINS; i++) {
        if (!counts[i - 1]) continue;
        before = sn_aabb_join(before, boxes[i - 1]);
        passed += counts[i - 1];
        float cost = half_area(before) * (float)passed + areas_beyond[i] * (float)(count - passed);
        if (cost < best->cost) *best = (cut){bins, i, cost};
    }
}

/* Moves the items before the cheapest cut to the front, keeping their order, and counts them. */
static uint32_t partition(sn_tree_item *items, sn_tree_item *spare, uint32_t count) {
    sn_aabb centers = sn_aabb_empty();
    for (uint32_t i = 0; i < count; i++) centers = sn_aabb_with(centers, twice_center(&items[i]));
    cut best = {{0, 0, 0}, 0, INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        float start = v3_at(centers.lower, axis), width = v3_at(centers.upper, axis) - start;
        if (width > 1e-20f) improve_cut(&best, (binning){axis, start, BINS / width}, items, count);
    }
    if (best.first_beyond == 0) return count / 2;

    uint32_t before = 0, beyond = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bin_of(best.bins, &items[i]) < best.first_beyond) {
            items[before++] = items[i];
        } else {
            spare[beyond++] = items[i];
        }
    }
    memcpy(items + before, spare, beyond * sizeof *items);
    return before;
}

uint32_t sn_mesh_tree_build(sn_tree_item *items, sn_tree_item *spare, uint32_t count,
                            sn_aabb bounds, sn_mesh_node *nodes) {
    struct pending {
        run part;
        uint32_t depth, second_of;
    } stack[MAX_DEPTH] = {{{bounds, 0, count, 0}, 0, SN_NONE}};
    uint32_t height = 1, node_count = 0;
    while (height) {
        struct pending next = stack[--height];
        if (is_leaf(&next.part)) continue;
        if (next.second_of != SN_NONE) nodes[next.second_of].second = node_count;

        sn_tree_item *first = items + next.part.begin;
        uint32_t size = next.part.end - next.part.begin;
        uint32_t before = next.depth < COSTED_DEPTH ? partition(first, spare, size) : size / 2;
        sn_mesh_node *node = &nodes[node_count];
        *node = (sn_mesh_node){.split = next.part.begin + before};
        fit_insets(next.part.box, first, before, node->insets[0]);
        fit_insets(next.part.box, first + before, size - before, node->insets[1]);

        run halves[2];
        open_run(node, &next.part, halves);
        stack[height++] = (struct pending){halves[1], next.depth + 1, node_count++};
        stack[height++] = (struct pending){halves[0], next.depth + 1, SN_NONE};
    }
    return node_count;
}

/* Walking -------------------------------------------------------------------------------------- */

sn_triangle sn_mesh_tree_triangle(const sn_mesh *mesh, uint32_t place) {
    const sn_mesh_triangle *stored = &mesh->triangles[place];
    sn_triangle triangle = {.index = stored->number};
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = mesh->vertices[stored->corners[i]];
        if (stored->wings[i] == SN_NONE) continue;
        triangle.wings[i] = mesh->vertices[stored->wings[i]];
        triangle.has_wing |= 1u << i;
    }
    return triangle;
}

static bool visit_leaf(const sn_mesh *mesh, const run *leaf, const sn_box_path *path,
                       sn_triangle_visitor *visit, void *context) {
    for (uint32_t place = leaf->begin; place < leaf->end; place++) {
        const uint32_t *at = mesh->triangles[place].corners;
        sn_vec3 corners[3] = {mesh->vertices[at[0]], mesh->vertices[at[1]], mesh->vertices[at[2]]};
        if (!sn_path_meets(path, sn_aabb_of_triangle(corners))) continue;
        sn_triangle triangle = sn_mesh_tree_triangle(mesh, place);
        if (!visit(context, &triangle)) return false;
    }
    return true;
}

/* The halves that a walk has put off, the nearest on top. */
typedef struct {
    run parts[MAX_DEPTH];
    float entries[MAX_DEPTH];
    uint32_t count;
} agenda;

/* Moves `part` to its nearer half on the path, and puts off the other. False if neither is. While
 * one half alone meets the swept box, as it does most of the way down, that test is enough. */
SN_INLINE bool descend(const sn_mesh *mesh, const sn_box_path *path, run *part, agenda *later) {
    run halves[2];
    open_run(&mesh->nodes[part->node], part, halves);
    bool first = sn_aabb_meets(path->swept, halves[0].box);
    bool second = sn_aabb_meets(path->swept, halves[1].box);
    if (first != second) {
        *part = first ? halves[0] : halves[1];
        return true;
    }
    if (!first) return false;
    float entry[2] = {sn_path_entry(path, halves[0].box), sn_path_entry(path, halves[1].box)};
    bool swapped = entry[1] < entry[0];
    float further = sn_max(entry[0], entry[1]);
    if (further != INFINITY) {
        later->parts[later->count] = swapped ? halves[0] : halves[1];
        later->entries[later->count++] = further;
    }
    *part = swapped ? halves[1] : halves[0];
    return sn_min(entry[0], entry[1]) != INFINITY;
}

void sn_mesh_tree_follow(const sn_mesh *mesh, const sn_box_path *path, sn_triangle_visitor *visit,
                         void *context) {
    agenda later;
    later.parts[0] = (run){mesh->bounds, 0, mesh->triangle_count, 0};
    later.entries[0] = 0;
    later.count = 1;
    while (later.count) {
        run part = later.parts[--later.count];
        bool on_path = later.entries[later.count] <= path->limit;
        while (on_path && !is_leaf(&part)) on_path = descend(mesh, path, &part, &later);
        if (on_path && !visit_leaf(mesh, &part, path, visit, context)) return;
    }
}
