#include "server/form.h"

/* Godot allows a size of zero. */
#define THINNEST 1e-4f

/* A concave shape that moves is a slab behind each triangle, up to this many. */
enum { MOST_SLABS = 1024 };

typedef struct {
    form made;
    shape *source;
    space *in;
    const gd_transform *place;
    decomposition parts;
} builder;

static sn_shape_def *add_piece(builder *b, uint32_t type, sn_frame frame) {
    sn_shape_def def;
    sn_shape_def_init(&def, sizeof def);
    def.type = type;
    def.frame = frame;
    LIST_ADD(b->made.pieces, def);
    return &b->made.pieces.items[b->made.pieces.count - 1];
}

static sn_shape_def *add_placed(builder *b, uint32_t type) {
    return add_piece(b, type, (sn_frame){b->place->origin, b->parts.rotation});
}

/* Its points have the basis of the transform in them, but not its origin. */
static void add_baked(builder *b, uint32_t type, sn_geometry geometry) {
    if (!geometry.id) return;
    LIST_ADD(b->made.baked, geometry);
    add_piece(b, type, (sn_frame){b->place->origin, {0, 0, 0, 1}})->geometry = geometry;
}

static void add_shared(builder *b, uint32_t type, sn_vec3 offset) {
    sn_geometry geometry = shape_geometry(b->source, b->in);
    if (!geometry.id) return;
    sn_shape_def *def = add_placed(b, type);
    def->frame.p = transform_apply(b->place, offset);
    def->geometry = geometry;
    def->scale = b->parts.scale;
}

static void apply_basis(const builder *b, point_list *points) {
    for (size_t i = 0; i < points->count; i++)
        points->items[i] = basis_apply(&b->place->basis, points->items[i]);
}

/* Convex shapes -------------------------------------------------------------------------------- */

static float size_of(float size, float scale) { return fmaxf(size * fabsf(scale), THINNEST); }

static bool is_alike(float a, float b) { return fabsf(a - b) <= 0.01f * fabsf(a); }

static point_list box_corners(sn_vec3 half) {
    point_list points = {0};
    for (int i = 0; i < 8; i++)
        LIST_ADD(points, stretch(half, (sn_vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1}));
    return points;
}

static void add_baked_hull(builder *b, point_list points) {
    apply_basis(b, &points);
    add_baked(b, SN_HULL, make_hull(b->in->world, points.items, points.count));
    LIST_FREE(points);
}

static void add_box(builder *b) {
    sn_vec3 half = b->source->data.half_extents, scale = b->parts.scale;
    if (b->parts.sheared)
        add_baked_hull(b, box_corners(half));
    else
        add_placed(b, SN_BOX)->half_extents =
            (sn_vec3){size_of(half.x, scale.x), size_of(half.y, scale.y), size_of(half.z, scale.z)};
}

static void add_round(builder *b) {
    const shape *source = b->source;
    sn_vec3 scale = b->parts.scale;
    bool cylinder = source->type == CYLINDER;
    if (b->parts.sheared) {
        add_baked_hull(b, round_points(source));
        return;
    }
    if (!is_alike(scale.x, scale.z) || !(cylinder || is_alike(scale.x, scale.y))) {
        add_shared(b, SN_HULL, ZERO);
        return;
    }
    float half = straight_half(source);
    sn_shape_def *def = add_placed(b, cylinder ? SN_CYLINDER : half > 0 ? SN_CAPSULE : SN_SPHERE);
    def->radius = size_of(source->data.radius, scale.x);
    def->half_height = size_of(half, scale.y);
}

/* Godot's runs from its origin along +Z, and the library's down its Y through its origin. */
static void add_separation_ray(builder *b) {
    const shape_data *data = &b->source->data;
    sn_vec3 way = basis_apply(&b->place->basis, (sn_vec3){0, 0, data->height});
    sn_quat y_to_x = sn_quat_from_axis((sn_vec3){0, -1, 0});
    sn_quat up = sn_quat_from_axis(unit_or(times(way, -1), (sn_vec3){0, 0, -1}));
    sn_frame frame = {add_scaled(b->place->origin, way, 0.5f), sn_quat_mul(up, y_to_x)};
    sn_shape_def *def = add_piece(b, SN_SEPARATION_RAY, frame);
    def->half_height = size_of(length(way), 0.5f);
    def->flags = data->slides_on_slope ? SN_SHAPE_SLIDES_ON_SLOPE : 0;
}

/* Shapes without an inside --------------------------------------------------------------------- */

