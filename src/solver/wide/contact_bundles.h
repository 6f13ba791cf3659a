/* A bundle of contacts for the wide sweep: how it is loaded, kept up with its bodies, and stored.
 */
#pragma once

#include "solver/rows/contact_rows.h"
#include "solver/rows/levers.h"
#include "solver/rows/restitution.h"
#include "solver/wide/controls.h"
#include "solver/wide/entries.h"

/* Rows are made again in each substep once they are off by this share: see staleness_of. */
#define STALE_ROWS 0.1

typedef struct {
    wv arms[2]; /* lever x normal */
    wf impulse, mass;
    wf mobility[SN_MANIFOLD_POINTS];
    wf separation, first_separation;
    wf share; /* see contact_rows */
} wide_point;

typedef struct {
    bundle_side sides[2];
    uint32_t count;
    bool bounces, rolls, carried; /* in any lane */
    bool idle;                    /* no lane has any impulse */
    unsigned turning;             /* a bit for each lane whose rows follow its bodies */
    unsigned unsettled;           /* the same for those that need tightening */
    unsigned carriers[2];         /* see find_carriers */
    wide_controls *controls;      /* NULL unless some lane has one */
    body_mobility bodies[2];
    wmat axes;
    wv center[2], twist_axes[2];
    wf friction, twist_arm, twist_mass;
    wv friction_impulse, turning_impulse; /* along the axes */
    wv slide_mass;                        /* yy, zz, yz */
    wf least_slide_mass;
    wf total;
    wf push_rate; /* out of overlap */

    /* These are seldom read. */
    wf rolling_resistance, least_roll_mass;
    wv roll_mass;
    wv arc_slip; /* see follow_arcs */
    wf absorbed; /* the energy that the points have taken in this substep, if any lane bounces */
    wf restitution, pull, approach_speed;
    wide_point points[]; /* then their rebounds and the controls, if the tick has such */
} wide_contacts;

SN_INLINE rebound *rebounds_of(wide_contacts *contacts) {
    return (rebound *)(contacts->points + contacts->count);
}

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

/* The speed that an impulse gives the two centres along itself, times its length. `unlocked` is
 * that for bodies without linear locks, and is kept for them. */
SN_INLINE wf locked_linear_response(const wide_contacts *contacts, wv impulse, wf unlocked) {
    wf response = zero();
    unsigned lanes = 0;
    EACH_SIDE (side) {
        const bundle_side *own = &contacts->sides[side];
        response =
            plus(response, dot(impulse, without_held(own, impulse)), contacts->bodies[side].linear);
        lanes |= (unsigned)own->held[0] | own->held[1] | own->held[2];
    }
    return pick(lanes_in(lanes), response, unlocked);
}

/* Inverts a mobility across the two tangents. `least` is a bound on its smaller mass. Where locks
 * leave only one direction, its mass is used for both. */
SN_INLINE wv tangent_mass(ws mobility, const wmat *axes, const pair_locks *locks, bool angular,
                          wf *least) {
    wv along_y = ws_apply(mobility, axes->y);
    wf yy = dot(axes->y, along_y), yz = dot(axes->z, along_y),
       zz = dot(axes->z, ws_apply(mobility, axes->z));
    if (locks) {
        wf sum = filled_row(locks, angular, add(yy, zz)), per_sum = inverse(sum);
        wf weaker = minus(mul(yy, mul(zz, per_sum)), yz, mul(yz, per_sum));
        wm narrow = is_immobile(locks, angular, weaker);
        yy = pick(narrow, sum, yy);
        zz = pick(narrow, sum, zz);
        yz = pick(narrow, zero(), yz);
    }
    *least = inverse(add(maximum(yy, zz), absolute(yz)));
    wv unit = wv_scale(vec(zz, yy, neg(yz)), *least);
    return wv_scale(unit,
                    quot(*least, maximum(minus(mul(unit.x, unit.y), unit.z, unit.z), splat(1e-6))));
}

SN_INLINE wv across(const wmat *axes, wv impulse) {
    return wv_plus(wv_scale(axes->y, impulse.y), axes->z, impulse.z);
}

/* Twisting friction is made of forces at the points. Their torque lies along the normal only while
 * the points lie level, and it never has a part along a line of points. A torque along the normal
 * itself would spin a tilted needle about its length. Other bodies keep the normal, which
 * does not go stale as a fast wheel sways. */
