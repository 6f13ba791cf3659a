#include "fuzz/moves.h"

#include <math.h>
#include <sinew/blueprint.h>
#include <sinew/character.h>
#include <sinew/forces.h>
#include <sinew/hand.h>
#include <sinew/ragdoll.h>
#include <sinew/rope.h>

#include "base/compiler.h"
#include "support/things.h"

enum { MOST = 40 };

/* Defines a function that picks a live handle, or now and then a wrong one. */
#define PICKER(name, type, list)                                                                   \
    static type name(const sn_world *world, input *in) {                                           \
        type all[MOST];                                                                            \
        size_t count = list(world, all, MOST);                                                     \
        uint32_t choice = pick(in, 256);                                                           \
        if (!count || choice == 255) return (type){(uint64_t)pick(in, 4) << 32 | count};           \
        return all[choice % (count < MOST ? count : MOST)];                                        \
    }

static size_t game_records(const sn_world *world, sn_record *out, size_t capacity) {
    return sn_world_records(world, SN_FIRST_USER_RECORD, out, capacity);
}

PICKER(any_body, sn_body, sn_world_bodies)
PICKER(any_shape, sn_shape, sn_world_shapes)
PICKER(any_geometry, sn_geometry, sn_world_geometries)
PICKER(any_joint, sn_joint, sn_world_joints)
PICKER(any_gear, sn_gear, sn_world_gears)
PICKER(any_record, sn_record, game_records)
PICKER(any_rope, sn_rope, sn_world_ropes)
PICKER(any_ragdoll, sn_ragdoll, sn_world_ragdolls)
PICKER(any_hand, sn_hand, sn_world_hands)
PICKER(any_character, sn_character, sn_world_characters)
PICKER(any_fluid, sn_fluid, sn_world_fluids)

static sn_body any_anchor(const sn_world *world, input *in) {
    return pick(in, 4) ? any_body(world, in) : SN_WORLD;
}

static float any_cap(input *in) { return pick(in, 4) ? any_size(in, 500) : INFINITY; }

/* Bodies --------------------------------------------------------------------------------------- */

static void vary_body(input *in, sn_body_def *def) {
    switch (pick(in, 13)) {
    case 0: def->type = pick(in, 3); break;
    case 1: def->pose = any_pose(in, 2); break;
    case 2: def->velocity = any_vector(in, 10); break;
    case 3: def->spin = any_vector(in, 30); break;
    case 4: def->flags = pick(in, 16); break;
    case 5: def->linear_damping = def->angular_damping = any_size(in, 2); break;
    case 6: def->gravity_scale = any_number(in, 2); break;
    case 7:
        def->mass.mass = any_size(in, 100);
        def->mass.center = any_vector(in, 0.5f);
        def->mass.inertia.x = def->mass.inertia.y = any_size(in, 5);
        def->mass.inertia.z = any_size(in, 5);
        def->mass.products.x = any_number(in, 0.2f);
        break;
    case 8: def->locks = pick(in, 65); break;
    case 9: def->locks = SN_LOCK_Z | SN_LOCK_SPIN_X | SN_LOCK_SPIN_Y; break;
    case 10: def->sleep_speed = any_size(in, 2); break;
    default: def->user_data++;
    }
}

static void add_body(sn_world *world, input *in) {
    sn_body_def def = body_def_at(SN_DYNAMIC, 0, 0, 0);
    def.pose = any_pose(in, 2);
    for (uint32_t n = pick(in, 3); n--;) vary_body(in, &def);
    if (sn_world_bodies(world, NULL, 0) < MOST) sn_body_create(world, &def);
}

static void edit_body(sn_world *world, input *in) {
    sn_body body = any_body(world, in);
    sn_body_def def = {0};
    sn_body_get(world, body, &def, sizeof def);
    for (uint32_t n = 1 + pick(in, 2); n--;) vary_body(in, &def);
    sn_body_set(world, body, &def);
}

