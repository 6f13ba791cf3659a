/* What a fluid does to a body over one step.
 *
 * A force stays the same throughout a step. Buoyancy is a spring, so it is taken where the body
 * will be half way through, which adds no energy. Taking it further ahead still, by a time b, adds
 * a damping of b times its stiffness, and that is how bobbing is damped.
 *
 * This holds only while the body is heavy enough. A stiffness k or a damping c on a mass m counts
 * as k dt^2 / m or c dt / m, and the force overshoots if that is much above 1. The force could be
 * solved for implicitly, but only for a known mass, and a light raft may carry anything. So the
 * excess goes to dampers in the solver, which sees the whole load. They give no force in a steady
 * state, so draughts and terminal speeds are exact however light the body is.
 *
 * A damper that resists any change from the present motion could also drive that motion against an
 * obstacle, and put energy in. So it takes for the present motion only what the body has been
 * keeping up, and pulls the rest towards the fluid's. */
#include "fluid.h"

/* rad: the most that looking ahead may tilt the surface, for a body that spins fast. */
#define MAX_TILT 0.3

/* s: the furthest that damping looks ahead. */
#define MAX_LEAD 0.5

/* Springs or dampers at points of a body. `number` sums each one's rate over the body's effective
 * mass there, which bounds the fastest of the motions that they make together. */
typedef struct {
    sn_fluid_rates rates;
    double number;
} tally;

typedef struct {
    const sn_world *world;
    const sn_fluid_view *fluid;
    const sn_fluid_own *own;
    const sn_fluid_response *response;
    const sn_kit_mover *mover;
    const sn_shape *shapes;
    size_t shape_count;
    double dt;

    /* The shape in hand, and the fluid round it. */
    sn_solid solid;
    sn_fluid_spot spot;
    sn_plane plane;   /* the fluid is below it */
    double low, high; /* the shape's heights above that */
    double upwell;    /* the speed at which buoyancy alone may lift the shape within the step */

    sn_lookout lookout;
    sn_fluid_load load;
    tally springs, drag;
    double ahead; /* the part of the linear rate of drag that acts along the motion */
    double rise;  /* the sum of stiffness x the surface's speed */
    vec kept_spin;
    double reach;         /* of its shapes, from the centre of mass */
    vec spread[3];        /* the rows of the sum of stiffness x p p' over the springs */
    double gap, approach; /* of the shape that is nearest to the surface, while all are dry */
} survey;

static void count_in(const survey *s, tally *sum, double rate, vec at, vec direction) {
    vec lever = cross(at, direction);
    sum->rates.linear += rate;
    sum->number += rate * (1 / s->mover->mass + dot(lever, spin_from(s->mover, lever)));
}

static void add_force(survey *s, vec force, vec at) {
    s->load.force = plus(s->load.force, force);
    s->load.torque = plus(s->load.torque, cross(at, force));
}

static vec velocity_at(const survey *s, vec at) {
    return plus(s->mover->velocity, cross(s->mover->spin, at));
}

/* A body of one shape keeps it in hand from one pass to the next. */
static bool take_shape(survey *s, size_t index) {
    const sn_fluid_head *head = &s->fluid->head;
    const sn_solid *solid = &s->solid;
    if (solid->shape.id == s->shapes[index].id) return true;
    if (!sn_solid_load(s->world, s->mover, s->shapes[index], (uint32_t)head->mask, &s->solid))
        return false;
    /* The radius of a disc that is spread as widely as the shape's box is when level. */
    vec up = solid_inward(solid, s->fluid->up), half = solid->half;
    vec upright = {half.x * up.x, half.y * up.y, half.z * up.z};
    double radius = sqrt(larger(dot(half, half) - dot(upright, upright), 0) * 2 / 3);
    s->spot = sn_fluid_at(s->fluid, s->own, plus(s->mover->info.center, solid->middle), radius);
    s->plane = (sn_plane){s->spot.normal, dot(s->spot.normal, solid->middle) + s->spot.depth};
    if (head->fills == SN_FILLS_ABOVE)
        s->plane = (sn_plane){times(s->plane.normal, -1), -s->plane.offset};
    if (head->fills == SN_FILLS_ALL) s->plane = plane_over(solid, s->plane.normal);
    sn_solid_span(solid, s->plane.normal, &s->low, &s->high);
    s->low -= s->plane.offset;
    s->high -= s->plane.offset;
    return true;
}

static double weight_density(const survey *s) {
    return s->fluid->head.density * s->response->buoyancy * s->fluid->gravity;
}

/* The displaced volume --------------------------------------------------------------------------
 */

