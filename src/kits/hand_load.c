/* What a hand has to move, and so how fast its budget can stop it. */
#include "hand.h"

/* A larger construction counts as the parts that are nearest the grip. */
#define MOST_PARTS 128
#define MOST_JOINTS_ON_A_PART 64

/* Bodies that move as one, as seen from the grip. */
typedef struct {
    vec grip;
    double mass, inertia; /* no axis through the grip has a greater inertia */
    vec moment;           /* the mass times the way from the grip to its centre */
    bool fixed;           /* some part cannot be moved */
} lump;

static void add_part(const sn_world *world, lump *sum, sn_body body) {
    sn_body_info part;
    if (!sn_kit_is_loose(world, body) ||
        sn_body_inspect(world, body, &part, sizeof part) != SN_OK) {
        sum->fixed = true;
        return;
    }
    vec lever = minus(part.center, sum->grip), own = widen(part.mass.inertia);
    sum->mass += part.mass.mass;
    sum->inertia += larger(own.x, larger(own.y, own.z)) + part.mass.mass * dot(lever, lever);
    sum->moment = along(sum->moment, lever, part.mass.mass);
}

/* The body that a joint welds to this one, or null. */
static sn_body welded_by(const sn_world *world, sn_joint joint, sn_body body) {
    sn_joint_def def;
    bool welds = sn_kit_joint_def(world, joint, &def) && !(def.flags & SN_JOINT_OFF) &&
                 is_locked(def.x) && is_locked(def.y) && is_locked(def.z) && is_locked(def.twist) &&
                 is_locked(def.swing_y) && is_locked(def.swing_z);
    return !welds ? (sn_body){0} : def.a.id == body.id ? def.b : def.a;
}

static bool is_among(const sn_body *bodies, size_t count, sn_body body) {
    for (size_t i = 0; i < count; i++)
        if (bodies[i].id == body.id) return true;
    return false;
}

/* A body and all that is welded to it, however indirectly, apart from the hands. */
static lump lump_of(const sn_world *world, sn_body start, vec grip,
                    const sn_hand_head *const *hands, int count) {
    lump sum = {.grip = grip};
    sn_body seen[MOST_PARTS];
    size_t found = 0;
    for (int i = 0; i < count; i++) seen[found++] = hands[i]->body;
    seen[found++] = start;
    for (size_t next = (size_t)count; next < found; next++) {
        add_part(world, &sum, seen[next]);
        if (sum.fixed) return (lump){.fixed = true};
        sn_joint joints[MOST_JOINTS_ON_A_PART];
        size_t listed = sn_body_joints(world, seen[next], joints, MOST_JOINTS_ON_A_PART);
        for (size_t i = 0; i < listed && i < MOST_JOINTS_ON_A_PART && found < MOST_PARTS; i++) {
            sn_body other = welded_by(world, joints[i], seen[next]);
            if (other.id && !is_among(seen, found, other)) seen[found++] = other;
        }
    }
    return sum;
}

/* A hand that holds something fixed, or hangs from a rope, moves its owner instead. The game keeps
 * the owner upright, so its weight loads no wrist. */
static lump load_of(const sn_world *world, const sn_hand_head *const *hands, int count, vec grip,
                    vec gravity) {
    if (!hands[0]->held.id) return (lump){0};
    lump held = lump_of(world, hands[0]->held, grip, hands, count);
    lump owner = lump_of(world, hands[0]->owner, grip, hands, count);
    double pull = 0;
    for (int i = 0; i < count; i++) {
        sn_joint_state drive;
        if (sn_kit_joint_state(world, hands[i]->drive, &drive))
            pull += dot(widen(drive.force), gravity);
    }
    bool hanging = owner.mass > held.mass && pull > 0.5 * owner.mass * dot(gravity, gravity);
    owner.moment = (vec){0, 0, 0};
    return held.fixed || hanging ? owner : held;
}

/* Half of what a budget has left after holding a steady load; some even if it has none. */
static double spare(double budget, double load) {
    return 0.5 * larger(budget - load, 0.1 * budget);
}

sn_braking sn_hand_braking(const sn_world *world, const sn_hand_head *const *hands, int count) {
    double force = 0, torque = 0, mass = 0, inertia = 0;
    vec grip = {0, 0, 0}, gravity = sn_kit_gravity(world);
    for (int i = 0; i < count; i++) {
        sn_joint_def drive = {0};
        sn_body_info hand = {0};
        sn_kit_joint_def(world, hands[i]->drive, &drive);
        sn_body_inspect(world, hands[i]->body, &hand, sizeof hand);
        force += drive.linear.motor_cap;
        torque += drive.angular.motor_cap;
        mass += hand.mass.mass;
        inertia += hand.mass.inertia.x;
        grip = along(grip, hand.center, 1.0 / count);
    }
    lump load = load_of(world, hands, count, grip, gravity);
    double moment = norm(load.moment);
    mass += load.mass;
    inertia += load.inertia;
    force = spare(force, mass * norm(gravity));
    torque = spare(torque, moment * norm(gravity));
    sn_braking b = {force / larger(mass, 1e-9), torque / larger(inertia, 1e-15)};
    if (moment > 0) b.linear = smaller(b.linear, torque / moment);
    return b;
}
