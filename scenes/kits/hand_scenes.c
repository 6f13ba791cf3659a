/* Hands that carry, throw, share a load and climb. */
#include "kits.h"

typedef struct {
    sn_hand hands[2];
    sn_body held[2], player;
    dpose targets[2], grips[2];
} grasp;

static const scene_variant headset_rates[] = {
    {"72", .rate = 72}, {"90", .rate = 90}, {"120", .rate = 120}, {0}};

static void add_hand(scene *s, int i, sn_body owner, dpose pose) {
    grasp *g = s->state;
    sn_hand_def def = scene_hand_def(s, owner, pose);
    g->hands[i] = sn_hand_create(s->world, &def);
    g->targets[i] = pose;
}

static void take(scene *s, int i, sn_body body) {
    grasp *g = s->state;
    g->held[i] = body;
    g->grips[i] = dp_relative(g->targets[i], scene_pose(s, body));
    sn_hand_grab(s->world, g->hands[i], body, NULL);
}

/* A 3 g ball in one hand and a 20 kg anvil, held 0.1 m from its centre, in the other. */
static void add_ball_and_anvil(scene *s) {
    add_hand(s, 0, SN_WORLD, dp_at(-0.5, 1.2, 0));
    add_hand(s, 1, SN_WORLD, dp_at(0.5, 1.2, 0));
    take(s, 0, scene_sphere(s, dv(-0.5, 1.2, -0.07), 0.02, 0.003));
    take(s, 1, scene_box(s, dp_at(0.5, 1.2, -0.1), dv(0.25, 0.1, 0.1), 20 * s->variant.load));
}

static dpose wander(double x, double time, double pace) {
    double t = time * pace, size = eased(t, 0, 1);
    dvec p = dv(0.25 * wave(t, 0.3), 0.1 * wave(t, 0.45), 0.1 * wave(t, 0.2));
    dvec turn = dv(0.4 * wave(t, 0.35), 0.6 * wave(t, 0.25), 0.5 * wave(t, 0.3));
    return (dpose){dv_step(dv(x, 1.2, 0), p, size), dq_about(dv_scale(turn, size))};
}

static void control_carry(scene *s) {
    grasp *g = s->state;
    g->targets[0] = wander(-0.5, s->time + s->dt, 4);
    g->targets[1] = wander(0.5, s->time + s->dt, 0.8);
    scene_track(s, g->hands, g->targets, 2);
}

static void measure_carry(scene *s) {
    grasp *g = s->state;
    for (int i = 0; i < 2; i++) {
        dpose error = dp_relative(dp_mul(g->targets[i], g->grips[i]), scene_pose(s, g->held[i]));
        scene_peak(s, 2 * i, 1000 * dv_length(error.p));
        scene_peak(s, 2 * i + 1, dq_angle(error.q, dq_identity()) / DEGREE);
    }
}

const scene_def grab_carry_scene = {
    .name = "grab-carry",
    .summary = "Tracked hands wave a 3 g ball and carry a 20 kg anvil",
    .kind = SCENE_KIT,
    .seconds = 3,
    .state_size = sizeof(grasp),
    .build = add_ball_and_anvil,
    .control = control_carry,
    .measure = measure_carry,
    .figures = {{"ball off target", "mm", 0, 0.5},
                {"ball turned off", "deg", 0, 0.1},
                {"anvil off target", "mm", 0, 0.5},
                {"anvil turned off", "deg", 0, 0.1}},
    .variants = headset_rates,
};

/* Each hand speeds up evenly for 0.6 s, goes on steadily, lets go at 0.75 s and pulls back. The
 * ball is in front of the hand's path, and the anvil is thrown as hard as the budget allows. */
static const dvec throw_velocity[2] = {{0, 5, -9}, {0, 0.6, -1.2}};
static const dvec throw_spin[2] = {{-12, 0, 0}, {0, 1, 0}};

static void control_throw(scene *s) {
    grasp *g = s->state;
    double t = fmin(s->time + s->dt, 0.85), run = t < 0.6 ? t * t / 1.2 : t - 0.3;
    for (int i = 0; i < 2; i++) {
        if (scene_at(s, 0.75)) sn_hand_release(s->world, g->hands[i]);
        g->targets[i] = (dpose){dv_step(dv(i - 0.5, 1.2, 0), throw_velocity[i], run),
                                dq_about(dv_scale(throw_spin[i], run))};
    }
    scene_track(s, g->hands, g->targets, 2);
}

/* A rigid body's centre leaves at v + w x r, and then only falls. */
static void measure_throw(scene *s) {
    grasp *g = s->state;
    double released = floor(0.75 * s->variant.rate + 0.5) / s->variant.rate;
    for (int i = 0; i < 2 && scene_after(s, 0.75); i++) {
        dvec lever = dq_rotate(dq_about(dv_scale(throw_spin[i], released - 0.3)), g->grips[i].p);
        dvec launch = dv_add(throw_velocity[i], dv_cross(throw_spin[i], lever));
        dvec expected = dv_step(launch, dv(0, -GRAVITY, 0), s->time - released);
        scene_peak(s, i,
                   100 * dv_distance(scene_velocity(s, g->held[i]), expected) / dv_length(launch));
        scene_peak(s, 2,
                   100 * dv_distance(scene_spin(s, g->held[i]), throw_spin[i]) /
                       dv_length(throw_spin[i]));
    }
}

