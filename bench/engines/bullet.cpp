#include <btBulletDynamicsCommon.h>
#include <cmath>
#include <memory>
#include <vector>

#include "common/support.h"
#include "engines/class_engine.hpp"

namespace {

// A body's user index holds its group.
struct OtherGroupsOnly final : btOverlapFilterCallback {
    static const btCollisionObject &owner(const btBroadphaseProxy *proxy) {
        return *static_cast<const btCollisionObject *>(proxy->m_clientObject);
    }
    bool needBroadphaseCollision(btBroadphaseProxy *a, btBroadphaseProxy *b) const override {
        if ((a->m_collisionFilterGroup & b->m_collisionFilterMask) == 0) return false;
        if ((b->m_collisionFilterGroup & a->m_collisionFilterMask) == 0) return false;
        return owner(a).getUserIndex() == 0 || owner(a).getUserIndex() != owner(b).getUserIndex();
    }
};

btVector3 to_vector(sn_vec3 v) { return {v.x, v.y, v.z}; }

btTransform to_transform(sn_vec3 p, sn_quat q) {
    return btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_vector(p));
}

// Bullet's hinges turn about Z where Sinew's turn about X.
btTransform to_hinge_frame(sn_frame frame) {
    return to_transform(frame.p, sn_quat_mul(frame.q, {0.5f, 0.5f, 0.5f, 0.5f}));
}

btCollisionShape *make_shape(const blueprint_part &part) {
    const sn_shape_def &def = part.shape;
    if (!part.has_shape) return new btEmptyShape();
    switch (def.type) {
    case SN_SPHERE: return new btSphereShape(def.radius);
    case SN_CAPSULE: return new btCapsuleShape(def.radius, 2 * def.half_height);
    case SN_BOX: return new btBoxShape(to_vector(def.half_extents));
    default: return new btCylinderShape({def.radius, def.half_height, def.radius});
    }
}

class Simulation {
  public:
    Simulation(const blueprint &plan, const engine_settings &settings)
        : substeps(settings.substeps), tick(BENCH_STEP / static_cast<float>(settings.substeps)) {
        world->setGravity(to_vector(plan.gravity));
        world->getSolverInfo().m_numIterations *= static_cast<int>(settings.iterations);
        world->getPairCache()->setOverlapFilterCallback(&groups);
        for (size_t i = 0; i < plan.part_count; i++) add_part(plan.parts[i]);
        for (size_t i = 0; i < plan.link_count; i++) {
            joints.emplace_back(make_link(plan.links[i]));
            world->addConstraint(joints.back().get(), true);
        }
    }

    void step() {
        for (auto [hinge, link] : servos)
            hinge->setMotorTargetVelocity(blueprint_motor_speed(link, hinge->getHingeAngle()));
        for (uint32_t i = 0; i < substeps; i++) world->stepSimulation(tick, 0);
    }

    sn_pose pose(size_t part) const {
        btVector3 p = bodies[part]->getCenterOfMassPosition();
        btQuaternion q = bodies[part]->getOrientation();
        return {{p.x(), p.y(), p.z()}, {q.x(), q.y(), q.z(), q.w()}};
    }

    size_t spare_bytes() const {
        return (shapes.capacity() + bodies.capacity() + joints.capacity()) * sizeof(void *);
    }

  private:
    void add_part(const blueprint_part &part) {
        const sn_body_def &def = part.body;
        shapes.emplace_back(make_shape(part));
        btRigidBody::btRigidBodyConstructionInfo info(def.mass.mass, nullptr, shapes.back().get(),
                                                      to_vector(def.mass.inertia));
        info.m_startWorldTransform = to_transform(
            {float(def.pose.p.x), float(def.pose.p.y), float(def.pose.p.z)}, def.pose.q);
        info.m_friction = std::sqrt(part.shape.friction); // a pair's frictions are multiplied
        info.m_restitution = part.shape.restitution;
        btRigidBody &body = *bodies.emplace_back(std::make_unique<btRigidBody>(info));
        body.setLinearVelocity(to_vector(def.velocity));
        body.setAngularVelocity(to_vector(def.spin));
        body.setUserIndex(static_cast<int>(part.shape.group));
        if (def.type == SN_DYNAMIC) body.setActivationState(DISABLE_DEACTIVATION);
        if (part.has_shape) {
            world->addRigidBody(&body);
        } else {
            world->addRigidBody(&body, 0, 0);
        }
    }

    btTypedConstraint *make_hinge(const blueprint_link &link, btRigidBody &a, btRigidBody &b) {
        const sn_joint_def &def = link.def;
        auto *hinge = new btHingeConstraint(a, b, to_hinge_frame(def.frame_a),
                                            to_hinge_frame(def.frame_b), true);
        if (std::isfinite(def.twist.upper)) hinge->setLimit(def.twist.lower, def.twist.upper);
        hinge->enableAngularMotor(def.angular.motor_cap > 0, def.angular.velocity.x,
                                  std::fmin(def.angular.motor_cap * tick, 1e20f));
        if (def.angular.servo_gain > 0) servos.emplace_back(hinge, &link);
        return hinge;
    }

    btTypedConstraint *make_link(const blueprint_link &link) {
        const sn_joint_def &def = link.def;
        btRigidBody &a = *bodies[link.a];
        btRigidBody &b = *bodies[link.b];
        btTransform on_a = to_transform(def.frame_a.p, def.frame_a.q);
        btTransform on_b = to_transform(def.frame_b.p, def.frame_b.q);
        if (link.kind == LINK_HINGE) return make_hinge(link, a, b);
        if (link.kind == LINK_WELD) return new btFixedConstraint(a, b, on_a, on_b);
        if (link.kind == LINK_POINT)
            return new btPoint2PointConstraint(a, b, on_a.getOrigin(), on_b.getOrigin());
        // This joint has no velocity motor, so Bullet is spared the friction of ball joints.
        auto *ball = new btConeTwistConstraint(a, b, on_a, on_b);
        ball->setLimit(def.swing_y.upper, def.swing_y.upper, def.twist.upper);
        return ball;
    }

    // The world comes last, because its destructor visits everything else.
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    std::vector<std::unique_ptr<btTypedConstraint>> joints;
    std::vector<std::pair<btHingeConstraint *, const blueprint_link *>> servos;
    OtherGroupsOnly groups;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    std::unique_ptr<btDiscreteDynamicsWorld> world = std::make_unique<btDiscreteDynamicsWorld>(
        &dispatcher, &broad_phase, &solver, &configuration);
    uint32_t substeps;
    float tick;
};
} // namespace

const engine bullet_engine = ClassEngine<Simulation>::named("Bullet", ENGINE_VERSION);
