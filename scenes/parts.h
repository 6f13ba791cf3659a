/* Mechanisms that several scenes, tests and benchmarks share. Each only adds bodies and joints,
 * at s->place and in s->shape.group, and needs nothing done between steps. */
#pragma once

#include "build.h"

/* A 1 kg bar, 0.6 m long and 2 cm square, that lies along the pose's X from its origin. */
#define ROD_LENGTH 0.6
#define ROD_TORQUE (GRAVITY * ROD_LENGTH / 2) /* of its weight about its end, when level */
#define ROD_INERTIA (ROD_LENGTH * ROD_LENGTH / 3 + 0.02 * 0.02 / 12) /* about its end */
sn_body add_rod(scene *s, dpose end);

/* Turns a drive's motor into a servo that closes 15 times its error each second. */
void make_servo(sn_drive *drive, double cap);

/* Capsules on point joints from a fixed point, then a sphere: the last body and the last joint. */
typedef struct {
    int links;
    double link_length, link_radius, link_mass;
    double weight, weight_radius;
    double weight_offset; /* from the last joint to the sphere's centre */
    dvec from, direction;
    dvec zigzag; /* added to and taken from the direction of alternate links */
} chain_spec;

chain_spec chain_defaults(void); /* 20 links of 0.1 m and 50 g, with 50 kg, hanging */
sn_body add_chain(scene *s, chain_spec spec);

/* Level links along X on braked hinges, then a sphere welded at the tip, which is returned. */
typedef struct {
    int links;
    double link_length, link_mass, weight;
    double margin; /* each motor's cap over the torque it must hold */
    dvec from;
} crane_spec;

crane_spec crane_defaults(void); /* three links of 0.5 m and 1 kg, with 100 kg, margin 2 */
sn_body add_crane(scene *s, crane_spec spec);

/* A box on four cylinders, standing on y = 0 and facing +Z. Wheels 0 and 1 are the rear ones. */
typedef struct {
    dvec at, sides;
    double mass, track, wheelbase;
    double wheel_mass, wheel_radius, wheel_width;
    double inset;         /* of each axle's anchor from its wheel's centre */
    double knuckle_mass;  /* 0: the front wheels do not steer */
    double steer;         /* rad */
    double torque, speed; /* of each rear motor: N m, m/s */
    double start_speed;
    double spring_hertz; /* 0: no suspension. Else each corner bounces at this frequency. */
} car_spec;

typedef struct {
    sn_body chassis, wheels[4];
    sn_joint axles[4], steering[2];
} car_parts;

car_spec car_defaults(void); /* 1500 kg on 15 kg wheels, steering 0.15 rad at 8 m/s */
dvec car_wheel_center(const car_spec *spec, int wheel); /* from `at` */

/* The chassis is the first body made and the wheels are the next four. */
car_parts add_car(scene *s, car_spec spec);
