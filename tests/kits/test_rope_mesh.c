#include <string.h>

#include "kits/kits.h"
#include "support/scenes.h"

#define ROOM 4000
#define RADIUS 0.01

typedef struct {
    sn_vec3 position, normal;
    float u, v;
} vertex;

typedef struct {
    sn_rope_mesh_def def;
    uint32_t vertex_count, index_count, rings;
    vertex vertices[ROOM];
    uint32_t indices[6 * ROOM];
} tube;

static tube first, second;

static void prepare(tube *t, uint32_t sides, uint32_t smoothing) {
    sn_rope_mesh_def_init(&t->def, sizeof t->def);
    t->def.sides = sides;
    t->def.smoothing = smoothing;
    t->def.positions = &t->vertices[0].position;
    t->def.normals = &t->vertices[0].normal;
    t->def.uvs = &t->vertices[0].u;
    t->def.position_stride = t->def.normal_stride = t->def.uv_stride = sizeof(vertex);
    t->def.indices = t->indices;
    t->def.vertex_capacity = ROOM;
    t->def.index_capacity = 6 * ROOM;
}

static void fill(tube *t, const scene *s, sn_rope rope) {
    memset(t->vertices, 0xff, sizeof t->vertices);
    assert_ok(sn_rope_mesh(s->world, rope, &t->def, &t->vertex_count, &t->index_count));
    t->rings = scene_rope_info(s, rope).links * (t->def.smoothing + 1) + 1;
}

static const vertex *on_ring(const tube *t, uint32_t ring, uint32_t side) {
    return &t->vertices[ring * (t->def.sides + 1) + side];
}

static dvec corner(const tube *t, uint32_t index) {
    assert_in_range(t->indices[index], 0, t->vertex_count - 1);
    return dv_from(t->vertices[t->indices[index]].position);
}

/* By the divergence theorem. It is the same from any point only if the surface is closed. */
static double volume(const tube *t, dvec from) {
    double sum = 0;
    for (uint32_t i = 0; i < t->index_count; i += 3) {
        dvec a = corner(t, i), b = corner(t, i + 1), c = corner(t, i + 2);
        sum += dv_dot(dv_sub(a, from), dv_cross(dv_sub(b, a), dv_sub(c, a))) / 6;
    }
    return sum;
}

static sn_rope string_up(scene *s, dvec to, double length) {
    sn_rope_def def = scene_rope_def(s, SN_WORLD, dv(0, 0, 0), SN_WORLD, to);
    def.length = (float)length;
    return sn_rope_create(s->world, &def);
}

static void a_straight_rope_is_a_closed_prism(void **state) {
    static const uint32_t sides[] = {3, 4, 7, 100};
    scene s;
    open_world(&s, VARIANT(state));
    sn_rope ropes[] = {string_up(&s, dv(0, -1, 0), 0), string_up(&s, dv(-0.6, 0, 0.8), 0)};
    for (uint32_t i = 0; i < 16; i++) {
        uint32_t n = sides[i % 4], clockwise = i / 4 % 2;
        prepare(&first, n, i % 3);
        first.def.flags |= clockwise ? SN_ROPE_MESH_CLOCKWISE : 0;
        fill(&first, &s, ropes[i / 8]);
        double expected = (clockwise ? -1 : 1) * (n / 2.0) * sin(2 * PI / n) * RADIUS * RADIUS;
        assert_within(volume(&first, dv(0, 0, 0)), expected, 1e-4);
        assert_within(volume(&first, dv(5, -3, 2)), expected, 1e-4);
        for (uint32_t k = 0; k < first.index_count; k += 3) {
            dvec a = corner(&first, k);
            dvec face =
                dv_cross(dv_sub(corner(&first, k + 1), a), dv_sub(corner(&first, k + 2), a));
            dvec normal = dv_from(first.vertices[first.indices[k]].normal);
            assert_at_most(dv_angle(dv_scale(face, clockwise ? -1 : 1), normal), PI / n + 1e-3);
        }
    }
    close_world(&s);
}

