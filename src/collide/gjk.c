/* The distance between two cores (Gilbert, Johnson and Keerthi). */
#include "collide/gjk.h"

enum { MAX_ROUNDS = 40 };

sn_difference sn_furthest_difference(const sn_solid *a, const sn_solid *b, sn_point direction) {
    sn_vec3 towards = d3_round(direction), on_a = sn_solid_support(a, towards);
    sn_point on_b = point_add(d3_from(b->center), sn_solid_support(b, v3_neg(towards)));
    return (sn_difference){d3_sub(point_add(d3_from(a->center), on_a), on_b), on_a};
}

static sn_point reduce_segment(sn_simplex *s) {
    sn_point from = s->points[0].at, edge = d3_sub(s->points[1].at, from);
    double along = -d3_dot(from, edge), squared = d3_dot(edge, edge);
    if (along <= 0 || along >= squared) {
        if (along > 0) s->points[0] = s->points[1];
        s->count = 1;
        s->weights[0] = 1;
        return s->points[0].at;
    }
    s->weights[1] = along / squared;
    s->weights[0] = 1 - s->weights[1];
    return d3_sub(from, d3_scale(edge, -s->weights[1]));
}

static sn_point reduce_triangle(sn_simplex *s);

/* The origin is beyond the sides that are opposite corners of no weight: takes the nearest. */
static sn_point reduce_to_side(sn_simplex *s, sn_point (*reduce_side)(sn_simplex *)) {
    sn_simplex whole = *s;
    sn_point nearest = whole.points[0].at;
    double least = INFINITY;
    s->count = 1;
    s->weights[0] = 1;
    for (uint32_t skipped = 0; skipped < whole.count; skipped++) {
        if (whole.weights[skipped] > 0) continue;
        sn_simplex side = whole;
        side.points[skipped] = whole.points[--side.count];
        sn_point point = reduce_side(&side);
        if (!(d3_dot(point, point) < least)) continue;
        least = d3_dot(point, point);
        nearest = point;
        *s = side;
    }
    return nearest;
}

static sn_point reduce_triangle(sn_simplex *s) {
    sn_point a = s->points[0].at, b = s->points[1].at, c = s->points[2].at;
    sn_point normal = doubled_area(a, b, c);
    double squared = d3_dot(normal, normal), scale = squared > 1e-60 ? 1 / squared : 0;
    s->weights[0] = d3_dot(d3_cross(b, c), normal) * scale;
    s->weights[1] = d3_dot(d3_cross(c, a), normal) * scale;
    s->weights[2] = d3_dot(d3_cross(a, b), normal) * scale;
    if (s->weights[0] > 0 && s->weights[1] > 0 && s->weights[2] > 0)
        return d3_scale(normal, d3_dot(normal, a) * scale);
    return reduce_to_side(s, reduce_segment);
}

static sn_point reduce_tetrahedron(sn_simplex *s) {
    sn_point a = s->points[0].at, b = s->points[1].at, c = s->points[2].at, d = s->points[3].at;
    sn_point ab = d3_cross(a, b), cd = d3_cross(c, d);
    double parts[4] = {d3_dot(b, cd), -d3_dot(a, cd), d3_dot(d, ab), -d3_dot(c, ab)};
    double volume = parts[0] + parts[1] + parts[2] + parts[3];
    bool flat = volume * volume <= 1e-26 * d3_dot(a, a) * d3_dot(b, b) * d3_dot(c, c);
    bool inside = true;
    for (int i = 0; i < 4; i++) {
        s->weights[i] = flat ? 0 : parts[i] / volume;
        inside = inside && s->weights[i] > 0;
    }
    return inside ? (sn_point){0, 0, 0} : reduce_to_side(s, reduce_triangle);
}

sn_point sn_simplex_reduce(sn_simplex *simplex) {
    if (simplex->count == 2) return reduce_segment(simplex);
    return simplex->count == 3 ? reduce_triangle(simplex) : reduce_tetrahedron(simplex);
}

sn_vec3 sn_simplex_point_on_a(const sn_simplex *simplex, const sn_solid *a) {
    sn_vec3 sum = v3_zero();
    for (uint32_t i = 0; i < simplex->count; i++)
        sum = v3_add_scaled(sum, simplex->points[i].on_a, (float)simplex->weights[i]);
    return v3_add(a->center, sum);
}

sn_core_gap sn_gjk(const sn_solid *a, const sn_solid *b, float limit) {
    double tolerance = 3e-7 * search_scale(a, b) + 1e-20;
    sn_vec3 start = v3_unit_or(v3_sub(b->center, a->center), v3(0, -1, 0));
    sn_simplex simplex = {.points = {sn_furthest_difference(a, b, d3_from(start))}, {1}, 1};
    sn_point nearest = simplex.points[0].at;
    /* Near a curve the direction swings about, so keep the one that parts the two furthest. */
    sn_point best = d3_from(start);
    double lower = -d3_dot(nearest, best), upper = sqrt(d3_dot(nearest, nearest));
    for (int round = 0; round < MAX_ROUNDS && lower <= limit; round++) {
        if (upper <= tolerance) return sn_epa(a, b, &simplex);
        sn_point direction = d3_scale(nearest, -1 / upper);
        sn_difference next = sn_furthest_difference(a, b, direction);
        double parted = -d3_dot(next.at, direction);
        bool done = upper - parted <= tolerance;
        if (parted > lower || done) {
            lower = parted;
            best = direction;
        }
        if (done) break;
        simplex.points[simplex.count++] = next;
        nearest = sn_simplex_reduce(&simplex);
        double before = upper;
        upper = sqrt(d3_dot(nearest, nearest));
        if (!(upper < before)) break;
    }
    /* Stalled without proof that the two are apart. */
    if (lower < -tolerance && lower <= limit) return sn_epa(a, b, &simplex);
    return (sn_core_gap){d3_round(best), (float)lower, sn_simplex_point_on_a(&simplex, a)};
}
