/* The kernels that choose pairs and find the commonest manifolds, against the general code. */
#include "narrow_phase/contacts.h"
#include "narrow_phase/manifolds.h"
#include "support/rigs.h"
#include "support/specimens.h"
#include "world/world.h"

#define SLOP 1e-3f

/* Not a multiple of any set's lanes. */
enum { COUPLES = 59 };

/* Couples of shapes that all lie about one point, in one group so that the world leaves them be. */
typedef struct {
    sn_world *world;
    sn_pair_data pairs[COUPLES];
    uint32_t counts[COUPLES];
    sn_manifold found[COUPLES];
} crowd;

typedef struct {
    uint32_t types[2];
    float size_of_b;
    float speed;   /* in metres and radians a step */
    bool touching; /* B is moved to where it is just in or just off A */
} recipe;

static sn_geometry random_hull(sn_world *world, uint64_t *seed) {
    sn_vec3 points[10], stretch = v3(random_between(seed, 0.2f, 0.8f), 0.2f, 0.3f);
    for (size_t i = 0; i < SN_COUNT(points); i++)
        points[i] = v3_add(v3(0.2f, 0, 0), v3_mul(random_vector(seed, 1), stretch));
    return sn_hull_create(world, &points->x, SN_COUNT(points), 0, 0);
}

static uint32_t add_shape(sn_world *world, uint64_t *seed, uint32_t type, float size, float speed,
                          sn_point origin) {
    specimen s = random_specimen(seed, type, size);
    bool is_ground = size > 1;
    if (is_ground) {
        /* The middle of one of its faces is near the point. */
        sn_vec3 face = v3_zero(), half = s.form.half_extents;
        uint64_t which = random_bits(seed) % 6;
        *(which < 2 ? &face.x : which < 4 ? &face.y : &face.z) = which % 2 ? 1 : -1;
        s.frame.p = v3_add(random_vector(seed, 1), quat_rotate(s.frame.q, v3_mul(face, half)));
    }
    sn_body_def body;
    sn_body_def_init(&body, sizeof body);
    body.type = type == SN_PLANE ? SN_KINEMATIC : SN_DYNAMIC;
    body.pose = (sn_pose){point_add(origin, s.frame.p), s.frame.q};
    body.velocity = random_vector(seed, speed);
    body.spin = random_vector(seed, is_ground || type == SN_PLANE ? 0 : speed);
    sn_body handle = sn_body_create(world, &body);

    sn_shape_def def;
    sn_shape_def_init(&def, sizeof def);
    def.type = type;
    def.group = 1;
    def.radius = s.form.radius;
    def.half_height = s.form.half_height;
    def.half_extents = s.form.half_extents;
    if (type == SN_HULL) def.geometry = random_hull(world, seed);
    if (!is_ground && random_bits(seed) % 2) {
        /* A second shape takes the centre of mass off the first. */
        sn_shape_def ballast = def;
        ballast.type = SN_SPHERE;
        ballast.geometry.id = 0;
        assert_true(sn_shape_create(world, handle, &ballast).id != 0);
        def.frame = (sn_frame){random_vector(seed, size), random_rotation(seed)};
    }
    sn_shape shape = sn_shape_create(world, handle, &def);
    assert_true(shape.id != 0);
    return (uint32_t)shape.id;
}

typedef struct {
    sn_form forms[2];
    sn_mover movers[2];
    float margin;
} couple;

static void read_couple(const sn_world *world, const sn_pair_data *pair, couple *out) {
    const sn_motion *motions = world->broad.motions.data;
    sn_point origin = motions[pair->bodies[sn_near_side(&world->narrow, pair)]].center;
    for (int side = 0; side < 2; side++) {
        const sn_shape_data *shape = &world->model.shapes.data[pair->shapes[side]];
        const sn_motion *motion = &motions[shape->body];
        out->forms[side] = sn_shape_form(&world->model, shape);
        out->movers[side] = sn_mover_of(&world->model, shape, &out->forms[side], motion, origin);
    }
    out->margin = sn_search_margin(&motions[pair->bodies[0]], &motions[pair->bodies[1]]);
}

static void bring_together(sn_world *world, const sn_pair_data *pair, float gap) {
    couple both;
    read_couple(world, pair, &both);
    sn_manifold found[SN_MAX_MANIFOLDS];
    if (!sn_collide(&both.movers[0], &both.movers[1], 10, v3_zero(), &(sn_pair_cache){{0}}, found))
        return;
    sn_body_data *body = &world->model.bodies.data[pair->bodies[1]];
    body->center =
        point_add(body->center, v3_scale(found->normal, gap - sn_least_separation(found)));
    sn_body_derive_pose(body);
    sn_motion_reset(&world->broad.motions.data[pair->bodies[1]], body);
}

