#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>
#include <memory>
#include <numeric>
#include <vector>

#include "common/support.h"
#include "engines/class_engine.hpp"

namespace {
using namespace JPH;

// One update has room for the jobs of only so many collision steps.
constexpr uint32_t MOST_COLLISION_STEPS = 24;

// Object layers, each with a broad phase tree of its own.
enum : ObjectLayer { FIXED, MOVING, SHAPELESS, LAYER_COUNT };

struct Layers final : BroadPhaseLayerInterface,
                      ObjectVsBroadPhaseLayerFilter,
                      ObjectLayerPairFilter {
    uint GetNumBroadPhaseLayers() const override { return LAYER_COUNT; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(static_cast<BroadPhaseLayer::Type>(layer));
    }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char *GetBroadPhaseLayerName(BroadPhaseLayer /*layer*/) const override { return ""; }
#endif
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override {
        return a != SHAPELESS && b != SHAPELESS && (a == MOVING || b == MOVING);
    }
    bool ShouldCollide(ObjectLayer a, BroadPhaseLayer b) const override {
        return ShouldCollide(a, ObjectLayer{b.GetValue()});
    }
};

struct OtherGroupsOnly final : GroupFilter {
    bool CanCollide(const CollisionGroup &a, const CollisionGroup &b) const override {
        return a.GetGroupID() != b.GetGroupID();
    }
};

// Jolt's stack allocator, remembering how much of it was ever used.
class Scratch final : public TempAllocator {
  public:
    explicit Scratch(size_t size) : stack(size) {}
    void *Allocate(uint size) override {
        void *block = stack.Allocate(size);
        peak = std::max(peak, stack.GetUsage());
        return block;
    }
    void Free(void *block, uint size) override { stack.Free(block, size); }
    size_t untouched() const { return stack.GetSize() - peak; }

  private:
    TempAllocatorImpl stack;
    size_t peak = 0;
};

Vec3 to_vector(sn_vec3 v) { return {v.x, v.y, v.z}; }
Quat to_quat(sn_quat q) { return Quat(q.x, q.y, q.z, q.w).Normalized(); }

Ref<Shape> make_shape(const blueprint_part &part) {
    const sn_shape_def &def = part.shape;
    if (!part.has_shape) return new EmptyShape();
    switch (def.type) {
    case SN_SPHERE: return new SphereShape(def.radius);
    case SN_CAPSULE: return new CapsuleShape(def.half_height, def.radius);
    case SN_BOX: return new BoxShape(to_vector(def.half_extents));
    default: return new CylinderShape(def.half_height, def.radius);
    }
}

BodyCreationSettings body_settings(const blueprint_part &part) {
    const sn_body_def &def = part.body;
    bool moves = def.type == SN_DYNAMIC;
    BodyCreationSettings body(
        make_shape(part), RVec3(Real(def.pose.p.x), Real(def.pose.p.y), Real(def.pose.p.z)),
        to_quat(def.pose.q), moves ? EMotionType::Dynamic : EMotionType::Static,
        moves ? MOVING : FIXED);
    if (!part.has_shape) body.mObjectLayer = SHAPELESS;
    body.mLinearVelocity = to_vector(def.velocity);
    body.mAngularVelocity = to_vector(def.spin);
    body.mFriction = part.shape.friction;
    body.mRestitution = part.shape.restitution;
    body.mLinearDamping = body.mAngularDamping = 0;
    body.mMaxAngularVelocity = 1e4f;
    body.mAllowSleeping = false;
    body.mOverrideMassProperties = EOverrideMassProperties::MassAndInertiaProvided;
    body.mMassPropertiesOverride.mMass = def.mass.mass;
    body.mMassPropertiesOverride.mInertia = Mat44::sScale(to_vector(def.mass.inertia));
    return body;
}

void set_frame(sn_frame frame, RVec3 &point, Vec3 &x, Vec3 &y) {
    point = RVec3(to_vector(frame.p));
    x = to_quat(frame.q).RotateAxisX();
    y = to_quat(frame.q).RotateAxisY();
}

Constraint *make_point(const sn_joint_def &def, Body &a, Body &b) {
    PointConstraintSettings point;
    point.mSpace = EConstraintSpace::LocalToBodyCOM;
    point.mPoint1 = RVec3(to_vector(def.frame_a.p));
    point.mPoint2 = RVec3(to_vector(def.frame_b.p));
    return point.Create(a, b);
}

Constraint *make_ball(const sn_joint_def &def, Body &a, Body &b) {
    SwingTwistConstraintSettings ball;
    ball.mSpace = EConstraintSpace::LocalToBodyCOM;
    set_frame(def.frame_a, ball.mPosition1, ball.mTwistAxis1, ball.mPlaneAxis1);
    set_frame(def.frame_b, ball.mPosition2, ball.mTwistAxis2, ball.mPlaneAxis2);
    ball.mNormalHalfConeAngle = ball.mPlaneHalfConeAngle = def.swing_y.upper;
    ball.mTwistMinAngle = def.twist.lower;
    ball.mTwistMaxAngle = def.twist.upper;
    ball.mMaxFrictionTorque = def.angular.motor_cap;
    return ball.Create(a, b);
}

Constraint *make_weld(const sn_joint_def &def, Body &a, Body &b) {
    FixedConstraintSettings weld;
    weld.mSpace = EConstraintSpace::LocalToBodyCOM;
    set_frame(def.frame_a, weld.mPoint1, weld.mAxisX1, weld.mAxisY1);
    set_frame(def.frame_b, weld.mPoint2, weld.mAxisX2, weld.mAxisY2);
    return weld.Create(a, b);
}

HingeConstraint *make_hinge(const sn_joint_def &def, Body &a, Body &b) {
    HingeConstraintSettings settings;
    settings.mSpace = EConstraintSpace::LocalToBodyCOM;
    set_frame(def.frame_a, settings.mPoint1, settings.mHingeAxis1, settings.mNormalAxis1);
    set_frame(def.frame_b, settings.mPoint2, settings.mHingeAxis2, settings.mNormalAxis2);
    settings.mLimitsMin = std::max(def.twist.lower, -JPH_PI);
    settings.mLimitsMax = std::min(def.twist.upper, JPH_PI);
    settings.mMotorSettings.SetTorqueLimit(std::min(def.angular.motor_cap, FLT_MAX));
    auto *hinge = static_cast<HingeConstraint *>(settings.Create(a, b));
    if (def.angular.motor_cap > 0) hinge->SetMotorState(EMotorState::Velocity);
    hinge->SetTargetAngularVelocity(def.angular.velocity.x);
    return hinge;
}

// A member, so that Jolt is set up before the members that use it and torn down after them.
struct Runtime {
    Runtime() {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
    ~Runtime() {
        UnregisterTypes();
        delete Factory::sInstance;
        Factory::sInstance = nullptr;
    }
};

class Simulation {
  public:
    Simulation(const blueprint &plan, const engine_settings &settings)
        : scratch((size_t{1} << 24U) + 8192 * plan.part_count),
          collision_steps(std::gcd(settings.substeps, MOST_COLLISION_STEPS)),
          updates(settings.substeps / collision_steps) {
        if (settings.threads == 1) {
            jobs = std::make_unique<JobSystemSingleThreaded>(cMaxPhysicsJobs);
        } else {
            jobs = std::make_unique<JobSystemThreadPool>(cMaxPhysicsJobs, cMaxPhysicsBarriers,
                                                         static_cast<int>(settings.threads) - 1);
        }
        // Jolt sizes its tables once. These fit the densest scene; step() checks that they do.
        auto count = static_cast<uint>(plan.part_count);
        system.Init(count, 0, 10 * count + 64, 4 * count + 64, layers, layers, layers);
        PhysicsSettings solver;
        solver.mNumVelocitySteps *= settings.iterations;
        solver.mNumPositionSteps *= settings.iterations;
        system.SetPhysicsSettings(solver);
        system.SetGravity(to_vector(plan.gravity));

        for (size_t i = 0; i < plan.part_count; i++) add_part(plan.parts[i]);
        for (size_t i = 0; i < plan.link_count; i++) add_link(plan.links[i]);
        system.OptimizeBroadPhase();
    }

