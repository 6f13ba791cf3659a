/* The mouse is a drive from the world to the point that it took hold of. */
#include "bridge.h"

double grab(double x, double y, double z, float dx, float dy, float dz) {
    sn_world *world = current.scene.world;
    release();
    sn_filter handles = {.mask = EXHIBIT_HANDLE};
    sn_filter all = {.mask = UINT32_MAX, .flags = SN_FILTER_SENSORS};
    sn_hit hit = {0};
    sn_world_cast_ray(world, dv(x, y, z), (sn_vec3){dx, dy, dz}, &handles, &hit);
    if (!hit.body.id) sn_world_cast_ray(world, dv(x, y, z), (sn_vec3){dx, dy, dz}, &all, &hit);
    if (!hit.body.id) return -1;
    sn_body_def body = {0};
    sn_body_info info = {0};
    sn_body_get(world, hit.body, &body, sizeof body);
    sn_body_inspect(world, hit.body, &info, sizeof info);
    if (body.type != SN_DYNAMIC) return -1;

    sn_joint_def def;
    sn_pose at = {hit.point, {0, 0, 0, 1}};
    sn_joint_def_init(&def, sizeof def, world, SN_DRIVE, SN_WORLD, hit.body, &at, NULL);
    def.linear.servo_gain = 10;
    def.linear.servo_speed = 15;
    /* A little friction against turning, or what is held would spin for ever. */
    def.angular.motor_cap = 3 * (info.mass.inertia.x + info.mass.inertia.y + info.mass.inertia.z);
    current.drag = sn_joint_create(world, &def);
    if (!has_ended()) current.disturbed = true;
    return hit.fraction;
}

/* A scene may have destroyed the body, and the joint with it. */
static bool is_holding(void) { return sn_joint_exists(current.scene.world, current.drag); }

void pull(float x, float y, float z, float force) {
    if (!is_holding()) return;
    sn_joint_def def = scene_get_joint(&current.scene, current.drag);
    def.frame_a.p = (sn_vec3){x, y, z};
    def.linear.motor_cap = force;
    sn_joint_set(current.scene.world, current.drag, &def);
}

void release(void) {
    if (is_holding()) sn_joint_destroy(current.scene.world, current.drag);
    current.drag.id = 0;
}