static void open_crowd(crowd *c, uint64_t seed, recipe r) {
    const sn_point origin = {seed % 2 ? 3e4 : 0, 0, 0};
    sn_world_def def;
    sn_world_def_init(&def, sizeof def);
    def.gravity = v3_zero();
    def.sleep = 0;
    c->world = sn_world_create(&def);
    for (uint32_t i = 0; i < COUPLES; i++) {
        sn_pair_data *pair = &c->pairs[i];
        *pair = (sn_pair_data){.first_contact = SN_NONE};
        for (uint32_t k = 0; k < 2; k++) {
            uint32_t side = k ^ (i % 2);
            pair->shapes[side] =
                add_shape(c->world, &seed, r.types[k], k ? r.size_of_b : 0.5f, r.speed, origin);
            pair->bodies[side] = c->world->model.shapes.data[pair->shapes[side]].body;
        }
    }
    assert_ok(sn_world_step(c->world, 1e-4f));
    sn_predict_motion(&c->world->broad, 0);
    for (uint32_t i = 0; i < COUPLES && r.touching; i++)
        bring_together(c->world, &c->pairs[i],
                       random_between(&seed, -0.005f, 0.015f + 0.5f * r.speed));
    sn_predict_motion(&c->world->broad, 1);
}

static void keep_first(void *context, uint32_t index, const sn_pair_cache *cache,
                       const sn_manifold *manifolds, uint32_t count) {
    (void)cache;
    crowd *c = context;
    c->counts[index] = count;
    memset(&c->found[index], 0, sizeof *c->found);
    if (count)
        memcpy(&c->found[index], manifolds,
               offsetof(sn_manifold, points) + manifolds->count * sizeof(sn_manifold_point));
}

static void find_manifolds(crowd *c, uint32_t simd) {
    const sn_pair_data *pairs[COUPLES];
    for (int i = 0; i < COUPLES; i++) pairs[i] = &c->pairs[i];
    c->world->narrow.kernels = sn_narrow_kernels_for(simd);
    sn_find_manifolds(&c->world->narrow, pairs, COUPLES, keep_first, c);
}

typedef bool couple_check(const couple *both, uint32_t count, const sn_manifold *found);

/* Every instruction set must give the same bits, and the check must find enough to check. */
static void for_each_couple(recipe r, uint64_t seed, couple_check *check) {
    static crowd c;
    int checked = 0;
    for (int trial = 0; trial < case_count(12); trial++) {
        open_crowd(&c, 100 * (uint64_t)trial + seed + (uint64_t)trial % 2, r);
        find_manifolds(&c, SN_SIMD_PORTABLE);
        const crowd portable = c;
        for (uint32_t simd = 1; simd <= SN_SIMD_AVX512; simd++) {
            if (!sn_simd_available(simd)) continue;
            find_manifolds(&c, simd);
            assert_memory_equal(c.found, portable.found, sizeof c.found);
        }
        for (int i = 0; i < COUPLES; i++) {
            couple both;
            read_couple(c.world, &c.pairs[i], &both);
            checked += check(&both, c.counts[i], &c.found[i]);
        }
        sn_world_destroy(c.world);
    }
    assert_at_least(checked, 5);
}

/* The couples with a round shape that the manifold kernels take. */
static void for_each_common_couple(float speed, couple_check *check) {
    const recipe recipes[] = {{{SN_SPHERE, SN_SPHERE}, 0.5f, speed, false},
                              {{SN_SPHERE, SN_CAPSULE}, 0.5f, speed, false},
                              {{SN_CAPSULE, SN_CAPSULE}, 0.5f, speed, false},
                              {{SN_SPHERE, SN_PLANE}, 0.5f, speed, false},
                              {{SN_CAPSULE, SN_PLANE}, 0.5f, speed, false},
                              {{SN_CYLINDER, SN_PLANE}, 0.5f, speed, false},
                              {{SN_SPHERE, SN_BOX}, 8, speed, false},
                              {{SN_CAPSULE, SN_BOX}, 8, speed, false},
                              {{SN_CYLINDER, SN_BOX}, 8, speed, false}};
    for (size_t r = 0; r < SN_COUNT(recipes); r++) for_each_couple(recipes[r], r, check);
}

