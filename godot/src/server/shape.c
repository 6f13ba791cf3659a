#include "server/shape.h"

#include "server/object.h"

/* Geometry ------------------------------------------------------------------------------------- */

float straight_half(const shape *own) {
    return fmaxf(own->data.height / 2 - (own->type == CYLINDER ? 0 : own->data.radius), 0);
}

point_list round_points(const shape *own) {
    const int rings = own->type == CYLINDER ? 1 : 7, sides = rings == 1 ? 48 : 16;
    float radius = own->data.radius;
    point_list points = {0};
    for (int i = 0; i < rings * sides; i++) {
        int ring = i / sides;
        float latitude = (float)ring * PI / 12, longitude = 2 * PI * (float)i / (float)sides;
        float out = radius * cosf(latitude), y = straight_half(own) + radius * sinf(latitude);
        LIST_ADD(points, (sn_vec3){out * cosf(longitude), y, out * sinf(longitude)});
        LIST_ADD(points, (sn_vec3){out * cosf(longitude), -y, out * sinf(longitude)});
    }
    return points;
}

static sn_geometry make_geometry(const shape *own, sn_world *world) {
    const shape_data *data = &own->data;
    if (own->type == CONVEX_POLYGON) return make_hull(world, data->items, data->count);
    if (own->type == CONCAVE_POLYGON)
        return make_mesh(world, data->items, data->count, data->two_sided);
    if (own->type == HEIGHT_MAP)
        return make_height_field(world, data->items, data->width, data->depth);
    point_list points = round_points(own);
    sn_geometry made = make_hull(world, points.items, points.count);
    LIST_FREE(points);
    return made;
}

sn_geometry shape_geometry(shape *own, space *in) {
    for (size_t i = 0; i < own->geometries.count; i++)
        if (own->geometries.items[i].in == in) return own->geometries.items[i].geometry;
    sn_geometry made = make_geometry(own, in->world);
    LIST_ADD(own->geometries, (space_geometry){in, made});
    return made;
}

void shape_forget_space(shape *own, const space *in) {
    for (size_t i = own->geometries.count; i-- > 0;)
        if (own->geometries.items[i].in == in) LIST_REMOVE(own->geometries, i);
}

static void replace_data(shape *own, const shape_data *data, gd_variant given) {
    for (size_t i = 0; i < own->users.count; i++) {
        if (own->geometries.count) attachment_release(own->users.items[i]);
        attachment_mark_stale(own->users.items[i]);
    }
    for (size_t i = 0; i < own->geometries.count; i++)
        space_retire_geometry(own->geometries.items[i].in, own->geometries.items[i].geometry);
    own->geometries.count = 0;
    variant_drop(own->data.array);
    own->data = *data;
    variant_replace(&own->given, given);
}

void shape_destroy(shape *own) {
    while (own->users.count) {
        const attachment *user = own->users.items[own->users.count - 1];
        object_remove_shape(user->owner, user->index);
    }
    replace_data(own, &(shape_data){0}, NIL);
    LIST_FREE(own->users);
    LIST_FREE(own->geometries);
    resource_forget(&own->named);
    free(own);
}

/* Reading a shape's data ----------------------------------------------------------------------- */

static gd_variant entry(const gd_variant *given, const char *key) {
    if (gd.variant_get_type(given) != GD_DICTIONARY) return NIL;
    return CALL(given, "get", variant_text(key));
}

static bool is_size(double size) { return size >= 0 && size <= SN_MAX_LENGTH; }

static bool read_size(gd_variant value, float *out) {
    double size = variant_take_number(value);
    *out = is_size(size) ? (float)size : 0;
    return is_size(size);
}

/* The array is a copy of its own, so a script cannot change it from under the pointer. */
static bool read_array(gd_variant value, gd_type type, shape_data *data) {
    gd_variant converted = variant_as(&value, type);
    gd.variant_duplicate(&converted, &data->array, false);
    variant_drop(converted);
    variant_drop(value);
    if (variant_is_nil(&data->array)) return false;
    data->items = packed_items(&data->array, &data->count);
    data->usable = data->count > 0;
    return true;
}

static bool read_points(gd_variant value, shape_data *data) {
    if (!read_array(value, GD_VECTOR3S, data)) return false;
    const sn_vec3 *points = data->items;
    for (size_t i = 0; i < data->count; i++)
        if (!is_within(points[i], SN_MAX_LENGTH)) return false;
    return true;
}

static bool read_plane(const gd_variant *given, shape_data *data) {
    struct {
        sn_vec3 normal;
        float distance;
    } plane;
    if (!variant_read(given, GD_PLANE, &plane)) return false;
    data->normal = unit_or(plane.normal, ZERO);
    data->distance = plane.distance / length(plane.normal);
    return dot(data->normal, data->normal) > 0.5f && is_size(fabsf(data->distance));
}

