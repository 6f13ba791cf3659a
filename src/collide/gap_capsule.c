/* A capsule against a box or a cylinder. The square of a point's distance from either is convex and
 * has a plain slope, so Newton's method finds its least along the capsule's core in a few steps. */
#include "collide/gap.h"
#include "math/precise.h"

enum { MAX_STEPS = 32 };

/* As a share of the capsule's radius. A core that is nearer has no direction to be trusted. */
#define LEAST_CLEARANCE 0.05

/* A point outside a solid, in that solid's frame. */
typedef struct {
    sn_point outside; /* from the nearest point of the solid */
    double rate;      /* of dot(outside, axis) as the point moves along the axis */
} sample;

SN_INLINE double within(double x, double half) {
    double below = x < half ? x : half;
    return below > -half ? below : -half;
}

SN_INLINE double beyond(double x, double half) { return x - within(x, half); }
SN_INLINE double rate_if(double outside, double along) { return outside != 0 ? along * along : 0; }

SN_INLINE sample sample_box(sn_vec3 half, sn_point at, sn_point axis) {
    sn_point out = d3(beyond(at.x, half.x), beyond(at.y, half.y), beyond(at.z, half.z));
    return (sample){out, rate_if(out.x, axis.x) + rate_if(out.y, axis.y) + rate_if(out.z, axis.z)};
}

SN_INLINE sample sample_cylinder(sn_vec3 half, sn_point at, sn_point axis) {
    double height = beyond(at.y, half.y), squared = at.x * at.x + at.z * at.z;
    sample s = {d3(0, height, 0), rate_if(height, axis.y)};
    if (squared <= (double)half.x * half.x) return s;
    /* Motion round the cylinder is partly followed by the nearest point. */
    double inside = half.x / sqrt(squared), round = at.x * axis.z - at.z * axis.x;
    s.outside.x = at.x * (1 - inside);
    s.outside.z = at.z * (1 - inside);
    s.rate += axis.x * axis.x + axis.z * axis.z - inside * round * round / squared;
    return s;
}

bool sn_gap_from_capsule(const sn_solid *a, const sn_solid *b, sn_gap *gap) {
    sn_point center = d3_from(mat3_apply_transposed(b->axes, v3_sub(a->center, b->center)));
    sn_point axis = d3_from(mat3_apply_transposed(b->axes, a->axes.y));
    const double half = a->half.y, clearance = LEAST_CLEARANCE * a->rounding;
    double t = within(-d3_dot(center, axis), half), lower = -INFINITY, upper = INFINITY;
    for (int step = 0; step < MAX_STEPS; step++) {
        sn_point at = d3_add_scaled(center, axis, t);
        sample s = b->kind == SN_SOLID_BOX ? sample_box(b->half, at, axis)
                                           : sample_cylinder(b->half, at, axis);
        double squared = d3_dot(s.outside, s.outside), slope = d3_dot(s.outside, axis);
        if (!(squared > clearance * clearance)) return false;
        if (slope * slope <= 1e-14 * squared || (slope < 0 ? t >= half : t <= -half)) {
            double distance = sqrt(squared);
            sn_vec3 normal = mat3_apply(b->axes, d3_round(d3_scale(s.outside, -1 / distance)));
            sn_vec3 on_core = v3_add_scaled(a->center, a->axes.y, (float)t);
            *gap = (sn_gap){normal, (float)distance - a->rounding,
                            v3_add_scaled(on_core, normal, a->rounding), true, 0};
            return true;
        }
        *(slope < 0 ? &lower : &upper) = t;
        t = within(t - slope / s.rate, half);
        if (!(t > lower && t < upper)) t = within(0.5 * (lower + upper), half);
    }
    return false;
}
