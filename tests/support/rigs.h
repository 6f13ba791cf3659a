/* Small mechanisms that the joint tests share. */
#pragma once

#include "support/scenes.h"

#include "parts.h"

#define ZERO dv(0, 0, 0)
#define ORIGIN dp_at(0, 0, 0)

/* A 1 kg body with the same inertia about every axis, and a joint at its centre, along X. */
sn_joint_def rotor_def(scene *s, int32_t preset, double inertia);

/* A cube on a slider whose axis is `axis`. */
sn_joint_def slider_def(scene *s, sn_body base, dvec at, dvec axis, double mass);

/* Of a joint's body B. */
void turn_about_x(scene *s, sn_joint joint, double torque);
double spin_about_x(const scene *s, sn_joint joint);

/* A hinge's angle from the bodies' poses, given its value a step ago. */
double hinge_angle(const scene *s, sn_joint joint, double last);

/* 2 kg hanging at rest on each kind of joint, and a box on the ground. */
void add_one_of_each(scene *s);

/* Of any body's centre. */
double top_speed(const scene *s);

#define assert_vector_near(value, expected, tolerance)                                             \
    assert_at_most(dv_distance(value, expected), tolerance)
