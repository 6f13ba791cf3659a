/* Cars made only of bodies and joints. */
#include "support/rigs.h"

/* Four 20 kg wheels of radius 0.3 on plain hinges, rolling freely. */
static car_spec plain_car(double mass) {
    car_spec spec = car_defaults();
    spec.mass = mass;
    spec.wheel_mass = 20;
    spec.wheel_radius = 0.3;
    spec.knuckle_mass = spec.torque = 0;
    return spec;
}

static car_parts put_on_plane(scene *s, scene_variant variant, car_spec spec, float friction) {
    open_world(s, variant);
    s->shape.friction = friction;
    scene_ground(s, ORIGIN);
    return add_car(s, spec);
}

static void set_all_motors(scene *s, const car_parts *car, float speed, float cap) {
    for (int i = 0; i < 4; i++) {
        sn_joint_def def = scene_get_joint(s, car->axles[i]);
        def.angular.velocity.x = speed;
        def.angular.motor_cap = cap;
        scene_set_joint(s, car->axles[i], def);
    }
}

/* The bending moment is only determinate on thin wheels that carry no side force. */
static void a_standing_car_is_still_and_its_hinges_share_its_weight(void **state) {
    for (int grip = 0; grip < 2; grip++) {
        car_spec spec = plain_car(1200);
        spec.inset = 0.15;
        if (!grip) spec.wheel_width = 0.004;
        scene s;
        car_parts car = put_on_plane(&s, VARIANT(state), spec, (float)grip);
        run_for(&s, 1);
        dvec start = scene_pose(&s, car.chassis).p;
        run_for(&s, grip ? 9 : 1);
        assert_vector_near(scene_pose(&s, car.chassis).p, start, 0.1 * MM);
        double force = 0, bending = 0;
        for (int i = 0; i < 4; i++) {
            force -= scene_joint_state(&s, car.axles[i]).force.y / 4;
            bending += fabsf(scene_joint_state(&s, car.axles[i]).torque.z) / 4;
        }
        assert_within(force, 300 * GRAVITY, 0.005);
        if (!grip) assert_within(bending, 300 * GRAVITY * 0.15, 0.02);
        assert_at_most(scene_worst_strain(&s).swing, 0.1 * DEGREE);
        close_world(&s);
    }
}

static void a_cornering_car_passes_its_side_force_through_upright_wheels(void **state) {
    car_spec spec = plain_car(1200);
    spec.inset = 0.15;
    spec.knuckle_mass = 3;
    spec.steer = atan(spec.wheelbase / 20);
    spec.speed = spec.start_speed = 10;
    spec.torque = 100;
    scene s;
    car_parts car = put_on_plane(&s, VARIANT(state), spec, 1);
    run_for(&s, 3);
    double side_force = 0, turning = 0, speed = 0;
    for (int step = 0; step < 60; step++) {
        run_step(&s);
        dvec velocity = scene_velocity(&s, car.chassis);
        dvec inward = dv_unit(dv_cross(dv(0, 1, 0), velocity));
        const sn_joint mounts[] = {car.axles[0], car.axles[1], car.steering[0], car.steering[1]};
        for (int i = 0; i < 4; i++)
            side_force -= dv_dot(dv_from(scene_joint_state(&s, mounts[i]).force), inward) / 60;
        turning += scene_spin(&s, car.chassis).y / 60;
        speed += dv_length(velocity) / 60;
        assert_at_most(scene_worst_strain(&s).swing, 0.1 * DEGREE);
    }
    assert_within(speed, 10, 0.06);
    assert_within(speed / turning, 20, 0.1);
    assert_within(side_force, 1200 * speed * turning, 0.02);
    close_world(&s);
}

/* 4 x 300 N m / 0.3 m moves 1080 kg, and 10 kg more for each wheel's spin. */
static void nothing_caps_a_cars_speed(void **state) {
    scene s;
    car_parts car = put_on_plane(&s, VARIANT(state), plain_car(1000), 1);
    set_all_motors(&s, &car, 1000, 300);
    run_for(&s, 15);
    assert_within(scene_velocity(&s, car.chassis).z, 4000.0 / 1120 * 15, 0.02);
    for (int i = 0; i < 4; i++)
        assert_within(scene_spin(&s, car.wheels[i]).x, 4000.0 / 1120 * 15 / 0.3, 0.02);
    close_world(&s);
}

