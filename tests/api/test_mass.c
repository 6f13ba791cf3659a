/* Mass properties against closed forms and against sums over a grid. */
#include "support/check.h"
#include "support/things.h"
#include "world/world.h"

static sn_world *world;

static int set_up(void **state) {
    (void)state;
    world = sn_world_create(NULL);
    return !world;
}

static int tear_down(void **state) {
    (void)state;
    sn_status status = sn_world_status(world);
    if (status) print_error("%s\n", sn_world_error(world));
    sn_world_destroy(world);
    return status;
}

static void assert_vector(sn_vec3 v, sn_vec3 expected, double tolerance) {
    assert_near(v.x, expected.x, tolerance);
    assert_near(v.y, expected.y, tolerance);
    assert_near(v.z, expected.z, tolerance);
}

/* `share` is of the mass, the largest moment and a metre. */
static void assert_mass(sn_body body, sn_mass expected, double share) {
    sn_mass mass = read_info(world, body).mass;
    float largest = sn_max(expected.inertia.x, sn_max(expected.inertia.y, expected.inertia.z));
    assert_near(mass.mass, expected.mass, share * expected.mass);
    assert_vector(mass.center, expected.center, share);
    assert_vector(mass.inertia, expected.inertia, share * largest);
    assert_vector(mass.products, expected.products, share * largest);
}

static sn_body body_with(const sn_shape_def *def) {
    sn_body body = make_body(world, SN_DYNAMIC, 1, 2, 3);
    sn_shape_create(world, body, def);
    return body;
}

static void primitives_have_their_closed_forms_and_unturned_axes(void **state) {
    (void)state;
    const float r = 0.25f, h = 1.5f, pi = (float)SN_PI, density = 800;
    float ball = density * 4 / 3 * pi * r * r * r, tube = density * pi * r * r * h;
    float box = density * 0.2f * 0.4f * 0.8f, tube_across = tube * (3 * r * r + h * h) / 12;
    float caps_across = ball * (0.4f * r * r + h * h / 4 + 3 * h * r / 8);
    const sn_mass expected[] = {
        [SN_SPHERE] = {.mass = ball, .inertia = v3_scale(v3(1, 1, 1), 0.4f * ball * r * r)},
        [SN_BOX] = {.mass = box, .inertia = v3_scale(v3(0.8f, 0.68f, 0.2f), box / 12)},
        [SN_CAPSULE] = {.mass = ball + tube,
                        .inertia = {tube_across + caps_across, (tube / 2 + 0.4f * ball) * r * r,
                                    tube_across + caps_across}},
        [SN_CYLINDER] = {.mass = tube, .inertia = {tube_across, tube * r * r / 2, tube_across}}};
    for (uint32_t type = SN_SPHERE; type <= SN_CYLINDER; type++) {
        sn_shape_def def = shape_def_of(type);
        def.radius = r;
        def.half_height = h / 2;
        def.half_extents = v3(0.1f, 0.2f, 0.4f);
        def.density = density;
        def.frame.p = v3(0.3f, -70, 0.11f);
        sn_body body = body_with(&def);
        sn_mass offset = expected[type];
        offset.center = def.frame.p;
        assert_mass(body, offset, 2e-6);
        sn_quat axes = world->model.bodies.data[(uint32_t)body.id].principal.q;
        assert_true(axes.x == 0 && axes.y == 0 && axes.z == 0 && axes.w == 1);
    }
}

static bool holds(const sn_shape_def *def, sn_vec3 p) {
    sn_vec3 a = v3_abs(p), e = def->half_extents;
    if (def->type == SN_BOX) return a.x <= e.x && a.y <= e.y && a.z <= e.z;
    if (def->type == SN_CYLINDER && a.y > def->half_height) return false;
    if (def->type != SN_SPHERE) a.y = sn_max(a.y - def->half_height, 0);
    return v3_length(a) <= def->radius;
}

