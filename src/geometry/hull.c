/* Checks a hull's outline, and derives its planes, edges, radii and mass. */
#include "geometry/hull.h"

#include <float.h>

#include "geometry/bounds.h"
#include "math/precise.h"

sn_point sn_polygon_area(const sn_vec3 *vertices, const uint16_t *corners, uint32_t count) {
    sn_point sum = d3(0, 0, 0), apex = d3_from(vertices[corners[0]]);
    for (uint32_t i = 2; i < count; i++)
        sum = d3_add(sum, d3_cross(d3_sub(d3_from(vertices[corners[i - 1]]), apex),
                                   d3_sub(d3_from(vertices[corners[i]]), apex)));
    return sum;
}

static double highest(const sn_hull_outline *outline, sn_vec3 normal) {
    double top = -(double)INFINITY;
    for (uint32_t i = 0; i < outline->vertex_count; i++) {
        double height = d3_dot(d3_from(normal), d3_from(outline->vertices[i]));
        top = height > top ? height : top;
    }
    return top;
}

static double lowest(const sn_vec3 *vertices, const uint16_t *corners, uint32_t count,
                     sn_vec3 normal) {
    double bottom = (double)INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double height = d3_dot(d3_from(normal), d3_from(vertices[corners[i]]));
        bottom = height < bottom ? height : bottom;
    }
    return bottom;
}

double sn_face_thickness(const sn_hull_outline *outline, const uint16_t *corners, uint32_t count,
                         sn_vec3 normal) {
    return highest(outline, normal) - lowest(outline->vertices, corners, count, normal);
}

/* As `highest`, for every face. The inner loop is over the faces, so a compiler can put it in lanes
 * without changing a bit. */
static void find_offsets(const sn_hull_outline *outline, double *offsets) {
    double x[SN_HULL_MAX_FACES], y[SN_HULL_MAX_FACES], z[SN_HULL_MAX_FACES],
        tops[SN_HULL_MAX_FACES];
    const uint32_t count = outline->face_count;
    for (uint32_t f = 0; f < count; f++) {
        x[f] = outline->normals[f].x;
        y[f] = outline->normals[f].y;
        z[f] = outline->normals[f].z;
        tops[f] = -(double)INFINITY;
    }
    for (uint32_t i = 0; i < outline->vertex_count; i++) {
        const sn_point vertex = d3_from(outline->vertices[i]);
        for (uint32_t f = 0; f < count; f++) {
            double height = d3_dot(d3(x[f], y[f], z[f]), vertex);
            tops[f] = height > tops[f] ? height : tops[f];
        }
    }
    memcpy(offsets, tops, count * sizeof *tops);
}

/* Whether the faces share out the corners, none has a vertex twice, and three meet at each. */
static bool has_proper_loops(const sn_hull_outline *outline) {
    uint16_t last_face[SN_MAX_HULL_VERTICES] = {0}, uses[SN_MAX_HULL_VERTICES] = {0};
    uint32_t next = 0;
    for (uint32_t face = 0; face < outline->face_count; face++) {
        uint32_t end = next + outline->sides[face];
        if (outline->sides[face] < 3 || end > outline->corner_count) return false;
        for (; next < end; next++) {
            uint32_t vertex = outline->corners[next];
            if (vertex >= outline->vertex_count || last_face[vertex] == face + 1) return false;
            last_face[vertex] = (uint16_t)(face + 1);
            uses[vertex]++;
        }
    }
    for (uint32_t i = 0; i < outline->vertex_count; i++)
        if (uses[i] < 3) return false;
    /* Euler's formula, with two corners for each edge. */
    return next == outline->corner_count &&
           next + 4 == 2 * (outline->vertex_count + outline->face_count);
}

/* A hash table of the sides of a hull's faces, at most a quarter full. */
enum { MOST_SIDE_CELLS = 8192 };
_Static_assert(MOST_SIDE_CELLS >= 4 * SN_HULL_MAX_CORNERS, "the table has room");

typedef struct {
    uint32_t mask;
    uint16_t cells[MOST_SIDE_CELLS]; /* one more than a side's number, or zero */
    struct {
        uint16_t from, to, face;
    } sides[SN_HULL_MAX_CORNERS];
} side_table;

/* The cell of that side, or the empty one where it would go. */
SN_INLINE uint16_t *side_cell(side_table *table, uint32_t from, uint32_t to) {
    for (uint32_t at = (from << 8 | to) * 0x9e3779b1u >> 19;; at++) {
        uint16_t *cell = &table->cells[at & table->mask];
        if (!*cell || (table->sides[*cell - 1].from == from && table->sides[*cell - 1].to == to))
            return cell;
    }
}

