#include "parts.h"

sn_body add_rod(scene *s, dpose end) {
    return scene_box(s, dp_mul(end, dp_at(ROD_LENGTH / 2, 0, 0)), dv(ROD_LENGTH, 0.02, 0.02), 1);
}

void make_servo(sn_drive *drive, double cap) {
    drive->servo_gain = 15;
    drive->motor_cap = (float)cap;
}

chain_spec chain_defaults(void) {
    return (chain_spec){.links = 20,
                        .link_length = 0.1,
                        .link_radius = 0.02,
                        .link_mass = 0.05,
                        .weight = 50,
                        .weight_radius = 0.15,
                        .weight_offset = 0.15,
                        .direction = {0, -1, 0}};
}

sn_body add_chain(scene *s, chain_spec spec) {
    sn_body last = SN_WORLD;
    dpose at = {spec.from, dq_identity()};
    for (int i = 0; i < spec.links; i++) {
        dvec along = dv_unit(dv_step(spec.direction, spec.zigzag, i % 2 ? -1 : 1));
        dvec to = dv_step(at.p, along, spec.link_length);
        sn_body link = scene_link(s, at.p, to, spec.link_radius, spec.link_mass);
        scene_join(s, SN_POINT, last, link, at);
        last = link;
        at.p = to;
    }
    dvec center = dv_step(at.p, dv_unit(spec.direction), spec.weight_offset);
    sn_body weight = scene_sphere(s, center, spec.weight_radius, spec.weight);
    scene_join(s, SN_POINT, last, weight, at);
    return weight;
}

crane_spec crane_defaults(void) {
    return (crane_spec){.links = 3, .link_length = 0.5, .link_mass = 1, .weight = 100, .margin = 2};
}

sn_body add_crane(scene *s, crane_spec spec) {
    sn_body last = SN_WORLD;
    dvec at = spec.from;
    double length = spec.link_length;
    for (int i = 0; i < spec.links; i++) {
        sn_body link = scene_box(s, dp_at(at.x + length / 2, at.y, at.z),
                                 dv(length, length / 10, length / 10), spec.link_mass);
        int beyond = spec.links - i;
        double need = GRAVITY * beyond * length * (spec.weight + beyond * spec.link_mass / 2);
        sn_joint_def hinge = scene_joint_def(s, SN_HINGE, last, link, dp_along(at, dv(0, 0, 1)));
        hinge.angular.motor_cap = (float)(spec.margin * need);
        scene_add_joint(s, hinge);
        last = link;
        at.x += length;
    }
    sn_body weight = scene_sphere(s, at, 0.3 * length, spec.weight);
    scene_join(s, SN_WELD, last, weight, (dpose){at, dq_identity()});
    return weight;
}

car_spec car_defaults(void) {
    return (car_spec){.sides = {1.4, 0.3, 3.6},
                      .mass = 1500,
                      .track = 1.9,
                      .wheelbase = 2.6,
                      .wheel_mass = 15,
                      .wheel_radius = 0.35,
                      .wheel_width = 0.25,
                      .knuckle_mass = 3,
                      .steer = 0.15,
                      .torque = 500,
                      .speed = 8};
}

dvec car_wheel_center(const car_spec *spec, int wheel) {
    return dv((wheel % 2 ? 0.5 : -0.5) * spec->track, spec->wheel_radius,
              (wheel < 2 ? -0.5 : 0.5) * spec->wheelbase);
}

/* A spring along one axis that carries a quarter of the chassis at its built height. */
static void suspend(sn_joint_def *def, const car_spec *spec, uint32_t axis_bit) {
    double omega = 2 * PI * spec->spring_hertz, mass = spec->mass / 4;
    float preload = (float)(-GRAVITY / (omega * omega));
    def->linear.target = (sn_vec3){preload, preload, 0};
    def->linear.spring_axes = axis_bit;
    def->linear.spring_mode = SN_SPRING_STIFFNESS;
    def->linear.stiffness = (float)(mass * omega * omega);
    def->linear.damping = (float)(mass * omega);
    def->linear.spring_cap = INFINITY;
    *(axis_bit == 1 ? &def->x : &def->y) = range_of(-0.2, 0.2);
}

static sn_body add_knuckle(scene *s, const car_spec *spec, car_parts *car, int wheel, dvec at) {
    sn_body knuckle = scene_cube(s, at, 0.15, spec->knuckle_mass);
    sn_joint_def def =
        scene_joint_def(s, SN_HINGE, car->chassis, knuckle, dp_along(at, dv(0, 1, 0)));
    make_servo(&def.angular, 2 * spec->mass);
    def.angular.target.x = (float)spec->steer;
    if (spec->spring_hertz > 0) suspend(&def, spec, 1);
    car->steering[wheel - 2] = scene_add_joint(s, def);
    return knuckle;
}

car_parts add_car(scene *s, car_spec spec) {
    car_parts car = {0};
    int first = s->body_count;
    dvec center = dv_add(spec.at, dv(0, spec.wheel_radius + spec.sides.y / 2, 0));
    car.chassis = scene_box(s, (dpose){center, dq_identity()}, spec.sides, spec.mass);
    dpose hubs[4];
    for (int i = 0; i < 4; i++) {
        hubs[i] = (dpose){dv_add(spec.at, car_wheel_center(&spec, i)), dq_identity()};
        car.wheels[i] =
            scene_cylinder(s, hubs[i], spec.wheel_width, spec.wheel_radius, spec.wheel_mass);
    }
    for (int i = 0; i < 4; i++) {
        hubs[i].p.x += i % 2 ? -spec.inset : spec.inset;
        bool steers = i >= 2 && spec.knuckle_mass > 0;
        sn_body carrier = steers ? add_knuckle(s, &spec, &car, i, hubs[i].p) : car.chassis;
        sn_joint_def axle = scene_joint_def(s, SN_HINGE, carrier, car.wheels[i], hubs[i]);
        if (!steers && spec.spring_hertz > 0) suspend(&axle, &spec, 2);
        axle.angular.velocity.x = (float)(spec.speed / spec.wheel_radius);
        axle.angular.motor_cap = i < 2 ? (float)spec.torque : 0;
        car.axles[i] = scene_add_joint(s, axle);
    }
    for (int i = first; i < s->body_count; i++) {
        double spin = i > first && i <= first + 4 ? spec.start_speed / spec.wheel_radius : 0;
        scene_set_motion(s, s->bodies[i], dv(0, 0, spec.start_speed), dv(spin, 0, 0));
    }
    return car;
}