/* Nothing drives the car, and a few grams of gravel can slow it only a little. */
static void a_car_rolls_through_gravel(void **state) {
    uint64_t seed = 1;
    for (int run = 0; run < 8; run++) {
        car_spec spec = plain_car(400 + 150 * run);
        spec.start_speed = 2 + run;
        scene s;
        car_parts car = put_on_plane(&s, VARIANT(state), spec, 0.9f);
        s.shape.group = 0;
        for (int i = 0; i < 30; i++) {
            dvec wheel = car_wheel_center(&spec, 2 + i % 2);
            double aside = random_between(&seed, -0.08f, 0.08f);
            scene_sphere(&s, dv(wheel.x + aside, 0.005, wheel.z + 0.3 + 0.05 * i), 0.005, 0.002);
        }
        double energy = scene_energy(&s);
        while (!scene_after(&s, 1)) {
            run_step(&s);
            assert_at_most(scene_energy(&s), 1.01 * energy);
            assert_at_most(scene_worst_strain(&s).gap, 1 * MM);
        }
        assert_at_least(scene_velocity(&s, car.chassis).z, 0.9 * spec.start_speed);
        close_world(&s);
    }
}

/* Gravity is tilted instead of the ground. The slabs are 5 kg each and lie loose. */
static double slide_on_slope(scene_variant variant, bool slabs) {
    scene s;
    open_world(&s, variant);
    sn_world_def def;
    assert_ok(sn_world_get(s.world, &def, sizeof def));
    def.gravity = dv_narrow(dq_rotate(dq_about(dv(20 * DEGREE, 0, 0)), dv(0, -GRAVITY, 0)));
    assert_ok(sn_world_set(s.world, &def));
    s.shape.friction = 0.8f;
    scene_ground(&s, dp_at(0, slabs ? -0.1 : 0, 0));
    car_spec spec = plain_car(3000);
    car_parts car = add_car(&s, spec);
    set_all_motors(&s, &car, 0, 3000);
    s.shape.group = 0;
    for (int i = 0; i < 4 && slabs; i++) {
        dvec hub = car_wheel_center(&spec, i);
        scene_box(&s, dp_at(hub.x, -0.05, hub.z), dv(0.8, 0.1, 0.8), 5);
    }
    dvec start = scene_pose(&s, car.chassis).p;
    run_for(&s, 5);
    double slide = dv_distance(scene_pose(&s, car.chassis).p, start);
    close_world(&s);
    return slide;
}

static void a_braked_lorry_stays_on_a_slope(void **state) {
    assert_at_most(slide_on_slope(VARIANT(state), false), 2 * MM);
}

static void a_braked_lorry_stays_on_loose_slabs_on_a_slope(void **state) {
    assert_at_most(slide_on_slope(VARIANT(state), true), 5 * MM);
}

enum { COLUMNS = 9, ROWS = 61 };

/* Ground from (-4, -4) to (4, 56) in 1 m cells, with waves of the given height past z = 3. */
static void add_terrain(scene *s, uint32_t type, double waves) {
    float heights[ROWS * COLUMNS];
    sn_vec3 vertices[ROWS * COLUMNS];
    uint32_t indices[6 * ROWS * COLUMNS], count = 0;
    for (uint32_t i = 0; i < ROWS * COLUMNS; i++) {
        uint32_t column = i % COLUMNS, row = i / COLUMNS;
        heights[i] = row < 8 ? 0 : (float)(waves * sin(0.7 * row + 0.4 * column));
        vertices[i] = (sn_vec3){(float)column, heights[i], (float)row};
        const uint32_t corners[] = {0, COLUMNS, 1, 1, COLUMNS, COLUMNS + 1};
        for (int k = 0; k < 6 && column + 1 < COLUMNS && row + 1 < ROWS; k++)
            indices[count++] = i + corners[k];
    }
    sn_mesh_def mesh;
    assert_ok(sn_mesh_def_init(&mesh, sizeof mesh));
    mesh.vertices = vertices;
    mesh.vertex_count = ROWS * COLUMNS;
    mesh.indices = indices;
    mesh.triangle_count = count / 3;
    if (type == SN_MESH) s->shape.geometry = sn_mesh_create(s->world, &mesh);
    if (type == SN_HEIGHT_FIELD)
        s->shape.geometry =
            sn_height_field_create(s->world, heights, COLUMNS, ROWS, (sn_vec3){1, 1, 1});
    s->shape.type = type;
    s->shape.group = 0;
    s->body.type = SN_STATIC;
    scene_shape(s, scene_body(s, dp_at(-4, 0, -4)), 0);
}

