/* The joints through which the solver takes over from a fluid's force. Each joins the world to a
 * body, and is free on all axes.
 *
 * The surface joint damps a light body's heave. The drag joint resists any change in its velocity
 * and spin, which makes its drag implicit, and the keel joint adds the rate that lift has across
 * the motion. Only the drag joint acts on spin, and on all axes alike. Dampers on single angles
 * would fail on a body that tumbles within a step, and the wide solver cannot reconcile two on a
 * needle.
 *
 * Any force keeps a body awake. So one that is at rest gets none, and its surface joint becomes a
 * spring that gives the same load. The world then puts it to sleep by its own rules, and it is
 * still borne up in the step in which a contact wakes it. */
#include "fluid.h"

enum { ONLY_X = 1, Y_AND_Z = 6, ALL_AXES = 7 };

/* The furthest that a holding spring is stretched, in m and rad. */
#define LINEAR_STRETCH 100.0
#define ANGULAR_STRETCH 0.1

/* 1/s: the least damping of a held body. It has no drag, and a spring that still moves keeps its
 * island awake. */
#define CALMING 2.0

static float allowed_rate(double rate) { return (float)smaller(rate, SN_MAX_FORCE / 4); }

static void set_spring(sn_drive *drive, uint32_t axes, double stiffness, double damping) {
    if (!(allowed_rate(stiffness) > 1e-20f || allowed_rate(damping) > 1e-20f)) return;
    drive->spring_axes = axes;
    drive->spring_mode = SN_SPRING_STIFFNESS;
    drive->stiffness = allowed_rate(stiffness);
    drive->damping = allowed_rate(damping);
    drive->spring_cap = INFINITY;
}

/* At the centre of mass, with its X along `axis`. */
static sn_joint_def free_joint(const sn_world *world, const sn_fluid_view *fluid,
                               const sn_kit_mover *mover, vec axis) {
    sn_pose origin = {within(mover->def.pose.p, SN_MAX_DISTANCE), no_turn()};
    sn_joint_def def = sn_kit_preset(world, SN_DRIVE, SN_WORLD, mover->body, &origin);
    sn_pose at = {.q = aimed(no_turn(), axis)}, local = seen_from(mover->pose, at);
    set_frame_a(&def, (sn_pose){within(mover->info.center, SN_MAX_DISTANCE), at.q});
    def.frame_b = (sn_frame){narrow(within(local.p, SN_MAX_LENGTH)), unit_turn(local.q)};
    def.user_data = fluid->head.user_data;
    return def;
}

static void drop(sn_kit_call *call, sn_joint *joint) {
    sn_kit_drop_joint(call, *joint);
    joint->id = 0;
}

/* A joint that the user has bounded may have a gear on it too, which would refuse the change. */
static bool was_bounded(const sn_world *world, sn_joint joint) {
    sn_joint_def def;
    return sn_joint_exists(world, joint) && sn_joint_get(world, joint, &def, sizeof def) == SN_OK &&
           (isfinite(def.distance.upper) || isfinite(def.y.upper));
}

static void put(sn_kit_call *call, const sn_joint_def *def, sn_joint *joint) {
    if (was_bounded(call->world, *joint)) drop(call, joint);
    if (sn_joint_exists(call->world, *joint))
        sn_kit_did(call, sn_joint_set(call->changing, *joint, def));
    else
        sn_kit_add_joint(call, def, joint);
}

void sn_fluid_let_go(sn_kit_call *call, sn_fluid_item *item) {
    for (int i = 0; i < FLUID_JOINTS; i++) drop(call, &item->joints[i]);
    item->held = 0;
}

void sn_fluid_push(sn_kit_call *call, const sn_fluid_view *fluid, const sn_kit_mover *mover,
                   const sn_fluid_load *load, sn_fluid_item *item) {
    const vec axes[FLUID_JOINTS] = {load->normal, {1, 0, 0}, load->heading};
    const uint32_t damped[FLUID_JOINTS] = {ONLY_X, ALL_AXES, Y_AND_Z};
    for (int i = 0; i < FLUID_JOINTS; i++) {
        if (!is_needed(load->dampers[i])) {
            drop(call, &item->joints[i]);
            continue;
        }
        sn_joint_def def = free_joint(call->world, fluid, mover, axes[i]);
        set_spring(&def.linear, damped[i], 0, load->dampers[i].linear);
        set_spring(&def.angular, ALL_AXES, 0, load->dampers[i].angular);
        put(call, &def, &item->joints[i]);
    }
    vec force = plus(load->force, load->pull), torque = plus(load->torque, load->twist);
    item->held = 0;
    sn_kit_did(call, sn_body_apply_force(call->changing, mover->body,
                                         narrow(no_longer_than(force, SN_MAX_FORCE / 16)),
                                         narrow(no_longer_than(torque, SN_MAX_FORCE / 16))));
}

/* The linear spring pulls along the force alone, so that it does not moor the body. */
void sn_fluid_hold(sn_kit_call *call, const sn_fluid_view *fluid, const sn_kit_mover *mover,
                   const sn_fluid_load *load, sn_fluid_item *item) {
    sn_joint_def def = free_joint(call->world, fluid, mover, unit_or(load->force, load->normal));
    double force = norm(load->force), torque = norm(load->torque);
    double linear = larger(load->stiffness.linear, force / LINEAR_STRETCH);
    double angular = larger(load->stiffness.angular, torque / ANGULAR_STRETCH);
    vec moments = widen(mover->info.mass.inertia);
    double calming = CALMING * mover->mass,
           turning = CALMING * (moments.x + moments.y + moments.z) / 2;
    set_spring(&def.linear, ALL_AXES, 0, calming);
    def.linear_axes[0].stiffness = allowed_rate(linear);
    def.linear_axes[0].damping = allowed_rate(larger(linear * load->lead, calming));
    set_spring(&def.angular, ALL_AXES, angular, larger(angular * load->lead, turning));
    if (linear > 0) def.linear.target.x = (float)(force / linear);
    if (angular > 0) {
        vec turn = turned(turn_back(def.frame_a.q), times(load->torque, 1 / angular));
        def.angular.target = sn_quat_to_angles(sn_quat_from_rotation(narrow(turn)));
    }
    for (int i = FLUID_SURFACE_JOINT + 1; i < FLUID_JOINTS; i++) drop(call, &item->joints[i]);
    put(call, &def, &item->joints[FLUID_SURFACE_JOINT]);
    item->held = 1;
}

sn_fluid_held_load sn_fluid_held_load_of(const sn_kit_mover *mover, const sn_joint_def *spring) {
    sn_pose a = frame_a_of(spring), b = placed(mover->def.pose, frame_pose(spring->frame_b));
    vec axis = x_axis(a.q);
    double stretch = spring->linear.target.x - dot(minus(b.p, a.p), axis);
    sn_quat target = sn_quat_mul(a.q, sn_quat_from_angles(spring->angular.target));
    return (sn_fluid_held_load){times(axis, spring->linear_axes[0].stiffness * stretch),
                                times(turn_between(b.q, target), spring->angular.stiffness)};
}
