/* The wide kernels for contacts. */
#pragma once

#include <float.h>

#include "solver/wide/contact_bundles.h"

/* In m/s: see trim_warm_start. */
#define OVERSHOT_SPEED 0.05

/* In m/s: see tighten_contacts. */
#define SETTLED_SPEED 2e-4

/* In m/s^2 and m/s: see fastest_push. */
#define HEAVY_LOAD 1000.0
#define HEAVY_PUSH_OUT_SPEED 0.1

/* The points of a manifold share a normal, so they are swept against each other through their small
 * mobility matrix without touching the bodies. That keeps tall stacks straight. */
enum { POINT_SWEEPS = 2, TRADING_SWEEPS = 3 };

SN_INLINE void apply_normal(const wide_contacts *contacts, lane_velocity v[2],
                            const wf impulses[SN_MANIFOLD_POINTS], uint32_t count) {
    wf sum = zero();
    wv on[2] = {wv_zero(), wv_zero()};
    for (uint32_t i = 0; i < count; i++) {
        sum = add(sum, impulses[i]);
        EACH_SIDE (side) on[side] = wv_plus(on[side], contacts->points[i].arms[side], impulses[i]);
    }
    exchange(v, contacts->sides, contacts->bodies, wv_scale(contacts->axes.x, sum), on[0], on[1]);
}

/* All of a contact's impulses together: the linear one, and the angular one on each side. */
typedef struct {
    wv linear, on[2];
} wrench;

SN_INLINE wrench wrench_of(const wide_contacts *contacts) {
    wrench sum = {.linear = across(&contacts->axes, contacts->friction_impulse)};
    wv rolling = contacts->rolls ? across(&contacts->axes, contacts->turning_impulse) : wv_zero();
    EACH_SIDE (side)
        sum.on[side] = wv_plus(wv_add(cross(contacts->center[side], sum.linear), rolling),
                               contacts->twist_axes[side], contacts->turning_impulse.x);
    wf pressure = zero();
    for (uint32_t p = 0; p < contacts->count; p++) {
        const wide_point *point = &contacts->points[p];
        pressure = add(pressure, point->impulse);
        EACH_SIDE (side) sum.on[side] = wv_plus(sum.on[side], point->arms[side], point->impulse);
    }
    sum.linear = wv_plus(sum.linear, contacts->axes.x, pressure);
    return sum;
}

static void warm_start_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        const wide_contacts *contacts = contacts_at(sweep, i);
        if (contacts->idle) continue;
        wrench all = wrench_of(contacts);
        push_entries(sweep, contacts->sides, contacts->bodies, all.linear, all.on[0], all.on[1]);
    }
}

/* A blow is warm started like any load. Sweeping the rows would take it back only in part, and on a
 * slender body what is left can hold far more energy than the blow. So where the warm start has
 * left the bodies flying apart, it is first scaled down as a whole, to where they have the least
 * energy. */
static void trim_warm_start(wide_contacts *contacts, lane_velocity v[2], unsigned lanes) {
    wrench all = wrench_of(contacts);
    const body_mobility *bodies = contacts->bodies;
    wf slope = add(dot(all.linear, wv_sub(v[1].linear, v[0].linear)),
                   sub(dot(all.on[1], v[1].angular), dot(all.on[0], v[0].angular)));
    wf curvature = mul(dot(all.linear, all.linear), add(bodies[0].linear, bodies[1].linear));
    if (contacts->sides[0].locked)
        curvature = locked_linear_response(contacts, all.linear, curvature);
    EACH_SIDE (side)
        curvature = add(curvature, dot(all.on[side], ws_apply(bodies[side].angular, all.on[side])));
    wf change = only(lanes_in(lanes), neg(clamp(quot(slope, not_tiny(curvature)), zero(), one()))),
       kept = add(one(), change);
    exchange(v, contacts->sides, bodies, wv_scale(all.linear, change), wv_scale(all.on[0], change),
             wv_scale(all.on[1], change));
    for (uint32_t i = 0; i < contacts->count; i++)
        contacts->points[i].impulse = mul(contacts->points[i].impulse, kept);
    contacts->friction_impulse = wv_scale(contacts->friction_impulse, kept);
    contacts->turning_impulse = wv_scale(contacts->turning_impulse, kept);
}

