#include "save/tables.h"

#include <float.h>

#include "model/records.h"
#include "model/rules.h"

/* ROW is the struct that is being described. */
#define SIZE_OF(member) sizeof(((ROW *)0)->member)
#define FIELD(name, type, member, flags, ...)                                                      \
    {                                                                                              \
        name, type, flags, offsetof(ROW, member), SIZE_OF(member) / SN_TYPE_SIZE(type), 0,         \
            __VA_ARGS__                                                                            \
    }
#define PER_POINT(name, type, array, member, flags, ...)                                           \
    {                                                                                              \
        name, type, (flags) | SN_PER_POINT, offsetof(ROW, member),                                 \
            SN_MANIFOLD_POINTS *SIZE_OF(member) / SN_TYPE_SIZE(type),                              \
            SIZE_OF(array) / SN_MANIFOLD_POINTS, __VA_ARGS__                                       \
    }
#define DERIVED(member) FIELD(#member, SN_U8, member, SN_DERIVED, ANY)

#define ANY 0, 0
#define WITHIN(limit) -(limit), (limit)
#define FINITE WITHIN(FLT_MAX)
#define LOAD WITHIN(1e31f) /* a sum of a few of the largest that the solver keeps */
#define FAR WITHIN(1e15f)
/* A def holds a body's origin within SN_MAX_DISTANCE, and the step its centre of mass. */
#define PLACE WITHIN((float)SN_MAX_DISTANCE + 8 * SN_MAX_LENGTH)

#define ROW sn_model
static const sn_field world_fields[] = {
    FIELD("gravity", SN_F32, settings.gravity, 0, ANY),
    FIELD("substeps", SN_U32, settings.substeps, 0, ANY),
    FIELD("solver", SN_U32, settings.solver, 0, ANY),
    FIELD("sleep", SN_U32, settings.sleep, 0, ANY),
    FIELD("sleep_speed", SN_F32, settings.sleep_speed, 0, ANY),
    FIELD("sleep_time", SN_F32, settings.sleep_time, 0, ANY),
    FIELD("bounce_speed", SN_F32, settings.bounce_speed, 0, ANY),
    FIELD("tolerance", SN_F32, settings.tolerance, 0, ANY),
    FIELD("budget", SN_F32, settings.budget, 0, ANY),
    FIELD("mask_rule", SN_U32, settings.mask_rule, 0, ANY),
    FIELD("friction_rule", SN_U32, settings.friction_rule, 0, ANY),
    FIELD("bounce_rule", SN_U32, settings.restitution_rule, 0, ANY),
    FIELD("steps", SN_U32, steps, 0, ANY),
    FIELD("searches", SN_U32, searches, 0, ANY),
    FIELD("banked_time", SN_F32, banked_time, 0, 0, 1e-3f),
    FIELD("steady_tick", SN_F32, steady_tick, 0, 0, 2 * SN_MAX_STEP),
};
#undef ROW

#define ROW sn_geometry_data
static const sn_field geometry_fields[] = {FIELD("type", SN_U32, type, 0, ANY)};
#undef ROW

#define ROW sn_record_data
static const sn_field record_fields[] = {FIELD("kind", SN_U32, kind, 0, ANY)};
#undef ROW