SN_INLINE wv twist_axis(const contact_rows *rows, uint32_t side, ws mobility) {
    wv normal = rows->axes.x, tilt = wv_zero();
    wf spread = zero();
    for (uint32_t i = 0; i < rows->count; i++) {
        wv arm = wv_only(rows->present[i], wv_sub(rows->levers[i][side], rows->center[side]));
        tilt = wv_plus(tilt, arm, dot(arm, normal));
        spread = add(spread, dot(arm, arm));
    }
    wv axis = wv_minus(normal, tilt, only(less(splat(1e-12), spread), inverse(not_tiny(spread))));
    wm matters = less(dot(axis, ws_apply(mobility, axis)),
                      times(dot(normal, ws_apply(mobility, normal)), 0.99));
    return wv_pick(matters, axis, normal);
}

/* A point that locks keep from moving either body is left out. */
SN_INLINE void drop_immobile_points(wide_contacts *contacts, contact_rows *rows,
                                    const pair_locks *locks) {
    for (uint32_t i = 0; i < contacts->count; i++) {
        wide_point *point = &contacts->points[i];
        wm immobile = is_immobile(locks, false, point->mobility[i]);
        rows->present[i] = but_not(rows->present[i], immobile);
        point->mass = pick(immobile, zero(), point->mass);
        point->mobility[i] = pick(immobile, zero(), point->mobility[i]);
    }
}

SN_INLINE void make_rows_with(wide_contacts *contacts, contact_rows *rows,
                              const pair_locks *locks) {
    wv normal = rows->axes.x;
    wf linear = add(contacts->bodies[0].linear, contacts->bodies[1].linear), twist = zero();
    if (locks) linear = locked_linear_response(contacts, normal, linear);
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
    }
    for (uint32_t i = 0; i < rows->count; i++)
        contacts->points[i].mass = only(rows->present[i], inverse(contacts->points[i].mobility[i]));
    if (locks) drop_immobile_points(contacts, rows, locks);
    EACH_SIDE (side) {
        wv axis = rows->count > 1 && !contacts->sides[side].fixed
                      ? twist_axis(rows, side, contacts->bodies[side].angular)
                      : normal;
        contacts->center[side] = rows->center[side];
        contacts->twist_axes[side] = axis;
        twist = add(twist, dot(axis, ws_apply(contacts->bodies[side].angular, axis)));
    }
    if (locks) twist = filled_row(locks, true, twist);
    contacts->twist_mass = inverse(not_tiny(twist));
    contacts->slide_mass = tangent_mass(point_mobility(contacts->bodies, rows->center, locks),
                                        &rows->axes, locks, false, &contacts->least_slide_mass);
    if (contacts->rolls)
        contacts->roll_mass =
            tangent_mass(ws_add(contacts->bodies[0].angular, contacts->bodies[1].angular),
                         &rows->axes, locks, true, &contacts->least_roll_mass);
}

static void make_locked_rows(const sn_sweep *sweep, wide_contacts *contacts, contact_rows *rows) {
    pair_locks locks;
    find_pair_locks(sweep, contacts->sides, contacts->bodies, rows->center, &locks);
    make_rows_with(contacts, rows, &locks);
}

/* Makes the rows for these levers and the bundle's inertias. */
SN_INLINE void make_rows(const sn_sweep *sweep, wide_contacts *contacts, contact_rows *rows) {
    if (contacts->sides[0].locked)
        make_locked_rows(sweep, contacts, rows);
    else
        make_rows_with(contacts, rows, NULL);
}

/* A wide contact cannot hold more than its push-out speed, over its give, times its mass. A larger
 * load is left from an impact or from a direct block, and to start from it would throw a light
 * body. The further over it is, the less of it is kept, since the contacts that balanced it are cut
 * down too, by other shares. */
SN_INLINE void limit_warm_start(wide_contacts *contacts, contact_rows *rows, const sn_tick *tick) {
    wf load = zero(), most = zero();
    for (uint32_t i = 0; i < rows->count; i++) {
        load = add(load, rows->impulses[i]);
        most = add(most, contacts->points[i].mass);
    }
    most = times(most, 2 * PUSH_OUT_SPEED / (1 - tick->contact_scale));
    wm over = less(most, load);
    if (!any(over)) return;
    wf share = pick(over, square(quot(most, not_tiny(load))), one());
    for (uint32_t i = 0; i < rows->count; i++) rows->impulses[i] = mul(rows->impulses[i], share);
    contacts->friction_impulse = wv_scale(contacts->friction_impulse, share);
    contacts->turning_impulse = wv_scale(contacts->turning_impulse, share);
}

/* Returns the sum of the points' impulses. */
SN_INLINE wf start_points(wide_contacts *contacts, const contact_rows *rows,
                          const lane_velocity v[2]) {
    wf closing = dot(rows->axes.x, wv_sub(v[1].linear, v[0].linear)), pressure = zero();
    contacts->approach_speed = zero();
    for (uint32_t i = 0; i < rows->count; i++) {
        wide_point *point = &contacts->points[i];
        point->impulse = rows->impulses[i];
        point->separation = point->first_separation = rows->separations[i];
        point->share = rows->shares[i];
        pressure = add(pressure, absolute(point->impulse));
        contacts->approach_speed = maximum(
            contacts->approach_speed, neg(point_speed(point, closing, v[0].angular, v[1].angular)));
    }
    return pressure;
}

