/* What the scenes of machines share with the benchmarks. */
#pragma once

#include "build.h"
#include "measure.h"

#define RPM (2 * PI / 60)

/* The frame of a hinge that turns in the XY plane. */
static inline dpose about_z(dvec at) { return dp_along(at, dv(0, 0, 1)); }

/* A square bar from one point to another. */
sn_body add_bar(scene *s, dvec from, dvec to, double thickness, double mass);

/* A closed chain of BELT_LINKS in the XY plane, round two wheels of BELT_TEETH that are BELT_SPAN
 * pitches apart, either side of the origin along X. It runs counter-clockwise. */
enum { BELT_TEETH = 10, BELT_SPAN = 15, BELT_LINKS = 2 * BELT_SPAN + BELT_TEETH };

double belt_radius(double pitch); /* from a wheel's centre to the pins on it */

/* At the link's first pin, with X along it and Y inwards. */
dpose belt_link_pose(int link, double pitch);

/* A vehicle of 25 cm, 5 kg blocks, each on breakable welds to its neighbours, that rolls along X on
 * four wheels. Its front is at x = 0. The blocks are its first bodies, and the axles its last four
 * joints. */
typedef struct {
    int length, height, width; /* in blocks */
    double speed;
} block_car_spec;

#define BLOCK_PITCH 0.25
#define BLOCK_WHEEL_RADIUS 0.5

void add_block_car(scene *s, block_car_spec spec);
void drive_block_car(scene *s, double speed);

/* For building on to it. */
sn_body add_car_block(scene *s, dvec center);
void weld_blocks(scene *s, sn_body a, sn_body b);

/* A wall that the car's front meets with one corner, after about this distance. */
void add_crash_wall(scene *s, double distance);