static bool check_at_rest(const couple *both, uint32_t count, const sn_manifold *found) {
    sn_manifold general[SN_MAX_MANIFOLDS];
    assert_int_equal(count, sn_collide(&both->movers[0], &both->movers[1], both->margin, v3_zero(),
                                       &(sn_pair_cache){{0}}, general));
    if (!count) return false;
    assert_vector_near(dv_from(found->normal), dv_from(general->normal), 1e-3);
    assert_int_equal(found->count, general->count);
    for (uint32_t i = 0; i < found->count; i++) {
        const sn_manifold_point *point = &found->points[i], *expected = &general->points[i];
        assert_near(point->separation, expected->separation, 1e-5);
        assert_vector_near(dv_from(point->lever_a), dv_from(expected->lever_a), 1e-3);
        assert_vector_near(dv_from(point->lever_b), dv_from(expected->lever_b), 1e-3);
    }
    return true;
}

static void pairs_at_rest_get_the_general_manifold_on_every_instruction_set(void **state) {
    (void)state;
    for_each_common_couple(0, check_at_rest);
}

/* How far the solver takes a lever's tip to move by some time: it swings with the spindle, and the
 * rest of the rotation counts to first order. `outward` is the normal, away from the lever's body.
 */
static sn_vec3 tracked_move(const sn_mover *m, sn_vec3 lever, sn_vec3 outward, float time) {
    sn_vec3 moved = v3_scale(m->translation, time), turned = v3_scale(m->rotation, time);
    if (v3_is_zero(m->spindle)) return v3_add(moved, v3_cross(turned, lever));
    sn_vec3 spindle = quat_rotate(sn_quat_from_rotation(turned), m->spindle),
            axis = v3_cross(m->spindle, spindle);
    sn_quat swing =
        quat_normalize((sn_quat){axis.x, axis.y, axis.z, 1 + v3_dot(m->spindle, spindle)});
    sn_vec3 arm = v3_add_scaled(lever, outward, -m->girth);
    moved = v3_add(moved, v3_sub(quat_rotate(swing, arm), arm));
    return v3_add_scaled(moved, v3_cross(m->spindle, lever), v3_dot(turned, m->spindle));
}

/* By the time that the two overlap, the separation that the solver tracks must have reached zero.
 */
static bool check_in_motion(const couple *both, uint32_t count, const sn_manifold *found) {
    const sn_mover *a = &both->movers[0], *b = &both->movers[1];
    float deep = sn_time_of_impact(a, b, 2 * SLOP);
    if (deep == 1 || sn_time_of_impact(a, b, 0) == 0) return false;
    assert_at_least(count, 1);
    float least = INFINITY;
    for (const sn_manifold_point *p = found->points; p < found->points + found->count; p++) {
        sn_vec3 of_a = tracked_move(a, p->lever_a, found->normal, deep);
        sn_vec3 of_b = tracked_move(b, p->lever_b, v3_neg(found->normal), deep);
        least = sn_min(least, p->separation - v3_dot(v3_sub(of_a, of_b), found->normal));
    }
    assert_at_most(least, 10 * SLOP);
    return true;
}

static void pairs_that_will_meet_get_a_contact_that_stops_them(void **state) {
    (void)state;
    for_each_common_couple(0.15f, check_in_motion);
    for_each_common_couple(1, check_in_motion);
}

/* Boxes and hulls may choose other points than the general code, but each must be on both. */
static bool check_faces_at_rest(const couple *both, uint32_t count, const sn_manifold *found) {
    const specimen shapes[2] = {{both->forms[0], both->movers[0].frame},
                                {both->forms[1], both->movers[1].frame}};
    sn_manifold general[SN_MAX_MANIFOLDS];
    assert_int_equal(count, sn_collide(&both->movers[0], &both->movers[1], both->margin, v3_zero(),
                                       &(sn_pair_cache){{0}}, general));
    if (!count) return false;
    assert_near(distance_along(&shapes[0], &shapes[1], dv_from(found->normal)),
                distance_along(&shapes[0], &shapes[1], dv_from(general->normal)), 0.2 * SLOP);
    assert_near(sn_least_separation(found), sn_least_separation(general), SLOP);
    for (const sn_manifold_point *p = found->points; p < found->points + found->count; p++) {
        sn_vec3 on_a = v3_add(both->movers[0].center, p->lever_a),
                on_b = v3_add(both->movers[1].center, p->lever_b);
        assert_near(point_distance(&shapes[0], dv_from(on_a)), 0, SLOP);
        assert_near(point_distance(&shapes[1], dv_from(on_b)), 0, SLOP);
        assert_near(v3_dot(v3_sub(on_b, on_a), found->normal), p->separation, 1e-5);
    }
    return true;
}

