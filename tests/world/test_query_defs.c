/* All hits, contact points, closest points, and the options of sn_query_def. */
#include "support/grounds.h"
#include "support/specimens.h"
#include "support/things.h"

enum { MOST = 64 };

static sn_query_def query_at(const sn_shape_def *shape, double x, double y, double z) {
    sn_query_def query;
    assert_ok(sn_query_def_init(&query, sizeof query));
    query.shape = shape;
    query.pose.p = (sn_point){x, y, z};
    return query;
}

static sn_body add_fixed(sn_world *world, sn_shape_def shape, double x, double y, double z) {
    sn_body body = make_body(world, SN_STATIC, x, y, z);
    assert_true(sn_shape_create(world, body, &shape).id);
    return body;
}

static sn_body add_triangles(sn_world *world, const sn_vec3 *corners, uint32_t count) {
    sn_mesh_def mesh;
    assert_ok(sn_mesh_def_init(&mesh, sizeof mesh));
    mesh.vertices = corners;
    mesh.vertex_count = 3 * count;
    mesh.triangle_count = count;
    sn_shape_def shape = shape_def_of(SN_MESH);
    shape.geometry = sn_mesh_create(world, &mesh);
    return add_fixed(world, shape, 0, 0, 0);
}

/* One mesh of level squares at y = 0, 1, 2 and so on. The even ones face up. */
static sn_body add_storeys(sn_world *world, int count) {
    static const float square[6][2] = {{-4, -4}, {-4, 4}, {4, 4}, {-4, -4}, {4, 4}, {4, -4}};
    sn_vec3 corners[MOST];
    for (int i = 0; i < 6 * count; i++) {
        int storey = i / 6, odd = storey % 2;
        corners[i] = (sn_vec3){square[i % 6][odd], (float)storey, square[i % 6][!odd]};
    }
    return add_triangles(world, corners, 2 * (uint32_t)count);
}

static size_t cast_all(const sn_world *world, const sn_query_def *query, sn_vec3 way,
                       sn_hit *hits) {
    size_t count = 0;
    assert_ok(sn_world_cast(world, query, way, hits, MOST, &count));
    return count;
}

static size_t collide(const sn_world *world, const sn_query_def *query, float margin,
                      sn_hit *hits) {
    size_t count = 0;
    assert_ok(sn_world_collide(world, query, margin, hits, MOST, &count));
    return count;
}

static void assert_points(sn_vec3 normal, dvec way) {
    assert_at_most(dv_distance(dv_from(normal), dv_unit(way)), 1e-3);
}

/* Casts ---------------------------------------------------------------------------------------- */

static void all_hits_come_in_order(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    for (int i = 0; i < 20; i++)
        add_fixed(world, shape_def_of(i % SN_HULL), 2 + 2 * (7 * i % 20), 0, 0);
    const sn_shape_def ball = shape_def_of(SN_SPHERE);
    const sn_vec3 way = {50, 0, 0};
    for (int solid = 0; solid < 2; solid++) {
        sn_query_def query = query_at(solid ? &ball : NULL, 0, 0, 0);
        sn_hit hits[MOST], few[MOST];
        assert_int_equal(cast_all(world, &query, way, hits), 20);
        for (int i = 0; i < 20; i++) {
            assert_near(50 * hits[i].fraction, 1.5 + 2 * i - 0.5 * solid, 1e-3);
            assert_near(read_state(world, hits[i].body).pose.p.x, 2 + 2 * i, 0);
            assert_true(hits[i].distance == 0 && hits[i].flags == 0);
        }
        for (size_t room = 0; room < 4; room++) {
            size_t count = 0;
            assert_ok(sn_world_cast(world, &query, way, few, room, &count));
            assert_int_equal(count, 20);
            assert_memory_equal(few, hits, room * sizeof *few);
            assert_ok(sn_world_cast(world, &query, way, few, room, NULL));
            assert_memory_equal(few, hits, room * sizeof *few);
        }
        assert_ok(sn_world_cast(world, &query, way, few, 22, NULL));
        assert_true(few[19].shape.id && !few[20].shape.id && few[21].fraction == 1);
    }
    sn_world_destroy(world);
}