static void touch_body(sn_world *world, input *in) {
    sn_body bodies[2];
    bodies[0] = any_body(world, in);
    sn_pose pose = any_pose(in, 2);
    sn_vec3 push = any_vector(in, 20);
    sn_body_state states[2] = {{pose, push, push}, {.pose = pose}};
    switch (pick(in, 10)) {
    case 9:
        bodies[1] = any_body(world, in),
        sn_body_set_exception(world, bodies[0], bodies[1], pick(in, 3) > 0);
        break;
    case 0: sn_body_apply_force(world, bodies[0], push, push); break;
    case 1: sn_body_apply_force_at(world, bodies[0], push, pose.p); break;
    case 2: sn_body_apply_impulse(world, bodies[0], push, push); break;
    case 3: sn_body_apply_impulse_at(world, bodies[0], push, pose.p); break;
    case 4: sn_body_move_to(world, bodies[0], &pose); break;
    case 7: sn_body_apply_field_force(world, bodies[0], push, push); break;
    case 5: sn_body_freeze(world, bodies[0], (int32_t)pick(in, 2)); break;
    case 6: bodies[1] = any_body(world, in), sn_body_set_states(world, bodies, 2, states); break;
    default: sn_body_set_awake(world, bodies[0], pick(in, 4) == 1);
    }
}

/* Shapes --------------------------------------------------------------------------------------- */

static void vary_surface(input *in, sn_surface *surface) {
    switch (pick(in, 6)) {
    case 0: surface->velocity = any_vector(in, 5), surface->spin = any_vector(in, 5); break;
    case 1: surface->one_way = any_vector(in, 1); break;
    case 2:
        surface->friction_axis = any_vector(in, 1), surface->axial_friction = any_size(in, 3);
        break;
    case 3: surface->peak_slip = any_size(in, 0.3f), surface->sliding_slip = any_size(in, 2); break;
    case 4: surface->yield_force = any_size(in, 200); break;
    default: *surface = shape_def_of(SN_SPHERE).surface;
    }
}

static void vary_shape(const sn_world *world, input *in, sn_shape_def *def, uint32_t choice) {
    switch (choice) {
    case 0:
        def->type = pick(in, 13) % 9;
        def->geometry.id =
            def->type >= SN_HULL && def->type < SN_PLANE ? any_geometry(world, in).id : 0;
        break;
    case 1: def->frame.p = any_vector(in, 1), def->frame.q = any_rotation(in); break;
    case 2: def->radius = any_size(in, 1), def->half_height = any_size(in, 1); break;
    case 3: def->half_extents.x = def->half_extents.z = any_size(in, 3); break;
    case 4: def->mass = any_size(in, 50); break;
    case 5: def->density = any_size(in, 5000); break;
    case 6: def->friction = any_size(in, 2), def->restitution = any_size(in, 1); break;
    case 7: def->rolling_resistance = any_size(in, 0.1f); break;
    case 8: def->group = pick(in, 3), def->mask = pick(in, 4); break;
    case 9: def->flags = pick(in, 2); break;
    case 10: def->flags = pick(in, 257); break;
    case 11: def->category = pick(in, 4); break;
    case 12: def->scale = def->geometry.id ? any_vector(in, 3) : (sn_vec3){0, 0, 0}; break;
    default: vary_surface(in, &def->surface);
    }
}

static void add_shape(sn_world *world, input *in) {
    sn_shape_def def = shape_def_of(SN_SPHERE);
    def.mass = 5;
    vary_shape(world, in, &def, 0);
    for (uint32_t n = pick(in, 4); n--;) vary_shape(world, in, &def, 1 + pick(in, 14));
    sn_body body = any_body(world, in);
    if (sn_world_shapes(world, NULL, 0) < MOST) sn_shape_create(world, body, &def);
}

static void edit_shape(sn_world *world, input *in) {
    sn_shape shape = any_shape(world, in);
    sn_shape_def def = {0};
    sn_shape_get(world, shape, &def, sizeof def);
    vary_shape(world, in, &def, pick(in, 15));
    sn_shape_set(world, shape, &def);
}

/* Joints and gears ----------------------------------------------------------------------------- */

static sn_range any_range(input *in, bool through_zero) {
    float lower = through_zero ? -any_size(in, 2) : any_size(in, 2);
    float upper = through_zero ? any_size(in, 2) : lower + any_size(in, 2);
    uint32_t open = pick(in, 8);
    return (sn_range){open & open / 2 & 1 ? -INFINITY : lower, open >= 6 ? INFINITY : upper};
}