/* Adds the mass, and its first and second moments about the origin, of a grid of cells. */
static void integrate(const sn_shape_def *def, double *mass, double first[3], double second[3][3]) {
    enum { N = 32 };
    sn_vec3 half = v3(def->radius, def->radius, def->radius);
    if (def->type == SN_BOX) half = def->half_extents;
    if (def->type == SN_CAPSULE) half.y += def->half_height;
    if (def->type == SN_CYLINDER) half.y = def->half_height;
    double cell = (double)def->density * 8 * half.x * half.y * half.z / (N * N * N);
    for (int n = 0; n < N * N * N; n++) {
        int column = n % N, row = n / N % N, layer = n / (N * N);
        sn_vec3 index = v3_scale(v3(column + 0.5f, row + 0.5f, layer + 0.5f), 2.0f / N);
        sn_vec3 p = v3_mul(v3_sub(index, v3(1, 1, 1)), half);
        if (!holds(def, p)) continue;
        p = frame_apply(def->frame, p);
        *mass += cell;
        for (int i = 0; i < 3; i++) {
            first[i] += cell * v3_at(p, i);
            for (int j = 0; j < 3; j++) second[i][j] += cell * v3_at(p, i) * v3_at(p, j);
        }
    }
}

static void turned_and_offset_shapes_add_up(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 4; trial++) {
        sn_body body = make_body(world, SN_DYNAMIC, 0, 0, 0);
        double m = 0, c[3] = {0}, s[3][3] = {{0}};
        for (uint32_t type = SN_SPHERE; type <= SN_CYLINDER; type++) {
            sn_shape_def def = shape_def_of(type);
            def.frame.p = random_vector(&seed, 0.5f);
            def.frame.q = random_rotation(&seed);
            def.radius = random_between(&seed, 0.1f, 0.3f);
            def.half_height = random_between(&seed, 0.2f, 0.8f);
            def.half_extents = v3(def.half_height, 0.1f, def.radius);
            def.density = random_between(&seed, 500, 8000);
            sn_shape_create(world, body, &def);
            integrate(&def, &m, c, s);
        }
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++) s[i][j] -= c[i] * c[j] / m;
        sn_mass expected = {m, v3(c[0] / m, c[1] / m, c[2] / m),
                            v3(s[1][1] + s[2][2], s[0][0] + s[2][2], s[0][0] + s[1][1]),
                            v3(-s[0][1], -s[0][2], -s[1][2])};
        assert_mass(body, expected, 0.015); /* the grid's own error */
    }
}

static void principal_axes_rebuild_any_tensor(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 500; trial++) {
        sn_mat3 r = mat3_from_quat(random_rotation(&seed));
        float scale = powf(10, random_between(&seed, -12, 15));
        /* Some have two or three equal moments. */
        sn_vec3 moments = v3(scale, scale, scale);
        if (trial % 5) moments.y *= random_between(&seed, 0.001f, 1);
        if (trial % 5 > 1) moments.z *= random_between(&seed, 1, 2);
        sn_vec3 rows[3];
        for (int i = 0; i < 3; i++)
            rows[i] =
                mat3_apply(r, v3_mul(moments, v3(v3_at(r.x, i), v3_at(r.y, i), v3_at(r.z, i))));
        sn_body_def def = body_def_at(SN_DYNAMIC, 0, 0, 0);
        def.mass = (sn_mass){2, random_vector(&seed, 1), v3(rows[0].x, rows[1].y, rows[2].z),
                             v3(rows[0].y, rows[0].z, rows[1].z)};
        assert_mass(sn_body_create(world, &def), def.mass, 1e-6);
    }
}

static void an_impulse_spins_a_body_by_the_inverse_tensor(void **state) {
    (void)state;
    sn_body_def def = body_def_at(SN_DYNAMIC, 5, 0, 0);
    def.pose.q = sn_quat_from_rotation(v3(0, 0, (float)SN_PI / 2));
    def.mass = (sn_mass){4, {1, 0, 0}, {2, 3, 4}, {1, 0, 0}};
    sn_body body = sn_body_create(world, &def);
    /* The centre is at (5, 1, 0), and the moment of (-5, 0, 0) is (0, 5, 0) in the body's axes.
     * The inverse of [2 1; 1 3] turns that into (-1, 2), which is (-2, -1) in the world's. */
    assert_ok(sn_body_apply_impulse_at(world, body, v3(0, 0, 5), (sn_point){5, 0, 0}));
    assert_vector(read_state(world, body).velocity, v3(0, 0, 1.25f), 1e-6);
    assert_vector(read_state(world, body).spin, v3(-2, -1, 0), 1e-5);
}