/* The ray runs through each storey's diagonal, which two triangles share. */
static void a_ray_finds_each_crossing_of_a_mesh_once(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    add_storeys(world, 5);
    sn_query_def query = query_at(NULL, 1, 4.5, 1);
    const sn_vec3 down = {-0.7f, -5, -0.7f};
    sn_hit hits[MOST];
    assert_int_equal(cast_all(world, &query, down, hits), 5);
    for (int i = 0; i < 5; i++) {
        assert_near(hits[i].point.y, 4 - i, 1e-9);
        assert_int_equal(hits[i].triangle / 2, 4 - i);
        assert_int_equal(hits[i].flags, i % 2 ? SN_HIT_BACK_FACE : 0);
    }
    query.flags = SN_QUERY_ONCE_PER_SHAPE;
    assert_int_equal(cast_all(world, &query, down, hits), 1);
    query.flags = SN_QUERY_SKIP_BACK_FACES;
    assert_int_equal(cast_all(world, &query, down, hits), 3);
    assert_near(hits[1].point.y, 2, 1e-9);
    sn_world_destroy(world);
}

static void back_faces_can_be_skipped(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    add_storeys(world, 3);
    sn_shape_def ball = shape_def_of(SN_SPHERE);
    ball.radius = 0.25f;
    for (int solid = 0; solid < 2; solid++) {
        sn_query_def query = query_at(solid ? &ball : NULL, 1, 1.4, 1.1);
        sn_hit hit;
        for (int skips = 0; skips < 2; skips++) {
            query.flags = skips ? SN_QUERY_SKIP_BACK_FACES : 0;
            assert_ok(sn_world_cast(world, &query, (sn_vec3){0, -2, 0}, &hit, 1, NULL));
            assert_near(2 * hit.fraction, 0.4 + skips - 0.25 * solid, 1e-4);
            assert_int_equal(hit.flags, skips ? 0 : SN_HIT_BACK_FACE);
            assert_ok(sn_world_closest(world, &query, INFINITY, &hit));
            assert_near(hit.distance, 0.4 + skips - 0.25 * solid, 1e-4);
            assert_int_equal(hit.flags, skips ? 0 : SN_HIT_BACK_FACE);
        }
    }
    sn_world_destroy(world);
}

static void what_a_cast_starts_in_can_be_skipped(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    sn_shape_def room = shape_def_of(SN_BOX), ball = shape_def_of(SN_SPHERE);
    room.half_extents = (sn_vec3){5, 5, 5};
    sn_body around = add_fixed(world, room, 0, 0, 0), ahead = add_fixed(world, ball, 3, 0, 0);
    for (int solid = 0; solid < 2; solid++) {
        sn_query_def query = query_at(solid ? &ball : NULL, 0, 0, 0);
        sn_hit hits[MOST];
        assert_int_equal(cast_all(world, &query, (sn_vec3){10, 0, 0}, hits), 2);
        assert_true(hits[0].body.id == around.id && hits[0].flags == SN_HIT_INSIDE);
        query.flags = SN_QUERY_SKIP_INSIDE;
        assert_int_equal(cast_all(world, &query, (sn_vec3){10, 0, 0}, hits), 1);
        assert_true(hits[0].body.id == ahead.id && hits[0].flags == 0);

        /* What it only touches still stops it going in, and lets it leave. */
        query.pose.p.x = 2.5 - 0.5 * solid;
        assert_int_equal(cast_all(world, &query, (sn_vec3){1, 0, 0}, hits), 1);
        assert_true(hits[0].body.id == ahead.id && hits[0].fraction == 0 && hits[0].flags == 0);
        assert_int_equal(cast_all(world, &query, (sn_vec3){-1, 0, 0}, hits), 0);
    }
    sn_world_destroy(world);
}

static void all_hits_along_a_tiled_floor_leave_out_its_seams(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    for (int i = 0; i < 8; i++) add_fixed(world, shape_def_of(SN_BOX), i, -0.5, 0);
    for (int i = 0; i < 2; i++) add_fixed(world, shape_def_of(SN_BOX), 3 + i, 0.5, 0);
    sn_query_def query = query_at(NULL, 0, 0, 0);
    sn_hit hits[MOST];
    assert_int_equal(cast_all(world, &query, (sn_vec3){7, 0, 0}, hits), 2);
    for (int i = 0; i < 2; i++) {
        assert_near(7 * hits[i].fraction, 2.5 + i, 1e-5);
        assert_at_most(dv_distance(hits[i].point, dv(2.5 + i, 0, 0)), 1e-4);
    }
    sn_world_destroy(world);
}