    void step() {
        for (auto [hinge, link] : servos)
            hinge->SetTargetAngularVelocity(blueprint_motor_speed(link, hinge->GetCurrentAngle()));
        for (uint32_t i = 0; i < updates; i++) {
            EPhysicsUpdateError error =
                system.Update(BENCH_STEP / static_cast<float>(updates),
                              static_cast<int>(collision_steps), &scratch, jobs.get());
            require(error == EPhysicsUpdateError::None, "Jolt's contact tables are too small");
        }
    }

    sn_pose pose(size_t part) const {
        RVec3 p = bodies[part]->GetPosition();
        Quat q = bodies[part]->GetRotation();
        return {{p.GetX(), p.GetY(), p.GetZ()}, {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}};
    }

    size_t spare_bytes() const { return scratch.untouched() + bodies.capacity() * sizeof(void *); }

  private:
    void add_part(const blueprint_part &part) {
        BodyCreationSettings settings = body_settings(part);
        if (part.shape.group != 0)
            settings.mCollisionGroup = CollisionGroup(groups, part.shape.group, 0);
        BodyInterface &interface = system.GetBodyInterfaceNoLock();
        bodies.push_back(interface.CreateBody(settings));
        interface.AddBody(bodies.back()->GetID(), EActivation::Activate);
    }

    void add_link(const blueprint_link &link) {
        Body &a = *bodies[link.a];
        Body &b = *bodies[link.b];
        if (link.kind == LINK_HINGE) {
            HingeConstraint *hinge = make_hinge(link.def, a, b);
            if (link.def.angular.servo_gain > 0) servos.emplace_back(hinge, &link);
            system.AddConstraint(hinge);
        } else if (link.kind == LINK_WELD) {
            system.AddConstraint(make_weld(link.def, a, b));
        } else if (link.kind == LINK_BALL) {
            system.AddConstraint(make_ball(link.def, a, b));
        } else {
            system.AddConstraint(make_point(link.def, a, b));
        }
    }

    Runtime runtime;
    Layers layers;
    Scratch scratch;
    Ref<GroupFilter> groups = new OtherGroupsOnly();
    std::unique_ptr<JobSystem> jobs;
    PhysicsSystem system;
    std::vector<Body *> bodies;
    std::vector<std::pair<HingeConstraint *, const blueprint_link *>> servos;
    uint32_t collision_steps, updates;
};
} // namespace

#define SPELL(number) #number
#define DOTTED(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)

const engine jolt_engine = ClassEngine<Simulation>::named(
    "Jolt", DOTTED(JPH_VERSION_MAJOR, JPH_VERSION_MINOR, JPH_VERSION_PATCH));