SN_INLINE void note_carriers(const sn_sweep *sweep, wide_contacts *contacts,
                             const lane_velocity v[2], wf pressure) {
    wm carries[2];
    find_carriers((const wv[2]){v[0].angular, v[1].angular}, contacts->center, contacts->axes.x,
                  less(zero(), pressure), sweep->tick->h * sweep->tick->count, carries);
    EACH_SIDE (side) contacts->carriers[side] = lane_bits(carries[side]);
    contacts->turning = contacts->carriers[0] | contacts->carriers[1];
    contacts->carried = contacts->turning != 0;
}

SN_INLINE wf push_rate_of(const sn_sweep *sweep, sn_contact_data *const data[LANES]) {
    wf ease = one();
    if (may_ease(sweep)) {
        EACH_LANE (lane)
            put(&ease, lane, sn_ease_between(sweep->survey, sweep->model, data[lane]->bodies));
    }
    return times(ease, sweep->tick->contact_rate);
}

static void add_controls(const sn_sweep *sweep, wide_contacts *contacts, contact_rows *rows,
                         sn_contact_data *const data[LANES]) {
    contacts->controls =
        (wide_controls *)(rebounds_of(contacts) + (sweep->tick->bounces ? contacts->count : 0));
    load_wide_controls(contacts->controls, rows, sweep->model, data, sweep->tick);
    EACH_SIDE (side)
        contacts->bodies[side] =
            mobility_if(contacts->controls->moves[side], contacts->bodies[side]);
}

static void load_contacts(const sn_sweep *sweep, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        wide_contacts *contacts = contacts_at(sweep, i);
        if (i + 1 < end) prefetch_contacts(sweep, i + 1, 0);
        sn_contact_data *data[LANES];
        load_sides(contacts_in(sweep, i, data), contacts->sides);
        load_mobilities(sweep, contacts->sides, contacts->bodies);
        contact_rows rows;
        load_contact(&rows, data, 0, 0, sweep->tick);
        lane_velocity v[2];
        EACH_SIDE (side) v[side] = gather_velocity(sweep, &contacts->sides[side]);
        wm rolls = less(zero(), rows.rolling_resistance);
        contacts->count = rows.count;
        contacts->controls = NULL;
        if (any_controlled(data, sweep->tick)) {
            /* A copy, so that the rows of other bundles can stay in registers. */
            contact_rows aligned = rows;
            add_controls(sweep, contacts, &aligned, data);
            rows = aligned;
        }
        contacts->axes = rows.axes;
        contacts->friction = rows.friction;
        contacts->rolling_resistance = rows.rolling_resistance;
        contacts->friction_impulse = rows.friction_impulse;
        contacts->turning_impulse = rows.turning_impulse;
        contacts->twist_arm = rows.twist_arm;
        contacts->total = zero();
        contacts->push_rate = push_rate_of(sweep, data);
        contacts->rolls = any(rolls);
        make_rows(sweep, contacts, &rows);
        for (uint32_t p = 0; p < rows.count && contacts->sides[0].locked; p++)
            rows.impulses[p] = only(rows.present[p], rows.impulses[p]);
        limit_warm_start(contacts, &rows, sweep->tick);
        wf pressure = start_points(contacts, &rows, v);
        note_carriers(sweep, contacts, v, pressure);
        contacts->idle = !any_above_zero(add(pressure, add(wv_largest(contacts->friction_impulse),
                                                           wv_largest(contacts->turning_impulse))));
        contacts->bounces = any(less(zero(), rows.restitution));
        if (!contacts->bounces) continue;
        contacts->restitution = rows.restitution;
        contacts->pull = gravity_pull(sweep->model, data, sweep->tick);
    }
}

/* A carried point went along an arc in the last substep, so its mean speed was not the one that it
 * has now. Friction must stop the mean, or a rider would creep. Its impulse goes round with the
 * carrier, as the strain that bears it does. */
SN_INLINE void follow_arcs(const sn_sweep *sweep, wide_contacts *contacts) {
    wv spins[2], falls[2];
    EACH_SIDE (side) {
        spins[side] = wv_only(lanes_in(contacts->carriers[side]),
                              gather_velocity(sweep, &contacts->sides[side]).angular);
        falls[side] = centripetal(spins[side], contacts->center[side]);
    }
    double h = sweep->tick->h;
    contacts->arc_slip =
        wmat_project(contacts->axes, wv_scale(wv_sub(falls[0], falls[1]), splat(0.5 * h)));
    wm first = less(dot(falls[1], falls[1]), dot(falls[0], falls[0]));
    wf angle = times(dot(wv_pick(first, spins[0], spins[1]), contacts->axes.x), h);
    wv old = contacts->friction_impulse;
    wf kept = inverse(plus(one(), angle, times(angle, 0.5)));
    contacts->friction_impulse =
        wv_scale(vec(old.x, minus(old.y, angle, old.z), plus(old.z, angle, old.y)), kept);
}