static void vary_drive(input *in, sn_drive *drive) {
    drive->target = any_vector(in, 1);
    if (pick(in, 2)) {
        drive->velocity = any_vector(in, 5);
        drive->motor_axes = 7 - pick(in, 8);
        drive->servo_gain = any_size(in, 20);
        drive->servo_speed = any_cap(in);
        drive->motor_cap = any_cap(in);
    } else {
        drive->spring_axes = 7 - pick(in, 8);
        drive->spring_mode = pick(in, 2);
        drive->spring.hertz = any_size(in, 30);
        drive->spring.damping_ratio = any_size(in, 2);
        drive->stiffness = any_size(in, 1000);
        drive->damping = any_size(in, 50);
        drive->spring_cap = any_cap(in);
    }
}

static void vary_axis(input *in, sn_drive_axis *axis) {
    switch (pick(in, 5)) {
    case 0: axis->motor_cap = any_cap(in); break;
    case 1: axis->spring_cap = any_cap(in); break;
    case 2:
        axis->spring.hertz = any_size(in, 30), axis->spring.damping_ratio = any_size(in, 2);
        break;
    case 3: axis->stiffness = any_size(in, 1000), axis->damping = any_size(in, 50); break;
    default: *axis = (sn_drive_axis){0};
    }
}

static void vary_swing(input *in, sn_joint_def *def) {
    def->swing_mode = pick(in, 3);
    if (def->swing_mode == SN_SWING_CARDAN)
        def->twist.upper = any_size(in, 1.5f), def->twist.lower = -def->twist.upper;
    sn_range *range = pick(in, 2) ? &def->swing_y : &def->swing_z;
    range->lower = any_number(in, 2);
    range->upper = pick(in, 3) ? range->lower + any_size(in, 1) : range->lower;
}

static void vary_joint(input *in, sn_joint_def *def) {
    sn_range *ranges[] = {&def->x, &def->y, &def->z, &def->twist, &def->swing_y, &def->swing_z};
    sn_drive *drives[] = {&def->linear, &def->angular, &def->radial};
    sn_softness *softness = pick(in, 2) ? &def->linear_softness : &def->angular_softness;
    uint32_t choice = pick(in, 20);
    switch (choice) {
    case 6: def->distance = any_range(in, false); break;
    case 7:
    case 8:
    case 9: vary_drive(in, drives[choice - 7]); break;
    case 10: softness->hertz = any_size(in, 40), softness->damping_ratio = any_size(in, 2); break;
    case 11: def->frame_b.p = any_vector(in, 1), def->frame_a.q = any_rotation(in); break;
    case 12: def->break_force = def->break_torque = any_cap(in); break;
    case 13: def->flags ^= SN_JOINT_OFF; break;
    case 14: def->collide ^= 1; break;
    case 15: def->solver = pick(in, 3); break;
    case 16: def->twist = any_range(in, false); break;
    case 17: vary_axis(in, &def->linear_axes[pick(in, 3)]); break;
    case 18: vary_axis(in, &def->angular_axes[pick(in, 3)]); break;
    case 19: vary_swing(in, def); break;
    default: *ranges[choice] = any_range(in, true);
    }
}

static void add_joint(sn_world *world, input *in) {
    static const int32_t presets[] = {SN_HINGE,  SN_HINGE,    SN_POINT, SN_WELD,     SN_DRIVE,
                                      SN_SLIDER, SN_DISTANCE, SN_HINGE, SN_UNIVERSAL};
    sn_body a = any_anchor(world, in), b = any_body(world, in);
    sn_pose at = any_pose(in, 2), at_b = at;
    int32_t preset = presets[pick(in, SN_COUNT(presets))];
    if (preset == SN_DISTANCE) at_b = any_pose(in, 2);
    sn_joint_def def = {0};
    sn_joint_def_init(&def, sizeof def, world, preset, a, b, &at, &at_b);
    for (uint32_t n = pick(in, 4); n--;) vary_joint(in, &def);
    if (sn_world_joints(world, NULL, 0) < MOST) sn_joint_create(world, &def);
}

static void edit_joint(sn_world *world, input *in) {
    sn_joint joint = any_joint(world, in);
    sn_joint_def def = read_joint_def(world, joint);
    vary_joint(in, &def);
    sn_joint_set(world, joint, &def);
}