#define ROW sn_body_data
static const sn_field body_fields[] = {
    FIELD("type", SN_U32, type, SN_HASHED, ANY),
    FIELD("flags", SN_U32, flags, SN_HASHED, ANY),
    FIELD("position", SN_F64, pose.p, 0, PLACE),
    FIELD("rotation", SN_F32, pose.q, 0, ANY),
    FIELD("center", SN_F64, center, SN_HASHED, PLACE),
    FIELD("orientation", SN_F32, orientation, SN_HASHED, ANY),
    FIELD("velocity", SN_F32, velocity, SN_HASHED, FINITE),
    FIELD("spin", SN_F32, spin, SN_HASHED, FINITE),
    FIELD("force", SN_F32, force, SN_HASHED, WITHIN(SN_MAX_FORCE)),
    FIELD("torque", SN_F32, torque, SN_HASHED, WITHIN(SN_MAX_FORCE)),
    FIELD("slow_spin", SN_F32, slow_spin, 0, LOAD),
    FIELD("stiffness", SN_F32, stiffness, 0, LOAD),
    FIELD("mass", SN_F32, mass, SN_HASHED, SN_MIN_MASS, SN_MAX_MASS),
    FIELD("moments", SN_F32, inertia, SN_HASHED, SN_MIN_INERTIA, SN_MAX_INERTIA),
    FIELD("local_center", SN_F32, principal.p, 0, WITHIN(4 * SN_MAX_LENGTH)),
    FIELD("principal_axes", SN_F32, principal.q, 0, ANY),
    FIELD("linear_damping", SN_F32, linear_damping, 0, ANY),
    FIELD("angular_damping", SN_F32, angular_damping, 0, ANY),
    FIELD("gravity_scale", SN_F32, gravity_scale, 0, ANY),
    FIELD("given_mass", SN_F32, given_mass, 0, ANY),
    FIELD("locks", SN_U32, locks, 0, ANY),
    FIELD("sleep_speed", SN_F32, sleep_speed, 0, ANY),
    FIELD("reach", SN_F32, reach, 0, 0, INFINITY),
    FIELD("rest_time", SN_F32, rest_time, 0, 0, FLT_MAX),
    FIELD("rest_motion", SN_F32, rest_motion, 0, FINITE),
    FIELD("demands", SN_F32, history.demands, 0, 0, 1e3f),
    FIELD("treatment", SN_U32, history.treatment, 0, 0, SN_WAS_CHOSEN | SN_LAST_LEVEL),
    FIELD("stiffening", SN_F32, history.stiffening, 0, 0, 1e3f),
    FIELD("first_shape", SN_U32, first_shape, 0, ANY),
    FIELD("first_joint", SN_U32, first_joint, 0, ANY),
    FIELD("first_pair", SN_U32, first_pair, 0, ANY),
    FIELD("user_data", SN_U64, user_data, 0, ANY),
    FIELD("first_exception", SN_U32, first_exception, SN_OPTIONAL_LINK, ANY),
    DERIVED(padding),
    FIELD("unsettled", SN_U32, unsettled, 0, 0, 1),
    DERIVED(target),
    DERIVED(tally),
};
#undef ROW

#define ROW sn_shape_data
static const sn_field shape_fields[] = {
    FIELD("body", SN_U32, body, SN_HASHED, ANY),
    FIELD("type", SN_U32, type, SN_HASHED, ANY),
    FIELD("flags", SN_U32, flags, 0, ANY),
    FIELD("group", SN_U32, group, 0, ANY),
    FIELD("category", SN_U32, category, 0, ANY),
    FIELD("mask", SN_U32, mask, 0, ANY),
    FIELD("frame", SN_F32, frame, 0, ANY),
    FIELD("half_extents", SN_F32, half_extents, 0, ANY),
    FIELD("radius", SN_F32, radius, 0, ANY),
    FIELD("half_height", SN_F32, half_height, 0, ANY),
    FIELD("geometry", SN_U32, geometry, 0, ANY),
    FIELD("friction", SN_F32, friction, 0, ANY),
    FIELD("restitution", SN_F32, restitution, 0, ANY),
    FIELD("rolling", SN_F32, rolling_resistance, 0, ANY),
    FIELD("density", SN_F32, density, 0, ANY),
    FIELD("mass", SN_F32, mass, 0, ANY),
    FIELD("box", SN_F32, box, 0, ANY),
    FIELD("boxed_at", SN_U32, boxed_at, 0, ANY),
    FIELD("next", SN_U32, next, 0, ANY),
    FIELD("user_data", SN_U64, user_data, 0, ANY),
    FIELD("surface", SN_U32, surface, SN_OPTIONAL_LINK, ANY),
    FIELD("scale", SN_F32, scale, 0, ANY),
    DERIVED(scaled),
    DERIVED(previous),
};
#undef ROW

