/* Only the heights are stored, under a pyramid of their ranges: about 4.7 bytes a sample. */
#include "geometry/height_field.h"

#include "geometry/mesh_clean.h"

/* The blocks of level 0 are 1 << BLOCK_BITS cells wide. */
#define BLOCK_BITS 2

typedef struct {
    uint32_t level, x, z;
} block;

/* Columns and rows of cells or blocks, from first to last. */
typedef struct {
    uint32_t first_x, last_x, first_z, last_z;
} patch;

static uint32_t lesser(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t greater(uint32_t a, uint32_t b) { return a > b ? a : b; }

static uint32_t blocks_along(uint32_t samples, uint32_t level) {
    return ((samples - 2) >> (level + BLOCK_BITS)) + 1;
}

static uint32_t block_index(const sn_height_field *field, block b) {
    return field->level_starts[b.level] + b.z * blocks_along(field->columns, b.level) + b.x;
}

static patch all_cells(const sn_height_field *field) {
    return (patch){0, field->columns - 2, 0, field->rows - 2};
}

static patch cells_of_block(block b, patch within) {
    uint32_t bits = b.level + BLOCK_BITS;
    return (patch){
        greater(b.x << bits, within.first_x), lesser(((b.x + 1) << bits) - 1, within.last_x),
        greater(b.z << bits, within.first_z), lesser(((b.z + 1) << bits) - 1, within.last_z)};
}

static patch blocks_of_cells(patch cells, uint32_t level) {
    uint32_t bits = level + BLOCK_BITS;
    return (patch){cells.first_x >> bits, cells.last_x >> bits, cells.first_z >> bits,
                   cells.last_z >> bits};
}

static sn_vec3 sample(const sn_height_field *field, uint32_t x, uint32_t z) {
    return v3((float)x * field->spacing_x, field->heights[z * field->columns + x],
              (float)z * field->spacing_z);
}

static sn_aabb patch_box(const sn_height_field *field, patch cells, sn_height_range range) {
    return (sn_aabb){{(float)cells.first_x * field->spacing_x, range.lower,
                      (float)cells.first_z * field->spacing_z},
                     {(float)(cells.last_x + 1) * field->spacing_x, range.upper,
                      (float)(cells.last_z + 1) * field->spacing_z}};
}

/* Building ------------------------------------------------------------------------------------- */

static sn_height_range widened(sn_height_range range, sn_height_range other) {
    return (sn_height_range){sn_min(range.lower, other.lower), sn_max(range.upper, other.upper)};
}

/* From the samples at level 0, and otherwise from the level below. */
static sn_height_range measure_block(const sn_height_field *field, block b) {
    sn_height_range range = {INFINITY, -INFINITY};
    patch cells = cells_of_block(b, all_cells(field));
    if (b.level == 0) {
        for (uint32_t z = cells.first_z; z <= cells.last_z + 1; z++) {
            const float *row = field->heights + (size_t)z * field->columns;
            for (uint32_t x = cells.first_x; x <= cells.last_x + 1; x++)
                range = widened(range, (sn_height_range){row[x], row[x]});
        }
        return range;
    }
    patch below = blocks_of_cells(cells, b.level - 1);
    for (uint32_t z = below.first_z; z <= below.last_z; z++)
        for (uint32_t x = below.first_x; x <= below.last_x; x++)
            range = widened(range, field->ranges[block_index(field, (block){b.level - 1, x, z})]);
    return range;
}

/* Returns the number of blocks on all levels. The last level has one. */
static uint32_t plan_levels(sn_height_field *field) {
    for (uint32_t total = 0;;) {
        uint32_t level = field->level_count++;
        uint32_t blocks = blocks_along(field->columns, level) * blocks_along(field->rows, level);
        field->level_starts[level] = total;
        total += blocks;
        if (blocks == 1) return total;
    }
}

static bool check_spacing(sn_call *call, const char *name, float spacing, uint32_t samples) {
    return sn_check_number(call, name, (double)spacing, 10 * SN_WELD_DISTANCE,
                           SN_MAX_DISTANCE / (samples - 1));
}

/* A column's or row's number must be exact as a float, and a triangle's must stay under SN_NONE. */
_Static_assert(SN_MAX_VERTICES <= 1 << 24 && SN_MAX_SAMPLES < SN_NONE / 2,
               "the limits are too high");

static bool check_samples(sn_call *call, const float *heights, uint32_t columns, uint32_t rows,
                          sn_vec3 scale) {
    if (!sn_check_count(call, "columns", columns, 2, SN_MAX_VERTICES) ||
        !sn_check_count(call, "rows", rows, 2, SN_MAX_VERTICES) ||
        !sn_check_count(call, "columns * rows", (uint64_t)columns * rows, 4, SN_MAX_SAMPLES) ||
        !check_spacing(call, "scale.x", scale.x, columns) ||
        !sn_check_number(call, "scale.y", (double)scale.y, 0, SN_MAX_DISTANCE) ||
        !check_spacing(call, "scale.z", scale.z, rows))
        return false;
    for (uint32_t i = 0; i < columns * rows; i++) {
        if (fabsf(heights[i] * scale.y) <= (float)SN_MAX_DISTANCE) continue;
        return sn_fail(call, isfinite(heights[i]) ? SN_LIMIT_EXCEEDED : SN_INVALID_ARGUMENT,
                       "heights[%u] is %g, but once scaled must be within +-%g", (unsigned)i,
                       (double)heights[i], SN_MAX_DISTANCE);
    }
    return true;
}

sn_mesh *sn_height_field_build(sn_call *call, sn_memory *memory, const float *heights,
                               uint32_t columns, uint32_t rows, sn_vec3 scale) {
    if (!check_samples(call, heights, columns, rows, scale)) return NULL;
    sn_height_field field = {
        .columns = columns, .rows = rows, .spacing_x = scale.x, .spacing_z = scale.z};
    size_t blocks = plan_levels(&field), samples = (size_t)columns * rows;
    size_t bytes = sizeof(sn_mesh) + blocks * sizeof(sn_height_range) + samples * sizeof(float);
    sn_mesh *mesh = sn_allocate(memory, bytes);
    if (!sn_check_memory(call, mesh != NULL)) return NULL;

    sn_height_range *ranges = (sn_height_range *)(mesh + 1);
    float *scaled = (float *)(ranges + blocks);
    field.heights = scaled;
    field.ranges = ranges;
    for (size_t i = 0; i < samples; i++) scaled[i] = heights[i] * scale.y;
    for (block b = {0, 0, 0}; b.level < field.level_count; b.level++)
        for (b.z = 0; b.z < blocks_along(rows, b.level); b.z++)
            for (b.x = 0; b.x < blocks_along(columns, b.level); b.x++)
                ranges[block_index(&field, b)] = measure_block(&field, b);

    *mesh = (sn_mesh){.bounds = patch_box(&field, all_cells(&field), ranges[blocks - 1]),
                      .bytes = bytes,
                      .triangle_count = 2 * (columns - 1) * (rows - 1),
                      .field = field};
    return mesh;
}

/* Walking -------------------------------------------------------------------------------------- */

/* Steps in column and row from a cell's first sample, for each of its two triangles. */
static const int corner_steps[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 1}, {1, 0}, {0, 1}}};
static const int wing_steps[2][3][2] = {{{-1, 1}, {1, 1}, {1, -1}}, {{2, 0}, {0, 0}, {0, 2}}};