/* The drag of the displaced volume. Its inertia is taken as that of the shape's box. */
static void damp_volume(survey *s, double volume, vec center) {
    double rate = s->fluid->head.density * s->response->damping * volume;
    if (rate == 0) return;
    add_force(s, times(minus(s->spot.flow, velocity_at(s, center)), rate), center);
    vec half = s->solid.half;
    const double squares[3] = {half.x * half.x, half.y * half.y, half.z * half.z};
    for (int i = 0; i < 3; i++) {
        vec axis = s->solid.axes[i];
        double turning = rate * (squares[(i + 1) % 3] + squares[(i + 2) % 3]) / 3;
        s->load.torque = along(s->load.torque, axis, -turning * dot(axis, s->mover->spin));
        count_in(s, &s->drag, rate / 3, center, axis);
        s->drag.rates.angular += turning;
        s->drag.number += turning * dot(axis, spin_from(s->mover, axis)) / 3;
    }
    s->drag.rates.angular += 2 * rate * dot(center, center);
    s->ahead += rate;
}

static void measure_volume(survey *s) {
    vec moment = {0, 0, 0};
    for (size_t i = 0; i < s->shape_count; i++) {
        if (!take_shape(s, i)) continue;
        s->reach = larger(s->reach, norm(s->solid.middle) + norm(s->solid.half));
        if (s->low >= 0) continue;
        sn_displacement part = sn_solid_below(&s->solid, s->plane);
        if (!(part.volume > 0)) continue;
        s->load.volume += part.volume;
        moment = plus(moment, part.moment);
        damp_volume(s, part.volume, times(part.moment, 1 / part.volume));
    }
    if (s->load.volume > 0) s->load.center = times(moment, 1 / s->load.volume);
    s->lookout = (sn_lookout){s->world, s->mover, (uint32_t)s->fluid->head.mask,
                              s->shape_count > 1 ? 2 * s->reach : 0, s->fluid->head.shelter};

    /* A body hangs from its centre of buoyancy like a pendulum, which is a spring too. */
    double swing = 2 * s->dt * weight_density(s) * fabs(dot(moment, s->fluid->up));
    const vec *inverse = s->mover->inverse_inertia;
    s->drag.rates.angular += swing;
    s->drag.number += swing * (inverse[0].x + inverse[1].y + inverse[2].z) / 2;
}

/* The surface ---------------------------------------------------------------------------------- */

/* A patch that faces the flow u takes pressure x area x (u . n) times u, or with lift |u| n. The
 * rate at which that grows with the speed is twice its ratio to the speed. */
static void drag_patch(void *context, const sn_patch *patch) {
    survey *s = context;
    vec motion = minus(velocity_at(s, patch->at), s->spot.flow);
    double facing = dot(motion, patch->normal);
    double coming = larger(facing, s->upwell * dot(patch->normal, s->fluid->up));
    if (!(coming > 0)) return;
    double speed = norm(motion), lift = s->response->lift;
    double pressure = s->fluid->head.density * s->response->drag * patch->area / 2;
    if (facing > 1e-6 * speed) {
        if (sn_solid_is_hidden(&s->lookout, &s->solid, patch, times(motion, 1 / speed))) return;
        vec push = along(times(motion, 1 - lift), patch->normal, lift * speed);
        add_force(s, times(push, -pressure * facing), patch->at);
    }
    /* With lift, a face that grazes the flow has a further rate along its normal alone. */
    double rate = 2 * pressure * coming, grazing = 2 * pressure * larger(lift * speed - coming, 0);
    count_in(s, &s->drag, rate + grazing, patch->at, patch->normal);
    s->drag.rates.angular += 2 * (rate + grazing) * dot(patch->at, patch->at);
    double forward = dot(patch->normal, s->load.heading);
    s->ahead += rate + grazing * forward * forward;
}

/* The area that a shape cuts from the surface is at most that of its outline from below. */
static void spring_patch(void *context, const sn_patch *patch) {
    survey *s = context;
    double stiffness = -dot(patch->normal, s->plane.normal) * patch->area * weight_density(s);
    if (!(stiffness > 0)) return;
    vec at = patch->at;
    count_in(s, &s->springs, stiffness, at, s->plane.normal);
    s->spread[0] = along(s->spread[0], at, stiffness * at.x);
    s->spread[1] = along(s->spread[1], at, stiffness * at.y);
    s->spread[2] = along(s->spread[2], at, stiffness * at.z);
    s->load.normal = along(s->load.normal, s->plane.normal, stiffness);
    s->rise += s->spot.rise * stiffness;
}