static car_parts drive_on(scene *s, scene_variant variant, uint32_t ground, double waves,
                          double hertz) {
    open_world(s, variant);
    s->shape.friction = 1;
    car_spec spec = car_defaults();
    spec.steer = 0;
    spec.spring_hertz = hertz;
    car_parts car = add_car(s, spec);
    add_terrain(s, ground, waves);
    return car;
}

/* 2 x 500 N m / 0.35 m moves 1566 kg, and 7.5 kg more for each wheel's spin. */
static void cars_run_level_and_straight_on_every_kind_of_ground(void **state) {
    const uint32_t grounds[] = {SN_PLANE, SN_MESH, SN_HEIGHT_FIELD};
    for (int i = 0; i < 6; i++) {
        scene s;
        car_parts car = drive_on(&s, VARIANT(state), grounds[i / 2], 0, i % 2 ? 1.5 : 0);
        while (!scene_after(&s, 4)) {
            run_step(&s);
            for (int k = 0; k < 4; k++)
                assert_near(scene_pose(&s, car.wheels[k]).p.y, 0.35, 1 * MM);
        }
        assert_within(scene_velocity(&s, car.chassis).z, 4 * 1000 / 0.35 / 1596, 0.01);
        assert_near(scene_pose(&s, car.chassis).p.x, 0, 10 * MM);
        assert_near(scene_pose(&s, car.chassis).p.y, 0.5, 3 * MM);
        close_world(&s);
    }
}

static void cars_hold_together_on_rough_ground_and_springs_smooth_the_ride(void **state) {
    const uint32_t grounds[] = {SN_MESH, SN_HEIGHT_FIELD};
    for (int i = 0; i < 2; i++) {
        double jolt[2] = {0, 0};
        for (int sprung = 0; sprung < 2; sprung++) {
            scene s;
            car_parts car = drive_on(&s, VARIANT(state), grounds[i], 0.05, sprung ? 1.5 : 0);
            for (double before = 0; !scene_after(&s, 5);) {
                run_step(&s);
                double rising = scene_velocity(&s, car.chassis).y;
                jolt[sprung] = worse(jolt[sprung], fabs(rising - before));
                before = rising;
                assert_at_most(scene_worst_strain(&s).gap, 1 * MM);
                assert_at_most(scene_worst_strain(&s).swing, 0.1 * DEGREE);
                assert_near(scene_pose(&s, car.chassis).p.y, 0.5, 0.15);
            }
            assert_at_least(scene_pose(&s, car.chassis).p.z, 15); /* of 22 m on the flat */
            close_world(&s);
        }
        assert_at_most(jolt[1], 0.5 * jolt[0]);
    }
}

static sn_joint add_drive_shaft(scene *s, sn_body chassis, double z, double inertia, float torque) {
    dpose at = dp_along(dv(0, 0.45, z), dv(0, 0, 1));
    sn_body shaft = scene_lump(s, at, 10, dv(inertia, inertia, inertia));
    sn_joint_def def = scene_joint_def(s, SN_HINGE, chassis, shaft, at);
    def.angular.velocity.x = 1000;
    def.angular.motor_cap = torque;
    return scene_add_joint(s, def);
}