/* A normal goes by the inverse transpose of the basis. */
static void add_plane(builder *b) {
    const shape_data *data = &b->source->data;
    gd_basis inverse = basis_inverse(&b->place->basis), for_normals = transposed(&inverse);
    sn_vec3 normal = unit_or(basis_apply(&for_normals, data->normal), data->normal);
    sn_quat y_to_x = sn_quat_from_axis((sn_vec3){0, -1, 0});
    add_piece(b, SN_PLANE,
              (sn_frame){transform_apply(b->place, times(data->normal, data->distance)),
                         sn_quat_mul(sn_quat_from_axis(normal), y_to_x)});
}

/* Godot centres a height map on its origin. */
static sn_vec3 first_sample(const shape_data *data) {
    return (sn_vec3){-0.5f * (float)(data->width - 1), 0, -0.5f * (float)(data->depth - 1)};
}

static void reverse_winding(point_list *corners) {
    for (size_t i = 0; i + 2 < corners->count; i += 3) {
        sn_vec3 first = corners->items[i];
        corners->items[i] = corners->items[i + 1];
        corners->items[i + 1] = first;
    }
}

/* Clockwise from the front, with the basis applied. */
static point_list triangles_of(const builder *b) {
    const shape_data *data = &b->source->data;
    point_list corners = {0};
    if (b->source->type == CONCAVE_POLYGON) {
        corners = copy_points(data->items, data->count);
    } else {
        sn_geometry heights = shape_geometry(b->source, b->in);
        size_t count = heights.id ? sn_geometry_triangles(b->in->world, heights, NULL, 0) : 0;
        LIST_RESIZE(corners, 3 * count);
        if (count) sn_geometry_triangles(b->in->world, heights, corners.items, count);
        for (size_t i = 0; i < corners.count; i++)
            corners.items[i] = add(corners.items[i], first_sample(data));
        reverse_winding(&corners);
    }
    apply_basis(b, &corners);
    if (b->parts.scale.x < 0) reverse_winding(&corners);
    return corners;
}

static void add_slabs(builder *b, const point_list *corners) {
    float size = 0;
    for (size_t i = 0; i < corners->count; i++)
        size = fmaxf(size, length(subtract(corners->items[i], corners->items[0])));
    float thickness = clamp(0.01f * size, 0.002f, 0.05f);
    for (size_t i = 0; i + 2 < corners->count; i += 3) {
        const sn_vec3 *c = &corners->items[i];
        sn_vec3 back = unit_or(cross(subtract(c[1], c[0]), subtract(c[2], c[0])), ZERO), slab[6];
        for (int j = 0; j < 6; j++) slab[j] = add_scaled(c[j % 3], back, j < 3 ? 0 : thickness);
        if (!is_zero(back)) add_baked(b, SN_HULL, make_hull(b->in->world, slab, 6));
    }
}

static void add_surface(builder *b, bool convex) {
    const shape_data *data = &b->source->data;
    if (!convex && !b->parts.sheared) {
        bool mesh = b->source->type == CONCAVE_POLYGON;
        add_shared(b, mesh ? SN_MESH : SN_HEIGHT_FIELD, mesh ? ZERO : first_sample(data));
        return;
    }
    point_list corners = triangles_of(b);
    if (!convex) {
        add_baked(b, SN_MESH,
                  make_mesh(b->in->world, corners.items, corners.count, data->two_sided));
    } else if (corners.count / 3 <= MOST_SLABS) {
        add_slabs(b, &corners);
    } else {
        gd_warn_once("On a body that moves or in a query, Sinew takes a ConcavePolygonShape3D or "
                     "HeightMapShape3D of over %d triangles as its convex hull.",
                     MOST_SLABS);
        add_baked(b, SN_HULL, make_hull(b->in->world, corners.items, corners.count));
    }
    LIST_FREE(corners);
}

form form_create(shape *source, space *in, const gd_transform *place, bool convex) {
    builder b = {.source = source, .in = in, .place = place, .parts = decompose(&place->basis)};
    if (!source->data.usable) return b.made;
    switch (source->type) {
    case WORLD_BOUNDARY:
        if (convex)
            gd_warn_once("Sinew ignores a WorldBoundaryShape3D on a rigid body or in a query.");
        else
            add_plane(&b);
        break;
    case SEPARATION_RAY: add_separation_ray(&b); break;
    case BOX: add_box(&b); break;
    case CONVEX_POLYGON:
        if (b.parts.sheared)
            add_baked_hull(&b, copy_points(source->data.items, source->data.count));
        else
            add_shared(&b, SN_HULL, ZERO);
        break;
    case CONCAVE_POLYGON:
    case HEIGHT_MAP: add_surface(&b, convex); break;
    default: add_round(&b);
    }
    return b.made;
}

void retire_geometries(geometry_list *list, space *in) {
    for (size_t i = 0; i < list->count; i++) space_retire_geometry(in, list->items[i]);
    LIST_FREE(*list);
}

void form_destroy(form *own, space *in) {
    retire_geometries(&own->baked, in);
    LIST_FREE(own->pieces);
}