/* False unless each side of a face is met by just one side that runs the other way. */
static bool pair_sides(const sn_hull *hull, sn_hull_edge *edges) {
    side_table table;
    table.mask = MOST_SIDE_CELLS - 1;
    while (table.mask > 16 * hull->corner_count) table.mask /= 2;
    memset(table.cells, 0, (table.mask + 1) * sizeof *table.cells);
    uint16_t rising[SN_HULL_MAX_CORNERS], count = 0, rises = 0;
    for (uint16_t f = 0; f < hull->face_count; f++) {
        const uint16_t *corners = hull->corners + hull->faces[f].first;
        for (uint32_t i = 0, before = hull->faces[f].count - 1u; i < hull->faces[f].count;
             before = i++) {
            uint16_t from = corners[before], to = corners[i], *cell = side_cell(&table, from, to);
            if (*cell) return false;
            table.sides[count].from = from;
            table.sides[count].to = to;
            table.sides[count].face = f;
            rising[rises] = count;
            rises += from < to;
            *cell = ++count;
        }
    }
    if (2 * rises != count) return false;
    for (uint32_t e = 0; e < rises; e++) {
        uint16_t from = table.sides[rising[e]].from, to = table.sides[rising[e]].to;
        uint16_t back = *side_cell(&table, to, from);
        if (!back) return false;
        edges[e] =
            (sn_hull_edge){{from, to}, {table.sides[rising[e]].face, table.sides[back - 1].face}};
    }
    return true;
}

/* Whether each face is flat, wound about its unit normal, and has all of the hull behind it. */
static bool is_convex(const sn_hull *hull) {
    double size = d3_length(d3_sub(d3_from(hull->bounds.upper), d3_from(hull->bounds.lower)));
    double slack = 20 * SN_HULL_TOLERANCE * size +
                   (double)(100 * FLT_EPSILON * sn_aabb_magnitude(hull->bounds));
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const sn_hull_face *face = &hull->faces[f];
        const uint16_t *corners = hull->corners + face->first;
        sn_point area = sn_polygon_area(hull->vertices, corners, face->count);
        if (!(fabsf(v3_length(face->normal) - 1) < 1e-5f) ||
            d3_dot(area, d3_from(face->normal)) < -slack * size / 10 ||
            (double)face->offset - lowest(hull->vertices, corners, face->count, face->normal) >
                slack)
            return false;
    }
    return true;
}

/* Integrals over the volume of 1, of p, of (xx, yy, zz) and of (xy, yz, zx). */
typedef struct {
    double volume;
    sn_point first, squares, products;
} moments;

static sn_point cycled(sn_point p) { return d3(p.y, p.z, p.x); }

/* For a tetrahedron with a corner at the origin, the integral of p_i p_j is volume / 20 times the
 * sum of p_i p_j over its corners and over their sum. */
static void add_tetrahedron(moments *m, sn_point a, sn_point b, sn_point c) {
    double volume = d3_dot(a, d3_cross(b, c)) * (1.0 / 6);
    sn_point terms[4] = {a, b, c, d3_add(d3_add(a, b), c)}, squares = d3(0, 0, 0),
             products = squares;
    for (int i = 0; i < 4; i++) {
        squares = d3_add(squares, d3_mul(terms[i], terms[i]));
        products = d3_add(products, d3_mul(terms[i], cycled(terms[i])));
    }
    m->volume += volume;
    m->first = d3_add_scaled(m->first, terms[3], volume / 4);
    m->squares = d3_add_scaled(m->squares, squares, volume * (1.0 / 20));
    m->products = d3_add_scaled(m->products, products, volume * (1.0 / 20));
}

static moments moments_about(const sn_hull *hull, sn_point origin) {
    moments m = {0};
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const uint16_t *corners = hull->corners + hull->faces[f].first;
        for (uint32_t i = 2; i < hull->faces[f].count; i++)
            add_tetrahedron(&m, d3_sub(d3_from(hull->vertices[corners[0]]), origin),
                            d3_sub(d3_from(hull->vertices[corners[i - 1]]), origin),
                            d3_sub(d3_from(hull->vertices[corners[i]]), origin));
    }
    return m;
}