static void boxes_in_lanes_touch_where_they_are_and_stop_each_other(void **state) {
    (void)state;
    for (uint64_t large = 0; large < 2; large++) {
        recipe r = {{SN_BOX, SN_BOX}, large ? 8 : 0.5f, 0, false};
        for_each_couple(r, large, check_faces_at_rest);
        for (int times = 1; times <= 16; times *= 4) {
            r.speed = 0.05f * (float)times;
            for_each_couple(r, large, check_in_motion);
        }
    }
}

static void hulls_in_lanes_touch_where_they_are_and_stop_each_other(void **state) {
    (void)state;
    recipe recipes[] = {{{SN_HULL, SN_HULL}, 0.5f, 0, true},
                        {{SN_HULL, SN_BOX}, 0.5f, 0, true},
                        {{SN_HULL, SN_BOX}, 8, 0, true},
                        {{SN_HULL, SN_PLANE}, 0.5f, 0, true}};
    for (size_t i = 0; i < SN_COUNT(recipes); i++) {
        for_each_couple(recipes[i], i, check_faces_at_rest);
        for (int times = 1; times <= 25; times *= 5) {
            recipes[i].speed = 0.02f * (float)times;
            for_each_couple(recipes[i], i, check_in_motion);
        }
    }
}

static void shapes_whose_capsules_are_apart_are_out_of_the_margin_and_never_meet(void **state) {
    (void)state;
    static crowd c;
    for (uint32_t kinds = 0; kinds < CONVEX_TYPES * CONVEX_TYPES; kinds++) {
        int parted = 0;
        for (int trial = 0; trial < case_count(6); trial++) {
            recipe r = {
                {kinds % CONVEX_TYPES, kinds / CONVEX_TYPES}, 1, 0.3f * (float)(trial % 3), false};
            open_crowd(&c, 101 * (uint64_t)trial + kinds, r);
            for (int i = 0; i < COUPLES; i++) {
                if (!sn_capsules_have_parted(&c.world->broad, &c.pairs[i], 0)) continue;
                couple both;
                read_couple(c.world, &c.pairs[i], &both);
                sn_mover *m = both.movers;
                assert_true(sn_time_of_impact(&m[0], &m[1], 0) == 1);
                m[0].translation = m[0].rotation = m[1].translation = m[1].rotation = v3_zero();
                /* Boxes are measured along their separating axes, which may understate the gap. */
                if (r.types[0] != SN_BOX || r.types[1] != SN_BOX)
                    assert_true(sn_time_of_impact(&m[0], &m[1], -0.95f * both.margin) == 1);
                parted++;
            }
            sn_world_destroy(c.world);
        }
        assert_at_least(parted, 3);
    }
}

/* Long rods lie side by side along a diagonal, so that all their boxes meet. */
static void rods_are_paired_only_while_they_are_near(void **state) {
    (void)state;
    enum { RODS = 20 };
    scene s;
    open_weightless(&s, on_auto);
    s.shape.group = 0;
    s.shape.restitution = 1;
    const dvec across = dv(sqrt(0.5), -sqrt(0.5), 0);
    for (int i = 0; i < RODS; i++) {
        dvec start = dv_scale(across, 0.2 * i);
        scene_link(&s, start, dv_add(start, dv(4, 4, 0)), 0.03, 1);
    }
    const sn_slots *pairs = &s.world->model.pairs.slots;
    run_step(&s);
    assert_int_equal(pairs->live, 0);
    scene_set_motion(&s, s.bodies[0], across, ZERO);
    while (!scene_after(&s, 4)) {
        run_step(&s);
        assert_at_most(pairs->live, 2);
    }
    /* The blow has been handed down the row, as in a cradle. */
    assert_vector_near(scene_velocity(&s, s.bodies[RODS - 1]), across, 0.05);
    assert_int_equal(pairs->live, 0);
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_at_rest_get_the_general_manifold_on_every_instruction_set),
        cmocka_unit_test(pairs_that_will_meet_get_a_contact_that_stops_them),
        cmocka_unit_test(boxes_in_lanes_touch_where_they_are_and_stop_each_other),
        cmocka_unit_test(hulls_in_lanes_touch_where_they_are_and_stop_each_other),
        cmocka_unit_test(shapes_whose_capsules_are_apart_are_out_of_the_margin_and_never_meet),
        cmocka_unit_test(rods_are_paired_only_while_they_are_near),
    };
    return RUN_TESTS(tests, argc, argv);
}
