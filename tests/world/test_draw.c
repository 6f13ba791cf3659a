/* Debug drawing puts its lines where the things are. */
#include "support/scenes.h"
#include "support/specimens.h"

#include <string.h>

#define MOST_LINES 400

typedef struct {
    dvec ends[MOST_LINES][2];
    int lines, dots, shapes;
} sheet;

/* One for each ink. */
static sheet sheets[SN_INK_LIMIT_REACHED + 1];

static void note_line(void *context, sn_point from, sn_point to, uint32_t ink) {
    dvec origin = ((const scene *)context)->place.p;
    sheet *page = &sheets[ink];
    assert_true(page->lines < MOST_LINES);
    page->ends[page->lines][0] = dv_sub(from, origin);
    page->ends[page->lines++][1] = dv_sub(to, origin);
}

static void note_dot(void *context, sn_point at, uint32_t ink) {
    (void)context, (void)at;
    sheets[ink].dots++;
}

static void note_shape(void *context, sn_shape shape, const sn_shape_def *def, const sn_pose *at,
                       uint32_t ink) {
    assert_true(sn_shape_exists(((const scene *)context)->world, shape));
    assert_near(at->p.x, def->radius * 10, 1e-6);
    sheets[ink].shapes++;
}

static sn_draw_def fresh_def(scene *s, uint32_t what) {
    memset(sheets, 0, sizeof sheets);
    sn_draw_def def;
    assert_ok(sn_draw_def_init(&def, sizeof def));
    def.what = what;
    def.scale = 1;
    def.context = s;
    return def;
}

static void draw(scene *s, uint32_t what) {
    sn_draw_def def = fresh_def(s, what);
    def.line = note_line;
    def.dot = note_dot;
    assert_ok(sn_world_draw(s->world, &def));
}

static bool reaches(uint32_t ink, dvec point) {
    for (int i = 0; i < 2 * sheets[ink].lines; i++)
        if (dv_distance(sheets[ink].ends[i / 2][i % 2], point) < 1e-3) return true;
    return false;
}

static void lines_lie_on_their_shapes(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint32_t type = SN_SPHERE; type <= SN_CYLINDER; type++) {
        scene s;
        open_world(&s, (scene_variant){.origin = {1e6, 0, 0}});
        specimen solid = random_specimen(&seed, type, 1);
        s.shape.type = type;
        s.shape.frame = solid.frame;
        s.shape.half_extents = solid.form.half_extents;
        s.shape.radius = solid.form.radius;
        s.shape.half_height = solid.form.half_height;
        scene_shape(&s, scene_body(&s, dp_at(0, 0, 0)), 1);
        draw(&s, SN_DRAW_SHAPES);
        const sheet *page = &sheets[SN_INK_AWAKE];
        assert_at_least(page->lines, 12);
        for (int i = 0; i < 2 * page->lines; i++)
            assert_near(point_distance(&solid, page->ends[i / 2][i % 2]), 0, 1e-5);
        close_world(&s);
    }
}

static void each_edge_is_drawn_once(void **state) {
    (void)state;
    scene s;
    open_world(&s, on_auto);
    const float heights[12] = {0, 1, 0, 2};
    const sn_vec3 pyramid[5] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    s.shape.type = SN_HULL;
    s.shape.geometry = sn_hull_create(s.world, pyramid, 5, 0, 0);
    scene_shape(&s, scene_body(&s, dp_at(0, 0, 0)), 1);
    s.body.type = SN_STATIC;
    s.shape.type = SN_HEIGHT_FIELD;
    s.shape.geometry = sn_height_field_create(s.world, heights, 4, 3, v3(1, 1, 1));
    scene_shape(&s, scene_body(&s, dp_at(0, 0, 0)), 0);
    draw(&s, SN_DRAW_SHAPES);
    assert_int_equal(sheets[SN_INK_AWAKE].lines, 8);
    assert_int_equal(sheets[SN_INK_FIXED].lines, 3 * 3 + 4 * 2 + 6);
    close_world(&s);
}

static void the_shape_callback_gets_each_state(void **state) {
    (void)state;
    scene s;
    open_world(&s, (scene_variant){.sleep = true});
    scene_sphere(&s, dv(1, 0, 0), 0.1, 1);
    assert_ok(sn_body_set_awake(s.world, scene_sphere(&s, dv(2, 0, 0), 0.2, 1), 0));
    scene_sphere(&s, dv(3, 0, 0), 0.3, 0);
    s.shape.flags = SN_SHAPE_SENSOR;
    scene_sphere(&s, dv(4, 0, 0), 0.4, 0);
    sn_draw_def def = fresh_def(&s, SN_DRAW_SHAPES);
    def.shape = note_shape;
    assert_ok(sn_world_draw(s.world, &def));
    for (uint32_t ink = SN_INK_AWAKE; ink <= SN_INK_SENSOR; ink++)
        assert_int_equal(sheets[ink].shapes, 1);

    def.what |= SN_DRAW_JOINTS;
    assert_int_equal(sn_world_draw(s.world, &def), SN_INVALID_ARGUMENT);
    assert_string_equal(s.error, "sn_world_draw: line is NULL");
    scene_close(&s);
}

