/* How a free body moves in one substep, in lanes. */
#pragma once

#include "model/model.h"
#include "simd/rows.h"
#include "simd/spatial.h"

/* A principal frame. Only the way moved since the step began is kept, so floats are enough. */
typedef struct {
    wv moved;
    wq q;
} lane_pose;

SN_INLINE lane_pose pose_after(lane_pose pose, lane_velocity v, wf h) {
    wq turn = wq_from_rotation(wv_scale(v.angular, h));
    return (lane_pose){wv_plus(pose.moved, v.linear, h), wq_normalize(wq_mul(turn, pose.q))};
}

typedef struct {
    wf mass, gravity_scale, damping[2];
    wv moments, force, torque;
} body_inputs;

SN_INLINE wv acceleration_of(const body_inputs *inputs, sn_vec3 gravity) {
    wv fall =
        wv_scale(vec(splat(gravity.x), splat(gravity.y), splat(gravity.z)), inputs->gravity_scale);
    return wv_plus(fall, inputs->force, inverse(inputs->mass));
}

/* The share of its speed that a body keeps through one substep of damping. */
SN_INLINE wf kept_by_damping(wf damping, wf h) { return inverse(plus(one(), damping, h)); }

/* The change of `spin`, in principal axes, that Euler's equations give in one substep. They are
 * split into a symmetric sequence of shears, which needs no solve and does not drift, and then
 * scaled back to exactly the old energy. */
SN_INLINE wv gyroscopic_change(wv spin, wv moments, wv inverse_moments, wf h) {
    wv unevenness =
        vec(sub(moments.y, moments.z), sub(moments.z, moments.x), sub(moments.x, moments.y));
    wv gain = wv_scale(wv_mul(unevenness, inverse_moments), h);
    /* The shears are stable up to two radians of precession; stay at 1.5. */
    wv precession = wv_mul(wv_mul(spin, spin),
                           vec(mul(gain.y, gain.z), mul(gain.z, gain.x), mul(gain.x, gain.y)));
    wf excess = maximum(one(), times(wv_largest(precession), 1 / 2.25));
    if (any(less(one(), excess))) gain = wv_scale(gain, inverse(root(excess)));

    wv s = spin, half = wv_scale(gain, splat(0.5));
    s.x = plus(s.x, half.x, mul(s.y, s.z));
    s.y = plus(s.y, half.y, mul(s.z, s.x));
    s.z = plus(s.z, gain.z, mul(s.x, s.y));
    s.y = plus(s.y, half.y, mul(s.z, s.x));
    s.x = plus(s.x, half.x, mul(s.y, s.z));
    wf before = dot(wv_mul(moments, spin), spin), after = dot(wv_mul(moments, s), s);
    wf scale =
        pick(less(splat(1e-30), after), root(quot(before, maximum(after, splat(1e-30)))), one());
    return wv_sub(wv_scale(s, scale), spin);
}

/* A load too large to be real is dropped, so that it cannot poison the next step. */
SN_INLINE wf sane_load(wf load) { return as_result(only(less(absolute(load), splat(1e30)), load)); }
SN_INLINE wv sane_loads(wv loads) {
    return vec(sane_load(loads.x), sane_load(loads.y), sane_load(loads.z));
}

/* The load to start the next step from, when this one counts for `weight`: see sn_tick.load_weight.
 */
SN_INLINE wf blend_load(wf old, wf load, float weight) {
    return as_result(plus(old, sub(load, old), splat(weight)));
}
SN_INLINE wv blend_loads(wv old, wv loads, float weight) {
    return vec(blend_load(old.x, loads.x, weight), blend_load(old.y, loads.y, weight),
               blend_load(old.z, loads.z, weight));
}
