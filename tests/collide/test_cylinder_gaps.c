/* The gap between a cylinder and a box, found from the box's features. */
#include "collide/gap.h"
#include "support/check.h"

/* At random; or square to the box, as a wheel is to its track, exactly or within some angle. */
static sn_quat any_attitude(uint64_t *seed, int i) {
    static const float tilts[] = {0, 1e-6f, 1e-4f, 1e-2f};
    if (i % 3 == 0) return random_rotation(seed);
    sn_quat spin = sn_quat_from_rotation(v3(0, random_between(seed, -3, 3), 0));
    sn_quat lie = sn_quat_from_rotation(v3(i % 3 == 1 ? 1.57079633f : 0, 0, 0));
    return quat_mul(sn_quat_from_rotation(random_vector(seed, tilts[i / 3 % 4])),
                    i / 12 % 2 ? quat_mul(spin, lie) : lie);
}

static float any_size(uint64_t *seed) { return 0.02f * powf(30, random_between(seed, 0, 1)); }

/* The box is at the origin, and the cylinder about `distance` from it. */
static void place_pair(uint64_t *seed, int i, float distance, sn_solid *a, sn_solid *b) {
    sn_form cylinder = {.type = SN_CYLINDER}, box = {.type = SN_BOX};
    cylinder.radius = any_size(seed);
    cylinder.half_height = any_size(seed);
    box.half_extents.x = any_size(seed);
    box.half_extents.y = any_size(seed);
    box.half_extents.z = any_size(seed);
    solid_place(b, &box, (sn_frame){v3_zero(), quat_identity()});
    solid_place(a, &cylinder, (sn_frame){v3_zero(), any_attitude(seed, i)});
    sn_vec3 way = v3_unit_or(random_vector(seed, 1), v3(0, 1, 0));
    a->center = v3_scale(way, 1.05f * (a->outer_radius + b->outer_radius));
    sn_gap gap;
    sn_gap_by_search(a, b, INFINITY, &gap);
    a->center = v3_add_scaled(a->center, gap.normal, gap.distance - distance);
}

static float outside_cylinder(const sn_solid *a, sn_vec3 point) {
    sn_vec3 arm = v3_sub(point, a->center);
    return sn_max(fabsf(v3_dot(arm, a->axes.y)) - a->half.y,
                  v3_length(square_to(arm, a->axes.y)) - a->half.x);
}

static float outside_box(const sn_solid *b, sn_vec3 point) {
    sn_vec3 beyond = v3_sub(v3_abs(point), b->half);
    return sn_max(beyond.x, sn_max(beyond.y, beyond.z));
}

/* A plane that parts the two by d, and a point of each that are d apart, prove that d is the gap.
 * An overlap has no such proof, so it is held against the general search. */
static void gaps_are_exact(void **state) {
    (void)state;
    static const float distances[] = {0.05f, 1e-3f, 0, -1e-4f, -2e-3f};
    uint64_t seed = 1;
    int count = case_count(6000), missed[5] = {0};
    for (int i = 0; i < count; i++) {
        sn_solid a, b;
        sn_gap gap, searched;
        place_pair(&seed, i, distances[i % 5], &a, &b);
        if (!sn_gap_from_cylinder(&a, &b, &gap)) {
            missed[i % 5]++;
            continue;
        }
        assert_near(v3_length(gap.normal), 1, 1e-6);
        assert_near(gap_along(&a, &b, gap.normal), gap.distance, 2e-6);
        assert_near(outside_cylinder(&a, gap.point), 0, 2e-6);
        assert_near(outside_box(&b, v3_add_scaled(gap.point, gap.normal, gap.distance)), 0, 2e-6);
        sn_gap_by_search(&a, &b, INFINITY, &searched);
        assert_at_least(gap.distance, gap_along(&a, &b, searched.normal) - 2e-6f);
    }
    /* Only overlaps are meant to be left to the search. */
    for (int k = 0; k < 5; k++)
        assert_at_most(5.0 * missed[k] / count, distances[k] > 0 ? 0.01 : 0.5);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gaps_are_exact)};
    return RUN_TESTS(tests, argc, argv);
}