#define ROW sn_joint_data
static const sn_field joint_fields[] = {
    FIELD("bodies", SN_U32, bodies, SN_HASHED, ANY),
    FIELD("flags", SN_U32, flags, SN_HASHED, ANY),
    FIELD("collide", SN_U8, collide, 0, ANY),
    FIELD("solver", SN_U8, solver, 0, ANY),
    FIELD("frames", SN_F32, frames, 0, ANY),
    FIELD("remainder", SN_F32, remainder, 0, ANY),
    FIELD("ranges", SN_F32, ranges, 0, ANY),
    FIELD("swing_mode", SN_U32, swing_mode, 0, ANY),
    FIELD("softness", SN_F32, softness, 0, ANY),
    FIELD("drives", SN_U32, drives, 0, ANY),
    FIELD("break_force", SN_F32, break_force, 0, ANY),
    FIELD("break_torque", SN_F32, break_torque, 0, ANY),
    FIELD("twist", SN_F64, twist, SN_HASHED, FAR),
    FIELD("load", SN_F32, load, SN_HASHED, LOAD),
    FIELD("force", SN_F32, force, SN_HASHED, LOAD),
    FIELD("torque", SN_F32, torque, SN_HASHED, LOAD),
    FIELD("tolerance", SN_F32, tolerance, 0, ANY),
    FIELD("path", SN_U8, path, 0, 0, SN_SOLVER_DIRECT),
    FIELD("marks", SN_U8, marks, 0, 0, SN_RESHAPED | SN_LUMPED | SN_SLACK),
    FIELD("next", SN_U32, next, 0, ANY),
    FIELD("suspended", SN_U32, suspended, 0, 0, 1),
    FIELD("first_gear", SN_U32, first_gear, 0, ANY),
    FIELD("user_data", SN_U64, user_data, 0, ANY),
    DERIVED(previous),
};
#undef ROW

#define ROW sn_drive_data
static const sn_field drive_fields[] = {
    FIELD("target", SN_F32, def.target, 0, ANY),
    FIELD("motor_axes", SN_U32, def.motor_axes, 0, ANY),
    FIELD("velocity", SN_F32, def.velocity, 0, ANY),
    FIELD("servo_gain", SN_F32, def.servo_gain, 0, ANY),
    FIELD("servo_speed", SN_F32, def.servo_speed, 0, ANY),
    FIELD("motor_cap", SN_F32, def.motor_cap, 0, ANY),
    FIELD("spring_axes", SN_U32, def.spring_axes, 0, ANY),
    FIELD("spring_mode", SN_U32, def.spring_mode, 0, ANY),
    FIELD("spring", SN_F32, def.spring, 0, ANY),
    FIELD("stiffness", SN_F32, def.stiffness, 0, ANY),
    FIELD("damping", SN_F32, def.damping, 0, ANY),
    FIELD("spring_cap", SN_F32, def.spring_cap, 0, ANY),
    FIELD("axes", SN_F32, axes, 0, ANY),
    FIELD("curve_count", SN_U32, curve_count, 0, ANY),
    FIELD("curve", SN_F32, curve, 0, FINITE),
    FIELD("load", SN_F32, load, SN_HASHED, LOAD),
    FIELD("mean", SN_F32, mean, 0, LOAD),
    FIELD("capped", SN_U32, capped, 0, 0, 3),
    FIELD("axes_capped", SN_U8, axes_capped, 0, 0, 7),
    DERIVED(split),
    DERIVED(def.reserved),
};
#undef ROW

#define ROW sn_gear_data
static const sn_field gear_fields[] = {
    FIELD("joints", SN_U32, joints, SN_HASHED, ANY),
    FIELD("coordinates", SN_U32, coordinates, 0, ANY),
    FIELD("weights", SN_F32, weights, 0, ANY),
    FIELD("slip_torque", SN_F32, slip_torque, 0, ANY),
    FIELD("break_torque", SN_F32, break_torque, 0, ANY),
    FIELD("flags", SN_U32, flags, SN_HASHED, ANY),
    FIELD("phase", SN_F64, phase, SN_HASHED, LOAD),
    FIELD("load", SN_F32, load, SN_HASHED, LOAD),
    FIELD("mean", SN_F32, mean, 0, LOAD),
    FIELD("slipping", SN_U32, slipping, 0, 0, 1),
    FIELD("next", SN_U32, next, 0, ANY),
    FIELD("user_data", SN_U64, user_data, 0, ANY),
};
#undef ROW

