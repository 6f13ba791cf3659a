/* The wide kernels for contacts. */
#pragma once

#include "solver/rows/contact_rows.h"
#include "solver/wide/entries.h"

/* The points of a manifold share a normal, so they are swept against each other through their small
 * mobility matrix without touching the bodies. That keeps tall stacks straight. A bounce has no
 * warm start and no second chance, so it takes more sweeps. */
enum { POINT_SWEEPS = 2, BOUNCE_SWEEPS = 8 };

typedef struct {
    wv arms[2]; /* lever x normal */
    wf impulse, mass;
    wf mobility[SN_MANIFOLD_POINTS];
    wf separation, bounce, twist_arm;
    wf first_separation;
} wide_point;

typedef struct {
    bundle_side sides[2];
    uint32_t count;
    bool bounces, rolls;
    bool idle; /* no lane has any impulse */
    body_mobility bodies[2];
    wmat axes;
    wv center[2];
    wf friction, twist_mass;
    wv friction_impulse, turning_impulse; /* along the axes */
    wv slide_mass;                        /* yy, zz, yz */
    wf least_slide_mass;
    wf total;
    wf restitution, rolling_resistance, approach_speed;
    wf pull; /* the closing speed that gravity adds in a substep; only set if a lane bounces */
    wv roll_mass;
    wf least_roll_mass;
    wide_point points[];
} wide_contacts;

/* A lane that has overflowed counts, since it would not stay at rest beside a lane that does. */
SN_INLINE bool any_above_zero(wf x) {
    return any(either(less(zero(), x), but_not(all_lanes(), less(absolute(x), splat(INFINITY)))));
}

SN_INLINE wide_contacts *contacts_at(const sn_sweep *sweep, uint32_t bundle) {
    return (wide_contacts *)(sweep->contacts.lines + sweep->contacts.bundles[bundle].line);
}

SN_INLINE bundle_members contacts_in(const sn_sweep *sweep, uint32_t index,
                                     sn_contact_data *data[LANES]) {
    bundle_members bundle = members_of(&sweep->contacts, index);
    EACH_LANE (lane) data[lane] = &sweep->model->contacts.data[constraint_in(bundle, lane)->slot];
    return bundle;
}

/* The contacts of a bundle lie anywhere in the pool. Asks for their bytes from `offset` on. */
SN_INLINE void prefetch_contacts(const sn_sweep *sweep, uint32_t index, size_t offset) {
    sn_contact_data *data[LANES];
    contacts_in(sweep, index, data);
    EACH_LANE (lane)
        sn_fetch((const char *)data[lane] + offset,
                 offsetof(sn_contact_data, computed_separations) - offset);
}

SN_INLINE wf point_speed(const wide_point *point, wf along_normal, wv a, wv b) {
    return add(along_normal, sub(dot(point->arms[1], b), dot(point->arms[0], a)));
}

/* Inverts a mobility across the two tangents. `least` is a bound on its smaller mass. */
SN_INLINE wv tangent_mass(ws mobility, const wmat *axes, wf *least) {
    wv along_y = ws_apply(mobility, axes->y);
    wf yy = dot(axes->y, along_y), yz = dot(axes->z, along_y),
       zz = dot(axes->z, ws_apply(mobility, axes->z));
    *least = inverse(add(maximum(yy, zz), absolute(yz)));
    wv unit = wv_scale(vec(zz, yy, neg(yz)), *least);
    return wv_scale(unit,
                    quot(*least, maximum(minus(mul(unit.x, unit.y), unit.z, unit.z), splat(1e-6))));
}

SN_INLINE void prepare_points(wide_contacts *contacts, const contact_rows *rows,
                              const lane_velocity v[2]) {
    wv normal = rows->axes.x;
    wf linear = add(contacts->bodies[0].linear, contacts->bodies[1].linear),
       closing = dot(normal, wv_sub(v[1].linear, v[0].linear));
    contacts->approach_speed = zero();
    for (uint32_t i = 0; i < rows->count; i++) {
        wide_point *point = &contacts->points[i];
        wv turns[2];
        EACH_SIDE (side) {
            point->arms[side] = cross(rows->levers[i][side], normal);
            turns[side] = ws_apply(contacts->bodies[side].angular, point->arms[side]);
        }
        for (uint32_t j = 0; j <= i; j++) {
            wide_point *other = &contacts->points[j];
            point->mobility[j] = other->mobility[i] =
                add(linear, add(dot(other->arms[0], turns[0]), dot(other->arms[1], turns[1])));
        }
        point->mass = only(rows->present[i], inverse(point->mobility[i]));
        point->impulse = rows->impulses[i];
        point->separation = point->first_separation = rows->separations[i];
        point->twist_arm = rows->twist_arms[i];
        point->bounce = zero();
        contacts->approach_speed = maximum(
            contacts->approach_speed, neg(point_speed(point, closing, v[0].angular, v[1].angular)));
    }
}