/* The lanes where a point that pushes is far from rest. */
SN_INLINE unsigned find_overshot(const wide_contacts *contacts, const lane_velocity v[2],
                                 uint32_t count) {
    wf parting = dot(contacts->axes.x, wv_sub(v[1].linear, v[0].linear)), fastest = zero();
    for (uint32_t i = 0; i < count; i++) {
        const wide_point *point = &contacts->points[i];
        fastest = maximum(fastest,
                          only(less(zero(), point->impulse),
                               absolute(point_speed(point, parting, v[0].angular, v[1].angular))));
    }
    return lane_bits(less(splat(OVERSHOT_SPEED), fastest));
}

/* Solves two points at once where both push. Sweeping them would load the first one more, which
 * leans a wheel, and a spinning wheel that leans turns. A share s of a rigid impulse is what a row
 * gives whose own mobility is 1 / s times as large. */
SN_INLINE void solve_pair(const wide_point *points, wm lanes, const wf *scales, wf residuals[2],
                          wf impulses[2]) {
    wf own[2], left[2], shared = points[0].mobility[1];
    for (int i = 0; i < 2; i++) {
        own[i] = scales ? quot(points[i].mobility[i], scales[i]) : points[i].mobility[i];
        left[i] = scales ? plus(residuals[i], sub(own[i], points[i].mobility[i]), impulses[i])
                         : residuals[i];
    }
    wf product = mul(own[0], own[1]), determinant = minus(product, shared, shared);
    lanes = both(lanes, less(times(product, 1e-4), determinant));
    wf scale = inverse(pick(lanes, determinant, one())), changes[2];
    for (int i = 0; i < 2; i++) {
        changes[i] = mul(minus(mul(shared, left[1 - i]), own[1 - i], left[i]), scale);
        lanes = both(lanes, less(zero(), add(impulses[i], changes[i])));
    }
    for (int i = 0; i < 2; i++) {
        wf change = only(lanes, changes[i]);
        impulses[i] = add(impulses[i], change);
        for (int j = 0; j < 2; j++)
            residuals[j] = plus(residuals[j], points[i].mobility[j], change);
    }
}

/* Finds the impulses that bring the residual speeds to zero. Rows are rigid if `scales` is NULL. */
SN_INLINE void sweep_points(const wide_point *points, uint32_t count, int sweeps, const wf *scales,
                            wf residuals[SN_MANIFOLD_POINTS], wf impulses[SN_MANIFOLD_POINTS]) {
    /* A lane must come out the same whether or not its bundle has lanes with more points. */
    wm many = count > 2 ? less(zero(), points[2].mass) : no_lanes();
    if (count > 1) {
        wm pairs = but_not(less(zero(), points[1].mass), many);
        if (count == 2 || any(pairs)) solve_pair(points, pairs, scales, residuals, impulses);
    }
    for (int round = 0; round < (count > 2 ? sweeps : 1); round++) {
        for (uint32_t i = 0; i < count; i++) {
            wf impulse = maximum(zero(), minus(impulses[i], points[i].mass, residuals[i]));
            if (scales) impulse = mul(impulse, scales[i]);
            if (round > 0) impulse = pick(many, impulse, impulses[i]);
            wf change = sub(impulse, impulses[i]);
            impulses[i] = impulse;
            for (uint32_t j = 0; j < count; j++)
                residuals[j] = plus(residuals[j], points[i].mobility[j], change);
        }
    }
}