#define ROW sn_pair_data
static const sn_field pair_fields[] = {
    FIELD("shapes", SN_U32, shapes, 0, ANY),
    FIELD("bodies", SN_U32, bodies, 0, ANY),
    FIELD("flags", SN_U32, flags, 0, 0, SN_PAIR_FLAGS),
    FIELD("first_contact", SN_U32, first_contact, 0, ANY),
    FIELD("tested_at", SN_U32, tested_at, 0, ANY),
    FIELD("offset", SN_F32, offset, 0, FAR),
    FIELD("orientations", SN_F32, orientations, 0, WITHIN(1.001f)),
    FIELD("cache", SN_U32, cache, 0, ANY),
    FIELD("next", SN_U32, next, 0, ANY),
    DERIVED(previous),
};
#undef ROW

#define ROW sn_contact_data
#define POINT(name, type, member, flags, ...)                                                      \
    PER_POINT(name, type, manifold.points, manifold.points[0].member, flags, __VA_ARGS__)
static const sn_field contact_fields[] = {
    FIELD("bodies", SN_U32, bodies, SN_HASHED, ANY),
    FIELD("normal", SN_F32, manifold.normal, SN_HASHED, ANY),
    FIELD("points", SN_U32, manifold.count, SN_HASHED, 1, SN_MANIFOLD_POINTS),
    POINT("levers_a", SN_F32, lever_a, 0, FAR),
    POINT("levers_b", SN_F32, lever_b, 0, FAR),
    POINT("separations", SN_F32, separation, SN_HASHED, FAR),
    POINT("features", SN_U32, feature, 0, ANY),
    PER_POINT("computed", SN_F32, computed_separations, computed_separations[0], 0, FAR),
    PER_POINT("loads", SN_F32, loads, loads[0], SN_HASHED, LOAD),
    FIELD("friction", SN_F32, friction, 0, 0, 2 * SN_MAX_FACTOR),
    FIELD("restitution", SN_F32, restitution, 0, 0, 1),
    FIELD("rolling", SN_F32, rolling_resistance, 0, 0, SN_MAX_LENGTH),
    FIELD("friction_force", SN_F32, friction_force, SN_HASHED, LOAD),
    FIELD("friction_torque", SN_F32, friction_torque, SN_HASHED, LOAD),
    FIELD("impulse", SN_F32, impulse, 0, LOAD),
    FIELD("approach_speed", SN_F32, approach_speed, 0, FAR),
    FIELD("radii", SN_F32, radii, 0, 0, SN_MAX_LENGTH),
    FIELD("next", SN_U32, next, 0, ANY),
    FIELD("control", SN_U32, control, SN_OPTIONAL_LINK, ANY),
    FIELD("triangles", SN_U32, manifold.triangles, 0, ANY),
};
#undef ROW

#define ROW sn_surface
static const sn_field surface_fields[] = {
    FIELD("velocity", SN_F32, velocity, 0, ANY),
    FIELD("spin", SN_F32, spin, 0, ANY),
    FIELD("one_way", SN_F32, one_way, 0, ANY),
    FIELD("friction_axis", SN_F32, friction_axis, 0, ANY),
    FIELD("axial_friction", SN_F32, axial_friction, 0, ANY),
    FIELD("peak_slip", SN_F32, peak_slip, 0, ANY),
    FIELD("sliding_slip", SN_F32, sliding_slip, 0, ANY),
    FIELD("sliding_share", SN_F32, sliding_friction, 0, ANY),
    FIELD("yield_force", SN_F32, yield_force, 0, ANY),
    DERIVED(reserved),
};
#undef ROW

#define ROW sn_control_data
static const sn_field control_fields[] = {
    FIELD("moves", SN_U32, moves, 0, 0, SN_MOVES_A | SN_MOVES_B),
    FIELD("force_cap", SN_F32, force_cap, 0, 0, INFINITY),
    FIELD("drift", SN_F32, drift, 0, LOAD),
    FIELD("drift_spin", SN_F32, drift_spin, 0, LOAD),
    FIELD("grip_axis", SN_F32, grip_axis, 0, WITHIN(2)),
    FIELD("narrowing", SN_F32, narrowing, 0, 0, 1),
    FIELD("creep", SN_F32, creep, 0, 0, INFINITY),
    FIELD("yielded", SN_U32, yielded, 0, 0, 1),
    FIELD("dent", SN_F32, dent, 0, LOAD),
    FIELD("shares", SN_F32, shares, 0, LOAD),
    FIELD("rubbing", SN_F32, rubbing, 0, LOAD),
    DERIVED(grip_shares),
    DERIVED(grip_arm),
};
#undef ROW