static dvec ring_axis(const tube *t, uint32_t ring) {
    return dv_cross(dv_from(on_ring(t, ring, 0)->normal), dv_from(on_ring(t, ring, 1)->normal));
}

/* From one ring to the next, a normal that has not flipped turns little more than the rope does. */
static void assert_unbroken(const tube *t) {
    for (uint32_t i = 0; i < t->vertex_count; i++) {
        assert_near(dv_length(dv_from(t->vertices[i].normal)), 1, 1e-3);
        assert_at_most(dv_length(dv_from(t->vertices[i].position)) + t->vertices[i].v, 100);
    }
    for (uint32_t ring = 0; ring < t->rings; ring++) {
        assert_memory_equal(on_ring(t, ring, 0), on_ring(t, ring, t->def.sides), 24);
        for (uint32_t side = 0; ring > 0 && side < t->def.sides; side++)
            assert_at_most(dv_angle(dv_from(on_ring(t, ring, side)->normal),
                                    dv_from(on_ring(t, ring - 1, side)->normal)),
                           dv_angle(ring_axis(t, ring), ring_axis(t, ring - 1)) + 0.1);
    }
}

static void survives_doubling_back(void **state) {
    static const dvec ends[] = {{0, 0, 0}, {0, -0.4, 0}, {0, 0.55, 0}, {1e-4, 0, 0}, {0.1, 0, 0}};
    scene s;
    open_world(&s, VARIANT(state));
    for (uint32_t i = 0; i < 2 * COUNT_OF(ends); i++) {
        prepare(&first, 6, i % 2 * 4);
        fill(&first, &s, string_up(&s, ends[i / 2], 2));
        assert_unbroken(&first);
    }
    close_world(&s);
}

static dvec ring_center(const tube *t, uint32_t ring) {
    return dv_step(dv_from(on_ring(t, ring, 0)->position), dv_from(on_ring(t, ring, 0)->normal),
                   -RADIUS);
}

static double sharpest_bend(const tube *t) {
    double bend = 0;
    for (uint32_t i = 1; i + 1 < t->rings; i++)
        bend = worse(bend, dv_angle(dv_sub(ring_center(t, i), ring_center(t, i - 1)),
                                    dv_sub(ring_center(t, i + 1), ring_center(t, i))));
    return bend;
}

static void smoothing_passes_through_the_joints(void **state) {
    scene s;
    open_world(&s, (scene_variant){.origin = {1e6, 0, 0}});
    (void)state;
    sn_rope rope = string_up(&s, dv(1, 0, 0), 2);
    prepare(&first, 8, 0);
    prepare(&second, 8, 3);
    first.def.origin = second.def.origin = s.place.p;
    fill(&first, &s, rope);
    fill(&second, &s, rope);
    sn_point points[21];
    assert_int_equal(sn_rope_points(s.world, rope, points, 21), 21);
    for (uint32_t i = 0; i < 21; i++) {
        assert_at_most(dv_distance(ring_center(&first, i), dv_sub(points[i], s.place.p)), 1e-6);
        assert_memory_equal(on_ring(&first, i, 0), on_ring(&second, 4 * i, 0), 9 * sizeof(vertex));
    }
    assert_at_most(sharpest_bend(&second), sharpest_bend(&first) / 3);
    close_world(&s);
}

/* While it whips through the vertical and reels, each place on the rope keeps its v, and its seam
 * turns no more than the rope does. */
