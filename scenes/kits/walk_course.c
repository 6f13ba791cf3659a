/* Characters on the kit's defaults, each in a lane of its own that runs along X. */
#include "walk_course.h"

#include "catalog.h"
#include "characters.h"
#include "speed/props.h"

enum { STAIRS, HILLS, LEDGE, CLIFF, SCREEN, TURNTABLE, CRATE, PISTON, BRIDGE, BURIED, LANES };

enum {
    LAG,
    AIR_TIME,
    HOVER,
    STOP_ERROR,
    DRIFT,
    HEADING_ERROR,
    PUSH_ERROR,
    CARRY_ERROR,
    LOAD_ERROR,
    BURIED_ERROR
};

/* The kit's defaults. */
#define RADIUS 0.3
#define MASS 80.0
#define ACCELERATION 40.0
#define STRENGTH 600.0

#define LANE_WIDTH 6.0
#define SPEED 2.0
#define DASH 100.0 /* m/s, at a mesh of two triangles */
#define WALL_X 3.0
#define CLIFF_ANGLE (60 * DEGREE)
#define TURN_RATE 1.5
#define CRATE_MASS 60.0
#define CRATE_FRICTION 0.6
#define PISTON_SPEED 0.5

enum { PLANKS = 16 };

#define PLANK_MASS 2.0
#define PLANK_PITCH 0.35
#define DECK_HEIGHT 3.0

typedef struct {
    sn_character walkers[LANES];
    sn_body table, crate, piston;
    sn_joint anchors[2];
    double heading, crate_speed, load;
    int loads;
} course;

static dvec in_lane(int lane, double x, double y) { return dv(x, y, LANE_WIDTH * lane); }

static void add_slab(scene *s, double z, double from, double to, double top) {
    scene_box(s, dp_at((from + to) / 2, top / 2, z), dv(to - from, top, 2), 0);
}

static void add_block(scene *s, int lane, double from, double to, double top) {
    add_slab(s, LANE_WIDTH * lane, from, to, top);
}

void add_stairs(scene *s, double z) {
    for (int i = 0; i < 10; i++) add_slab(s, z, 1 + 0.28 * i, 8 - 0.28 * i, 0.18 * (i + 1));
}

/* Up to 38 degrees. */
static double hill(double x) { return 1 + 0.5 * wave(x, 0.25); }

static dvec hill_vertex(int column, int row) {
    double x = 0.25 * column - 1;
    return dv_add(in_lane(HILLS, x, hill(x)), dv(0, 0, 0.25 * row - 1));
}

static dvec screen_vertex(int column, int row) {
    return dv_add(in_lane(SCREEN, WALL_X, 3 * column), dv(0, 0, 2 * row - 1));
}

static void add_cliff(scene *s) {
    dpose foot = {in_lane(CLIFF, WALL_X, 0), dq_about(dv(0, 0, CLIFF_ANGLE))};
    scene_box(s, dp_mul(foot, dp_at(1.5, -0.1, 0)), dv(4, 0.2, 2), 0);
}

static sn_body add_machine(scene *s, dvec center, dvec sides) {
    s->body.type = SN_KINEMATIC;
    sn_body body = scene_body(s, (dpose){center, dq_identity()});
    scene_attach_box(s, body, dp_at(0, 0, 0), sides, 1);
    s->body.type = SN_DYNAMIC;
    return body;
}

dvec add_plank_bridge(scene *s, dvec from, sn_joint anchors[2]) {
    sn_body last = SN_WORLD;
    dvec at = dv_sub(from, dv(0, 0.025, 0));
    s->body.linear_damping = s->body.angular_damping = 3;
    for (int i = 0; i < PLANKS; i++) {
        dvec along = unit_circle(0.6 * ((i + 0.5) / PLANKS - 0.5));
        sn_body plank = scene_box(s, dp_along(dv_step(at, along, PLANK_PITCH / 2), along),
                                  dv(PLANK_PITCH - 0.05, 0.05, 1), PLANK_MASS);
        sn_joint hinge = scene_join(s, SN_HINGE, last, plank, dp_along(at, dv(0, 0, 1)));
        if (i == 0) anchors[0] = hinge;
        at = dv_step(at, along, PLANK_PITCH);
        last = plank;
    }
    s->body.linear_damping = s->body.angular_damping = 0;
    anchors[1] = scene_join(s, SN_HINGE, SN_WORLD, last, dp_along(at, dv(0, 0, 1)));
    return at;
}