/* Counts a shape's stiffness if the surface may cut it during the step. */
static void measure_stiffness(survey *s) {
    vec normal = s->plane.normal;
    double sinking = s->spot.rise - dot(velocity_at(s, s->solid.middle), normal);
    double rocking = norm(cross(s->mover->spin, normal)) * norm(s->solid.half);
    double down = larger(sinking + rocking, 0) * s->dt;
    double up = (larger(rocking - sinking, 0) + s->upwell) * s->dt;
    if (s->low >= down || s->high <= -up) return;
    if (s->low < s->gap) s->gap = s->low, s->approach = down;
    sn_patch_visitor visitor = {.visit = spring_patch, .context = s};
    sn_solid_patches(&s->solid, (sn_plane){normal, s->plane.offset + down}, &visitor);
}

static void measure_surface(survey *s) {
    const sn_fluid_view *fluid = s->fluid;
    double lifting = weight_density(s) * s->load.volume / s->mover->mass - fluid->gravity;
    for (size_t i = 0; i < s->shape_count; i++) {
        if (!take_shape(s, i)) continue;
        s->upwell = larger(lifting, 0) * s->dt;
        if (s->response->drag > 0) {
            /* No faster than drag lets something of this length rise. */
            double length = s->high - s->low, lift = s->response->buoyancy * fluid->gravity;
            s->upwell = smaller(s->upwell, sqrt(2 * lift * length / s->response->drag));
        }
        if (s->response->drag > 0 && s->low < 0) {
            vec motion = minus(velocity_at(s, s->solid.middle), s->spot.flow);
            sn_plane wet =
                s->high > 0 ? s->plane : plane_over(&s->solid, unit_or(motion, fluid->up));
            sn_patch_visitor visitor = {.visit = drag_patch, .context = s};
            sn_solid_patches(&s->solid, wet, &visitor);
        }
        if (fluid->head.fills == SN_FILLS_BELOW && weight_density(s) > 0) measure_stiffness(s);
    }
}

/* Buoyancy ------------------------------------------------------------------------------------- */

/* The shapes stay where they are, and the surface is moved the other way. The body turns for the
 * time `ahead`, and the surface alone is moved for the time `lead` more. */
static void add_buoyancy(survey *s, double ahead, double lead) {
    if (weight_density(s) == 0) return;
    sn_quat turn = sn_quat_from_rotation(narrow(times(s->mover->spin, ahead)));
    for (size_t i = 0; i < s->shape_count; i++) {
        if (!take_shape(s, i)) continue;
        sn_plane plane = s->plane;
        if (s->fluid->head.fills == SN_FILLS_BELOW) {
            /* The plane turns about the shape's middle, and moves as that does. */
            vec middle = s->solid.middle, normal = plane.normal;
            double sinking = s->spot.rise - dot(velocity_at(s, middle), normal);
            vec tilt = no_longer_than(times(cross(normal, s->mover->spin), ahead + lead), MAX_TILT);
            plane.normal = unit_or(plus(normal, tilt), normal);
            plane.offset = dot(plane.normal, middle) + s->spot.depth + sinking * (ahead + lead);
        }
        if (dot(plane.normal, s->solid.middle) - plane.offset > norm(s->solid.half)) continue;
        sn_displacement part = sn_solid_below(&s->solid, plane);
        vec lift = times(s->fluid->up, weight_density(s));
        s->load.force = along(s->load.force, lift, part.volume);
        s->load.torque = plus(s->load.torque, cross(turned(turn, part.moment), lift));
    }
}

/* The share of a load that a force can carry, given its number. */
static double explicit_share(double number) { return number > 1 ? 1 / number : 1; }

/* The sum of stiffness x p (p . v) over the springs. */
static vec spread_times(const survey *s, vec v) {
    return (vec){dot(s->spread[0], v), dot(s->spread[1], v), dot(s->spread[2], v)};
}

/* The damper of spin is the same about all axes, and so is as strong as pitch and roll together.
 * All but the damping that the springs call for is taken back out of it. */
static void damp_rocking(survey *s, double damping) {
    sn_fluid_load *load = &s->load;
    vec n = load->normal;
    double rate = damping * load->stiffness.angular;
    vec wanted = times(cross(spread_times(s, cross(n, s->kept_spin)), n), damping);
    load->dampers[FLUID_DRAG_JOINT].angular += rate;
    load->twist = plus(load->twist, minus(times(s->kept_spin, rate), wanted));
}

/* The dampers at the surface are twice as strong as it takes to bring a weightless body level in
 * one step, so that even that rises without leaving the water. */