static void find_corners(const sn_height_field *field, uint32_t x, uint32_t z, uint32_t half,
                         sn_vec3 corners[3]) {
    for (int i = 0; i < 3; i++) {
        const int *step = corner_steps[half][i];
        corners[i] = sample(field, x + (uint32_t)step[0], z + (uint32_t)step[1]);
    }
}

static sn_triangle cell_triangle(const sn_height_field *field, uint32_t x, uint32_t z,
                                 uint32_t half) {
    sn_triangle triangle = {.index = 2 * (z * (field->columns - 1) + x) + half};
    find_corners(field, x, z, half, triangle.corners);
    for (int i = 0; i < 3; i++) {
        /* A step before the first column or row wraps round, to past the last. */
        uint32_t wing_x = x + (uint32_t)wing_steps[half][i][0];
        uint32_t wing_z = z + (uint32_t)wing_steps[half][i][1];
        if (wing_x >= field->columns || wing_z >= field->rows) continue;
        triangle.wings[i] = sample(field, wing_x, wing_z);
        triangle.has_wing |= 1u << i;
    }
    return triangle;
}

sn_triangle sn_height_field_triangle(const sn_height_field *field, uint32_t index) {
    uint32_t cell = index / 2, width = field->columns - 1;
    return cell_triangle(field, cell % width, cell / width, index % 2);
}