static void edit_drives(sn_world *world, input *in) {
    sn_joint joints[2];
    sn_vec3 vectors[2];
    float caps[2];
    sn_curve_point curve[2];
    for (int i = 0; i < 2; i++) {
        joints[i] = any_joint(world, in);
        vectors[i] = any_vector(in, 2);
        caps[i] = any_size(in, 100);
        curve[i] = (sn_curve_point){vectors[i].x + 5 * (float)i, caps[i]};
    }
    uint32_t drive = pick(in, 3), count = pick(in, 3);
    switch (pick(in, 5)) {
    case 0: sn_joint_set_targets(world, drive, joints, count, vectors); break;
    case 1: sn_joint_set_velocities(world, drive, joints, count, vectors); break;
    case 2: sn_joint_set_motor_caps(world, drive, joints, count, caps); break;
    case 3: sn_joint_set_turns(world, joints[0], vectors[0].x); break;
    default: sn_joint_set_curve(world, joints[0], drive, curve, count);
    }
}

static void vary_gear(input *in, sn_gear_def *def) {
    switch (pick(in, 5)) {
    case 0: def->slip_torque = any_cap(in); break;
    case 1: def->break_torque = any_cap(in); break;
    case 2: def->flags ^= SN_GEAR_OFF; break;
    default: def->weights[0] = any_number(in, 5), def->weights[1] = any_number(in, 5);
    }
}

static void add_gear(sn_world *world, input *in) {
    sn_gear_def def;
    sn_gear_def_init(&def, sizeof def);
    def.weights[2] = -2;
    for (uint32_t i = 0, terms = 2 + (pick(in, 4) == 1); i < terms; i++) {
        def.joints[i] = any_joint(world, in);
        def.coordinates[i] = isfinite(read_joint_def(world, def.joints[i]).distance.upper) != 0;
    }
    vary_gear(in, &def);
    if (sn_world_gears(world, NULL, 0) < MOST) sn_gear_create(world, &def);
}

static void edit_gear(sn_world *world, input *in) {
    sn_gear gear = any_gear(world, in);
    sn_gear_def def = {0};
    sn_gear_get(world, gear, &def, sizeof def);
    vary_gear(in, &def);
    sn_gear_set(world, gear, &def);
}

/* The rest ------------------------------------------------------------------------------------- */

static void destroy_something(sn_world *world, input *in) {
    switch (pick(in, 6)) {
    case 0: sn_body_destroy(world, any_body(world, in)); break;
    case 1: sn_shape_destroy(world, any_shape(world, in)); break;
    case 2: sn_joint_destroy(world, any_joint(world, in)); break;
    case 3: sn_gear_destroy(world, any_gear(world, in)); break;
    case 4: sn_record_destroy(world, any_record(world, in)); break;
    default: sn_geometry_destroy(world, any_geometry(world, in));
    }
}

static void edit_data(sn_world *world, input *in) {
    sn_record record = any_record(world, in);
    const uint64_t word = pick(in, 8);
    switch (pick(in, 4)) {
    case 0: sn_record_create(world, SN_FIRST_USER_RECORD, word); break;
    case 1: sn_record_resize(world, record, 9 * word); break;
    case 2: sn_record_write(world, record, word, &word, 1); break;
    default: make_geometry(world, SN_HULL + word % 3);
    }
}

static void edit_world(sn_world *world, input *in) {
    sn_world_def def;
    sn_world_get(world, &def, sizeof def);
    switch (pick(in, 7)) {
    case 5: def.mask_rule = pick(in, 4); break;
    case 6: def.friction_rule = pick(in, 8), def.restitution_rule = pick(in, 8); break;
    case 0: def.gravity = any_vector(in, 10); break;
    case 1: def.substeps = pick(in, 9); break;
    case 2: def.solver = pick(in, 3); break;
    case 3: def.sleep = pick(in, 2); break;
    default: def.sleep_speed = any_size(in, 2), def.sleep_time = any_size(in, 0.1f);
    }
    sn_world_set(world, &def);
}

void step_world(sn_world *world, input *in) {
    sn_world_step(world, pick(in, 8) < 7 ? 1.0f / 60 : any_size(in, 0.05f));
}