static void share_buoyancy(survey *s) {
    sn_fluid_load *load = &s->load;
    double stiffness = s->springs.rates.linear, dt = s->dt;
    load->normal = unit_or(times(load->normal, stiffness > 0 ? 1 / stiffness : 0), s->fluid->up);
    load->lead = 2 * dt;
    if (stiffness == 0) {
        add_buoyancy(s, dt / 2, 0);
        return;
    }
    /* Afloat, the mass is the displaced one, and a damping ratio z needs a lead of 2 z / w. */
    double mass = s->fluid->head.density * s->response->buoyancy * load->volume;
    double lead = smaller(2 * s->response->damping_ratio * sqrt(mass / stiffness), MAX_LEAD);
    double share = explicit_share(s->springs.number * dt * (dt + lead));
    add_buoyancy(s, share * dt / 2, share * lead);
    double rocking = s->spread[0].x + s->spread[1].y + s->spread[2].z -
                     dot(load->normal, spread_times(s, load->normal));
    load->stiffness = (sn_fluid_rates){stiffness, larger(rocking, 0)};
    load->lead += lead;

    double damping = (1 - share) * load->lead;
    /* A body that is still dry is slowed no more than lets it reach the surface. */
    if (load->volume == 0 && s->gap > 0)
        damping = smaller(damping, s->mover->mass * (s->approach / s->gap - 1) / (dt * stiffness));
    load->dampers[FLUID_SURFACE_JOINT].linear = stiffness * damping;
    load->pull = along(load->pull, load->normal, s->rise * damping);
    damp_rocking(s, damping);
}

/* Drag ----------------------------------------------------------------------------------------- */

/* The spin of a wheel or a propeller stays the same in its own axes, and that of a body which
 * tumbles or has just been struck does not. */
static vec kept_spin(const sn_kit_mover *mover, vec last) {
    vec change = minus(turned(turn_back(mover->pose.q), mover->spin), last);
    double squared = dot(mover->spin, mover->spin), changed = dot(change, change);
    return times(mover->spin, changed < squared ? 1 - changed / squared : 0);
}

/* A damper pulls towards rest, and adding its rate times a velocity makes it pull towards that. So
 * far the load is the drag alone. */
static void share_drag(survey *s, vec flow, double kept_pace) {
    sn_fluid_load *load = &s->load;
    vec motion = minus(s->mover->velocity, flow);
    load->pace = norm(motion) + norm(s->mover->spin) * s->reach;
    double share = 1 - explicit_share(s->drag.number * s->dt);
    double steady = load->pace > kept_pace ? kept_pace / load->pace : 1;
    double ahead = share * s->ahead, turning = share * s->drag.rates.angular;
    double across = s->drag.rates.linear - s->ahead;
    across = across > 1e-6 * s->ahead ? share * across : 0;
    load->dampers[FLUID_DRAG_JOINT] = (sn_fluid_rates){ahead, turning};
    load->dampers[FLUID_KEEL_JOINT].linear = across;

    vec sideways = along(flow, load->heading, -dot(flow, load->heading));
    load->pull = along(times(along(flow, motion, steady), ahead), sideways, across);
    load->pull = along(load->pull, load->force, share * (steady - 1));
    load->twist = along(times(s->kept_spin, steady * turning), load->torque, share * (steady - 1));
}

sn_fluid_load sn_fluid_load_on(const sn_world *world, const sn_fluid_view *fluid,
                               const sn_fluid_item *item, const sn_kit_mover *mover,
                               const sn_shape *shapes, size_t count, double dt) {
    survey s; /* filled in by parts, since its solid is large */
    s.world = world;
    s.fluid = fluid;
    s.own = &item->own;
    s.response = fluid_response(fluid, s.own);
    s.mover = mover;
    s.shapes = shapes;
    s.shape_count = count;
    s.dt = dt;
    s.solid.shape.id = 0;
    s.load = (sn_fluid_load){0};
    s.springs = s.drag = (tally){0};
    memset(s.spread, 0, sizeof s.spread);
    s.gap = INFINITY;
    s.approach = s.reach = s.ahead = s.rise = 0;
    s.kept_spin = kept_spin(mover, item->spin);
    vec flow = sn_fluid_at(fluid, s.own, mover->info.center, 0).flow;
    s.load.heading = unit_or(minus(mover->velocity, flow), fluid->up);
    measure_volume(&s);
    measure_surface(&s);
    share_drag(&s, flow, item->pace);
    share_buoyancy(&s);
    return s.load;
}