static void load_pull(const sn_sweep *sweep, wide_contacts *contacts,
                      sn_contact_data *const data[LANES]) {
    const sn_model *model = sweep->model;
    EACH_LANE (lane) {
        float weight = 0;
        EACH_SIDE (side) {
            const sn_body_data *body = &model->bodies.data[data[lane]->bodies[side]];
            if (get(&contacts->bodies[side].linear, lane) > 0)
                weight += side ? -body->gravity_scale : body->gravity_scale;
        }
        put(&contacts->pull, lane,
            sweep->tick->h * weight * v3_dot(model->settings.gravity, data[lane]->manifold.normal));
    }
}

static void load_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        wide_contacts *contacts = contacts_at(sweep, i);
        if (i + 1 < end) prefetch_contacts(sweep, i + 1, 0);
        sn_contact_data *data[LANES];
        load_sides(contacts_in(sweep, i, data), contacts->sides);
        contact_rows rows;
        load_contact(&rows, data, 0, 0, sweep->tick);
        lane_velocity v[2];
        EACH_SIDE (side) {
            gather_place(sweep, &contacts->sides[side], &contacts->bodies[side]);
            v[side] = gather_velocity(sweep, &contacts->sides[side]);
            contacts->center[side] = rows.center[side];
        }
        prepare_points(contacts, &rows, v);
        contacts->count = rows.count;
        contacts->axes = rows.axes;
        contacts->friction = rows.friction;
        contacts->restitution = rows.restitution;
        contacts->rolling_resistance = rows.rolling_resistance;
        contacts->friction_impulse = rows.friction_impulse;
        wm rolls = less(zero(), rows.rolling_resistance);
        contacts->turning_impulse =
            vec(only(either(rolls, less(zero(), rows.twist_arms[0])), rows.turning_impulse.x),
                only(rolls, rows.turning_impulse.y), only(rolls, rows.turning_impulse.z));
        contacts->total = zero();
        contacts->bounces = any(less(zero(), rows.restitution));
        contacts->rolls = any(rolls);
        wf carried =
            add(wv_largest(contacts->friction_impulse), wv_largest(contacts->turning_impulse));
        for (uint32_t p = 0; p < rows.count; p++)
            carried = add(carried, absolute(rows.impulses[p]));
        contacts->idle = !any_above_zero(carried);
        if (contacts->bounces) load_pull(sweep, contacts, data);

        ws turning = ws_add(contacts->bodies[0].angular, contacts->bodies[1].angular);
        contacts->slide_mass = tangent_mass(point_mobility(contacts->bodies, rows.center),
                                            &rows.axes, &contacts->least_slide_mass);
        contacts->twist_mass = inverse(dot(rows.axes.x, ws_apply(turning, rows.axes.x)));
        if (contacts->rolls)
            contacts->roll_mass = tangent_mass(turning, &rows.axes, &contacts->least_roll_mass);
    }
}

SN_INLINE void apply_normal(const wide_contacts *contacts, lane_velocity v[2],
                            const wf impulses[SN_MANIFOLD_POINTS], uint32_t count) {
    wf sum = zero();
    wv on[2] = {wv_zero(), wv_zero()};
    for (uint32_t i = 0; i < count; i++) {
        sum = add(sum, impulses[i]);
        EACH_SIDE (side) on[side] = wv_plus(on[side], contacts->points[i].arms[side], impulses[i]);
    }
    exchange(v, contacts->bodies, wv_scale(contacts->axes.x, sum), on[0], on[1]);
}

SN_INLINE wv across(const wmat *axes, wv impulse) {
    return wv_plus(wv_scale(axes->y, impulse.y), axes->z, impulse.z);
}

static void warm_start_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        const wide_contacts *contacts = contacts_at(sweep, i);
        if (contacts->idle) continue;
        lane_velocity v[2] = {gather_velocity(sweep, &contacts->sides[0]),
                              gather_velocity(sweep, &contacts->sides[1])};
        wv linear = across(&contacts->axes, contacts->friction_impulse), on[2];
        wv torque = wmat_apply(contacts->axes, contacts->turning_impulse);
        EACH_SIDE (side) on[side] = wv_add(cross(contacts->center[side], linear), torque);
        wf pressure = zero();
        for (uint32_t p = 0; p < contacts->count; p++) {
            const wide_point *point = &contacts->points[p];
            pressure = add(pressure, point->impulse);
            EACH_SIDE (side) on[side] = wv_plus(on[side], point->arms[side], point->impulse);
        }
        exchange(v, contacts->bodies, wv_plus(linear, contacts->axes.x, pressure), on[0], on[1]);
        EACH_SIDE (side) scatter_velocity(sweep, &contacts->sides[side], v[side]);
    }
}

