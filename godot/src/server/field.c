#include "server/field.h"

#include "host/list.h"

/* The library's bound on gravity and damping. */
#define MOST 1e6f

/* In the order of PhysicsServer3D.AreaParameter. The types are a signature's letters, and `e` is an
 * override mode. */
static const struct {
    char type;
    size_t offset;
} parameters[] = {{'e', offsetof(field, gravity_mode)},   {'f', offsetof(field, gravity)},
                  {'v', offsetof(field, gravity_vector)}, {'b', offsetof(field, is_point)},
                  {'f', offsetof(field, unit_distance)},  {'e', offsetof(field, linear_damp_mode)},
                  {'f', offsetof(field, linear_damp)},    {'e', offsetof(field, angular_damp_mode)},
                  {'f', offsetof(field, angular_damp)},   {'i', offsetof(field, priority)},
                  {'f', offsetof(field, wind_force)},     {'v', offsetof(field, wind_source)},
                  {'v', offsetof(field, wind_direction)}, {'f', offsetof(field, wind_attenuation)}};

field default_field(void) {
    return (field){
        .gravity = 9.8f, .gravity_vector = {0, -1, 0}, .linear_damp = 0.1f, .angular_damp = 0.1f};
}

sn_vec3 field_gravity(const field *own, const gd_transform *place, sn_vec3 at) {
    sn_vec3 direction = own->gravity_vector;
    float strength = own->gravity;
    if (own->is_point) {
        sn_vec3 way = subtract(transform_apply(place, own->gravity_vector), at);
        direction = unit_or(way, ZERO);
        if (own->unit_distance > 0)
            strength *= own->unit_distance * own->unit_distance / fmaxf(dot(way, way), 1e-5f);
    }
    return (sn_vec3){clamp(direction.x * strength, -MOST, MOST),
                     clamp(direction.y * strength, -MOST, MOST),
                     clamp(direction.z * strength, -MOST, MOST)};
}

static bool read_parameter(const gd_call *call, char type, void *member) {
    int64_t whole;
    if (type == 'f') return number_at(call, 1, member);
    if (type == 'v') return variant_at(call, 1, GD_VECTOR3, member);
    if (!variant_at(call, 1, GD_INT, &whole)) return false;
    if (type == 'b')
        *(bool *)member = whole != 0;
    else
        *(int32_t *)member = (int32_t)whole;
    return type != 'e' || check_index(call, "mode", whole, OVERRIDE_MODES);
}

bool field_set(field *own, const gd_call *call) {
    int64_t which = int_at(call, 0);
    field edited;
    memcpy(&edited, own, sizeof edited);
    if (!check_index(call, "parameter", which, COUNT(parameters)) ||
        !read_parameter(call, parameters[which].type, (char *)&edited + parameters[which].offset) ||
        SAME_BITS(edited, *own))
        return false;
    *own = edited;
    return true;
}

void field_get(const field *own, const gd_call *call) {
    int64_t which = int_at(call, 0);
    if (!check_index(call, "parameter", which, COUNT(parameters))) return;
    const void *member = (const char *)own + parameters[which].offset;
    switch (parameters[which].type) {
    case 'f': return_variant(call, variant_float(*(const float *)member)); break;
    case 'v': return_variant(call, variant_of(GD_VECTOR3, member)); break;
    case 'b': return_variant(call, variant_bool(*(const bool *)member)); break;
    default: return_variant(call, variant_int(*(const int32_t *)member));
    }
}