static void the_texture_does_not_swim(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_body ball = scene_sphere(&s, dv(2, 0, 0), 0.05, 2);
    sn_rope_def def = scene_rope_def(&s, SN_WORLD, dv(0, 0, 0), ball, dv(1.95, 0, 0));
    sn_rope rope = sn_rope_create(s.world, &def);
    scene_set_motion(&s, ball, dv(0, 0, 0.5), dv(0, 0, 0));
    prepare(&first, 5, 1);
    prepare(&second, 5, 1);
    fill(&first, &s, rope);
    for (int step = 0; step < 90; step++) {
        tube *now = step % 2 ? &first : &second, *before = step % 2 ? &second : &first;
        sn_rope_reel(s.world, rope, step < 45 ? -0.5f : 0.5f, INFINITY, s.dt);
        run_step(&s);
        fill(now, &s, rope);
        assert_unbroken(now);
        assert_near(on_ring(now, 0, 0)->v, scene_rope_info(&s, rope).length, 1e-5);
        for (uint32_t from_b = 1; from_b < 25; from_b++) {
            const vertex *a = on_ring(before, before->rings - from_b, 0);
            const vertex *b = on_ring(now, now->rings - from_b, 0);
            assert_true(a->v == b->v && b->u == 0);
            assert_at_most(dv_angle(dv_from(a->normal), dv_from(b->normal)), 0.3);
        }
    }
    close_world(&s);
}

static void a_cut_leaves_the_texture_in_place(void **state) {
    scene s;
    open_world(&s, VARIANT(state));
    sn_rope rope = string_up(&s, dv(1, 0.2, 0.5), 2);
    sn_body links[20];
    sn_rope_links(s.world, rope, links, 20);
    dpose rolled = scene_pose(&s, links[7]);
    scene_teleport(&s, links[7], dp_mul(rolled, (dpose){dv(0, 0, 0), dq_about(dv(2, 0, 0))}));
    prepare(&first, 8, 0);
    prepare(&second, 8, 0);
    fill(&first, &s, rope);
    sn_rope pieces[] = {rope, sn_rope_cut(s.world, rope, 0.8f)};
    for (uint32_t piece = 0; piece < 2; piece++) {
        fill(&second, &s, pieces[piece]);
        for (uint32_t ring = piece; ring + 1 < second.rings + piece; ring++) {
            const vertex *was = on_ring(&first, ring + 8 * piece, 3),
                         *is = on_ring(&second, ring, 3);
            assert_at_most(dv_distance(dv_from(was->position), dv_from(is->position)), 1e-6);
            assert_near(is->v, was->v, 1e-6);
        }
    }
    close_world(&s);
}

static void writes_only_what_it_is_given_room_for(void **state) {
    static uint16_t slim[6 * ROOM];
    scene s;
    open_world(&s, VARIANT(state));
    sn_rope rope = string_up(&s, dv(1, 0, 0), 0);
    prepare(&first, 8, 0);
    first.def.flags = 0;
    fill(&first, &s, rope);
    assert_int_equal(first.vertex_count, 11 * 9);
    assert_int_equal(first.index_count, 10 * 8 * 6);
    assert_true(isnan(first.vertices[first.vertex_count].position.x));

    sn_rope_mesh_def def = first.def;
    def.positions = def.normals = def.uvs = NULL;
    def.indices = slim;
    def.index_size = 2;
    def.index_capacity = first.index_count - 1;
    uint32_t needed;
    assert_int_equal(sn_rope_mesh(s.world, rope, &def, NULL, &needed), SN_INVALID_ARGUMENT);
    assert_non_null(strstr(s.error, "sn_rope_mesh: index_capacity"));
    assert_int_equal(slim[1], 0);
    def.index_capacity = needed;
    assert_ok(sn_rope_mesh(s.world, rope, &def, NULL, NULL));
    for (uint32_t i = 0; i <= needed; i++)
        assert_int_equal(slim[i], i < needed ? first.indices[i] : 0);

    def.sides = 1000;
    def.smoothing = 10;
    def.index_capacity = UINT32_MAX;
    assert_int_equal(sn_rope_mesh(s.world, rope, &def, NULL, NULL), SN_LIMIT_EXCEEDED);
    scene_close(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST_ON(a_straight_rope_is_a_closed_prism, auto),
        TEST_ON(survives_doubling_back, auto),
        TEST_ON(smoothing_passes_through_the_joints, auto),
        TEST_ON(the_texture_does_not_swim, auto),
        TEST_ON(a_cut_leaves_the_texture_in_place, auto),
        TEST_ON(writes_only_what_it_is_given_room_for, auto),
    };
    return RUN_TESTS(tests, argc, argv);
}
