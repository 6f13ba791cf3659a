/* Only the heights are stored, under a pyramid of their ranges: about 4.5 bytes a sample. */
#include "geometry/height_field.h"

#include "base/bits.h"
#include "geometry/mesh_clean.h"

/* A block has WIDTH by WIDTH of the level below, so that a row of them fills a quad. */
enum { WIDTH = 4, WIDTH_BITS = 2 };

/* Columns and rows of cells or blocks, from first to last. */
typedef struct {
    uint32_t first_x, last_x, first_z, last_z;
} patch;

static uint32_t lesser(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t greater(uint32_t a, uint32_t b) { return a > b ? a : b; }

static uint32_t blocks_along(uint32_t samples, uint32_t level) {
    return ((samples - 2) >> level * WIDTH_BITS) + 1;
}

/* Where a row of blocks starts in `lowest` and `highest`. */
static uint32_t row_start(const sn_height_field *field, uint32_t level, uint32_t z) {
    return field->level_starts[level] + z * blocks_along(field->columns, level);
}

static sn_vec3 sample(const sn_height_field *field, uint32_t x, uint32_t z) {
    return v3((float)x * field->spacing_x, field->heights[z * field->columns + x],
              (float)z * field->spacing_z);
}

/* Building ------------------------------------------------------------------------------------- */

/* Fills a level from the one below, or level 1 from the samples. Those on a border belong to the
 * blocks on both sides. */
static void measure_level(const sn_height_field *field, uint32_t level, float *lowest,
                          float *highest) {
    bool first = level == 1;
    uint32_t columns = blocks_along(field->columns, level - 1) + first;
    uint32_t rows = blocks_along(field->rows, level - 1) + first;
    const float *lows = first ? field->heights : lowest + field->level_starts[level - 1];
    const float *highs = first ? field->heights : highest + field->level_starts[level - 1];
    for (uint32_t z = 0; z < blocks_along(field->rows, level); z++) {
        for (uint32_t x = 0; x < blocks_along(field->columns, level); x++) {
            float low = INFINITY, high = -INFINITY;
            for (size_t j = WIDTH * z; j < lesser(WIDTH * (z + 1) + first, rows); j++) {
                for (size_t i = WIDTH * x; i < lesser(WIDTH * (x + 1) + first, columns); i++) {
                    low = sn_min(low, lows[j * columns + i]);
                    high = sn_max(high, highs[j * columns + i]);
                }
            }
            lowest[row_start(field, level, z) + x] = low;
            highest[row_start(field, level, z) + x] = high;
        }
    }
}

/* Returns the last level, which is the first that would fit in one block. */
static uint32_t plan_levels(sn_height_field *field, size_t *blocks) {
    for (uint32_t level = 1;; level++) {
        uint32_t columns = blocks_along(field->columns, level);
        uint32_t rows = blocks_along(field->rows, level);
        field->level_starts[level] = (uint32_t)*blocks;
        *blocks += (size_t)columns * rows;
        if (columns <= WIDTH && rows <= WIDTH) return level;
    }
}

static bool check_spacing(sn_call *call, const char *name, float spacing, uint32_t samples) {
    return sn_check_number(call, name, (double)spacing, 10 * SN_WELD_DISTANCE,
                           SN_MAX_DISTANCE / (samples - 1));
}

/* A column's or row's number must be exact as a float, and a triangle's must stay under SN_NONE. */
_Static_assert(SN_MAX_VERTICES <= 1 << 24 && SN_MAX_SAMPLES < SN_NONE / 2,
               "the limits are too high");

/* Sets `holed` if there is a hole. With `holed` NULL, none is allowed. */
static bool check_samples(sn_call *call, const float *heights, uint32_t columns, uint32_t rows,
                          sn_vec3 scale, bool *holed) {
    if (!sn_check_count(call, "columns", columns, 2, SN_MAX_VERTICES) ||
        !sn_check_count(call, "rows", rows, 2, SN_MAX_VERTICES) ||
        !sn_check_count(call, "columns * rows", (uint64_t)columns * rows, 4, SN_MAX_SAMPLES) ||
        !check_spacing(call, "scale.x", scale.x, columns) ||
        !sn_check_number(call, "scale.y", (double)scale.y, 0, SN_MAX_DISTANCE) ||
        !check_spacing(call, "scale.z", scale.z, rows))
        return false;
    for (uint32_t i = 0; i < columns * rows; i++) {
        if (fabsf(heights[i] * scale.y) <= (float)SN_MAX_DISTANCE) continue;
        if (holed && isnan(heights[i])) {
            *holed = true;
            continue;
        }
        return sn_fail(call, isfinite(heights[i]) ? SN_LIMIT_EXCEEDED : SN_INVALID_ARGUMENT,
                       "heights[%u] is %g, but once scaled must be within +-%g", (unsigned)i,
                       (double)heights[i], SN_MAX_DISTANCE);
    }
    return true;
}

/* Marks the holes, and gives each the height before it, so that no search has to deal with a NaN.
 */
static void fill_holes(float *heights, size_t samples, uint8_t *holes) {
    size_t first = 0;
    while (first < samples && isnan(heights[first])) first++;
    float last = first < samples ? heights[first] : 0;
    memset(holes, 0, (samples + 7) / 8);
    for (size_t i = 0; i < samples; i++) {
        if (isnan(heights[i])) {
            holes[i / 8] |= (uint8_t)(1 << i % 8);
            heights[i] = last;
        }
        last = heights[i];
    }
}

static sn_mesh *build(sn_call *call, sn_memory *memory, const float *heights, uint32_t columns,
                      uint32_t rows, sn_vec3 scale, bool holed) {
    sn_height_field field = {
        .columns = columns, .rows = rows, .spacing_x = scale.x, .spacing_z = scale.z};
    size_t blocks = 0, samples = (size_t)columns * rows;
    uint32_t top = plan_levels(&field, &blocks);
    /* A quad may be loaded from the last number on. */
    size_t bytes = sizeof(sn_mesh) + (2 * blocks + samples + WIDTH) * sizeof(float) +
                   (holed ? (samples + 7) / 8 : 0);
    sn_mesh *mesh = sn_allocate(memory, bytes);
    if (!sn_check_memory(call, mesh != NULL)) return NULL;

    float *lowest = (float *)(mesh + 1), *highest = lowest + blocks, *scaled = highest + blocks;
    field.lowest = lowest;
    field.highest = highest;
    field.heights = scaled;
    for (size_t i = 0; i < samples; i++) scaled[i] = heights[i] * scale.y;
    memset(scaled + samples, 0, WIDTH * sizeof *scaled);
    if (holed) {
        uint8_t *holes = (uint8_t *)(scaled + samples + WIDTH);
        fill_holes(scaled, samples, holes);
        field.holes = holes;
    }
    for (uint32_t level = 1; level <= top; level++) measure_level(&field, level, lowest, highest);

    sn_aabb bounds = {{0, INFINITY, 0}, sample(&field, columns - 1, rows - 1)};
    for (size_t i = field.level_starts[top]; i < blocks; i++) {
        bounds.lower.y = sn_min(bounds.lower.y, lowest[i]);
        bounds.upper.y = sn_max(bounds.upper.y, highest[i]);
    }
    *mesh = (sn_mesh){.bounds = bounds,
                      .bytes = bytes,
                      .triangle_count = 2 * (columns - 1) * (rows - 1),
                      .field = field};
    return mesh;
}

sn_mesh *sn_height_field_build(sn_call *call, sn_memory *memory, const float *heights,
                               uint32_t columns, uint32_t rows, sn_vec3 scale) {
    if (!check_samples(call, heights, columns, rows, scale, NULL)) return NULL;
    return build(call, memory, heights, columns, rows, scale, false);
}

sn_mesh *sn_holed_field_build(sn_call *call, sn_memory *memory, const float *heights,
                              uint32_t columns, uint32_t rows, sn_vec3 scale) {
    bool holed = false;
    if (!check_samples(call, heights, columns, rows, scale, &holed)) return NULL;
    return build(call, memory, heights, columns, rows, scale, holed);
}

/* Triangles ------------------------------------------------------------------------------------ */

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

void sn_height_field_triangle(const sn_height_field *field, uint32_t index, sn_triangle *out) {
    uint32_t cell = index / 2, half = index % 2, width = field->columns - 1;
    uint32_t x = cell % width, z = cell / width, has_wing = 0;
    find_corners(field, x, z, half, out->corners);
    for (int i = 0; i < 3; i++) {
        /* A step before the first column or row wraps round, to past the last. */
        uint32_t wing_x = x + (uint32_t)wing_steps[half][i][0];
        uint32_t wing_z = z + (uint32_t)wing_steps[half][i][1];
        bool exists = wing_x < field->columns && wing_z < field->rows &&
                      !sn_is_hole(field, (size_t)wing_z * field->columns + wing_x);
        out->wings[i] = exists ? sample(field, wing_x, wing_z) : v3_zero();
        has_wing |= (uint32_t)exists << i;
    }
    out->has_wing = has_wing;
    out->index = index;
}

bool sn_height_field_has(const sn_height_field *field, uint32_t index) {
    size_t cell = index / 2, first = cell + cell / (field->columns - 1),
           below = first + field->columns;
    return !sn_is_hole(field, index % 2 ? below + 1 : first) && !sn_is_hole(field, first + 1) &&
           !sn_is_hole(field, below);
}

/* Walking -------------------------------------------------------------------------------------- */

typedef struct {
    const sn_height_field *field;
    const sn_box_path *path;
    const sn_wide_path *wide;
    patch wanted; /* the cells under the path */
    sn_batch_visitor *visit;
    void *context;
} walk;

/* Up to WIDTH by WIDTH cells or blocks. */
typedef struct {
    patch blocks;
    uint32_t level;
    uint32_t met; /* a bit for each that the path meets, the nearest row and column first */
    float entries[WIDTH][WIDTH];
} window;

/* The heights that each of WIDTH cells or blocks in a row lies between. */
SN_INLINE void load_heights(const sn_height_field *field, uint32_t level, uint32_t x, uint32_t z,
                            sn_quad *lowest, sn_quad *highest) {
    if (level > 0) {
        *lowest = quad_load(field->lowest + row_start(field, level, z) + x);
        *highest = quad_load(field->highest + row_start(field, level, z) + x);
        return;
    }
    const float *row = field->heights + (size_t)z * field->columns + x,
                *next = row + field->columns;
    sn_quad a = quad_load(row), b = quad_load(row + 1), c = quad_load(next),
            d = quad_load(next + 1);
    *lowest = quad_min(quad_min(a, b), quad_min(c, d));
    *highest = quad_max(quad_max(a, b), quad_max(c, d));
}

/* When the path is over each of WIDTH columns or rows. The whole numbers are exact, so the sides
 * round as the samples do. */
SN_INLINE sn_spans spans_over(const walk *w, int axis, uint32_t level, uint32_t first,
                              float spacing) {
    sn_quad size = quad_splat((float)(1 << level * WIDTH_BITS)), scale = quad_splat(spacing);
    sn_quad lower = quad_mul(quad_add(quad_splat((float)(int32_t)first), quad(0, 1, 2, 3)), size);
    return spans_within(spans_up_to(w->path->limit), &w->wide->axes[axis], quad_mul(lower, scale),
                        quad_mul(quad_add(lower, size), scale));
}

SN_INLINE void open_window(const walk *w, window *v) {
    static const uint8_t reversed[16] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    const sn_axis_path *axes = w->wide->axes;
    patch p = v->blocks;
    sn_spans columns = spans_over(w, 0, v->level, p.first_x, w->field->spacing_x);
    sn_spans rows = spans_over(w, 2, v->level, p.first_z, w->field->spacing_z);
    uint32_t used_columns = (2u << (p.last_x - p.first_x)) - 1;
    v->met = 0;
    for (int row = 0; row < WIDTH; row++) {
        sn_quad lowest, highest;
        load_heights(w->field, v->level, p.first_x, lesser(p.first_z + row, p.last_z), &lowest,
                     &highest);
        sn_spans spans = {quad_max(columns.enters, quad_splat(quad_at(rows.enters, row))),
                          quad_min(columns.leaves, quad_splat(quad_at(rows.leaves, row)))};
        spans = spans_within(spans, &axes[1], lowest, highest);
        quad_store(v->entries[row], spans.enters);
        uint32_t met = spans_met(spans) & (p.first_z + row <= p.last_z ? used_columns : 0);
        v->met |= (axes[0].falls ? reversed[met] : met) << WIDTH * (axes[2].falls ? 3 - row : row);
    }
}

/* Takes the next of those that are met, and returns its entry. */
SN_INLINE float take_block(const walk *w, window *v, uint32_t *x, uint32_t *z) {
    uint32_t at =
        sn_lowest_bit(v->met) ^ (3 * w->wide->axes[0].falls + 12 * w->wide->axes[2].falls);
    v->met &= v->met - 1;
    *x = v->blocks.first_x + at % WIDTH;
    *z = v->blocks.first_z + at / WIDTH;
    return v->entries[at / WIDTH][at % WIDTH];
}

/* Puts the two triangles of a cell in lanes `at` and `at + 1`, and those of another after them.
 * Their corners are those of corner_steps. */
SN_INLINE void put_two_cells(const sn_height_field *field, const uint32_t x[2], const uint32_t z[2],
                             sn_triangle_batch *batch, int at) {
    const size_t down = field->columns;
    const float *a = field->heights + z[0] * down + x[0], *b = field->heights + z[1] * down + x[1];
    const sn_quad heights[3] = {quad(a[0], a[down + 1], b[0], b[down + 1]),
                                quad(a[down], a[1], b[down], b[1]),
                                quad(a[1], a[down], b[1], b[down])};
    float x0 = (float)(int32_t)x[0], x1 = (float)(int32_t)x[1];
    float z0 = (float)(int32_t)z[0], z1 = (float)(int32_t)z[1];
    const sn_quad even = quad(1, 0, 1, 0), odd = quad(0, 1, 0, 1);
    for (int corner = 0; corner < 3; corner++) {
        sn_quad columns = quad_add(quad(x0, x0, x1, x1), corner == 2 ? even : odd);
        sn_quad rows = quad_add(quad(z0, z0, z1, z1), corner == 1 ? even : odd);
        quad_store(batch->corners[corner][0] + at, quad_mul(columns, quad_splat(field->spacing_x)));
        quad_store(batch->corners[corner][1] + at, heights[corner]);
        quad_store(batch->corners[corner][2] + at, quad_mul(rows, quad_splat(field->spacing_z)));
    }
    for (int i = 0; i < 4; i++)
        batch->places[at + i] = 2 * (z[i / 2] * (field->columns - 1) + x[i / 2]) + i % 2;
}

/* Closes the batch up over the triangles that holes take away. False if none is left. */
static bool drop_holes(const sn_height_field *field, sn_triangle_batch *batch) {
    uint32_t kept[SN_BATCH_TRIANGLES], count = 0;
    for (uint32_t lane = 0; lane < batch->count; lane++)
        if (sn_height_field_has(field, batch->places[lane])) kept[count++] = lane;
    if (count == 0 || count == batch->count) return count > 0;
    batch->count = count;
    for (uint32_t lane = 0; lane < SN_BATCH_TRIANGLES; lane++) {
        uint32_t from = lane < count ? kept[lane] : 0;
        batch->places[lane] = batch->places[from];
        for (int i = 0; i < 9; i++)
            batch->corners[i / 3][i % 3][lane] = batch->corners[i / 3][i % 3][from];
    }
    return true;
}

static bool visit_cells(const walk *w, patch cells) {
    window v;
    v.blocks = cells;
    v.level = 0;
    open_window(w, &v);
    while (v.met) {
        uint32_t x[4], z[4];
        sn_triangle_batch batch;
        batch.entry = SN_NEVER;
        batch.count = 0;
        /* The last cell is taken again when they run out, which needs no branch. */
        for (uint32_t i = 0, last = 0; i < 4; i++) {
            batch.count += v.met ? 2 : 0;
            last = v.met = v.met ? v.met : last;
            batch.entry = sn_min(take_block(w, &v, &x[i], &z[i]), batch.entry);
        }
        if (is_beyond(batch.entry, w->path->limit)) continue;
        put_two_cells(w->field, x, z, &batch, 0);
        put_two_cells(w->field, x + 2, z + 2, &batch, 4);
        if (w->field->holes && !drop_holes(w->field, &batch)) continue;
        if (!w->visit(w->context, &batch)) return false;
    }
    return true;
}

static patch blocks_of_cells(patch cells, uint32_t level) {
    uint32_t bits = level * WIDTH_BITS;
    return (patch){cells.first_x >> bits, cells.last_x >> bits, cells.first_z >> bits,
                   cells.last_z >> bits};
}

static bool visit_blocks(const walk *w, patch blocks, uint32_t level) {
    if (level == 0) return visit_cells(w, blocks);
    window v;
    v.blocks = blocks;
    v.level = level;
    open_window(w, &v);
    patch wanted = blocks_of_cells(w->wanted, level - 1);
    while (v.met) {
        uint32_t x, z;
        if (is_beyond(take_block(w, &v, &x, &z), w->path->limit)) continue;
        patch below = {
            greater(WIDTH * x, wanted.first_x), lesser(WIDTH * x + WIDTH - 1, wanted.last_x),
            greater(WIDTH * z, wanted.first_z), lesser(WIDTH * z + WIDTH - 1, wanted.last_z)};
        if (!visit_blocks(w, below, level - 1)) return false;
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

/* All that the path passes through while it is level with some part of the field. */
static sn_aabb swept_between_heights(const sn_mesh *mesh, const sn_box_path *path,
                                     const sn_wide_path *wide) {
    sn_spans span =
        spans_within(spans_up_to(path->limit), &wide->axes[1], quad_splat(mesh->bounds.lower.y),
                     quad_splat(mesh->bounds.upper.y));
    float enters = quad_at(span.enters, 0), leaves = quad_at(span.leaves, 0);
    if (enters > leaves) return sn_aabb_empty();
    sn_vec3 from = v3_scale(path->translation, enters), to = v3_scale(path->translation, leaves);
    sn_vec3 rounding = v3_scale(v3_abs(to), 1e-6f);
    return (sn_aabb){v3_add(path->start.lower, v3_sub(v3_min(from, to), rounding)),
                     v3_add(path->start.upper, v3_add(v3_max(from, to), rounding))};
}

void sn_height_field_follow(const sn_mesh *mesh, const sn_box_path *path, const sn_wide_path *wide,
                            sn_batch_visitor *visit, void *context) {
    sn_aabb swept = swept_between_heights(mesh, path, wide);
    if (swept.lower.x > swept.upper.x) return;
    walk w = {&mesh->field, path, wide, cells_under(&mesh->field, swept), visit, context};
    uint32_t level = 0;
    patch top = w.wanted;
    while (top.last_x - top.first_x >= WIDTH || top.last_z - top.first_z >= WIDTH)
        top = blocks_of_cells(w.wanted, ++level);
    (void)visit_blocks(&w, top, level);
}

/* Searching outwards --------------------------------------------------------------------------- */

static sn_aabb block_bounds(const sn_height_field *field, uint32_t level, uint32_t x, uint32_t z) {
    uint32_t bits = level * WIDTH_BITS;
    sn_quad lowest, highest;
    load_heights(field, level, x, z, &lowest, &highest);
    return (sn_aabb){{(float)(x << bits) * field->spacing_x, quad_at(lowest, 0),
                      (float)(z << bits) * field->spacing_z},
                     {(float)((x + 1) << bits) * field->spacing_x, quad_at(highest, 0),
                      (float)((z + 1) << bits) * field->spacing_z}};
}

/* The WIDTH by WIDTH cells or blocks from a column and row on. */
static void approach_blocks(const sn_mesh *mesh, uint32_t level, uint32_t first_x, uint32_t first_z,
                            const sn_mesh_approach *search) {
    const sn_height_field *field = &mesh->field;
    float distances[WIDTH * WIDTH];
    for (uint32_t i = 0; i < WIDTH * WIDTH; i++) {
        uint32_t x = first_x + i % WIDTH, z = first_z + i / WIDTH;
        bool exists =
            x < blocks_along(field->columns, level) && z < blocks_along(field->rows, level);
        distances[i] = exists ? sn_approach_distance(mesh, search, block_bounds(field, level, x, z))
                              : INFINITY;
    }
    for (uint32_t i; sn_take_nearest(distances, WIDTH * WIDTH, search->reach, &i);) {
        uint32_t x = first_x + i % WIDTH, z = first_z + i / WIDTH;
        if (level > 0) {
            approach_blocks(mesh, level - 1, WIDTH * x, WIDTH * z, search);
            continue;
        }
        for (uint32_t half = 0; half < 2; half++) {
            uint32_t place = 2 * (z * (field->columns - 1) + x) + half;
            if (sn_mesh_has_triangle(mesh, place))
                sn_approach_triangle(search, sn_mesh_triangle_at(mesh, place));
        }
    }
}

void sn_height_field_approach(const sn_mesh *mesh, const sn_mesh_approach *search) {
    const sn_height_field *field = &mesh->field;
    uint32_t level = 0;
    while (greater(blocks_along(field->columns, level), blocks_along(field->rows, level)) > WIDTH)
        level++;
    approach_blocks(mesh, level, 0, 0, search);
}