/* Turns one side's levers from where the step began, and adds to each separation what that side's
 * rotation has done to it. */
SN_INLINE void turn_levers(const sn_sweep *sweep, const wide_contacts *contacts, uint32_t side,
                           contact_rows *rows) {
    lane_rows at = ROWS_OF(sweep->swings, &contacts->sides[side]);
    wf columns[8];
    gather8(at.of, 0, columns);
    wq swing = quat_at(columns);
    wv normal = contacts->axes.x, unswung = vec_at(columns + 4);
    wf girth = columns[7];
    if (contacts->carriers[side]) {
        wm carries = lanes_in(contacts->carriers[side]);
        wq whole = wq_from_rotation(gather_side(sweep->travels, &contacts->sides[side]).angular);
        swing = wq_pick(carries, whole, swing);
        unswung = wv_pick(carries, wv_zero(), unswung);
        girth = pick(carries, zero(), girth);
    }
    swing.v = wv_only(lanes_in(contacts->turning), swing.v);
    wv tilt = cross(normal, unswung);
    for (uint32_t i = 0; i < rows->count; i++) {
        wv *lever = &rows->levers[i][side];
        wv shift = shift_by(swing, turning_part(*lever, normal, girth, side));
        wf rise = add(dot(normal, shift), dot(tilt, *lever));
        rows->separations[i] =
            side ? add(rows->separations[i], rise) : sub(rows->separations[i], rise);
        *lever = wv_add(*lever, shift);
    }
}

/* Makes the rows of the lanes in `turning` for the bodies as they now lie. The other lanes' rows
 * come out as they were. `apart` is how far the centres have parted along the normal. */
static void turn_rows(const sn_sweep *sweep, uint32_t bundle, const wf *apart) {
    wide_contacts *contacts = contacts_at(sweep, bundle);
    wm turning = lanes_in(contacts->turning);
    sn_contact_data *data[LANES];
    contact_rows rows;
    contacts_in(sweep, bundle, data);
    rows.count = contacts->count;
    rows.axes = contacts->axes;
    load_points(&rows, data, 0);
    EACH_SIDE (side) {
        if (contacts->sides[side].fixed) continue;
        body_mobility now;
        gather_place(sweep, &contacts->sides[side], &now);
        if (contacts->controls) now = mobility_if(contacts->controls->moves[side], now);
        contacts->bodies[side].angular =
            ws_pick(turning, now.angular, contacts->bodies[side].angular);
        turn_levers(sweep, contacts, side, &rows);
    }
    for (uint32_t i = 0; i < rows.count; i++) {
        wide_point *point = &contacts->points[i];
        point->separation = pick(turning, add(rows.separations[i], *apart), point->separation);
        rows.present[i] = less(zero(), point->mass);
        rows.shares[i] = point->share;
    }
    find_center(&rows);
    make_rows(sweep, contacts, &rows);
    if (contacts->carried) follow_arcs(sweep, contacts);
}

/* Brings a bundle up to where its bodies have moved. While they have hardly turned, the rows stand,
 * and the separations follow the rows' own speeds. */
SN_INLINE void follow_bodies(const sn_sweep *sweep, uint32_t bundle, wide_contacts *contacts,
                             uint32_t count) {
    lane_velocity ways[2];
    wf staleness = zero();
    EACH_SIDE (side) {
        ways[side] = (lane_velocity){wv_zero(), wv_zero()};
        if (contacts->sides[side].fixed) continue;
        lane_rows at = ROWS_OF(sweep->travels, &contacts->sides[side]);
        wf columns[8];
        gather8(at.of, 0, columns);
        ways[side] = (lane_velocity){vec_at(columns), vec_at(columns + 4)};
        staleness = maximum(staleness, columns[3]);
    }
    wf apart = dot(contacts->axes.x, wv_sub(ways[1].linear, ways[0].linear));
    for (uint32_t i = 0; i < count; i++)
        contacts->points[i].separation =
            add(contacts->points[i].first_separation,
                point_speed(&contacts->points[i], apart, ways[0].angular, ways[1].angular));
    contacts->turning |= lane_bits(less(splat(STALE_ROWS * STALE_ROWS), staleness));
    if (contacts->turning) turn_rows(sweep, bundle, &apart);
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
        if (contacts->controls) store_wide_controls(contacts->controls, sweep->model, data, used);
    }
}
