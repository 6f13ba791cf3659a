/* How a script's forces and changes of velocity reach the library.
 *
 * Godot adds all of a tick's pushes, and gravity, to the velocity at once, and then moves the body.
 * Scripts rely on that: it is what keeps their springs and orbits from gaining energy. The library
 * spreads a force over its substeps, which is what lets friction and joints hold against it. So
 * each tick's push is split. As much as contacts and joints bore in the last steps is spread, and
 * the rest is a kick at the start. The two add up to Godot's change of velocity either way. */
#include "server/body.h"

/* A body that is pushed tick after tick goes on being treated so for this many more. A change of
 * scheme would feed energy to a raft that leaves the water. */
enum { LINGERING_TICKS = 120 };

static sn_vec3 *motion_of(sn_body_state *state, int kind) {
    return kind == ANGULAR ? &state->spin : &state->velocity;
}

void body_note_boost(body *own, const sn_body_state *old) {
    push_record *parts = own->pushes.parts;
    parts[LINEAR].boost =
        add(parts[LINEAR].boost, subtract(own->base.state.velocity, old->velocity));
    parts[ANGULAR].boost = add(parts[ANGULAR].boost, subtract(own->base.state.spin, old->spin));
    body_tend(own);
}

void body_note_force(body *own, sn_vec3 force, sn_vec3 torque) {
    push_record *parts = own->pushes.parts;
    parts[LINEAR].force = add(parts[LINEAR].force, force);
    parts[ANGULAR].force = add(parts[ANGULAR].force, torque);
    body_tend(own);
}

void body_take_state(body *own, const sn_body_state *stepped) {
    for (int kind = LINEAR; kind <= ANGULAR; kind++) {
        push_record *part = &own->pushes.parts[kind];
        part->before = subtract(*motion_of(&own->base.state, kind), part->boost);
        part->boost = ZERO;
    }
    own->base.state = *stepped;
}

sn_vec3 body_approach_velocity(const body *own, sn_point at) {
    const push_record *parts = own->pushes.parts;
    if (!is_rigid(own) || own->asleep) return body_velocity_at(own, at);
    sn_vec3 lever = subtract(offset_between(own->base.state.pose.p, at), body_center(own));
    return add(add(parts[LINEAR].before, parts[LINEAR].pushed),
               cross(add(parts[ANGULAR].before, parts[ANGULAR].pushed), lever));
}

/* Any part of a vector that is square to the rest lies on the sphere that has the vector for its
 * diameter. Keeping within that leaves out a blow, which will not come again. */
static sn_vec3 part_of(sn_vec3 whole, sn_vec3 wanted) {
    sn_vec3 middle = times(whole, 0.5f), out = subtract(wanted, middle);
    float radius = length(middle), distance = length(out);
    return distance > radius ? add_scaled(middle, out, radius / distance) : wanted;
}

/* One tick of the linear or the angular motion, all as changes of speed. */
typedef struct {
    float kept;      /* through damping */
    sn_vec3 ambient; /* what the library's own gravity adds */
    sn_vec3 forced;  /* what the forces add */
} tick;

/* Changes `speed` by the kick, and returns what is to be spread besides the library's gravity. */
static sn_vec3 split(push_record *part, const tick *now, sn_vec3 *speed, bool kicks) {
    sn_vec3 unpushed = subtract(*speed, part->boost);
    sn_vec3 expected = add(add_scaled(part->pushed, part->before, now->kept), now->ambient);
    /* The mean of two steps, since one alone would feed a vibration from each step to the next. */
    sn_vec3 borne = subtract(expected, unpushed);
    sn_vec3 steady = is_zero(part->pushed) ? borne : times(add(borne, part->borne), 0.5f);
    part->borne = borne;
    part->pushed = add_scaled(now->forced, part->boost, now->kept);
    sn_vec3 whole = add(part->pushed, now->ambient);
    sn_vec3 kick = subtract(whole, part_of(whole, steady));
    /* Any kick keeps a body awake, so one of mere noise is left out. */
    if (!kicks || length(kick) < 0.02f * length(whole) + 1e-6f) kick = ZERO;
    *speed = add(unpushed, kick);
    return add_scaled(part->pushed, kick, -now->kept);
}

static void describe_ticks(body *own, float dt, tick ticks[2]) {
    const push_record *parts = own->pushes.parts;
    ticks[LINEAR] = ticks[ANGULAR] = (tick){.kept = 1};
    if (own->omits_forces) return;
    surroundings around = body_surroundings(own);
    gd_basis mobility = body_inverse_inertia_tensor(own);
    sn_vec3 fall = times(around.gravity, dt);
    sn_vec3 force = add(parts[LINEAR].force, own->constant_force);
    sn_vec3 torque = add(parts[ANGULAR].force, own->constant_torque);
    ticks[LINEAR] = (tick){clamp(1 - around.linear_damp * dt, 0, 1), own->feels_field ? ZERO : fall,
                           add_scaled(own->feels_field ? fall : ZERO, force, dt / own->mass)};
    ticks[ANGULAR] = (tick){clamp(1 - around.angular_damp * dt, 0, 1), ZERO,
                            times(basis_apply(&mobility, torque), dt)};
}

static bool is_pushed(const push_record *part, const tick *now) {
    return !is_zero(now->forced) || !is_zero(part->boost);
}

bool body_push(body *own, float dt) {
    push_record *parts = own->pushes.parts;
    uint32_t *lingering = &own->pushes.lingering;
    tick ticks[2];
    describe_ticks(own, dt, ticks);
    if (is_pushed(&parts[LINEAR], &ticks[LINEAR]) && !is_zero(parts[LINEAR].pushed))
        *lingering = LINGERING_TICKS;
    else if (*lingering)
        --*lingering;
    bool pushed = false, wakes = false;
    sn_body_state start = own->base.state;
    sn_vec3 spread[2];
    for (int kind = LINEAR; kind <= ANGULAR; kind++) {
        bool busy = is_pushed(&parts[kind], &ticks[kind]) || (kind == LINEAR && *lingering);
        spread[kind] =
            split(&parts[kind], &ticks[kind], motion_of(&start, kind), busy && !own->asleep);
        pushed |= busy;
        wakes |= !is_zero(parts[kind].force);
        parts[kind].force = ZERO;
    }
    if (!pushed) return false;
    sn_world *world = own->base.in->world;
    sn_body_set_states(world, &own->base.handle, 1, &start);
    (wakes ? sn_body_apply_force : sn_body_apply_field_force)(
        world, own->base.handle, times(spread[LINEAR], own->mass * own->force_gain / dt),
        body_momentum_of(own, times(spread[ANGULAR], own->torque_gain / dt)));
    return true;
}