/* Choosing shapes ------------------------------------------------------------------------------ */

static int32_t is_not(void *context, sn_shape shape, sn_body body) {
    (void)shape;
    return body.id != ((const sn_body *)context)->id;
}

/* Bit i is for the body at x = 2 i + 2. All three calls must agree. */
static uint32_t bodies_found(const sn_world *world, const sn_query_def *query) {
    sn_hit hits[2][MOST], nearest;
    size_t count = cast_all(world, query, (sn_vec3){20, 0, 0}, hits[0]);
    assert_int_equal(collide(world, query, 20, hits[1]), count);
    assert_ok(sn_world_closest(world, query, 20, &nearest));
    assert_int_equal(nearest.body.id, count ? hits[0][0].body.id : 0);
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(hits[0][i].shape.id, hits[1][i].shape.id);
        found |= 1u << (int)(hits[0][i].point.x / 2);
    }
    return found;
}

static void manifolds_give_the_corners_of_a_box_on_any_floor(void **state) {
    (void)state;
    const float square[6][3] = {{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9},
                                {-9, 0, -9}, {9, 0, 9},  {9, 0, -9}};
    const uint32_t floors[] = {SN_BOX, SN_PLANE, SN_MESH};
    for (size_t kind = 0; kind < COUNT_OF(floors); kind++) {
        sn_world *world = sn_world_create(NULL);
        sn_mesh_def mesh;
        sn_mesh_def_init(&mesh, sizeof mesh);
        mesh.vertices = square, mesh.vertex_count = 6, mesh.triangle_count = 2;
        sn_shape_def floor = shape_def_of(floors[kind]), box = shape_def_of(SN_BOX);
        floor.half_extents = (sn_vec3){9, 1, 9};
        floor.frame.p.y = floors[kind] == SN_BOX ? -1 : 0;
        if (floors[kind] == SN_MESH) floor.geometry = sn_mesh_create(world, &mesh);
        sn_shape_create(world, make_body(world, SN_STATIC, 0, 0, 0), &floor);
        box.half_extents = (sn_vec3){0.5f, 0.5f, 0.5f};
        sn_query_def query = query_at(&box, 3, 0.4, -2);
        query.flags = SN_QUERY_MANIFOLDS;
        sn_hit hits[8];
        size_t count;
        assert_ok(sn_world_collide(world, &query, 0, hits, 8, &count));
        assert_int_equal(count, 4);
        for (size_t i = 0; i < count; i++) {
            assert_true(fabs(fabs(hits[i].point.x - 3) - 0.5) + fabs(hits[i].point.y) +
                            fabs(fabs(hits[i].point.z + 2) - 0.5) <
                        1e-4);
            assert_true(fabsf(hits[i].distance + 0.1f) < 1e-4f && hits[i].normal.y > 0.9999f);
        }
        sn_world_destroy(world);
    }
}

static void options_choose_the_shapes(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    sn_body bodies[5];
    for (uint32_t i = 0; i < 5; i++) {
        sn_shape_def shape = shape_def_of(SN_SPHERE);
        shape.flags = i == 4 ? SN_SHAPE_SENSOR : 0;
        bodies[i] = make_body(world, i % 3, 2 * i + 2, 0, 0);
        sn_shape_create(world, bodies[i], &shape);
    }
    assert_ok(sn_body_freeze(world, bodies[3], 1));
    const uint32_t cases[][2] = {{0, 15},
                                 {SN_QUERY_SKIP_DYNAMIC, 14},
                                 {SN_QUERY_SKIP_KINEMATIC, 13},
                                 {SN_QUERY_SKIP_STATIC, 3},
                                 {SN_QUERY_ONLY_SENSORS, 16}};
    sn_query_def query = query_at(NULL, 0, 0, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        query.flags = cases[i][0];
        assert_int_equal(bodies_found(world, &query), cases[i][1]);
    }
    query.flags = 0;
    query.accept = is_not;
    query.context = &bodies[0];
    assert_int_equal(bodies_found(world, &query), 14);
    query.body = bodies[0];
    assert_int_equal(bodies_found(world, &query), 0);
    query.body = bodies[2];
    assert_int_equal(bodies_found(world, &query), 4);

    /* With many shapes it is found through the trees. */
    sn_shape_def far = shape_def_of(SN_BOX);
    far.frame.p.y = 100;
    for (int i = 0; i < 50; i++) sn_shape_create(world, bodies[2], &far);
    assert_int_equal(bodies_found(world, &query), 4);
    sn_world_destroy(world);
}