static void build(scene *s) {
    course *c = s->state;
    s->shape.friction = (float)CRATE_FRICTION;
    add_floor(s, 150);
    add_stairs(s, LANE_WIDTH * STAIRS);
    add_block(s, STAIRS, 10, 11, 0.33); /* a kerb that is higher than the capsule's radius */
    add_mesh_body(s, add_surface(s, 80, 8, hill_vertex), dp_at(0, 0, 0));
    add_block(s, LEDGE, WALL_X, WALL_X + 1, 0.4);
    add_cliff(s);
    add_mesh_body(s, add_surface(s, 1, 1, screen_vertex), dp_at(0, 0, 0));
    c->table = add_machine(s, in_lane(TURNTABLE, -1.5, 0.5), dv(4, 0.2, 4));
    c->crate = scene_box(s, (dpose){in_lane(CRATE, RADIUS + 0.75, 0.3), dq_identity()},
                         dv(1.5, 0.6, 1.5), CRATE_MASS);
    c->piston = add_machine(s, in_lane(PISTON, -1.5, 1.1), dv(1, 2, 2));
    scene_set_motion(s, c->piston, dv(PISTON_SPEED, 0, 0), dv(0, 0, 0));
    add_block(s, BRIDGE, -1, 1, DECK_HEIGHT);
    add_plank_bridge(s, in_lane(BRIDGE, 1, DECK_HEIGHT), c->anchors);
    for (int i = -2; i < 2; i++) add_block(s, BURIED, 0.5 * i, 0.5 * i + 0.5, 0.8);

    /* The hills' first facet rises by this much for each metre. */
    double slope = (hill(0.25) - hill(0)) / 0.25;
    const double starts[LANES] = {[HILLS] = hill(0) + RADIUS * (sqrt(1 + slope * slope) - 1),
                                  [TURNTABLE] = 0.6,
                                  [BRIDGE] = DECK_HEIGHT};
    for (int lane = 0; lane < LANES; lane++)
        c->walkers[lane] = scene_add_character(s, in_lane(lane, 0, starts[lane]));
}

static double speed_in(const scene *s, int lane) {
    const course *c = s->state;
    switch (lane) {
    case TURNTABLE:
    case PISTON:
    case BURIED: return 0;
    case SCREEN: return scene_after(s, 1) ? DASH : 0;
    case CRATE: return 5;
    case BRIDGE: return scene_feet(s, c->walkers[BRIDGE]).x < 3.5 ? SPEED : 0;
    default: return SPEED;
    }
}

static double table_angle(double time) { return TURN_RATE * fmax(time - 0.5, 0); }

static void control(scene *s) {
    course *c = s->state;
    sn_pose table = scene_to_world(s, (dpose){in_lane(TURNTABLE, -1.5, 0.5),
                                              dq_about(dv(0, table_angle(s->time + s->dt), 0))});
    sn_body_move_to(s->world, c->table, &table);
    if (scene_at(s, 1))
        scene_set_motion(s, scene_character_info(s, c->walkers[SCREEN]).body, dv(DASH, 0, 0),
                         dv(0, 0, 0));
    for (int lane = 0; lane < LANES; lane++)
        scene_walk(s, c->walkers[lane], dv(speed_in(s, lane), 0, 0), 0);
    c->heading += scene_character_info(s, c->walkers[TURNTABLE]).ground_turn;
    scene_peak(s, HEADING_ERROR, fabs(c->heading - table_angle(s->time)) / DEGREE);
}

/* From the centre of the capsule's lower cap to the nearest facet, less the radius. */
static double gap_over_hills(dvec feet) {
    dvec center = dv(feet.x, feet.y + RADIUS, 0);
    double least = INFINITY;
    for (int column = 0; column < 80; column++) {
        double x = 0.25 * column - 1;
        dvec from = dv(x, hill(x), 0), run = dv(0.25, hill(x + 0.25) - hill(x), 0);
        double share = dv_dot(dv_sub(center, from), run) / dv_dot(run, run);
        least = fmin(least, dv_distance(center, dv_step(from, run, fmin(fmax(share, 0), 1))));
    }
    return least - RADIUS;
}