SN_INLINE void add_to_point(const wide_point *points, uint32_t count, uint32_t i, wf change,
                            wf residuals[SN_MANIFOLD_POINTS], wf impulses[SN_MANIFOLD_POINTS]) {
    impulses[i] = add(impulses[i], change);
    for (uint32_t j = 0; j < count; j++)
        residuals[j] = plus(residuals[j], points[i].mobility[j], change);
}

/* Scales the impulses down to the cap. Their sum is then fixed, and is traded between pairs of
 * points until those that push sink alike, so that a flat point goes in straight. Returns the lanes
 * that were over the cap. */
static wm limit_to_cap(const wide_point *points, uint32_t count, wf cap,
                       wf residuals[SN_MANIFOLD_POINTS], wf impulses[SN_MANIFOLD_POINTS]) {
    wf sum = zero();
    for (uint32_t i = 0; i < count; i++) sum = add(sum, impulses[i]);
    wm over = less(cap, sum);
    if (!any(over)) return over;
    wf share = pick(over, quot(cap, not_tiny(sum)), one());
    for (uint32_t i = 0; i < count; i++) {
        wf kept = mul(impulses[i], share);
        add_to_point(points, count, i, sub(kept, impulses[i]), residuals, impulses);
        impulses[i] = kept;
    }
    for (int round = 0; round < TRADING_SWEEPS; round++) {
        for (uint32_t i = 1; i < count; i++) {
            for (uint32_t j = 0; j < i; j++) {
                wf own = add(points[i].mobility[i], points[j].mobility[j]),
                   between = minus(own, points[i].mobility[j], splat(2));
                wf trade = quot(sub(residuals[j], residuals[i]),
                                not_tiny(maximum(between, times(own, 1e-5))));
                wm present = less(zero(), minimum(points[i].mass, points[j].mass));
                trade = only(both(over, present), clamp(trade, neg(impulses[i]), impulses[j]));
                add_to_point(points, count, i, trade, residuals, impulses);
                add_to_point(points, count, j, neg(trade), residuals, impulses);
            }
        }
    }
    return over;
}

/* An impulse takes from the bodies its product with the mean of the closing speeds before and
 * after. `changes` have just been applied. The first solve answers for the warm start too. */
SN_INLINE void note_absorbed(wide_contacts *contacts, const lane_velocity v[2],
                             const wf changes[SN_MANIFOLD_POINTS], uint32_t count, bool relax) {
    wf parting = dot(contacts->axes.x, wv_sub(v[1].linear, v[0].linear)), twice = zero();
    for (uint32_t i = 0; i < count; i++) {
        const wide_point *point = &contacts->points[i];
        wf after = neg(point_speed(point, parting, v[0].angular, v[1].angular)), before = after;
        for (uint32_t j = 0; j < count; j++) before = plus(before, point->mobility[j], changes[j]);
        twice = plus(twice, changes[i], add(before, after));
        if (!relax)
            twice = plus(twice, sub(point->impulse, changes[i]),
                         add(rebounds_of(contacts)[i].closing, before));
    }
    contacts->absorbed = plus(contacts->absorbed, twice, splat(0.5));
}

/* The most bias that a point may have. Relaxing takes the speed of pushing out away from the
 * point's own two bodies, but not from something much heavier behind them, which would be thrown.
 * So the push slows as the load grows to HEAVY_LOAD times the point's mass. The part of the bias
 * that only holds that load against the row's give is left whole. */
SN_INLINE wf fastest_push(const wide_point *point, uint32_t i, const sn_tick *tick) {
    wf load = mul(point->impulse, point->mobility[i]);
    return maximum(
        minus(splat(PUSH_OUT_SPEED), load, splat(PUSH_OUT_SPEED / HEAVY_LOAD * tick->inverse_h)),
        plus(splat(HEAVY_PUSH_OUT_SPEED), load, splat(1 / tick->contact_scale - 1)));
}

/* Solves all lanes if `lanes` is NULL. Returns how much speed it changed, summed over the points.
 * Here and below, `controls` are the bundle's; a constant NULL compiles them away. */
