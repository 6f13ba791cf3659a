/* A joint's life, and keeping the library's joint in step with it. */
#include "server/joint.h"

#include "server/commit.h"

void joint_withdraw(joint *own) {
    if (own->handle.id) sn_joint_destroy(own->in->world, own->handle);
    own->handle.id = 0;
    own->in = NULL;
    own->tended = false;
    mark_changed(&own->named);
}

void joint_clear(joint *own) {
    joint_withdraw(own);
    for (int side = 0; side < 2; side++) {
        if (own->bodies[side]) rid_list_remove(&own->bodies[side]->joints, own->named.rid);
        own->bodies[side] = NULL;
    }
    own->type = NO_JOINT;
}

void joint_destroy(joint *own) {
    joint_clear(own);
    free(own->extras);
    LIST_FREE(own->gears);
    resource_forget(&own->named);
    free(own);
}

static space *shared_space(const joint *own) {
    const body *a = own->bodies[0], *b = own->bodies[1];
    if ((a && !a->base.handle.id) || (b && !b->base.handle.id) || !(a || b)) return NULL;
    if (!a || !b || a->base.in == b->base.in) return (a ? a : b)->base.in;
    gd_error("A joint's two bodies are in different spaces, so it holds nothing.");
    return NULL;
}

static sn_body ground_of(space *in) {
    sn_body_def def;
    sn_body_def_init(&def, sizeof def);
    def.type = SN_STATIC;
    if (!in->ground.id) in->ground = sn_body_create(in->world, &def);
    return in->ground;
}

static bool is_bounded(sn_range range) { return isfinite(range.lower) && isfinite(range.upper); }

static bool counts_turns(const sn_joint_def *def) {
    return def->twist.lower < def->twist.upper && def->swing_mode != SN_SWING_CARDAN &&
           is_bounded(def->swing_y) && is_bounded(def->swing_z);
}

static bool twist_is_held(const sn_joint_def *def) {
    const sn_drive *drive = &def->angular;
    return is_bounded(def->twist) || (drive->spring_axes & 1 && drive->spring_cap > 0);
}

/* Godot's angles do not count turns. So a wheel that has spun freely must not unwind when it gets a
 * limit or a spring. */
static void forget_turns(const joint *own, const sn_joint_def *def) {
    float middle =
        is_bounded(def->twist) ? (def->twist.lower + def->twist.upper) / 2 : def->angular.target.x;
    if (counts_turns(def)) sn_joint_set_turns(own->in->world, own->handle, middle / (2 * PI));
}

static void create(joint *own, space *in, const sn_joint_def *def) {
    own->handle = sn_joint_create(in->world, def);
    if (!own->handle.id) return;
    own->in = in;
    forget_turns(own, def);
    for (size_t i = 0; i < own->gears.count; i++)
        mark_changed(resource_find(own->gears.items[i], GEAR));
}

void joint_commit(joint *own) {
    space *in = shared_space(own);
    if (!in) return;
    sn_body a = own->bodies[0] ? own->bodies[0]->base.handle : SN_WORLD;
    sn_body b = own->bodies[1] ? own->bodies[1]->base.handle : ground_of(in);
    sn_joint_def def, old;
    sn_joint_def_init(&def, sizeof def, in->world, SN_POINT, a, b, NULL, NULL);
    def.user_data = own->named.rid;
    joint_describe(own, &def);
    if (!own->handle.id)
        create(own, in, &def);
    else if (sn_joint_get(in->world, own->handle, &old, sizeof old) == SN_OK &&
             sn_joint_set(in->world, own->handle, &def) == SN_OK && !twist_is_held(&old) &&
             twist_is_held(&def))
        forget_turns(own, &def);
    if (own->tended || !own->handle.id || is_zero(joint_motor_spin(own))) return;
    LIST_ADD(in->tended, own->named.rid);
    own->tended = true;
}

/* Godot's three motors turn about the axes of frame B, and the library's about those of frame A. */
bool joint_steer_motor(joint *own) {
    sn_vec3 spin = joint_motor_spin(own);
    if (is_zero(spin)) return false;
    sn_joint_def def = {.size = sizeof def};
    sn_joint_get(own->in->world, own->handle, &def, sizeof def);
    sn_quat frames[2] = {def.frame_a.q, def.frame_b.q};
    for (int side = 0; side < 2; side++)
        if (own->bodies[side])
            frames[side] = sn_quat_mul(own->bodies[side]->base.state.pose.q, frames[side]);
    spin = sn_quat_rotate(sn_quat_mul(sn_quat_inverse(frames[0]), frames[1]), spin);
    sn_joint_set_velocities(own->in->world, SN_ANGULAR, &own->handle, 1, &spin);
    return true;
}
