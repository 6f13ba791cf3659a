/* Short ways to make things straight on the API, for tests of the API itself. */
#pragma once

#include <sinew/sinew.h>

sn_body_def body_def_at(uint32_t type, double x, double y, double z);
sn_shape_def shape_def_of(uint32_t type);
sn_joint_def joint_def_of(const sn_world *world, int32_t preset, sn_body a, sn_body b);

/* Holds coordinate(a) + ratio * coordinate(b) constant. */
sn_gear_def gear_def_of(sn_joint a, sn_joint b, float ratio);

/* With no shape. */
sn_body make_body(sn_world *world, uint32_t type, double x, double y, double z);

/* A dynamic body with a 1 kg shape of the default size, a metre across. */
sn_body make_solid(sn_world *world, uint32_t shape_type, double x, double y, double z);

/* A static plane at y = 0. */
sn_body make_ground(sn_world *world);

/* A preset at body B's pose. */
sn_joint make_joint(sn_world *world, int32_t preset, sn_body a, sn_body b);

/* A small one of that type: an octahedron, or a ridge 2 m square. */
sn_geometry make_geometry(sn_world *world, uint32_t type);

sn_body_state read_state(const sn_world *world, sn_body body);
sn_body_info read_info(const sn_world *world, sn_body body);
sn_joint_state read_joint(const sn_world *world, sn_joint joint);
sn_joint_def read_joint_def(const sn_world *world, sn_joint joint);
sn_events read_events(const sn_world *world);
sn_stats read_stats(const sn_world *world);

/* Steps of 1/60 s. Returns the first failure. */
sn_status take_steps(sn_world *world, int count);

/* A hash of every byte of the last step's events. */
uint64_t events_digest(const sn_world *world);