const scene_def grab_throw_scene = {
    .name = "grab-throw",
    .summary = "A ball and an anvil leave the hand at its velocity plus that of its spin",
    .kind = SCENE_KIT,
    .seconds = 1.3,
    .state_size = sizeof(grasp),
    .build = add_ball_and_anvil,
    .control = control_throw,
    .measure = measure_throw,
    .figures = {{"ball's velocity error", "%", 0, 1},
                {"anvil's velocity error", "%", 0, 1},
                {"spin error", "%", 0, 1}},
    .variants = headset_rates,
};

/* 60 kg is more than one hand's 400 N can lift. */
static void build_two_hands(scene *s) {
    add_hand(s, 0, SN_WORLD, dp_at(-0.3, 1, 0));
    add_hand(s, 1, SN_WORLD, dp_at(0.3, 1, 0));
    sn_body bar = scene_box(s, dp_at(0, 1, 0), dv(1.2, 0.08, 0.08), 60 * s->variant.load);
    take(s, 0, bar);
    take(s, 1, bar);
}

static dpose bar_pose(double time) {
    return (dpose){dv(0, 1 + 0.4 * eased(time, 0, 2), 0),
                   dq_about(dv(0, 0.5 * eased(time, 1, 3), 0))};
}

/* Real hands never keep their distance or their angle: these drift 8 cm and 23 degrees apart. */
static void control_two_hands(scene *s) {
    grasp *g = s->state;
    double time = s->time + s->dt, drift = eased(time, 0.2, 1);
    for (int i = 0; i < 2; i++) {
        double sign = 2 * i - 1;
        dpose offset = {dv(sign * (0.3 + 0.04 * drift), 0, 0),
                        dq_about(dv(0, 0, 0.2 * sign * drift))};
        g->targets[i] = dp_mul(bar_pose(time), offset);
    }
    scene_track(s, g->hands, g->targets, 2);
}

static void measure_two_hands(scene *s) {
    grasp *g = s->state;
    if (!scene_after(s, 0.3)) return;
    dpose error = dp_relative(bar_pose(s->time), scene_pose(s, g->held[0]));
    scene_peak(s, 0, 1000 * dv_length(error.p));
    scene_peak(s, 1, dq_angle(error.q, dq_identity()) / DEGREE);
    for (int i = 0; i < 2; i++)
        scene_peak(s, 2,
                   dv_length(dv_from(scene_hand_info(s, g->hands[i]).force)) / s->variant.mass);
}

const scene_def grab_two_hands_scene = {
    .name = "grab-two-hands",
    .summary = "Two hands that drift apart lift a 60 kg bar that neither could alone",
    .kind = SCENE_KIT,
    .seconds = 3,
    .state_size = sizeof(grasp),
    .build = build_two_hands,
    .control = control_two_hands,
    .measure = measure_two_hands,
    .figures = {{"off target", "mm", 0, 6},
                {"turned off", "deg", 0, 0.2},
                {"greatest force", "N", 300, 340}},
    .variants = headset_rates,
};

/* A wall at z = -0.5, and a player on the ground whose hands touch it. */
static void build_climb(scene *s) {
    grasp *g = s->state;
    scene_ground(s, dp_at(0, 0, 0));
    s->shape.group = 0;
    g->held[0] = scene_box(s, dp_at(0, 10, -0.75), dv(3, 20, 0.5), 0);
    g->player = scene_player(s, dv(0, 0.8, 0), 70);
    for (int i = 0; i < 2; i++) {
        add_hand(s, i, g->player, dp_at(0.5 * i - 0.25, 1.7 - 0.5 * i, -0.45));
        sn_hand_set_budget(s->world, g->hands[i], (float)(1200 * s->variant.mass),
                           (float)(30 * s->variant.mass));
    }
}

/* Hand over hand, a stroke a second: the upper one grabs and pulls down 0.5 m while the other
 * reaches up. The tracked poses are relative to the player, as a headset gives them. */
static void control_climb(scene *s) {
    grasp *g = s->state;
    int per_stroke = (int)s->variant.rate, pulling = s->steps / per_stroke % 2;
    double stroke = eased(s->steps % per_stroke + 1, 0, per_stroke);
    if (s->steps % per_stroke == 0) {
        sn_hand_grab(s->world, g->hands[pulling], g->held[0], NULL);
        sn_hand_release(s->world, g->hands[!pulling]);
    }
    for (int i = 0; i < 2; i++) {
        double height = i == pulling ? 0.9 - 0.5 * stroke : 0.4 + 0.5 * stroke;
        double clear = i == pulling ? 0 : 0.2 * stroke * (1 - stroke);
        dvec from_player = dv(0.5 * i - 0.25, height, -0.45 + clear);
        g->targets[i] = (dpose){dv_add(scene_center(s, g->player), from_player), dq_identity()};
    }
    scene_track(s, g->hands, g->targets, 2);
}

static void measure_climb(scene *s) {
    grasp *g = s->state;
    scene_record(s, 0, scene_center(s, g->player).y - 0.8);
    for (int i = 0; i < 2; i++) {
        double z = scene_pose(s, scene_hand_info(s, g->hands[i]).body).p.z;
        scene_peak(s, 1, 1000 * worse(0, -0.45 - z));
    }
}

const scene_def grab_climb_scene = {
    .name = "grab-climb",
    .summary = "A 70 kg player climbs a wall hand over hand, 0.5 m a stroke",
    .kind = SCENE_KIT,
    .seconds = 4,
    .state_size = sizeof(grasp),
    .build = build_climb,
    .control = control_climb,
    .measure = measure_climb,
    .figures = {{"climbed", "m", 1.99, 2.01}, {"hand in the wall", "mm", 0, 1}},
    .variants = headset_rates,
};