move *any_core_move(input *in) {
    static move *const moves[] = {add_body,   add_shape,  add_shape,        add_joint,  add_joint,
                                  add_gear,   add_gear,   edit_body,        touch_body, touch_body,
                                  edit_shape, edit_joint, edit_drives,      edit_gear,  edit_world,
                                  edit_data,  edit_joint, destroy_something};
    return moves[pick(in, SN_COUNT(moves))];
}

/* Kits ----------------------------------------------------------------------------------------- */

static bool is_crowded(const sn_world *world) { return sn_world_bodies(world, NULL, 0) >= MOST; }

static void use_rope(sn_world *world, input *in) {
    sn_rope rope = any_rope(world, in);
    sn_rope_def def;
    sn_rope_def_init(&def, sizeof def);
    def.a = any_anchor(world, in);
    /* Tame lengths, for the number of links. */
    def.at_b = (sn_point){pick(in, 3), 1, 0};
    def.length = 2.25f;
    def.link_length = 0.5f;
    def.mass_per_metre = any_size(in, 2);
    def.bend_stiffness = any_size(in, 1);
    switch (pick(in, 6)) {
    case 0: sn_rope_tie(world, rope, pick(in, 2), def.a); break;
    case 1: sn_rope_reel(world, rope, (float)pick(in, 9) - 4, 100, 0.1f); break;
    case 2: sn_rope_cut(world, rope, any_size(in, 2)); break;
    case 3: sn_rope_destroy(world, rope); break;
    default:
        if (!is_crowded(world)) sn_rope_create(world, &def);
    }
}

static void use_ragdoll(sn_world *world, input *in) {
    sn_ragdoll ragdoll = any_ragdoll(world, in);
    sn_ragdoll_def def;
    sn_ragdoll_def_init(&def, sizeof def);
    def.pose = any_pose(in, 2);
    def.mass = any_size(in, 100);
    sn_quat rotations[SN_HUMANOID_BONES];
    for (int i = 0; i < SN_HUMANOID_BONES; i++) rotations[i] = def.pose.q;
    float lag = any_size(in, 0.5f);
    switch (pick(in, 10)) {
    case 0: sn_ragdoll_set_strength(world, ragdoll, any_size(in, 1)); break;
    case 1:
        sn_ragdoll_set_targets(world, ragdoll, rotations, SN_HUMANOID_BONES, any_size(in, 1));
        break;
    case 2: sn_ragdoll_place(world, ragdoll, &def.pose, rotations, SN_HUMANOID_BONES); break;
    case 3: sn_ragdoll_set_socket(world, ragdoll, SN_LEFT_UPPER_ARM, any_vector(in, 0.1f)); break;
    case 4: sn_ragdoll_destroy(world, ragdoll); break;
    case 5:
        sn_ragdoll_animate(world, ragdoll, &def.pose, rotations, SN_HUMANOID_BONES, lag,
                           any_size(in, 0.05f));
        break;
    case 6: sn_ragdoll_simulate(world, ragdoll); break;
    case 7: sn_ragdoll_sever(world, ragdoll, pick(in, SN_HUMANOID_BONES + 1)); break;
    default:
        if (!is_crowded(world)) sn_ragdoll_create(world, &def);
    }
}

static void use_hand(sn_world *world, input *in) {
    sn_hand hand = any_hand(world, in);
    sn_hand_def def;
    sn_grip_def grip;
    sn_hand_def_init(&def, sizeof def);
    sn_grip_def_init(&grip, sizeof grip);
    def.owner = any_anchor(world, in);
    def.pose = any_pose(in, 2);
    switch (pick(in, 6)) {
    case 0: sn_hand_track(world, &hand, 1, &def.pose, any_size(in, 0.05f)); break;
    case 1: sn_hand_grab(world, hand, def.owner, &grip); break;
    case 2: sn_hand_release(world, hand); break;
    case 3: sn_hand_destroy(world, hand); break;
    default:
        if (!is_crowded(world)) sn_hand_create(world, &def);
    }
}

static void vary_response(input *in, sn_response *response) {
    response->buoyancy = any_size(in, 2);
    response->drag = any_size(in, 2);
    response->lift = any_size(in, 1);
    response->damping = any_size(in, 2);
    response->damping_ratio = any_size(in, 1);
}

