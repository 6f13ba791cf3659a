/* A body's life, and keeping the library's body in step with it. */
#include "server/body.h"

#include "server/commit.h"
#include "server/joint.h"

void body_mark_stale(body *own, uint32_t what) {
    own->stale |= what;
    if (own->base.in) mark_changed(&own->base.named);
}

void body_queue_sync(body *own) {
    if (!own->unsynced) LIST_ADD(own->base.in->unsynced, own->base.named.rid);
    own->unsynced = true;
}

void body_tend(body *own) {
    if (own->tended || !own->base.in) return;
    LIST_ADD(own->base.in->tended, own->base.named.rid);
    own->tended = true;
}

/* Committing ----------------------------------------------------------------------------------- */

/* Godot marks a rough or absorbent material by the sign of its value. */
static void give_material(const object *base, sn_shape_def *def) {
    const body *own = (const body *)base;
    def->friction = fabsf(own->friction);
    def->restitution = fminf(fabsf(own->bounce), 1);
    def->flags |= (own->friction < 0 ? SN_SHAPE_ROUGH : 0) |
                  (own->bounce < 0 ? SN_SHAPE_ABSORBENT : 0) |
                  (own->most_contacts ? SN_SHAPE_REPORTS_POINTS : 0);
    if (is_zero(own->surface_velocity) && is_zero(own->surface_spin)) return;
    sn_quat q = base->state.pose.q, to_shape = sn_quat_inverse(sn_quat_mul(q, def->frame.q));
    sn_vec3 turning = cross(own->surface_spin, sn_quat_rotate(q, def->frame.p));
    def->surface.velocity = sn_quat_rotate(to_shape, add(own->surface_velocity, turning));
    def->surface.spin = sn_quat_rotate(to_shape, own->surface_spin);
}

/* Godot keeps K = 1 - d dt of a speed in a step, and then adds the step's forces. The library keeps
 * k = 1 / (1 + D h) in each of n substeps, so k^n = K. It also damps what the earlier substeps have
 * added, which a gain of n (1 - k) / (1 - K) on the forces makes up for. */
static float damping_for(const body *own, float damp, float *gain) {
    const float most = 1e6f;
    sn_world_def def;
    sn_world_get(own->base.in->world, &def, sizeof def);
    double n = def.substeps, lost = fmin(fmax(damp, 0) * server.tick, 1), log_k = log1p(-lost) / n;
    *gain = lost > 0 ? (float)(n * -expm1(log_k) / lost) : 1;
    return (float)fmin(expm1(-log_k) * n / server.tick, most);
}

static sn_body_def describe(body *own) {
    const uint32_t types[BODY_MODES] = {SN_STATIC, SN_KINEMATIC, SN_DYNAMIC, SN_DYNAMIC};
    sn_body_def def;
    sn_body_def_init(&def, sizeof def);
    def.type = types[own->mode];
    def.mass = own->in_use;
    own->feels_field = false;
    own->force_gain = own->torque_gain = 1;
    if (!is_rigid(own)) return def;
    def.velocity = own->base.state.velocity;
    def.spin = own->base.state.spin;
    def.flags = own->can_sleep ? 0 : SN_BODY_NEVER_SLEEPS;
    def.locks = locks_of(own);
    def.gravity_scale = 0;
    if (own->omits_forces) return def;
    surroundings around = body_surroundings(own);
    own->feels_field = !around.gravity_is_the_worlds;
    def.linear_damping = damping_for(own, around.linear_damp, &own->force_gain);
    def.angular_damping = damping_for(own, around.angular_damp, &own->torque_gain);
    if (!own->feels_field)
        def.gravity_scale = clamp(own->gravity_scale * own->force_gain, -1e6f, 1e6f);
    return def;
}

/* The library adds the shapes up when it is given no mass. */
static void weigh_shapes(body *own, sn_body_def def) {
    sn_body_info info;
    def.mass = (sn_mass){0};
    object_write(&own->base, &def);
    if (sn_body_inspect(own->base.in->world, own->base.handle, &info, sizeof info) == SN_OK)
        own->of_shapes = info.mass;
}

/* A new centre of mass changes the library's velocity, but must not change Godot's. */
static void write_state(body *own) {
    sn_world *world = own->base.in->world;
    sn_body_state *state = &own->base.state, still = {.pose = state->pose};
    sn_body_set_states(world, &own->base.handle, 1, is_rigid(own) ? state : &still);
    if (!is_rigid(own)) return;
    sn_body_apply_impulse(world, own->base.handle, ZERO, own->waiting_turn);
    own->waiting_turn = ZERO;
    sn_body_states(world, &own->base.handle, 1, state);
}

