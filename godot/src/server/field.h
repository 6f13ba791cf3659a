/* The gravity and damping of an area, or of a whole space. */
#pragma once

#include "host/method.h"

/* In the order of PhysicsServer3D.AreaSpaceOverrideMode. */
enum { DISABLED, COMBINE, COMBINE_REPLACE, REPLACE, REPLACE_COMBINE, OVERRIDE_MODES };

typedef struct {
    uint32_t gravity_mode, linear_damp_mode, angular_damp_mode;
    float gravity, unit_distance, linear_damp, angular_damp;
    sn_vec3 gravity_vector; /* a direction, or the point that it pulls to */
    bool is_point;
    int32_t priority;
    /* Wind acts on soft bodies alone, so these are only kept. */
    float wind_force, wind_attenuation;
    sn_vec3 wind_source, wind_direction;
} field;

field default_field(void);

static inline bool field_overrides(const field *own) {
    return own->gravity_mode || own->linear_damp_mode || own->angular_damp_mode;
}

/* `place` is the transform of the area. */
sn_vec3 field_gravity(const field *own, const gd_transform *place, sn_vec3 at);

/* For area_set_param and area_get_param. The first is true if the field has changed. */
bool field_set(field *own, const gd_call *call);
void field_get(const field *own, const gd_call *call);