SN_INLINE wf solve_points(const sn_sweep *sweep, wide_contacts *contacts, lane_velocity v[2],
                          uint32_t count, bool relax, const wm *lanes, wide_controls *controls) {
    const sn_tick *tick = sweep->tick;
    wf closing = dot(contacts->axes.x, wv_sub(v[1].linear, v[0].linear));
    wf residuals[SN_MANIFOLD_POINTS], scales[SN_MANIFOLD_POINTS], impulses[SN_MANIFOLD_POINTS];
    for (uint32_t i = 0; i < count; i++) {
        wide_point *point = &contacts->points[i];
        wf speed = point_speed(point, closing, v[0].angular, v[1].angular), bias;
        wf separation = controls ? beyond_dent(controls, point->separation) : point->separation;
        /* A body placed exactly on another must not have rounding decide which points are soft. */
        wm apart = less(splat(1e-6), point->separation), pressed = less(zero(), point->impulse);
        if (relax) {
            /* A point that has not landed is left to the next substep, which sees its full speed.
             */
            bias = only(
                apart, pick(pressed, times(point->separation, tick->inverse_h), splat(HUGE_VALUE)));
            if (contacts->bounces) {
                const rebound *r = &rebounds_of(contacts)[i];
                bias = pick(both(pressed, less(zero(), r->speed)), zero(), bias);
                bias = pick(must_wait(r, sub(mul(point->impulse, point->mobility[i]), speed)),
                            splat(HUGE_VALUE), bias);
            }
        } else {
            bias = maximum(contact_bias(separation, contacts->push_rate, tick),
                           neg(fastest_push(point, i, tick)));
            if (controls) note_landing(controls, i, speed, bias);
            /* A soft point would creep through the dent, where nothing pushes it back. */
            wm rigid = controls ? either(apart, both(less(zero(), controls->dent),
                                                     less(splat(-1e-6), separation)))
                                : apart;
            scales[i] = pick(rigid, one(), splat(tick->contact_scale));
        }
        residuals[i] = add(speed, bias);
        impulses[i] = point->impulse;
    }
    if (contacts->idle) {
        for (uint32_t i = 0; i < count; i++) contacts->idle &= !any_above_zero(neg(residuals[i]));
        if (contacts->idle) return zero();
    }
    sweep_points(contacts->points, count, POINT_SWEEPS, relax ? NULL : scales, residuals, impulses);
    if (controls) {
        wm over = limit_to_cap(contacts->points, count, mul(controls->cap, controls->touching),
                               residuals, impulses);
        controls->yielded = either(controls->yielded, over);
        if (!relax) controls->yields = over;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (lanes) impulses[i] = pick(*lanes, impulses[i], contacts->points[i].impulse);
        wf change = sub(impulses[i], contacts->points[i].impulse);
        contacts->points[i].impulse = impulses[i];
        impulses[i] = change;
    }
    apply_normal(contacts, v, impulses, count);
    if (contacts->bounces) note_absorbed(contacts, v, impulses, count, relax);
    wf changed = zero();
    for (uint32_t i = 0; i < count; i++)
        changed = plus(changed, absolute(impulses[i]), contacts->points[i].mobility[i]);
    return changed;
}

/* Sticking uses the exact mass. Sliding uses one mass for both tangents: only then does the force
 * settle exactly against the slip, whatever its direction. */
SN_INLINE wv solve_across(wv impulse, wv slip, wv mass, wf least_mass, wf cap) {
    wf stick_y = sub(impulse.y, plus(mul(mass.x, slip.y), mass.z, slip.z)),
       stick_z = sub(impulse.z, plus(mul(mass.z, slip.y), mass.y, slip.z));
    wf slide_y = minus(impulse.y, least_mass, slip.y),
       slide_z = minus(impulse.z, least_mass, slip.z);
    wf scale = minimum(one(), quot(cap, not_tiny(root(plus(square(slide_y), slide_z, slide_z)))));
    wm sticks = less(plus(square(stick_y), stick_z, stick_z), square(cap));
    return vec(impulse.x, pick(sticks, stick_y, mul(slide_y, scale)),
               pick(sticks, stick_z, mul(slide_z, scale)));
}