static bool weigh(sn_call *call, sn_hull *hull) {
    sn_point origin = d3(0, 0, 0);
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        origin = d3_add(origin, d3_from(hull->vertices[i]));
    origin = d3_scale(origin, 1.0 / hull->vertex_count);
    moments m = moments_about(hull, origin);
    if (!(m.volume > 0)) return sn_fail(call, SN_INVALID_ARGUMENT, "the hull has no volume");
    /* The origin is inside, so little cancels in moving the moments to the centre. */
    sn_point shift = d3_scale(m.first, 1 / m.volume), center = d3_add(origin, shift);
    m.squares = d3_sub(m.squares, d3_mul(m.first, shift));
    m.products = d3_sub(m.products, d3_mul(m.first, cycled(shift)));
    sn_point s = m.squares, inertia = d3(s.y + s.z, s.x + s.z, s.x + s.y);
    if (!(s.x > 0 && s.y > 0 && s.z > 0 && d3_length(inertia) > 1e-30))
        return sn_fail(call, SN_LIMIT_EXCEEDED, "the hull is too small to have an inertia");
    if (d3_length(inertia) > 1e30)
        return sn_fail(call, SN_LIMIT_EXCEEDED, "the hull is too large: its inertia overflows");
    hull->center = d3_round(center);
    hull->unit_mass = (sn_mass){(float)m.volume, hull->center, d3_round(inertia),
                                d3_round(d3(-m.products.x, -m.products.z, -m.products.y))};
    return true;
}

static bool measure_radii(sn_call *call, sn_hull *hull) {
    hull->inner_radius = INFINITY;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const sn_hull_face *face = &hull->faces[f];
        double depth = (double)face->offset - d3_dot(d3_from(face->normal), d3_from(hull->center));
        hull->inner_radius = sn_min(hull->inner_radius, (float)depth);
    }
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        hull->outer_radius =
            sn_max(hull->outer_radius, v3_length(v3_sub(hull->vertices[i], hull->center)));
    return hull->inner_radius > 0 || sn_fail(call, SN_INVALID_ARGUMENT, "the hull has no inside");
}

/* Copies the outline to the memory after `hull`, and returns where the edges go. */
static sn_hull_edge *lay_out(sn_hull *hull, const sn_hull_outline *outline) {
    sn_vec3 *vertices = (sn_vec3 *)(hull + 1);
    sn_hull_face *faces = (sn_hull_face *)(vertices + outline->vertex_count);
    uint16_t *corners = (uint16_t *)(faces + outline->face_count);
    sn_hull_edge *edges = (sn_hull_edge *)(corners + outline->corner_count);
    *hull = (sn_hull){.vertices = vertices,
                      .faces = faces,
                      .edges = edges,
                      .corners = corners,
                      .vertex_count = outline->vertex_count,
                      .face_count = outline->face_count,
                      .edge_count = outline->corner_count / 2,
                      .corner_count = outline->corner_count,
                      .bounds = sn_aabb_empty()};
    for (uint32_t i = 0; i < outline->vertex_count; i++) {
        vertices[i] = outline->vertices[i];
        hull->bounds = sn_aabb_with(hull->bounds, vertices[i]);
    }
    double offsets[SN_HULL_MAX_FACES];
    find_offsets(outline, offsets);
    for (uint32_t f = 0, first = 0; f < outline->face_count; first += outline->sides[f++])
        faces[f] = (sn_hull_face){outline->normals[f], (float)offsets[f], (uint16_t)first,
                                  outline->sides[f]};
    memcpy(corners, outline->corners, outline->corner_count * sizeof *corners);
    return edges;
}

static uint32_t fours_in(uint32_t count) { return (count + 3) / 4; }

static size_t search_bytes(const sn_hull_outline *outline) {
    return (fours_in(outline->vertex_count) + fours_in(outline->face_count)) *
               sizeof(sn_four_vectors) +
           (2 * outline->corner_count + outline->vertex_count + 1) * sizeof(uint16_t);
}

static void put_vector(sn_four_vectors *fours, uint32_t index, sn_vec3 v) {
    fours[index / 4].x[index % 4] = v.x;
    fours[index / 4].y[index % 4] = v.y;
    fours[index / 4].z[index % 4] = v.z;
}

