#include "machines.h"

sn_body add_bar(scene *s, dvec from, dvec to, double thickness, double mass) {
    dvec span = dv_sub(to, from);
    return scene_box(s, dp_along(dv_step(from, span, 0.5), span),
                     dv(dv_length(span), thickness, thickness), mass);
}

/* Belts ---------------------------------------------------------------------------------------- */

double belt_radius(double pitch) { return pitch / (2 * unit_circle(PI / BELT_TEETH).y); }

dpose belt_link_pose(int link, double pitch) {
    int along = link % (BELT_LINKS / 2), round = along < BELT_SPAN ? 0 : along - BELT_SPAN;
    double tooth = 2 * PI / BELT_TEETH;
    dvec pin = dv_step(dv(pitch * (along - round - 0.5 * BELT_SPAN), 0, 0),
                       unit_circle(round * tooth - PI / 2), belt_radius(pitch));
    dpose pose = {pin, dq_about(dv(0, 0, along < BELT_SPAN ? 0 : (round + 0.5) * tooth))};
    dpose half_turn = {dv(0, 0, 0), {0, 0, 1, 0}};
    return link < BELT_LINKS / 2 ? pose : dp_mul(half_turn, pose);
}

/* The block car -------------------------------------------------------------------------------- */

#define BLOCK_MASS 5.0

/* In N. It is what breaks a weld in tension, and on a lever of one block in bending. */
#define WELD_STRENGTH 3e4

sn_body add_car_block(scene *s, dvec center) {
    return scene_cube(s, center, BLOCK_PITCH - 2 * MM, BLOCK_MASS);
}

void weld_blocks(scene *s, sn_body a, sn_body b) {
    dvec middle = dv_scale(dv_add(scene_pose(s, a).p, scene_pose(s, b).p), 0.5);
    sn_joint_def def = scene_joint_def(s, SN_WELD, a, b, (dpose){middle, dq_identity()});
    def.break_force = (float)WELD_STRENGTH;
    def.break_torque = (float)(WELD_STRENGTH * BLOCK_PITCH);
    scene_add_joint(s, def);
}

void add_block_car(scene *s, block_car_spec spec) {
    const dvec velocity = dv(spec.speed, 0, 0);
    int first = s->body_count, slice = spec.height * spec.width;
    for (int i = 0; i < spec.length * slice; i++) {
        int x = i / slice, y = i % slice / spec.width, z = i % spec.width;
        dvec at = dv_scale(dv(x + 0.5 - spec.length, y, z + 0.5 - 0.5 * spec.width), BLOCK_PITCH);
        sn_body block = add_car_block(s, dv_add(at, dv(0, BLOCK_WHEEL_RADIUS, 0)));
        scene_set_motion(s, block, velocity, dv(0, 0, 0));
        if (x) weld_blocks(s, s->bodies[first + i - slice], block);
        if (y) weld_blocks(s, s->bodies[first + i - spec.width], block);
        if (z) weld_blocks(s, s->bodies[first + i - 1], block);
    }
    float friction = s->shape.friction;
    s->shape.friction = 1;
    for (int i = 0; i < 4; i++) {
        sn_body hub =
            s->bodies[first + (i & 1 ? spec.length - 2 : 1) * slice + (i & 2 ? spec.width - 1 : 0)];
        dpose axle = about_z(dv_add(scene_pose(s, hub).p, dv(0, 0, i & 2 ? 0.27 : -0.27)));
        sn_body wheel = scene_cylinder(s, axle, 0.24, BLOCK_WHEEL_RADIUS, 30);
        scene_set_motion(s, wheel, velocity, dv(0, 0, -spec.speed / BLOCK_WHEEL_RADIUS));
        scene_join(s, SN_HINGE, hub, wheel, axle);
    }
    s->shape.friction = friction;
}

/* The four motors together can push with about four fifths of its weight. */
void drive_block_car(scene *s, double speed) {
    for (int i = s->joint_count - 4; i < s->joint_count; i++)
        scene_set_motor(s, s->joints[i], SN_ANGULAR, -speed / BLOCK_WHEEL_RADIUS,
                        BLOCK_MASS * s->body_count);
}

void add_crash_wall(scene *s, double distance) {
    scene_box(s, (dpose){dv(distance + 1.5, 2, 0), dq_about(dv(0, 0.2, 0))}, dv(2, 6, 20), 0);
}