static void measure_walking(scene *s, const course *c) {
    double ideal = SPEED * s->time - SPEED * SPEED / (2 * ACCELERATION);
    for (int lane = STAIRS; lane <= HILLS && scene_after(s, 0.1); lane++)
        scene_peak(s, LAG, fabs(scene_feet(s, c->walkers[lane]).x - ideal) / MM);
    double aloft = s->measured[AIR_TIME] ? s->values[AIR_TIME] : 0;
    for (int lane = 0; lane < BURIED; lane++)
        aloft += s->dt * (scene_character_info(s, c->walkers[lane]).footing != SN_ON_GROUND);
    scene_record(s, AIR_TIME, aloft);
    scene_peak(s, HOVER, fabs(gap_over_hills(scene_feet(s, c->walkers[HILLS]))) / MM);
}

/* A ball in the angle between a floor and a slope is r tan(angle / 2) from where they meet. */
static void measure_stops(scene *s, const course *c) {
    const double stops[] = {RADIUS, RADIUS * tan(CLIFF_ANGLE / 2), RADIUS};
    for (int lane = LEDGE; lane <= SCREEN && scene_after(s, 2); lane++) {
        dvec stop = in_lane(lane, WALL_X - stops[lane - LEDGE], 0);
        scene_peak(s, STOP_ERROR, dv_distance(scene_feet(s, c->walkers[lane]), stop) / MM);
    }
    dvec freed = scene_feet(s, c->walkers[BURIED]);
    scene_peak(s, BURIED_ERROR, fabs(freed.y - 0.8) / MM);
}

static void measure_forces(scene *s, course *c) {
    dpose feet = {scene_feet(s, c->walkers[TURNTABLE]), dq_identity()};
    dvec on_table = dp_relative(scene_pose(s, c->table), feet).p;
    if (scene_after(s, 1.5)) scene_peak(s, DRIFT, fabs(hypot(on_table.x, on_table.z) - 1.5) / MM);

    double speed = scene_velocity(s, c->crate).x;
    double expected = (STRENGTH - CRATE_FRICTION * CRATE_MASS * GRAVITY) / (MASS + CRATE_MASS);
    if (scene_at(s, 1)) c->crate_speed = speed;
    if (scene_at(s, 2))
        scene_record(s, PUSH_ERROR, fabs((speed - c->crate_speed) / expected - 1) / PERCENT);

    double face = scene_pose(s, c->piston).p.x + 0.5;
    if (scene_after(s, 2))
        scene_peak(s, CARRY_ERROR, fabs(scene_feet(s, c->walkers[PISTON]).x - RADIUS - face) / MM);

    if (!scene_after(s, 5)) return;
    for (int i = 0; i < 2; i++) c->load += scene_joint_state(s, c->anchors[i]).force.y;
    double weight = c->load / ++c->loads - PLANKS * PLANK_MASS * GRAVITY;
    scene_record(s, LOAD_ERROR, fabs(weight / (MASS * GRAVITY) - 1) / PERCENT);
}

static void measure(scene *s) {
    measure_walking(s, s->state);
    measure_stops(s, s->state);
    measure_forces(s, s->state);
}

static const scene_variant other_rates[] = {
    {.name = "30", .rate = 30}, {.name = "144", .rate = 144}, {0}};

const scene_def walk_course_scene = {
    .name = "walk-course",
    .summary = "Ten characters meet stairs, hills, walls, a turntable, a crate and a bridge.",
    .kind = SCENE_KIT,
    .seconds = 7,
    .state_size = sizeof(course),
    .build = build,
    .control = control,
    .measure = measure,
    .variants = other_rates,
    .figures = {{"lag on stairs and hills", "mm", 0, 70},
                {"time off the ground", "s", 0, 0},
                {"gap to the hills", "mm", 0, 10},
                {"error in where walls stop it", "mm", 0, 2},
                {"drift on the turntable", "mm", 0, 10},
                {"heading error", "deg", 0, 0.1},
                {"crate's acceleration error", "%", 0, 3},
                {"gap to the piston", "mm", 0, 2},
                {"bridge load error", "%", 0, 2},
                {"error after burial", "mm", 0, 1}},
};