static bool read_height_map(const gd_variant *given, shape_data *data) {
    float width, depth;
    if (!read_size(entry(given, "width"), &width) || !read_size(entry(given, "depth"), &depth) ||
        !read_array(entry(given, "heights"), GD_FLOAT32S, data))
        return false;
    data->width = (uint32_t)width;
    data->depth = (uint32_t)depth;
    data->two_sided = true;
    data->usable = data->width > 1 && data->depth > 1;
    return (size_t)data->width * data->depth == data->count;
}

/* Returns what the data should have been, or NULL if it is that. */
static const char *read_data(shape_type type, const gd_variant *given, shape_data *data) {
    const sn_vec3 *half = &data->half_extents;
    switch (type) {
    case WORLD_BOUNDARY: return read_plane(given, data) ? NULL : "a Plane with a normal";
    case SEPARATION_RAY:
        data->slides_on_slope = variant_take_truth(entry(given, "slide_on_slope"));
        return read_size(entry(given, "length"), &data->height) ? NULL
                                                                : "a Dictionary with a length";
    case SPHERE: return read_size(variant_copy(given), &data->radius) ? NULL : "a radius";
    case BOX:
        return variant_read(given, GD_VECTOR3, &data->half_extents) && is_size(half->x) &&
                       is_size(half->y) && is_size(half->z)
                   ? NULL
                   : "a Vector3 of half extents";
    case CAPSULE:
    case CYLINDER:
        return read_size(entry(given, "radius"), &data->radius) &&
                       read_size(entry(given, "height"), &data->height)
                   ? NULL
                   : "a Dictionary with a radius and a height";
    case CONVEX_POLYGON:
        return read_points(variant_copy(given), data) ? NULL : "an array of points";
    case CONCAVE_POLYGON:
        data->two_sided = variant_take_truth(entry(given, "backface_collision"));
        return read_points(entry(given, "faces"), data) && data->count % 3 == 0
                   ? NULL
                   : "a Dictionary with faces of three points each";
    case HEIGHT_MAP:
        return read_height_map(given, data) ? NULL : "a Dictionary with width x depth heights";
    default: data->usable = false; return NULL;
    }
}

/* Methods -------------------------------------------------------------------------------------- */

static void create(const gd_call *call) {
    shape *made = resource_create(SHAPE, sizeof *made);
    made->type = (shape_type)call->method->datum;
    made->margin = 0.04f;
    if (made->type == CUSTOM_SHAPE) gd_warn_once("Sinew does not support custom shapes.");
    return_rid(call, made->named.rid);
}

static void set_data(const gd_call *call) {
    shape *own = call->target;
    shape_data data = {.usable = true};
    const char *expected = read_data(own->type, call->arguments[0], &data);
    if (expected) {
        gd_error(
            "shape_set_data: the data must be %s, with every number finite and no size negative.",
            expected);
        variant_drop(data.array);
        return;
    }
    gd_variant given;
    gd.variant_duplicate(call->arguments[0], &given, true);
    replace_data(own, &data, given);
}

static void get_data(const gd_call *call) {
    gd_variant copy;
    gd.variant_duplicate(&((const shape *)call->target)->given, &copy, true);
    return_variant(call, copy);
}

static void get_type(const gd_call *call) { return_int(call, ((const shape *)call->target)->type); }

const gd_method shape_methods[] = {
    METHOD_WITH("_world_boundary_shape_create", "r:", create, WORLD_BOUNDARY),
    METHOD_WITH("_separation_ray_shape_create", "r:", create, SEPARATION_RAY),
    METHOD_WITH("_sphere_shape_create", "r:", create, SPHERE),
    METHOD_WITH("_box_shape_create", "r:", create, BOX),
    METHOD_WITH("_capsule_shape_create", "r:", create, CAPSULE),
    METHOD_WITH("_cylinder_shape_create", "r:", create, CYLINDER),
    METHOD_WITH("_convex_polygon_shape_create", "r:", create, CONVEX_POLYGON),
    METHOD_WITH("_concave_polygon_shape_create", "r:", create, CONCAVE_POLYGON),
    METHOD_WITH("_heightmap_shape_create", "r:", create, HEIGHT_MAP),
    METHOD_WITH("_custom_shape_create", "r:", create, CUSTOM_SHAPE),
    METHOD("_shape_set_data", "-:H*", set_data),
    METHOD("_shape_get_data", "*:H", get_data),
    METHOD("_shape_get_type", "i:H", get_type),
    METHOD_WITH("_shape_set_margin", "-:Hf", set_member, offsetof(shape, margin)),
    METHOD_WITH("_shape_get_margin", "f:H", get_member, offsetof(shape, margin)),
    METHOD_WITH("_shape_set_custom_solver_bias", "-:Hf", set_member, offsetof(shape, solver_bias)),
    METHOD_WITH("_shape_get_custom_solver_bias", "f:H", get_member, offsetof(shape, solver_bias)),
    END_OF_METHODS};
