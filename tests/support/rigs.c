#include "support/rigs.h"

sn_joint_def rotor_def(scene *s, int32_t preset, double inertia) {
    dpose at = dp_at(0, 0, s->body_count);
    sn_body body = scene_lump(s, at, 1, dv(inertia, inertia, inertia));
    return scene_joint_def(s, preset, SN_WORLD, body, at);
}

sn_joint_def slider_def(scene *s, sn_body base, dvec at, dvec axis, double mass) {
    return scene_joint_def(s, SN_SLIDER, base, scene_cube(s, at, 0.2, mass), dp_along(at, axis));
}

static sn_body moving_body(const scene *s, sn_joint joint) { return scene_get_joint(s, joint).b; }

void turn_about_x(scene *s, sn_joint joint, double torque) {
    scene_push(s, moving_body(s, joint), ZERO, dv(torque, 0, 0));
}

double spin_about_x(const scene *s, sn_joint joint) {
    return scene_spin(s, moving_body(s, joint)).x;
}

double hinge_angle(const scene *s, sn_joint joint, double last) {
    return unwrapped(scene_joint_angles(s, joint).x, last);
}

void add_one_of_each(scene *s) {
    for (int32_t preset = SN_POINT; preset <= SN_DRIVE; preset++) {
        dvec top = dv(preset, 2, 0), center = dv(preset, 1.7, 0);
        sn_body body = scene_cube(s, center, 0.3, 2);
        dvec axis = preset == SN_SLIDER ? dv(0, 1, 0) : dv(0, 0, 1);
        sn_joint_def def = preset == SN_DISTANCE
                               ? scene_distance_def(s, SN_WORLD, body, top, center)
                               : scene_joint_def(s, preset, SN_WORLD, body, dp_along(top, axis));
        if (preset == SN_SLIDER) def.x = range_of(0, 1);
        if (preset == SN_DRIVE) make_servo(&def.linear, 100);
        def.break_force = 40;
        scene_add_joint(s, def);
    }
    scene_cube(s, dv(0, 0.25, 0), 0.5, 5);
    scene_ground(s, ORIGIN);
}

double top_speed(const scene *s) {
    double speed = 0;
    for (int i = 0; i < s->body_count; i++)
        speed = worse(speed, dv_length(scene_velocity(s, s->bodies[i])));
    return speed;
}