void body_commit(body *own) {
    object *base = &own->base;
    if (!base->in || !(own->stale || base->has_stale_shapes)) return;
    bool weigh = is_rigid(own) && base->has_stale_shapes;
    if (own->stale & STALE_MASS) body_derive_mass(own);
    if (weigh || own->stale & (STALE_SETTINGS | STALE_MASS)) {
        sn_body_def def = describe(own);
        object_write(base, &def);
        if (!base->handle.id) return;
        object_commit_shapes(base, is_rigid(own), give_material);
        if (weigh) {
            weigh_shapes(own, def);
            body_derive_mass(own);
            def.mass = own->in_use;
            object_write(base, &def);
        }
        body_tend(own);
    }
    write_state(own);
    object_commit_shapes(base, is_rigid(own), give_material);
    if (own->stale & STALE_EXCEPTIONS) body_commit_exceptions(own);
    own->stale = 0;
}

/* This comes after all other edits, most of which would wake it. */
void body_commit_sleep(body *own) {
    if (!own->wants_sleep || !own->base.handle.id) return;
    own->wants_sleep = false;
    if (!is_rigid(own)) return;
    sn_body_set_awake(own->base.in->world, own->base.handle, 0);
    own->base.state.velocity = own->base.state.spin = ZERO;
    own->pushes = (body_pushes){0};
}

void body_set_awake(body *own, bool awake) {
    own->asleep = own->wants_sleep = !awake;
    if (!awake) body_mark_stale(own, 0);
    if (awake && own->base.handle.id) sn_body_set_awake(own->base.in->world, own->base.handle, 1);
}

/* Spaces and modes ----------------------------------------------------------------------------- */

void body_set_space(body *own, space *in) {
    if (in == own->base.in) return;
    for (size_t i = 0; i < own->joints.count; i++)
        joint_withdraw(resource_find(own->joints.items[i], JOINT));
    if (own->base.in) {
        if (own->mode == KINEMATIC) own->base.state = (sn_body_state){.pose = own->target};
        object_leave_space(&own->base);
    }
    own->base.in = in;
    own->asleep = own->wants_sleep;
    own->unsynced = own->tended = own->has_stepped = false;
    own->contacts.count = 0;
    own->pushes = (body_pushes){0};
    body_mark_stale(own, ALL_STALE);
}

/* A kinematic body that becomes rigid keeps its velocity, and so can be thrown. */
void body_set_mode(body *own, body_mode mode) {
    if (mode == own->mode) return;
    sn_body_state *state = &own->base.state;
    bool was_rigid = is_rigid(own);
    if (own->mode == KINEMATIC) state->pose = own->target;
    own->mode = mode;
    own->target = state->pose;
    own->has_stepped = false;
    own->surface_velocity = own->surface_spin = ZERO;
    own->pushes = (body_pushes){0};
    own->asleep = own->wants_sleep;
    if (!is_rigid(own)) state->velocity = state->spin = ZERO;
    if (mode == STATIC) own->contacts.count = 0;
    /* The library refuses to make a body dynamic while it has a mesh or a plane. */
    for (size_t i = 0; i < own->base.shapes.count && !was_rigid && is_rigid(own); i++) {
        attachment *part = own->base.shapes.items[i];
        if (part->source->type == WORLD_BOUNDARY || part->source->type >= CONCAVE_POLYGON)
            attachment_release(part);
    }
    object_mark_shapes_stale(&own->base);
    body_mark_stale(own, STALE_SETTINGS | STALE_MASS);
}

sn_vec3 body_center(const body *own) {
    return sn_quat_rotate(own->base.state.pose.q, own->in_use.center);
}

sn_vec3 body_velocity_at(const body *own, sn_point at) {
    const sn_body_state *state = &own->base.state;
    sn_vec3 lever = subtract(offset_between(state->pose.p, at), body_center(own));
    return add(add(state->velocity, own->surface_velocity),
               cross(add(state->spin, own->surface_spin), lever));
}

gd_object *body_direct_state(body *own) {
    if (!own->direct_state) own->direct_state = class_instantiate(server.body_state_class, own);
    return own->direct_state;
}

void body_dismantle(body *own) {
    while (own->joints.count)
        joint_clear(resource_find(own->joints.items[own->joints.count - 1], JOINT));
    body_set_space(own, NULL);
    body_forget_exceptions(own);
    own->areas.count = 0;
    object_dismantle(&own->base);
}

void body_release(body *own) {
    if (own->direct_state) gd.object_destroy(own->direct_state);
    variant_drop(own->sync_callback);
    variant_drop(own->force_callback);
    variant_drop(own->force_data);
    LIST_FREE(own->contacts);
    LIST_FREE(own->areas);
    LIST_FREE(own->joints);
    free(own);
}