static void a_resting_box_shows_four_contacts(void **state) {
    (void)state;
    scene s;
    open_world(&s, on_auto);
    scene_ground(&s, dp_at(5, 0, 0));
    scene_cube(&s, dv(0, 0.5, 0), 1, 1);
    run_for(&s, 0.2);
    draw(&s, SN_DRAW_CONTACTS);
    assert_int_equal(sheets[SN_INK_CONTACT].dots, 4);
    for (int i = 0; i < 4; i++)
        assert_true(reaches(SN_INK_CONTACT, dv(i & 1 ? 0.5 : -0.5, 0, i & 2 ? 0.5 : -0.5)));
    close_world(&s);
}

static void rigid_and_turning_joints_differ(void **state) {
    (void)state;
    const int32_t presets[] = {SN_WELD, SN_SLIDER, SN_HINGE, SN_POINT};
    for (int i = 0; i < 4; i++) {
        scene s;
        open_world(&s, (scene_variant){.origin = {0, 0, 1e6 + 0.01}});
        sn_body body = scene_cube(&s, dv(2, 0, 0), 1, 1);
        scene_join(&s, presets[i], SN_WORLD, body, dp_along(dv(0, 3, 0), dv(0, 1, 0)));
        draw(&s, SN_DRAW_JOINTS | SN_DRAW_LIMITS);
        uint32_t ink = i < 2 ? SN_INK_RIGID : SN_INK_TURNING;
        assert_true(reaches(ink, dv(2, 0, 0)) && reaches(ink, dv(0, 3, 0)));
        assert_int_equal(sheets[SN_INK_RIGID + SN_INK_TURNING - ink].lines, 0);
        assert_true(reaches(SN_INK_AXIS_X, dv(0, 3.5, 0)) && reaches(SN_INK_AXIS_X, dv(0, 4, 0)));
        assert_int_equal(sheets[SN_INK_LIMIT].lines, 0);
        close_world(&s);
    }
}

static void the_ellipse_is_drawn_on_its_boundary(void **state) {
    (void)state;
    for (int strip = 0; strip < 2; strip++) {
        scene s;
        open_weightless(&s, on_auto);
        sn_body arm = scene_cube(&s, dv(1, 0, 0), 1, 1);
        sn_joint_def def = scene_joint_def(&s, SN_BALL, SN_WORLD, arm, dp_at(0, 0, 0));
        def.swing_y = degrees(-20, 60);
        def.swing_z = degrees(-40, strip ? INFINITY : 100);
        scene_add_joint(&s, def);
        draw(&s, SN_DRAW_LIMITS);
        const sheet *page = &sheets[SN_INK_LIMIT];
        assert_at_least(page->lines, 40);
        for (int i = 0; i < page->lines; i++) {
            dvec angles = dq_angles(dq_along(page->ends[i][1]));
            double y = angles.y / (angles.y < 0 ? def.swing_y.lower : def.swing_y.upper);
            double z = angles.z / (angles.z < 0 ? def.swing_z.lower : def.swing_z.upper);
            assert_near(hypot(y, z), 1, 1e-3);
        }
        assert_true(reaches(SN_INK_LIMIT, unit_circle(-40 * DEGREE)));
        assert_true(reaches(SN_INK_LIMIT, dv(0.5, 0, -sin(60 * DEGREE))));
        close_world(&s);
    }
}

static void a_limit_under_load_changes_ink(void **state) {
    (void)state;
    scene s;
    open_weightless(&s, on_auto);
    sn_body body = scene_cube(&s, dv(0, 0, 0), 1, 1);
    sn_joint_def def = scene_joint_def(&s, SN_HINGE, SN_WORLD, body, dp_at(0, 0, 0));
    def.twist = degrees(-90, 180);
    def.x = range_of(-0.5, 2);
    scene_add_joint(&s, def);
    for (int i = 0; i < 60; i++) {
        scene_push(&s, body, dv(-5, 0, 0), dv(0, 0, 0));
        run_step(&s);
    }
    draw(&s, SN_DRAW_LIMITS);
    assert_true(reaches(SN_INK_LIMIT_REACHED, dv(-0.5, 0, 0)));
    assert_true(reaches(SN_INK_LIMIT_REACHED, dv(2, 0, 0)));
    assert_true(reaches(SN_INK_LIMIT, dv(-0.5, 0, -0.75)));
    assert_true(reaches(SN_INK_LIMIT, dv(-0.5, -0.75, 0)));
    close_world(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_lie_on_their_shapes),
        cmocka_unit_test(each_edge_is_drawn_once),
        cmocka_unit_test(the_shape_callback_gets_each_state),
        cmocka_unit_test(a_resting_box_shows_four_contacts),
        cmocka_unit_test(rigid_and_turning_joints_differ),
        cmocka_unit_test(the_ellipse_is_drawn_on_its_boundary),
        cmocka_unit_test(a_limit_under_load_changes_ink),
    };
    return RUN_TESTS(tests, argc, argv);
}