#define ROW sn_exception_data
static const sn_field exception_fields[] = {
    FIELD("bodies", SN_U32, bodies, 0, ANY),
    FIELD("next", SN_U32, next, 0, ANY),
    DERIVED(previous),
};
#undef ROW

#define ROW sn_target
static const sn_field target_fields[] = {
    FIELD("body", SN_U32, body, 0, ANY),
    FIELD("position", SN_F64, pose.p, 0, ANY),
    FIELD("rotation", SN_F32, pose.q, 0, ANY),
    FIELD("velocity", SN_F32, velocity, 0, WITHIN(SN_MAX_SPEED)),
    FIELD("spin", SN_F32, spin, 0, WITHIN(SN_MAX_SPEED)),
    FIELD("reached", SN_U32, reached, 0, 0, 1),
};
#undef ROW

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are member names. */
#define POOL(tag, pool, fields, most)                                                              \
    {                                                                                              \
        tag, #pool, fields, SN_COUNT(fields), sizeof *((sn_model *)0)->pool.data, most,            \
            offsetof(sn_model, pool.data), offsetof(sn_model, pool.capacity),                      \
            offsetof(sn_model, pool.slots)                                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* An end, slot * 2 + side, must not reach SN_NONE. */
#define MOST_PAIRS (SN_NONE / 2)

const sn_table sn_pool_tables[SN_POOLS] = {
    POOL("GEOM", geometries, geometry_fields, SN_MAX_OBJECTS),
    POOL("RECD", records, record_fields, SN_MAX_OBJECTS),
    POOL("BODY", bodies, body_fields, SN_MAX_OBJECTS),
    POOL("SHAP", shapes, shape_fields, SN_MAX_OBJECTS),
    POOL("JOIN", joints, joint_fields, SN_MAX_OBJECTS),
    POOL("DRIV", drives, drive_fields, 3 * SN_MAX_OBJECTS),
    POOL("GEAR", gears, gear_fields, SN_MAX_OBJECTS),
    POOL("PAIR", pairs, pair_fields, MOST_PAIRS),
    POOL("CONT", contacts, contact_fields, MOST_PAIRS),
    POOL("SURF", surfaces, surface_fields, SN_MAX_OBJECTS),
    POOL("CTRL", controls, control_fields, MOST_PAIRS),
    POOL("EXCP", exceptions, exception_fields, SN_MAX_OBJECTS),
};

const sn_table sn_world_table = {.tag = "WRLD",
                                 .name = "world",
                                 .fields = world_fields,
                                 .field_count = SN_COUNT(world_fields),
                                 .row_size = sizeof(sn_model),
                                 .most_rows = 1};

const sn_table sn_target_table = {.tag = "TRGT",
                                  .name = "targets",
                                  .fields = target_fields,
                                  .field_count = SN_COUNT(target_fields),
                                  .row_size = sizeof(sn_target),
                                  .most_rows = SN_MAX_OBJECTS};

const sn_field *sn_retired_field(const sn_table *table, uint32_t index) {
    static const sn_field of_joints[] = {
        {.name = "strain_time", .type = SN_F32, .flags = SN_RETIRED, .count = 1},
        {.name = "strained", .type = SN_U8, .flags = SN_RETIRED, .count = 1}};
    return table == &sn_pool_tables[SN_JOINTS] && index < SN_COUNT(of_joints) ? &of_joints[index]
                                                                              : NULL;
}

bool sn_table_reserve(const sn_table *table, sn_model *model, uint32_t count) {
    if (table == &sn_pool_tables[SN_RECORDS]) return sn_records_cover(model, count);
    uint32_t *capacity = (uint32_t *)((char *)model + table->capacity);
    return SN_RESERVE(&model->memory, *sn_table_slots(table, model), count) &&
           (count <= *capacity || sn_array_grow(&model->memory, (char *)model + table->data,
                                                capacity, count, table->row_size));
}