static void mass_comes_from_the_def_then_the_shapes_then_the_default(void **state) {
    (void)state;
    const sn_mass unit = {.mass = 1, .inertia = {1, 1, 1}};
    sn_body body = make_body(world, SN_DYNAMIC, 0, 0, 0);
    assert_mass(body, unit, 0);
    sn_shape_def shape = shape_def_of(SN_SPHERE);
    shape.flags = SN_SHAPE_SENSOR;
    sn_shape ball = sn_shape_create(world, body, &shape);
    assert_mass(body, unit, 0);
    shape.flags = 0;
    shape.mass = 10;
    sn_shape_set(world, ball, &shape);
    const sn_mass solid = {.mass = 10, .inertia = {1, 1, 1}};
    assert_mass(body, solid, 1e-6);

    sn_body_def def = body_def_at(SN_DYNAMIC, 0, 0, 0);
    def.mass = (sn_mass){3, {0, 1, 0}, {4, 5, 6}, {0, 0, 0}};
    sn_body_set(world, body, &def);
    assert_mass(body, def.mass, 0);
    def.mass.mass = 0;
    def.type = SN_STATIC;
    sn_body_set(world, body, &def);
    def.type = SN_DYNAMIC;
    sn_body_set(world, body, &def);
    assert_mass(body, solid, 1e-6);
    sn_shape_destroy(world, ball);
    assert_mass(body, unit, 0);
}

static void extreme_shapes_give_usable_masses(void **state) {
    (void)state;
    sn_shape_def def = shape_def_of(SN_CYLINDER);
    def.radius = 1e-5f;
    def.half_height = 10;
    def.mass = 1;
    sn_vec3 inertia = read_info(world, body_with(&def)).mass.inertia;
    assert_near(inertia.y / inertia.x, 1e-6, 1e-8);
    for (uint32_t type = SN_SPHERE; type <= SN_CYLINDER; type++) {
        for (int large = 0; large < 2; large++) {
            def = shape_def_of(type);
            def.radius = def.half_height = large ? SN_MAX_LENGTH : SN_MIN_LENGTH;
            def.half_extents = v3(def.radius, def.radius, def.radius);
            sn_mass mass = read_info(world, body_with(&def)).mass;
            assert_near(mass.mass, large ? SN_MAX_MASS : SN_MIN_MASS, 0);
            assert_between(mass.inertia.x, SN_MIN_INERTIA, SN_MAX_INERTIA);
        }
    }
}

static void a_moved_centre_keeps_the_places_and_velocities_of_points(void **state) {
    (void)state;
    sn_body_def def = body_def_at(SN_DYNAMIC, 1e6 + 0.1, 2, 3);
    def.pose.q = sn_quat_from_rotation(v3(0.7f, 0, 0));
    def.spin.z = 2;
    sn_body body = sn_body_create(world, &def);
    def.mass = (sn_mass){1, {0.25f, 0, 0}, {1, 2, 3}, {0.5f, 0, 0}};
    sn_body_set(world, body, &def);
    sn_body_state now = read_state(world, body);
    assert_memory_equal(&now.pose, &def.pose, sizeof def.pose);
    assert_vector(now.velocity, v3(0, 0.5f, 0), 1e-6);
    assert_vector(now.spin, def.spin, 0);
    assert_near(read_info(world, body).center.x, 1e6 + 0.35, 1e-6);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(primitives_have_their_closed_forms_and_unturned_axes),
        cmocka_unit_test(turned_and_offset_shapes_add_up),
        cmocka_unit_test(principal_axes_rebuild_any_tensor),
        cmocka_unit_test(an_impulse_spins_a_body_by_the_inverse_tensor),
        cmocka_unit_test(mass_comes_from_the_def_then_the_shapes_then_the_default),
        cmocka_unit_test(extreme_shapes_give_usable_masses),
        cmocka_unit_test(a_moved_centre_keeps_the_places_and_velocities_of_points),
    };
    return RUN_TESTS_BETWEEN(set_up, tear_down, tests, argc, argv);
}
