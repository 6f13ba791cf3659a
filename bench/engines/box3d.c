#include <box3d/box3d.h>
#include <math.h>
#include <stdlib.h>

#include "common/support.h"
#include "engines/engine.h"

/* Box3D has no cylinder. */
#define CYLINDER_SIDES 32

typedef struct {
    b3JointId joint;
    const blueprint_link *link;
} servo;

typedef struct {
    const blueprint *plan;
    b3WorldId world;
    b3BodyId *bodies;
    servo *servos;
    size_t servo_count;
    uint32_t substeps; /* a multiple of the default, by which stiffness is raised too */
} simulation;

static b3Vec3 to_vector(sn_vec3 v) { return (b3Vec3){v.x, v.y, v.z}; }
static b3Quat to_quat(sn_quat q) { return (b3Quat){{q.x, q.y, q.z}, q.w}; }

static void add_shape(b3BodyId body, const sn_shape_def *shape) {
    b3ShapeDef def = b3DefaultShapeDef();
    def.baseMaterial.friction = shape->friction;
    def.baseMaterial.restitution = shape->restitution;
    def.filter.groupIndex = -(int)shape->group;
    float half = shape->half_height;
    if (shape->type == SN_SPHERE) {
        b3CreateSphereShape(body, &def, &(b3Sphere){{0, 0, 0}, shape->radius});
    } else if (shape->type == SN_CAPSULE) {
        b3CreateCapsuleShape(body, &def, &(b3Capsule){{0, -half, 0}, {0, half, 0}, shape->radius});
    } else if (shape->type == SN_BOX) {
        sn_vec3 size = shape->half_extents;
        b3BoxHull box = b3MakeBoxHull(size.x, size.y, size.z);
        b3CreateHullShape(body, &def, &box.base);
    } else {
        b3HullData *hull = b3CreateCylinder(2 * half, shape->radius, -half, CYLINDER_SIDES);
        b3CreateHullShape(body, &def, hull);
        b3DestroyHull(hull);
    }
}

static b3BodyId add_part(b3WorldId world, const blueprint_part *part) {
    const sn_pose *at = &part->body.pose;
    b3BodyDef def = b3DefaultBodyDef();
    def.type = part->body.type == SN_DYNAMIC ? b3_dynamicBody : b3_staticBody;
    def.position = (b3Pos){(float)at->p.x, (float)at->p.y, (float)at->p.z};
    def.rotation = to_quat(at->q);
    def.linearVelocity = to_vector(part->body.velocity);
    def.angularVelocity = to_vector(part->body.spin);
    def.allowFastRotation = true;
    b3BodyId body = b3CreateBody(world, &def);
    if (part->has_shape) add_shape(body, &part->shape);
    if (def.type == b3_dynamicBody) {
        sn_vec3 i = part->body.mass.inertia;
        b3Matrix3 inertia = {{i.x, 0, 0}, {0, i.y, 0}, {0, 0, i.z}};
        b3Body_SetMassData(body, (b3MassData){part->body.mass.mass, {0, 0, 0}, inertia});
    }
    return body;
}

/* Box3D's joints turn about Z where Sinew's turn about X. */
static b3Transform to_joint_frame(sn_frame frame) {
    sn_quat z_to_x = {0.5f, 0.5f, 0.5f, 0.5f};
    return (b3Transform){to_vector(frame.p), to_quat(sn_quat_mul(frame.q, z_to_x))};
}

static void fill_base(const simulation *sim, const blueprint_link *link, b3JointDef *base) {
    base->bodyIdA = sim->bodies[link->a];
    base->bodyIdB = sim->bodies[link->b];
    base->localFrameA = to_joint_frame(link->def.frame_a);
    base->localFrameB = to_joint_frame(link->def.frame_b);
    base->constraintHertz *= (float)sim->substeps;
}