/* Adds what collision searches, in `search_bytes` at `arms`. */
static void prepare_searches(sn_hull *hull, sn_four_vectors *arms) {
    sn_four_vectors *normals = arms + fours_in(hull->vertex_count);
    uint16_t *fans = (uint16_t *)(normals + fours_in(hull->face_count));
    uint16_t *spokes = fans + hull->corner_count, *starts = spokes + hull->corner_count;
    for (uint32_t i = 0; i < 4 * fours_in(hull->vertex_count); i++)
        put_vector(arms, i, v3_sub(hull->vertices[i < hull->vertex_count ? i : 0], hull->center));
    for (uint32_t f = 0; f < 4 * fours_in(hull->face_count); f++)
        put_vector(normals, f, f < hull->face_count ? hull->faces[f].normal : v3_zero());

    /* A counting sort: each fan is filled from its end. */
    memset(starts, 0, (hull->vertex_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < hull->corner_count; i++) starts[hull->corners[i]]++;
    for (uint32_t i = 0; i < hull->vertex_count; i++) starts[i + 1] += starts[i];
    uint16_t ends[SN_MAX_HULL_VERTICES];
    memcpy(ends, starts, hull->vertex_count * sizeof *ends);
    for (uint32_t e = hull->edge_count; e--;)
        for (int i = 0; i < 2; i++) spokes[--ends[hull->edges[e].vertices[i]]] = (uint16_t)e;
    for (uint32_t f = hull->face_count; f--;)
        for (uint32_t i = 0; i < hull->faces[f].count; i++)
            fans[--starts[hull->corners[hull->faces[f].first + i]]] = (uint16_t)f;
    hull->arms = arms;
    hull->normals = normals;
    hull->fans = fans;
    hull->spokes = spokes;
    hull->fan_starts = starts;
}

static bool check_surface(sn_call *call, bool sound) {
    return sound ||
           sn_fail(call, SN_INVALID_ARGUMENT, "the hull's faces are not a closed convex surface");
}

sn_hull *sn_hull_assemble(sn_call *call, sn_memory *memory, const sn_hull_outline *outline) {
    sn_cloud vertices = {outline->vertices, outline->vertex_count, sizeof(sn_vec3)};
    if (!sn_check_cloud(call, "vertices", vertices, SN_MAX_LENGTH) ||
        !check_surface(call, has_proper_loops(outline)))
        return NULL;
    size_t surface = sizeof(sn_hull) + outline->vertex_count * sizeof(sn_vec3) +
                     outline->face_count * sizeof(sn_hull_face) +
                     outline->corner_count * (sizeof(uint16_t) + sizeof(sn_hull_edge) / 2);
    size_t padding = (16 - surface % 16) % 16, bytes = surface + padding + search_bytes(outline);
    sn_hull *hull = sn_allocate(memory, bytes);
    if (!sn_check_memory(call, hull != NULL)) return NULL;
    sn_hull_edge *edges = lay_out(hull, outline);
    hull->bytes = bytes;
    if (check_surface(call, pair_sides(hull, edges) && is_convex(hull)) && weigh(call, hull) &&
        measure_radii(call, hull)) {
        memset((char *)hull + surface, 0, padding);
        prepare_searches(hull, (sn_four_vectors *)((char *)hull + surface + padding));
        return hull;
    }
    sn_release(memory, hull, bytes);
    return NULL;
}

/* Scale ---------------------------------------------------------------------------------------- */

/* The place in `copy` of a part of `hull`. */
static void *part_of(sn_hull *copy, const sn_hull *hull, const void *part) {
    return (char *)copy + ((const char *)part - (const char *)hull);
}

/* A normal is divided by the scale, which keeps its product with each point. */
static sn_hull_face scaled_face(sn_hull_face face, sn_vec3 scale) {
    sn_point normal = d3_mul(d3_from(face.normal),
                             d3(1 / (double)scale.x, 1 / (double)scale.y, 1 / (double)scale.z));
    double inverse = 1 / d3_length(normal);
    face.normal = d3_round(d3_scale(normal, inverse));
    face.offset = (float)((double)face.offset * inverse);
    return face;
}

bool sn_hull_scale(sn_call *call, const sn_hull *hull, sn_vec3 scale, sn_hull *out) {
    sn_vec3 *vertices = part_of(out, hull, hull->vertices);
    sn_hull_face *faces = part_of(out, hull, hull->faces);
    sn_hull_edge *edges = part_of(out, hull, hull->edges);
    uint16_t *corners = part_of(out, hull, hull->corners);
    *out = (sn_hull){.vertices = vertices,
                     .faces = faces,
                     .edges = edges,
                     .corners = corners,
                     .vertex_count = hull->vertex_count,
                     .face_count = hull->face_count,
                     .edge_count = hull->edge_count,
                     .corner_count = hull->corner_count,
                     .bounds = sn_aabb_scaled(hull->bounds, scale),
                     .bytes = hull->bytes};
    bool mirrors = sn_scale_mirrors(scale);
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        vertices[i] = v3_mul(hull->vertices[i], scale);
    for (uint32_t f = 0; f < hull->face_count; f++) {
        sn_hull_face face = faces[f] = scaled_face(hull->faces[f], scale);
        for (uint32_t i = 0; i < face.count; i++)
            corners[face.first + i] =
                hull->corners[face.first + (mirrors ? face.count - 1 - i : i)];
    }
    for (uint32_t e = 0; e < hull->edge_count; e++) {
        edges[e] = hull->edges[e];
        for (int i = 0; i < 2; i++) edges[e].faces[i] = hull->edges[e].faces[i ^ mirrors];
    }
    if (!weigh(call, out) || !measure_radii(call, out)) return false;
    prepare_searches(out, part_of(out, hull, hull->arms));
    return true;
}