/* Points and depths ---------------------------------------------------------------------------- */

static sn_shape_def def_of(const specimen *s) {
    sn_shape_def def = shape_def_of(s->form.type);
    def.frame = s->frame;
    def.half_extents = s->form.half_extents;
    def.radius = s->form.radius;
    def.half_height = s->form.half_height;
    return def;
}

static void give_hull(sn_world *world, const specimen *s, sn_shape_def *def) {
    if (s->form.type == SN_HULL)
        def->geometry =
            sn_hull_create(world, s->form.hull->vertices, s->form.hull->vertex_count, 0, 0);
}

/* The distance along a direction is never more than the true one, so the best direction has it. */
static void distances_match_brute_force(void **state) {
    (void)state;
    uint64_t seed = 41;
    for (int trial = 0; trial < case_count(150); trial++) {
        sn_world *world = sn_world_create(NULL);
        specimen own = random_specimen(&seed, trial % CONVEX_TYPES, 0.8f);
        specimen other = random_specimen(&seed, trial / CONVEX_TYPES % CONVEX_TYPES, 0.8f);
        own.frame.p = random_vector(&seed, 1.5f);
        sn_shape_def shape = def_of(&own), target = def_of(&other);
        give_hull(world, &own, &shape);
        give_hull(world, &other, &target);
        add_fixed(world, target, 1e6, 0, 0);
        sn_query_def query = query_at(&shape, 1e6, 0, 0);
        sn_hit hit, hits[MOST];
        assert_ok(sn_world_closest(world, &query, INFINITY, &hit));
        dvec normal = dv_from(hit.normal), point = dv_sub(hit.point, dv(1e6, 0, 0)), best;
        assert_near(distance_along(&other, &own, normal), hit.distance, 1e-3);
        assert_at_most(searched_distance(&seed, &other, &own, &best), hit.distance + 2e-3);
        assert_near(point_distance(&other, point), 0, 5e-3);
        assert_near(point_distance(&own, dv_step(point, normal, hit.distance)), 0, 5e-3);
        assert_int_equal(collide(world, &query, 0.1f, hits), hit.distance <= 0.1f);
        if (hit.distance <= 0.1f) assert_memory_equal(hits, &hit, sizeof hit);
        sn_world_destroy(world);
    }
}

static void closest_points_on_terrain_match_brute_force(void **state) {
    (void)state;
    enum { SIDE = 19, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };
    uint64_t seed = 42;
    float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) heights[i] = random_between(&seed, -1, 1);
    sn_world *world = sn_world_create(NULL);
    sn_shape_def field = shape_def_of(SN_HEIGHT_FIELD);
    field.geometry = sn_height_field_create(world, heights, SIDE, SIDE, (sn_vec3){0.5f, 1, 0.4f});
    static sn_vec3 corners[3 * TRIANGLES];
    assert_int_equal(sn_geometry_triangles(world, field.geometry, corners, TRIANGLES), TRIANGLES);
    const sn_body bodies[2] = {add_fixed(world, field, 0, 0, 0),
                               add_triangles(world, corners, TRIANGLES)};
    specimen terrain = mesh_specimen(corners, TRIANGLES);
    for (int trial = 0; trial < case_count(100); trial++) {
        dvec at = dv_add(dv(4, 0, 4), dv_from(random_vector(&seed, trial % 4 ? 5 : 50)));
        sn_query_def query = query_at(NULL, at.x, at.y, at.z);
        query.body = bodies[trial / 4 % 2];
        sn_hit hit;
        assert_ok(sn_world_closest(world, &query, INFINITY, &hit));
        assert_near(hit.distance, fabs(point_distance(&terrain, at)), 1e-4);
        assert_near(point_distance(&terrain, hit.point), 0, 1e-4);
        assert_at_most(dv_distance(dv_step(hit.point, dv_from(hit.normal), hit.distance), at),
                       1e-3);
        assert_ok(sn_world_closest(world, &query, 0.99f * hit.distance, &hit));
        assert_true(!hit.shape.id && hit.distance == INFINITY);
    }
    free_mesh_specimen(&terrain);
    sn_world_destroy(world);
}