static void add_ball(const simulation *sim, const blueprint_link *link) {
    b3SphericalJointDef def = b3DefaultSphericalJointDef();
    fill_base(sim, link, &def.base);
    if (link->kind == LINK_BALL) {
        def.enableConeLimit = def.enableTwistLimit = true;
        def.coneAngle = link->def.swing_y.upper;
        def.lowerTwistAngle = link->def.twist.lower;
        def.upperTwistAngle = link->def.twist.upper;
        def.maxMotorTorque = link->def.angular.motor_cap;
        def.enableMotor = def.maxMotorTorque > 0;
    }
    b3CreateSphericalJoint(sim->world, &def);
}

static void add_hinge(simulation *sim, const blueprint_link *link) {
    b3RevoluteJointDef def = b3DefaultRevoluteJointDef();
    fill_base(sim, link, &def.base);
    def.enableLimit = isfinite(link->def.twist.upper);
    if (def.enableLimit) {
        def.lowerAngle = link->def.twist.lower;
        def.upperAngle = link->def.twist.upper;
    }
    def.maxMotorTorque = fminf(link->def.angular.motor_cap, 1e20f);
    def.enableMotor = def.maxMotorTorque > 0;
    def.motorSpeed = link->def.angular.velocity.x;
    b3JointId joint = b3CreateRevoluteJoint(sim->world, &def);
    if (link->def.angular.servo_gain > 0) sim->servos[sim->servo_count++] = (servo){joint, link};
}

static void add_link(simulation *sim, const blueprint_link *link) {
    if (link->kind == LINK_HINGE) {
        add_hinge(sim, link);
    } else if (link->kind == LINK_WELD) {
        b3WeldJointDef def = b3DefaultWeldJointDef();
        fill_base(sim, link, &def.base);
        b3CreateWeldJoint(sim->world, &def);
    } else {
        add_ball(sim, link);
    }
}

static void *create(const blueprint *plan, const engine_settings *settings) {
    b3WorldDef def = b3DefaultWorldDef();
    def.gravity = to_vector(plan->gravity);
    def.enableSleep = false;
    def.workerCount = settings->threads;
    def.contactHertz *= (float)settings->substeps;

    simulation *sim = allocate(1, sizeof *sim);
    sim->plan = plan;
    sim->world = b3CreateWorld(&def);
    sim->substeps = settings->substeps;
    sim->bodies = allocate(plan->part_count, sizeof *sim->bodies);
    sim->servos = allocate(plan->link_count, sizeof *sim->servos);
    for (size_t i = 0; i < plan->part_count; i++)
        sim->bodies[i] = add_part(sim->world, &plan->parts[i]);
    for (size_t i = 0; i < plan->link_count; i++) add_link(sim, &plan->links[i]);
    return sim;
}

static void step(void *opaque) {
    const simulation *sim = opaque;
    for (size_t i = 0; i < sim->servo_count; i++) {
        const servo *hinge = &sim->servos[i];
        float angle = b3RevoluteJoint_GetAngle(hinge->joint);
        b3RevoluteJoint_SetMotorSpeed(hinge->joint, blueprint_motor_speed(hinge->link, angle));
    }
    b3World_Step(sim->world, BENCH_STEP, 4 * (int)sim->substeps);
}

static sn_pose pose(void *opaque, size_t part) {
    b3WorldTransform at = b3Body_GetTransform(((simulation *)opaque)->bodies[part]);
    return (sn_pose){{at.p.x, at.p.y, at.p.z}, {at.q.v.x, at.q.v.y, at.q.v.z, at.q.s}};
}

static size_t spare_bytes(void *opaque) {
    const blueprint *plan = ((simulation *)opaque)->plan;
    return plan->part_count * sizeof(b3BodyId) + plan->link_count * sizeof(servo);
}

static void destroy(void *opaque) {
    simulation *sim = opaque;
    b3DestroyWorld(sim->world);
    free(sim->bodies);
    free(sim->servos);
    free(sim);
}

const engine box3d_engine = {"Box3D", ENGINE_VERSION, false,       create,
                             step,    pose,           spare_bytes, destroy};
