#include "catenary.h"

typedef struct {
    double across, up;
    double rise_rate; /* of `up` with the lift */
} reach;

static reach reach_of(double pull, double lift, uint32_t links) {
    reach sum = {0, 0, 0};
    for (uint32_t i = 0; i < links; i++) {
        double vertical = lift + i, scale = 1 / sqrt(pull * pull + vertical * vertical);
        sum.across += pull * scale;
        sum.up += vertical * scale;
        sum.rise_rate += pull * scale * pull * scale * scale;
    }
    return sum;
}

/* Sets the lift at which the links rise by `rise`: Newton's method, kept inside a bracket. */
static reach fit_lift(sn_catenary *curve, double rise, uint32_t links) {
    double upper = links + 1e6 * curve->pull, lower = -upper;
    reach found = {0, 0, 0};
    curve->lift = bounded(curve->lift, lower, upper);
    for (int round = 0; round < 200; round++) {
        found = reach_of(curve->pull, curve->lift, links);
        double excess = found.up - rise;
        if (fabs(excess) < 1e-12 * links) break;
        *(excess > 0 ? &upper : &lower) = curve->lift;
        double next = curve->lift - excess / found.rise_rate;
        if (!(next > lower && next < upper)) next = (lower + upper) / 2;
        if (next == curve->lift) break;
        curve->lift = next;
    }
    return found;
}

/* At a given rise, a harder pull reaches further. */
static void fit_pull(sn_catenary *curve, double run, double rise, uint32_t links) {
    double lower = 1e-4, upper = 1e5 * links;
    for (int round = 0; round < 44; round++) {
        curve->pull = sqrt(lower * upper);
        *(fit_lift(curve, rise, links).across > run ? &upper : &lower) = curve->pull;
    }
}

static vec hanging_direction(const sn_catenary *curve, uint32_t link) {
    return unit_or(along(times(curve->across, curve->pull), curve->up, curve->lift + link),
                   curve->across);
}

/* When one end is almost over the other, the links at the bottom are propped apart rather than
 * pulled, and no pull fits. So the two lowest links always close the gap, as a triangle. */
static void close_at_fold(sn_catenary *curve, vec span, uint32_t links) {
    curve->fold = (uint32_t)bounded(floor(-curve->lift), 0, links - 2);
    vec gap = span;
    for (uint32_t i = 0; i < links; i++)
        if (i != curve->fold && i != curve->fold + 1) gap = minus(gap, hanging_direction(curve, i));
    vec base = unit_or(gap, curve->across);
    vec side = cross(cross(curve->across, curve->up), base);
    double half = smaller(norm(gap) / 2, 1), height = sqrt(1 - half * half);
    if (dot(side, hanging_direction(curve, curve->fold)) < 0) height = -height;
    curve->folded[0] = along(times(base, half), side, height);
    curve->folded[1] = along(times(base, half), side, -height);
}

sn_catenary sn_catenary_solve(vec span, vec up, uint32_t links) {
    double rise = dot(span, up);
    vec level = along(span, up, -rise), any = turned(aimed(no_turn(), up), (vec){0, 0, 1});
    vec across = norm(level) > 1e-7 * links ? level : cross(up, any);
    sn_catenary curve = {.across = unit_or(across, any), .up = up, .lift = -0.5 * links};
    if (norm(span) < links * (1 - 1e-9)) {
        fit_pull(&curve, norm(level), rise, links);
    } else { /* taut: a tension beside which the links weigh nothing */
        curve.pull = norm(level) * 1e18;
        curve.lift = rise * 1e18;
    }
    close_at_fold(&curve, span, links);
    return curve;
}

vec sn_catenary_direction(const sn_catenary *curve, uint32_t link) {
    if (link == curve->fold || link == curve->fold + 1) return curve->folded[link - curve->fold];
    return hanging_direction(curve, link);
}