/* Each turning part adds its inertia times the square of its radians for each metre. */
static void a_car_accelerates_through_its_gearbox_and_differential(void **state) {
    scene s;
    car_parts car = put_on_plane(&s, VARIANT(state), plain_car(1000), 1);
    sn_joint engine = add_drive_shaft(&s, car.chassis, 1, 0.2, 100);
    sn_joint shaft = add_drive_shaft(&s, car.chassis, -1, 0.05, 0);
    sn_gear_def gearbox = scene_gear_def(engine, shaft, 3);
    sn_gear gear = scene_add_gear(&s, gearbox);
    sn_gear_def differential = scene_gear_def(shaft, car.axles[0], 3.5 / 2);
    differential.joints[2] = car.axles[1];
    differential.weights[2] = differential.weights[1];
    scene_add_gear(&s, differential);
    for (int second_gear = 0; second_gear < 2; second_gear++) {
        gearbox.weights[1] = second_gear ? 1.8f : 3;
        assert_ok(sn_gear_set(s.world, gear, &gearbox));
        run_for(&s, 0.5);
        double before = scene_velocity(&s, car.chassis).z;
        run_for(&s, 2);
        double shaft_rate = 3.5 / 0.3, engine_rate = gearbox.weights[1] * shaft_rate;
        double mass = 1140 + 0.2 * engine_rate * engine_rate + 0.05 * shaft_rate * shaft_rate;
        double speed = scene_velocity(&s, car.chassis).z;
        assert_within((speed - before) / 2, 100 * engine_rate / mass, 0.01);
        assert_within(scene_joint_state(&s, engine).angle_rates.x, speed * engine_rate, 0.01);
    }
    close_world(&s);
}

/* A post 0.2 m square and 1 m tall, in five blocks of wood but for one of steel. */
static bool post_tips(scene_variant variant, int steel, bool welded, double slope) {
    scene s;
    open_world(&s, variant);
    dpose ground = {ZERO, dq_about(dv(0, 0, slope))};
    s.shape.friction = 2;
    scene_ground(&s, ground);
    s.shape.type = SN_BOX;
    s.shape.half_extents = (sn_vec3){0.1f, 0.1f, 0.1f};
    sn_body body = scene_body(&s, ground);
    for (int i = 0; i < 5; i++) {
        if (welded && i > 0) {
            sn_body below = body;
            body = scene_body(&s, ground);
            scene_join(&s, SN_WELD, below, body, dp_mul(ground, dp_at(0, 0.2 * i, 0)));
        }
        s.shape.frame.p.y = 0.1f + 0.2f * (float)i;
        s.shape.density = i == steel ? 7800 : 600;
        scene_shape(&s, body, 0);
    }
    run_for(&s, 2);
    double turn = dq_angle(scene_pose(&s, body).q, ground.q);
    assert_true(turn < 0.5 * DEGREE || turn > 20 * DEGREE);
    close_world(&s);
    return turn > 20 * DEGREE;
}

static void where_the_steel_is_sets_the_slope_at_which_a_post_tips(void **state) {
    for (int steel = 0; steel < 5; steel += 4) {
        double height = (5 * 600 * 0.5 + 7200 * (0.1 + 0.2 * steel)) / (5 * 600 + 7200);
        for (int welded = 0; welded < 2; welded++) {
            assert_false(post_tips(VARIANT(state), steel, welded, atan(0.1 / height) - DEGREE));
            assert_true(post_tips(VARIANT(state), steel, welded, atan(0.1 / height) + DEGREE));
        }
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON(a_standing_car_is_still_and_its_hinges_share_its_weight, auto),
        TEST_ON(a_cornering_car_passes_its_side_force_through_upright_wheels, auto),
        TEST_ON(nothing_caps_a_cars_speed, auto),
        TEST_ON(a_car_rolls_through_gravel, auto),
        TEST_ON_EXACT(a_braked_lorry_stays_on_a_slope),
        TEST_ON_EXACT(a_braked_lorry_stays_on_loose_slabs_on_a_slope),
        TEST_ON(cars_run_level_and_straight_on_every_kind_of_ground, auto),
        TEST_ON(cars_hold_together_on_rough_ground_and_springs_smooth_the_ride, auto),
        TEST_ON(a_car_accelerates_through_its_gearbox_and_differential, auto),
        TEST_ON_EXACT(where_the_steel_is_sets_the_slope_at_which_a_post_tips),
    };
    return RUN_TESTS(tests, argc, argv);
}