static void the_closest_of_many_is_found(void **state) {
    (void)state;
    uint64_t seed = 43;
    sn_world *world = sn_world_create(NULL);
    dvec centers[300];
    for (size_t i = 0; i < COUNT_OF(centers); i++) {
        dvec at = centers[i] = dv_from(random_vector(&seed, 10));
        sn_shape_def ball = shape_def_of(SN_SPHERE);
        sn_shape_create(world, make_body(world, i % 3, at.x, at.y, at.z), &ball);
    }
    for (int trial = 0; trial < case_count(200); trial++) {
        dvec at = dv_from(random_vector(&seed, trial % 2 ? 10 : 100));
        double least = INFINITY;
        for (size_t i = 0; i < COUNT_OF(centers); i++)
            least = fmin(least, dv_distance(at, centers[i]) - 0.5);
        sn_query_def query = query_at(NULL, at.x, at.y, at.z);
        sn_hit hit;
        assert_ok(sn_world_closest(world, &query, INFINITY, &hit));
        assert_near(hit.distance, least, 1e-4);
    }
    sn_world_destroy(world);
}

/* However fine the mesh and however deep the shape, no seam shows. */
static void a_flat_floor_gives_one_point(void **state) {
    (void)state;
    uint64_t seed = 44;
    for (ground_kind kind = 0; kind < GROUND_KINDS; kind++) {
        scene s;
        open_contact_world(&s, on_auto, 0.5);
        dpose slope = slope_pose(0.3);
        add_ground(&s, kind, slope, 6, 6);
        for (int trial = 0; trial < 24; trial++) {
            sn_shape_def shape = shape_def_of(trial % SN_HULL);
            bool capsule = shape.type == SN_CAPSULE;
            double gap = random_between(&seed, capsule ? -0.9f : -0.3f, 0.2f);
            dvec place = dv_from(random_vector(&seed, 1));
            place.y = 0.5 + 0.5 * capsule + gap;
            sn_query_def query = query_at(&shape, 0, 0, 0);
            query.pose = (sn_pose){dp_point(slope, place), dq_narrow(slope.q)};
            sn_hit hits[MOST];
            assert_int_equal(collide(s.world, &query, 0.25f, hits), 1);
            assert_near(hits[0].distance, gap, 1e-4);
            assert_points(hits[0].normal, dq_rotate(slope.q, dv(0, 1, 0)));
            assert_near(dp_relative(slope, (dpose){hits[0].point, slope.q}).p.y, 0, 1e-4);
        }
        close_world(&s);
    }
}

static void a_corner_of_one_mesh_gives_a_point_on_each_side(void **state) {
    (void)state;
    const sn_vec3 o = {0, 0, 0}, x = {9, 0, 0}, y = {0, 9, 0}, z = {0, 0, 9};
    sn_world *world = sn_world_create(NULL);
    add_triangles(world, (sn_vec3[]){o, z, x, o, y, z, o, x, y}, 3);
    for (uint32_t type = SN_SPHERE; type <= SN_BOX; type++) {
        sn_shape_def shape = shape_def_of(type);
        sn_query_def query = query_at(&shape, 0.48, 0.45, 0.53);
        sn_hit hits[MOST];
        assert_int_equal(collide(world, &query, 0, hits), 2);
        assert_int_equal(collide(world, &query, 0.04f, hits), 3);
        const double distances[] = {-0.05, -0.02, 0.03};
        for (int i = 0; i < 3; i++) {
            assert_near(hits[i].distance, distances[i], 1e-5);
            assert_points(hits[i].normal, dv(i == 1, i == 0, i == 2));
            assert_int_equal(hits[i].triangle, i);
        }
        query.flags = SN_QUERY_ONCE_PER_SHAPE;
        assert_int_equal(collide(world, &query, 0.04f, hits), 1);
        assert_near(hits[0].distance, -0.05, 1e-5);
    }
    sn_world_destroy(world);
}