SN_INLINE void apply_torques(const wide_contacts *contacts, lane_velocity v[2], wv on_a, wv on_b) {
    v[0].angular = wv_sub(v[0].angular, ws_apply(contacts->bodies[0].angular, on_a));
    v[1].angular = wv_add(v[1].angular, ws_apply(contacts->bodies[1].angular, on_b));
}

SN_INLINE wf pressure_of(const wide_contacts *contacts, uint32_t count) {
    wf pressure = contacts->points[0].impulse;
    for (uint32_t i = 1; i < count; i++) pressure = add(pressure, contacts->points[i].impulse);
    return pressure;
}

SN_INLINE wf twisting_speed(const wide_contacts *contacts, const lane_velocity v[2],
                            const wide_controls *controls) {
    wf speed =
        sub(dot(contacts->twist_axes[1], v[1].angular), dot(contacts->twist_axes[0], v[0].angular));
    return controls ? add(speed, controls->rows.drift_spin) : speed;
}

/* Splits the `grip` between sliding and twisting, and returns the patch's cap against twisting.
 * Both take a trial step with one mass, of which `sliding` is the first's result. If that leaves
 * the ellipsoid of rows/contact_rows.h, the caps are those of the point in its direction. So the
 * impulses settle exactly against the slip and the twist together. `resistance` is the part of the
 * torque that rolling resistance can bear. */
SN_INLINE wf share_grip(const wide_contacts *contacts, wv sliding, wf mass, wf twisting,
                        wf resistance, wf *grip) {
    wf arm = contacts->twist_arm, squared_arm = square(arm), most = mul(arm, *grip);
    wf torque = contacts->turning_impulse.x;
    if (contacts->rolls) torque = sub(torque, clamp(torque, neg(resistance), resistance));
    wf twist = square(minus(torque, mul(mass, squared_arm), twisting)),
       slide = mul(plus(square(sliding.y), sliding.z, sliding.z), squared_arm);
    wf whole = add(twist, slide);
    wm slips = both(less(square(most), whole), less(zero(), most));
    if (!any(slips)) return most;
    wf per_whole = inverse(maximum(whole, splat(FLT_MIN)));
    *grip = pick(slips, mul(*grip, root(mul(slide, per_whole))), *grip);
    return pick(slips, mul(most, root(mul(twist, per_whole))), most);
}

SN_INLINE void solve_rolling(wide_contacts *contacts, lane_velocity v[2], wf cap) {
    wv spin = wmat_project(contacts->axes, wv_sub(v[1].angular, v[0].angular));
    wv turning = solve_across(contacts->turning_impulse, spin, contacts->roll_mass,
                              contacts->least_roll_mass, cap);
    wv torque = across(&contacts->axes, wv_sub(turning, contacts->turning_impulse));
    contacts->turning_impulse = turning;
    apply_torques(contacts, v, torque, torque);
}