/* Separations follow the rows' own speeds, not turned anchors, so a spinning wheel does not sink.
 */
SN_INLINE void track_separations(const sn_sweep *sweep, wide_contacts *contacts, uint32_t count) {
    lane_velocity a = gather_side(sweep->travels, &contacts->sides[0]),
                  b = gather_side(sweep->travels, &contacts->sides[1]);
    wf apart = dot(contacts->axes.x, wv_sub(b.linear, a.linear));
    for (uint32_t i = 0; i < count; i++)
        contacts->points[i].separation =
            add(contacts->points[i].first_separation,
                point_speed(&contacts->points[i], apart, a.angular, b.angular));
}

/* A first-order step's speeds are those of half a substep before. So a point that closes at v, and
 * lands a fraction f into the substep, lands at v + (f - 1/2) pull, and must leave with pull / 2
 * added. Without this a low bounce falls several percent short. */
SN_INLINE wf rebound(const sn_sweep *sweep, const wide_contacts *contacts, const wide_point *point,
                     wf speed) {
    wf plain = bounce_speed(speed, contacts->restitution, sweep->model->settings.bounce_speed);
    wf landing = clamp(quot(times(point->separation, sweep->tick->inverse_h), not_tiny(neg(speed))),
                       zero(), one());
    wf share = plus(splat(0.5), contacts->restitution, sub(landing, splat(0.5)));
    return only(less(zero(), plain), plus(plain, share, contacts->pull));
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

/* Returns the lanes that bounce. */
SN_INLINE wm solve_points(const sn_sweep *sweep, wide_contacts *contacts, lane_velocity v[2],
                          uint32_t count, bool relax) {
    const sn_tick *tick = sweep->tick;
    wf closing = dot(contacts->axes.x, wv_sub(v[1].linear, v[0].linear));
    wf residuals[SN_MANIFOLD_POINTS], scales[SN_MANIFOLD_POINTS], impulses[SN_MANIFOLD_POINTS];
    wm bounced = no_lanes();
    for (uint32_t i = 0; i < count; i++) {
        wide_point *point = &contacts->points[i];
        wf speed = point_speed(point, closing, v[0].angular, v[1].angular), bias;
        /* A body placed exactly on another must not have rounding decide which points are soft. */
        wm apart = less(splat(1e-6), point->separation), pressed = less(zero(), point->impulse);
        if (relax) {
            /* A point that has not landed is left to the next substep, which sees its full speed.
             */
            bias = only(
                apart, pick(pressed, times(point->separation, tick->inverse_h), splat(HUGE_VALUE)));
            wm bounces = both(pressed, less(zero(), point->bounce));
            bias = pick(bounces, neg(point->bounce), bias);
            bounced = either(bounced, bounces);
        } else {
            bias = contact_bias(point->separation, tick->contact_rate, tick);
            scales[i] = pick(apart, one(), splat(tick->contact_scale));
            if (contacts->bounces) point->bounce = rebound(sweep, contacts, point, speed);
        }
        residuals[i] = add(speed, bias);
        impulses[i] = point->impulse;
    }
    if (contacts->idle) {
        for (uint32_t i = 0; i < count; i++) contacts->idle &= !any_above_zero(neg(residuals[i]));
        if (contacts->idle) return bounced;
    }
    /* A lane must come out the same whether or not its bundle has lanes with more points. */
    wm many = count > 2 ? less(zero(), contacts->points[2].mass) : no_lanes();
    if (count > 1) {
        wm pairs = but_not(less(zero(), contacts->points[1].mass), many);
        if (count == 2 || any(pairs))
            solve_pair(contacts->points, pairs, relax ? NULL : scales, residuals, impulses);
    }
    int rounds = count <= 2 ? 1 : any(bounced) ? BOUNCE_SWEEPS : POINT_SWEEPS;
    for (int round = 0; round < rounds; round++) {
        wm swept = round < POINT_SWEEPS ? many : both(many, bounced);
        for (uint32_t i = 0; i < count; i++) {
            const wide_point *point = &contacts->points[i];
            wf impulse = maximum(zero(), minus(impulses[i], point->mass, residuals[i]));
            if (!relax) impulse = mul(impulse, scales[i]);
            if (round > 0) impulse = pick(swept, impulse, impulses[i]);
            wf change = sub(impulse, impulses[i]);
            impulses[i] = impulse;
            for (uint32_t j = 0; j < count; j++)
                residuals[j] = plus(residuals[j], point->mobility[j], change);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        wf change = sub(impulses[i], contacts->points[i].impulse);
        contacts->points[i].impulse = impulses[i];
        impulses[i] = change;
    }
    apply_normal(contacts, v, impulses, count);
    return bounced;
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

SN_INLINE wf solve_friction(wide_contacts *contacts, lane_velocity v[2], uint32_t count) {
    wf pressure = zero(), twist_cap = zero();
    for (uint32_t i = 0; i < count; i++) {
        pressure = add(pressure, contacts->points[i].impulse);
        twist_cap = plus(twist_cap, contacts->points[i].impulse, contacts->points[i].twist_arm);
    }
    wv spin = wmat_project(contacts->axes, wv_sub(v[1].angular, v[0].angular)),
       turning = contacts->turning_impulse;
    turning.x = clamp(minus(turning.x, contacts->twist_mass, spin.x), neg(twist_cap), twist_cap);
    wv torque = wv_scale(contacts->axes.x, sub(turning.x, contacts->turning_impulse.x));
    if (contacts->rolls) {
        turning = solve_across(turning, spin, contacts->roll_mass, contacts->least_roll_mass,
                               mul(contacts->rolling_resistance, pressure));
        torque =
            wv_add(torque, across(&contacts->axes, wv_sub(turning, contacts->turning_impulse)));
    }
    contacts->turning_impulse = turning;
    v[0].angular = wv_sub(v[0].angular, ws_apply(contacts->bodies[0].angular, torque));
    v[1].angular = wv_add(v[1].angular, ws_apply(contacts->bodies[1].angular, torque));

    wv slip = wmat_project(contacts->axes, relative_velocity(v, contacts->center));
    wv sliding = solve_across(contacts->friction_impulse, slip, contacts->slide_mass,
                              contacts->least_slide_mass, mul(contacts->friction, pressure));
    wv linear = across(&contacts->axes, wv_sub(sliding, contacts->friction_impulse));
    exchange(v, contacts->bodies, linear, cross(contacts->center[0], linear),
             cross(contacts->center[1], linear));
    contacts->friction_impulse = sliding;
    return pressure;
}

SN_INLINE void solve_contact(const sn_sweep *sweep, wide_contacts *contacts, uint32_t count,
                             bool relax) {
    if (relax) track_separations(sweep, contacts, count);
    lane_velocity v[2] = {gather_velocity(sweep, &contacts->sides[0]),
                          gather_velocity(sweep, &contacts->sides[1])};
    wm bounced = solve_points(sweep, contacts, v, count, relax);
    if (contacts->idle) return;
    /* Friction is left to the relax pass: answering the speeds that push overlap out would feed
     * energy into a pile. */
    if (relax) {
        wf pressure = solve_friction(contacts, v, count);
        contacts->total = add(contacts->total, pressure);
        contacts->idle = !any_above_zero(pressure);
    }
    EACH_SIDE (side) scatter_velocity(sweep, &contacts->sides[side], v[side]);
    if (!relax || !any(bounced)) return;
    /* A bounce is over, and must not warm start the next substep. */
    for (uint32_t i = 0; i < count; i++)
        contacts->points[i].impulse = pick(bounced, zero(), contacts->points[i].impulse);
    contacts->friction_impulse = wv_pick(bounced, wv_zero(), contacts->friction_impulse);
    contacts->turning_impulse = wv_pick(bounced, wv_zero(), contacts->turning_impulse);
}

/* A constant count lets the compiler unroll the points. */
SN_INLINE void sweep_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end, bool relax) {
    for (uint32_t i = begin; i < end; i++) {
        wide_contacts *contacts = contacts_at(sweep, i);
        switch (contacts->count) {
        case 1: solve_contact(sweep, contacts, 1, relax); break;
        case 2: solve_contact(sweep, contacts, 2, relax); break;
        case 3: solve_contact(sweep, contacts, 3, relax); break;
        default: solve_contact(sweep, contacts, 4, relax); break;
        }
    }
}

static void solve_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    sweep_contacts(sweep, begin, end, false);
}

static void relax_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    sweep_contacts(sweep, begin, end, true);
}

static void store_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        const wide_contacts *contacts = contacts_at(sweep, i);
        if (i + 1 < end) prefetch_contacts(sweep, i + 1, offsetof(sn_contact_data, loads));
        sn_contact_data *data[LANES];
        uint32_t used = contacts_in(sweep, i, data).count;
        contact_results results;
        for (uint32_t p = 0; p < contacts->count; p++)
            results.loads[p] = contacts->points[p].impulse;
        results.friction = across(&contacts->axes, contacts->friction_impulse);
        results.turning = wmat_apply(contacts->axes, contacts->turning_impulse);
        results.total = contacts->total;
        results.approach_speed = contacts->approach_speed;
        store_contact(&results, contacts->count, data, 0, ~0u << used, sweep->tick);
    }
}