static void a_point_finds_the_solids_that_hold_it(void **state) {
    (void)state;
    for (uint32_t type = SN_SPHERE; type <= SN_HULL; type++) {
        sn_world *world = sn_world_create(NULL);
        sn_shape_def shape = shape_def_of(type);
        const specimen cube = {.form = {.type = type, .hull = cube_hull()}};
        give_hull(world, &cube, &shape);
        add_fixed(world, shape, 0, 0, 0);
        sn_hit hits[MOST];
        sn_query_def query = query_at(NULL, 0.4, 0, 0);
        assert_int_equal(collide(world, &query, 0, hits), 1);
        assert_near(hits[0].distance, -0.1, 1e-5);
        assert_points(hits[0].normal, dv(1, 0, 0));
        query.pose.p.x = 0.501;
        assert_int_equal(collide(world, &query, 0, hits), 0);
        sn_world_destroy(world);
    }
}

static void bad_queries_are_refused(void **state) {
    (void)state;
    sn_world *world = sn_world_create(NULL);
    const sn_shape_def plane = shape_def_of(SN_PLANE);
    const sn_query_def good = query_at(NULL, 0, 0, 0);
    sn_query_def bad[] = {good, good, good, good, good, good, good};
    bad[0].size--;
    bad[1].flags = 1u << 20;
    bad[2].shape = &plane;
    bad[3].pose.p.y = NAN;
    bad[4].pose.q.w = 0;
    bad[5].filter.reserved[1] = 1;
    bad[6].body.id = 77;
    const sn_vec3 way = {1, 0, 0};
    sn_hit hit = {.triangle = 9};
    size_t count = 9;
    for (size_t i = 0; i <= COUNT_OF(bad); i++) {
        const sn_query_def *query = i < COUNT_OF(bad) ? &bad[i] : NULL;
        sn_status status = i == 6 ? SN_STALE_HANDLE : SN_INVALID_ARGUMENT;
        assert_int_equal(sn_world_cast(world, query, way, &hit, 1, &count), status);
        assert_int_equal(sn_world_collide(world, query, 0, &hit, 1, &count), status);
        assert_int_equal(sn_world_closest(world, query, 1, &hit), status);
    }
    const sn_status refusals[] = {
        sn_query_def_init(bad, 4),
        sn_world_cast(NULL, &good, way, &hit, 1, &count),
        sn_world_cast(world, &good, (sn_vec3){NAN, 0, 0}, &hit, 1, &count),
        sn_world_cast(world, &good, way, NULL, 1, &count),
        sn_world_collide(world, &good, -1, &hit, 1, &count),
        sn_world_collide(world, &good, INFINITY, &hit, 1, &count),
        sn_world_collide(world, &good, 0, NULL, 1, &count),
        sn_world_closest(world, &good, NAN, &hit),
        sn_world_closest(world, &good, 1, NULL)};
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_int_equal(refusals[i], SN_INVALID_ARGUMENT);
    assert_true(hit.triangle == 9 && count == 9);
    sn_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_hits_come_in_order),
        cmocka_unit_test(a_ray_finds_each_crossing_of_a_mesh_once),
        cmocka_unit_test(back_faces_can_be_skipped),
        cmocka_unit_test(what_a_cast_starts_in_can_be_skipped),
        cmocka_unit_test(all_hits_along_a_tiled_floor_leave_out_its_seams),
        cmocka_unit_test(manifolds_give_the_corners_of_a_box_on_any_floor),
        cmocka_unit_test(options_choose_the_shapes),
        cmocka_unit_test(distances_match_brute_force),
        cmocka_unit_test(closest_points_on_terrain_match_brute_force),
        cmocka_unit_test(the_closest_of_many_is_found),
        cmocka_unit_test(a_flat_floor_gives_one_point),
        cmocka_unit_test(a_corner_of_one_mesh_gives_a_point_on_each_side),
        cmocka_unit_test(a_point_finds_the_solids_that_hold_it),
        cmocka_unit_test(bad_queries_are_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