static void vary_fluid(input *in, sn_fluid_def *def) {
    switch (pick(in, 7)) {
    case 0: def->surface = any_pose(in, 2).p, def->fills = pick(in, 3); break;
    case 1: def->density = any_size(in, 3000); break;
    case 2: def->flow = any_vector(in, 20); break;
    case 3: vary_response(in, &def->response); break;
    case 4: def->region = any_pose(in, 2), def->half_extents = (sn_vec3){2, 3, 1}; break;
    case 5: def->shelter = any_size(in, 3); break;
    default:
        def->waves[1].direction = any_vector(in, 1);
        def->waves[1].amplitude = any_size(in, 0.5f);
        def->waves[1].length = any_size(in, 20);
    }
}

static void use_fluid(sn_world *world, input *in) {
    sn_fluid fluid = any_fluid(world, in);
    sn_body body = any_body(world, in);
    sn_fluid_def def;
    sn_fluid_def_init(&def, sizeof def, pick(in, 4) == 0 ? SN_AIR : SN_WATER);
    for (uint32_t n = pick(in, 4); n--;) vary_fluid(in, &def);
    sn_immersion_def own = {sizeof own,  pick(in, 8), def.response,
                            def.surface, {0, 1, 0},   def.flow};
    uint32_t count = (uint32_t)sn_world_fluids(world, NULL, 0);
    switch (count ? pick(in, 10) : 0) {
    case 0: sn_fluid_create(world, &def); break;
    case 1: sn_fluid_set(world, fluid, &def); break;
    case 2: sn_fluid_set_body(world, fluid, body, &own); break;
    case 3: sn_fluid_destroy(world, fluid); break;
    default: sn_fluid_apply(world, fluid, pick(in, 4) ? 1.0f / 60 : any_size(in, 0.1f));
    }
}

static void explode(sn_world *world, input *in) {
    sn_explosion_def def;
    sn_explosion_def_init(&def, sizeof def);
    def.center = any_pose(in, 2).p;
    def.falloff = pick(in, 3);
    def.radius = any_size(in, 5);
    def.impulse = any_number(in, 100);
    def.max_speed = any_cap(in);
    def.shelter_mask = pick(in, 2);
    sn_world_explode(world, &def, NULL, 0, NULL);
}

static void duplicate(sn_world *world, input *in) {
    sn_body bodies[3];
    for (int i = 0; i < 3; i++) bodies[i] = any_body(world, in);
    sn_blueprint_def def;
    sn_blueprint_def_init(&def, sizeof def);
    def.flags = pick(in, 8);
    def.origin = any_pose(in, 2);
    def.bodies = bodies;
    def.count = 1 + pick(in, 3);
    sn_spawn_def spawn;
    sn_spawn_def_init(&spawn, sizeof spawn);
    spawn.flags = pick(in, 8);
    spawn.pose = any_pose(in, 3);
    spawn.spin = any_vector(in, 2);
    spawn.anchor = any_anchor(world, in);
    sn_blueprint *blueprint = is_crowded(world) ? NULL : sn_blueprint_create(world, &def);
    if (blueprint) sn_blueprint_spawn(world, blueprint, &spawn, NULL, 0);
    sn_blueprint_destroy(blueprint);
}

static void use_character(sn_world *world, input *in) {
    sn_character character = any_character(world, in);
    sn_character_def def;
    sn_character_def_init(&def, sizeof def);
    def.position = any_pose(in, 2).p;
    def.height = 0.6f + any_size(in, 2);
    def.step_height = any_size(in, 1);
    if (!pick(in, 4)) def.up = any_vector(in, 1);
    sn_character_input wish = {.velocity = any_vector(in, 10)};
    if (!pick(in, 4)) wish.jump = any_size(in, 5);
    switch (pick(in, 8)) {
    case 0: sn_character_destroy(world, character); break;
    case 1: sn_character_set(world, character, &def); break;
    case 2:
    case 3:
        if (!is_crowded(world)) sn_character_create(world, &def);
        break;
    default: sn_character_move(world, &character, 1, &wish, any_size(in, 0.05f));
    }
}

move *any_kit_move(input *in) {
    static move *const moves[] = {use_rope,  use_ragdoll, use_hand, use_character,
                                  use_fluid, use_fluid,   explode,  duplicate};
    return moves[pick(in, SN_COUNT(moves))];
}