static bool visit_cells(const sn_height_field *field, patch cells, const sn_box_path *path,
                        sn_triangle_visitor *visit, void *context) {
    for (uint32_t z = cells.first_z; z <= cells.last_z; z++) {
        for (uint32_t x = cells.first_x; x <= cells.last_x; x++) {
            for (uint32_t half = 0; half < 2; half++) {
                sn_vec3 corners[3];
                find_corners(field, x, z, half, corners);
                if (!sn_path_meets(path, sn_aabb_of_triangle(corners))) continue;
                sn_triangle triangle = cell_triangle(field, x, z, half);
                if (!visit(context, &triangle)) return false;
            }
        }
    }
    return true;
}

/* `slack` is just off 1, to take in a cell that rounding might put on either side. */
static uint32_t cell_at(float coordinate, float spacing, uint32_t samples, float slack) {
    return (uint32_t)sn_clamp(coordinate / spacing * slack, 0, (float)(samples - 2));
}

static patch cells_under(const sn_height_field *field, sn_aabb box) {
    const float down = 1 - 4e-7f, up = 1 + 4e-7f;
    return (patch){cell_at(box.lower.x, field->spacing_x, field->columns, down),
                   cell_at(box.upper.x, field->spacing_x, field->columns, up),
                   cell_at(box.lower.z, field->spacing_z, field->rows, down),
                   cell_at(box.upper.z, field->spacing_z, field->rows, up)};
}

/* Pushes the up to four blocks of a level that cover `cells`, the first along `way` on top. */
static uint32_t push_blocks(block *top, patch cells, uint32_t level, sn_vec3 way) {
    patch blocks = blocks_of_cells(cells, level);
    uint32_t count = 0;
    for (uint32_t j = 0; j <= blocks.last_z - blocks.first_z; j++)
        for (uint32_t i = 0; i <= blocks.last_x - blocks.first_x; i++)
            top[count++] = (block){level, way.x < 0 ? blocks.first_x + i : blocks.last_x - i,
                                   way.z < 0 ? blocks.first_z + j : blocks.last_z - j};
    return count;
}

void sn_height_field_follow(const sn_height_field *field, const sn_box_path *path,
                            sn_triangle_visitor *visit, void *context) {
    patch wanted = cells_under(field, path->swept);
    uint32_t span = greater(wanted.last_x - wanted.first_x, wanted.last_z - wanted.first_z);
    uint32_t level = 0;
    while (span >> (level + BLOCK_BITS)) level++;

    block stack[3 * SN_HEIGHT_LEVELS + 1];
    uint32_t height = push_blocks(stack, wanted, level, path->translation);
    while (height) {
        block b = stack[--height];
        patch cells = cells_of_block(b, wanted);
        sn_aabb box = patch_box(field, cells, field->ranges[block_index(field, b)]);
        if (!sn_path_meets(path, box)) continue;
        if (b.level > 0) {
            height += push_blocks(stack + height, cells, b.level - 1, path->translation);
        } else if (!visit_cells(field, cells, path, visit, context)) {
            return;
        }
    }
}