/* Returns the cap that is left for the patch's twisting. */
SN_INLINE wf solve_sliding(wide_contacts *contacts, lane_velocity v[2], uint32_t count, wf grip,
                           wf resistance, const wide_controls *controls) {
    wv slip = wmat_project(contacts->axes, relative_velocity(v, contacts->center));
    wv mass = contacts->slide_mass, impulse = contacts->friction_impulse;
    wf least_mass = contacts->least_slide_mass, twist_cap = zero();
    if (contacts->carried) slip = wv_add(slip, contacts->arc_slip);
    if (controls) {
        slip = wv_add(slip, wmat_project(contacts->axes, controls->rows.drift));
        soften_sliding(&controls->rows, grip, impulse, &slip, &mass, &least_mass);
    }
    if (count > 1) {
        wv trial = wv_minus(impulse, slip, least_mass);
        if (controls)
            trial.z = minus(quot(impulse.z, controls->rows.narrowing), least_mass,
                            mul(slip.z, controls->rows.narrowing));
        twist_cap = share_grip(contacts, trial, least_mass, twisting_speed(contacts, v, controls),
                               resistance, &grip);
    }
    wv sliding = solve_across(impulse, slip, mass, least_mass, grip);
    wm narrowed = controls ? less(controls->rows.narrowing, one()) : no_lanes();
    if (controls && any(narrowed))
        sliding = wv_pick(narrowed,
                          solve_in_ellipse(&controls->rows, impulse, slip, mass, least_mass, grip),
                          sliding);
    wv linear = across(&contacts->axes, wv_sub(sliding, impulse));
    exchange(v, contacts->sides, contacts->bodies, linear, cross(contacts->center[0], linear),
             cross(contacts->center[1], linear));
    contacts->friction_impulse = sliding;
    return twist_cap;
}

SN_INLINE void solve_twisting(wide_contacts *contacts, lane_velocity v[2], wf cap,
                              const wide_controls *controls) {
    wf twist = clamp(minus(contacts->turning_impulse.x, contacts->twist_mass,
                           twisting_speed(contacts, v, controls)),
                     neg(cap), cap);
    wf change = sub(twist, contacts->turning_impulse.x);
    contacts->turning_impulse.x = twist;
    apply_torques(contacts, v, wv_scale(contacts->twist_axes[0], change),
                  wv_scale(contacts->twist_axes[1], change));
}

/* Returns the sum of the points' impulses. */
SN_INLINE wf solve_friction(wide_contacts *contacts, lane_velocity v[2], uint32_t count,
                            const wide_controls *controls) {
    wf pressure = pressure_of(contacts, count);
    wf resistance = contacts->rolls ? mul(contacts->rolling_resistance, pressure) : zero();
    if (contacts->rolls) solve_rolling(contacts, v, resistance);
    wf twist_cap =
        solve_sliding(contacts, v, count, mul(contacts->friction, pressure), resistance, controls);
    if (count > 1 || contacts->rolls)
        solve_twisting(contacts, v, add(twist_cap, resistance), controls);
    return pressure;
}

/* Adds `share` times the present impulses to the sums over the step. */
static void count_impulses(const wide_contacts *contacts, wf share) {
    control_rows *sums = &contacts->controls->rows;
    for (uint32_t i = 0; i < contacts->count; i++)
        sums->totals[i] = plus(sums->totals[i], contacts->points[i].impulse, share);
    sums->rubbing =
        wv_plus(sums->rubbing, across(&contacts->axes, contacts->friction_impulse), share);
}

static void deepen_dents(const wide_contacts *contacts) {
    wide_controls *controls = contacts->controls;
    for (uint32_t i = 0; i < contacts->count; i++)
        controls->dent =
            maximum(only(controls->yields, neg(contacts->points[i].separation)), controls->dent);
    controls->yields = no_lanes();
}

SN_INLINE void solve_contact(const sn_sweep *sweep, uint32_t bundle, wide_contacts *contacts,
                             uint32_t count, bool relax, wide_controls *controls) {
    if (relax) follow_bodies(sweep, bundle, contacts, count);
    if (relax && controls) deepen_dents(contacts);
    lane_velocity v[2] = {gather_velocity(sweep, &contacts->sides[0]),
                          gather_velocity(sweep, &contacts->sides[1])};
    unsigned overshot = relax || contacts->idle ? 0 : find_overshot(contacts, v, count);
    if (overshot) {
        /* A copy, so that the velocities can stay in registers. */
        lane_velocity trimmed[2] = {v[0], v[1]};
        trim_warm_start(contacts, trimmed, overshot);
        v[0] = trimmed[0], v[1] = trimmed[1];
    }
    wf changed = solve_points(sweep, contacts, v, count, relax, NULL, controls);
    if (relax) contacts->unsettled = lane_bits(less(splat(SETTLED_SPEED), changed));
    if (contacts->idle) return;
    /* Friction is left to the relax pass: answering the speeds that push overlap out would feed
     * energy into a pile. */
    if (relax) {
        wf pressure = solve_friction(contacts, v, count, controls);
        contacts->total = add(contacts->total, pressure);
        contacts->idle = !any_above_zero(pressure);
        if (controls) count_impulses(contacts, one());
    }
    EACH_SIDE (side) scatter_velocity(sweep, &contacts->sides[side], v[side]);
}

/* The bound lets the compiler see that the points fit their arrays. */
SN_INLINE uint32_t bounded_count(const wide_contacts *contacts) {
    return contacts->count < SN_MANIFOLD_POINTS ? contacts->count : SN_MANIFOLD_POINTS;
}

static SN_NOINLINE void solve_controlled(const sn_sweep *sweep, uint32_t bundle, bool relax) {
    wide_contacts *contacts = contacts_at(sweep, bundle);
    solve_contact(sweep, bundle, contacts, bounded_count(contacts), relax, contacts->controls);
}

/* A constant count lets the compiler unroll the points. */
SN_INLINE void sweep_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end, bool relax) {
    for (uint32_t i = begin; i < end; i++) {
        wide_contacts *contacts = contacts_at(sweep, i);
        switch (contacts->controls ? 0 : contacts->count) {
        case 0: solve_controlled(sweep, i, relax); break;
        case 1: solve_contact(sweep, i, contacts, 1, relax, NULL); break;
        case 2: solve_contact(sweep, i, contacts, 2, relax, NULL); break;
        case 3: solve_contact(sweep, i, contacts, 3, relax, NULL); break;
        default: solve_contact(sweep, i, contacts, 4, relax, NULL); break;
        }
    }
}

static void solve_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    sweep_contacts(sweep, begin, end, false);
}

static void relax_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    sweep_contacts(sweep, begin, end, true);
}

SN_INLINE void tighten_contact(const sn_sweep *sweep, wide_contacts *contacts, uint32_t count,
                               wide_controls *controls) {
    wm lanes = lanes_in(contacts->unsettled);
    lane_velocity v[2] = {gather_velocity(sweep, &contacts->sides[0]),
                          gather_velocity(sweep, &contacts->sides[1])};
    wf before = pressure_of(contacts, count);
    contacts->idle = false;
    solve_points(sweep, contacts, v, count, true, &lanes, controls);
    contacts->total = add(contacts->total, sub(pressure_of(contacts, count), before));
    EACH_SIDE (side) scatter_velocity(sweep, &contacts->sides[side], v[side]);
}

static SN_NOINLINE void tighten_controlled(const sn_sweep *sweep, wide_contacts *contacts) {
    wf lanes = only(lanes_in(contacts->unsettled), one());
    count_impulses(contacts, neg(lanes));
    tighten_contact(sweep, contacts, bounded_count(contacts), contacts->controls);
    count_impulses(contacts, lanes);
}

/* Relaxes the points once more, where relaxing still changed their speeds. In a pile, a sweep acts
 * on the slow modes as a spring of stiffness 1 / h^2 would. Unless the sweeps of a substep add up
 * to more than the contacts' own stiffness, (pi / 2)^2 / h^2, those modes grow, so it takes three.
 */
static void tighten_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        wide_contacts *contacts = contacts_at(sweep, i);
        if (!contacts->unsettled) continue;
        switch (contacts->controls ? 0 : contacts->count) {
        case 0: tighten_controlled(sweep, contacts); break;
        case 1: tighten_contact(sweep, contacts, 1, NULL); break;
        case 2: tighten_contact(sweep, contacts, 2, NULL); break;
        case 3: tighten_contact(sweep, contacts, 3, NULL); break;
        default: tighten_contact(sweep, contacts, 4, NULL); break;
        }
    }
}
