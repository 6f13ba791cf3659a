/* A cycle is cut open and posed with arbitrary joint values. The twists that its joints allow, and
 * the one that would close it again, then span some of the six dimensions of rigid motion: three if
 * it is planar or spherical, and all six if it needs no redundancy to move. A crooked cycle spans
 * the last ones only faintly, by as much as it is out. */
#include "solver/direct/crookedness.h"

#include "model/joints.h"
#include "solver/plan/policy.h"

typedef struct {
    const sn_model *model;
    const sn_pattern *pattern;
    const uint32_t *slots;
    sn_play_work work;
    uint32_t count;
} cycle;

/* The twists that have been met. */
typedef struct {
    float size; /* the length that counts as much as a radian */
    sn_twist *twists;
    uint32_t count;
} span;

static float twist_dot(sn_twist a, sn_twist b) {
    return v3_dot(a.angular, b.angular) + v3_dot(a.linear, b.linear);
}

static void meet(span *found, sn_twist t) { found->twists[found->count++] = t; }

static void meet_turn(span *found, sn_vec3 axis, sn_vec3 through) {
    meet(found, (sn_twist){axis, v3_scale(v3_cross(through, axis), 1 / found->size)});
}

static const sn_joint_data *joint_at(const cycle *loop, uint32_t end) {
    return &loop->model->joints.data[loop->slots[end / 2]];
}

static const uint32_t *words_at(const cycle *loop, uint32_t end) {
    return loop->pattern->joints + (size_t)SN_JOINT_WORDS * (end / 2);
}

/* In the body's own frame, or in the world if it is outside the block. */
static sn_pose frame_at(const cycle *loop, uint32_t end) {
    const sn_joint_data *joint = joint_at(loop, end);
    uint32_t body = joint->bodies[end % 2];
    sn_pose base = {{0, 0, 0}, quat_identity()};
    if (words_at(loop, end)[end % 2] == SN_NONE && body != SN_NONE)
        base = loop->model->bodies.data[body].pose;
    sn_pose frame = pose_mul(base, joint->frames[end % 2]);
    if (end % 2 == 0) frame.p = point_add(frame.p, quat_rotate(base.q, joint->remainder));
    return frame;
}

/* From one joint's way out to the next one's way in, across the body between them. */
static sn_frame link_after(const cycle *loop, uint32_t i) {
    return pose_between(frame_at(loop, loop->work.ends[i] ^ 1),
                        frame_at(loop, loop->work.ends[(i + 1) % loop->count]));
}

/* Frame B as seen from frame A. The free values follow no pattern, and differ with `seed`. */
static sn_frame arbitrary_pose(const sn_joint_data *joint, uint32_t locks, uint32_t seed,
                               float size) {
    float values[SN_LENGTH];
    for (uint32_t i = 0; i < SN_LENGTH; i++) {
        float arbitrary = (float)((seed * SN_LENGTH + i + 1) * 0x9e3779b9u >> 16) * 0x1p-15f - 1;
        values[i] = !(locks >> i & 1) ? arbitrary * (i < SN_TWIST ? size : 1.5f)
                    : sn_range_is_locked(joint->ranges[i]) ? joint->ranges[i].lower
                                                           : 0;
    }
    return (sn_frame){v3(values[SN_X], values[SN_Y], values[SN_Z]),
                      sn_joint_rotation(joint->swing_mode, v3(values[SN_TWIST], values[SN_SWING_Y],
                                                              values[SN_SWING_Z]))};
}

static void meet_joint(span *found, uint32_t locks, bool cardan, sn_frame a, sn_frame b) {
    const sn_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    sn_vec3 turns[3] = {quat_rotate(b.q, axes[0]), quat_rotate(a.q, axes[1]),
                        quat_rotate(cardan ? b.q : a.q, axes[2])};
    if (cardan) turns[0] = v3_cross(turns[1], turns[2]);
    for (uint32_t i = 0; i < 3; i++) {
        if (!(locks >> i & 1)) meet(found, (sn_twist){v3_zero(), quat_rotate(a.q, axes[i])});
        if (!(locks >> (SN_TWIST + i) & 1)) meet_turn(found, turns[i], b.p);
    }
}

/* The twist that closes it is the vector part of the gap's dual quaternion. */
static void go_round(const cycle *loop, span *found, uint32_t posing) {
    sn_frame at = frame_identity();
    for (uint32_t i = 0; i < loop->count; i++) {
        uint32_t end = loop->work.ends[i], locks = sn_kind_locks(sn_kind_in(words_at(loop, end)));
        sn_frame across =
            arbitrary_pose(joint_at(loop, end), locks, CROOKED_POSINGS * i + posing, found->size);
        sn_frame out = frame_mul(at, end % 2 ? frame_between(across, frame_identity()) : across);
        meet_joint(found, locks, joint_at(loop, end)->swing_mode == SN_SWING_CARDAN,
                   end % 2 ? out : at, end % 2 ? at : out);
        at = frame_mul(out, loop->work.links[i]);
        at.q = quat_normalize(at.q);
    }
    sn_vec3 turn = v3(at.q.x, at.q.y, at.q.z),
            shift = v3_sub(v3_scale(at.p, at.q.w), v3_cross(turn, at.p));
    meet(found, (sn_twist){v3_scale(turn, 2), v3_scale(shift, 1 / found->size)});
}

/* Takes the part along `unit` out of every twist, and returns the longest that is left. */
static sn_twist deflate(const span *found, sn_twist unit) {
    sn_twist longest = {0};
    float most = 0;
    for (sn_twist *t = found->twists; t < found->twists + found->count; t++) {
        float along = -twist_dot(*t, unit);
        *t = (sn_twist){v3_add_scaled(t->angular, unit.angular, along),
                        v3_add_scaled(t->linear, unit.linear, along)};
        if (twist_dot(*t, *t) > most) longest = *t, most = twist_dot(*t, *t);
    }
    return longest;
}

/* Gram-Schmidt with pivoting. Returns the first twist that is too small to be meant, or zero. A
 * cycle that spans more dimensions than it has `freedoms` is a structure, which no play would let
 * move, and it has a faint one only by chance. */
static sn_twist faint_dimension(const cycle *loop, float size, float faint, uint32_t freedoms) {
    span found = {size, loop->work.twists, 0};
    for (uint32_t posing = 0; posing < CROOKED_POSINGS; posing++) go_round(loop, &found, posing);
    sn_twist unit = {0};
    for (uint32_t rank = 0; rank < 6 && rank <= freedoms; rank++) {
        sn_twist furthest = deflate(&found, unit);
        float distance = sqrtf(twist_dot(furthest, furthest));
        if (!(distance > faint)) return furthest;
        unit = (sn_twist){v3_scale(furthest.angular, 1 / distance),
                          v3_scale(furthest.linear, 1 / distance)};
    }
    return (sn_twist){0};
}

/* `size` is about its width, and `mass` that of its bodies without the heaviest, which is its
 * frame. */
typedef struct {
    float size, mass;
    uint32_t moving;   /* joints that are not welds */
    uint32_t freedoms; /* of all its joints */
    bool locks_angles;
    uint32_t slack; /* the least SN_SLACK among those */
} cycle_traits;

static cycle_traits traits_of(const cycle *loop) {
    cycle_traits sum = {.slack = SN_SLACK};
    float heaviest = 0, smallest = INFINITY, squares = 0;
    bool grounded = false;
    for (uint32_t i = 0; i < loop->count; i++) {
        uint32_t end = loop->work.ends[i];
        sn_joint_kind kind = sn_kind_in(words_at(loop, end));
        sum.moving += !sn_kind_is_weld(kind);
        for (uint32_t axis = 0; axis < 6; axis++)
            sum.freedoms += !(sn_kind_locks(kind) >> axis & 1);
        sum.locks_angles |= !sn_kind_is_weld(kind) && sn_kind_locks(kind) >> SN_TWIST;
        uint32_t slack = joint_at(loop, end)->marks & SN_SLACK;
        if (!sn_kind_is_weld(kind) && slack < sum.slack) sum.slack = slack;
        sn_vec3 link = loop->work.links[i].p;
        squares += v3_dot(link, link);
        grounded |= words_at(loop, end)[end % 2] == SN_NONE;
        if (words_at(loop, end)[end % 2] == SN_NONE) continue;
        const sn_body_data *body = &loop->model->bodies.data[joint_at(loop, end)->bodies[end % 2]];
        sum.mass += body->mass;
        heaviest = sn_max(body->mass, heaviest);
        smallest = sn_min(sqrtf((body->inertia.x + body->inertia.y + body->inertia.z) / body->mass),
                          smallest);
    }
    sum.size = sn_max(sqrtf(squares), smallest);
    if (!grounded) sum.mass -= heaviest;
    return sum;
}

/* A tilt moves things too. Only beyond this share of the faint twist's square is it an offset. */
#define OFFSET_SHARE 0.9f

/* The errors of its joints add up like a random walk. */
static sn_play play_of(const cycle *loop, float block_mass) {
    cycle_traits traits = traits_of(loop);
    if (!traits.locks_angles) return (sn_play){{0, 0}, {0, 0}};
    float spread = sqrtf((float)traits.moving);
    sn_twist faint = faint_dimension(
        loop, traits.size,
        sn_min((MOST_TILT + MOST_OFFSET / traits.size) * spread, LEAST_MEANT_DIMENSION),
        traits.freedoms);
    float squared = twist_dot(faint, faint), error = sqrtf(squared) / spread;
    if (!(error > LEAST_CROOKEDNESS) && !traits.slack) return (sn_play){{0, 0}, {0, 0}};
    float offset = error > LEAST_CROOKEDNESS ? v3_dot(faint.linear, faint.linear) / squared : 0;
    float angle = sn_min(sn_max(error, LEAST_ANGULAR_PLAY), MOST_ANGULAR_PLAY),
          lever = traits.size * sn_max((offset - OFFSET_SHARE) / (1 - OFFSET_SHARE), PLAY_LEVER),
          weight = PLAY_GRAVITY * sn_min(block_mass, PLAY_MASS_RATIO * traits.mass);
    float length = sn_clamp(angle * lever, LEAST_LINEAR_PLAY, MOST_LINEAR_PLAY);
    return (sn_play){{sn_max(length, (float)traits.slack * (SN_SLACK_STEP / SN_SLACK_UNIT)), angle},
                     {LINEAR_PLAY_LOAD * weight, ANGULAR_PLAY_LOAD * weight * traits.size}};
}

bool sn_find_play(const sn_model *model, const sn_pattern *pattern, const uint32_t *slots,
                  float mass, sn_play_work work, sn_play *plays) {
    bool any = false;
    memset(plays, 0, pattern->size.joints * sizeof *plays);
    for (uint32_t joint = 0; joint < pattern->size.joints; joint++) {
        cycle loop = {model, pattern, slots, work, sn_cycle_of(pattern, joint, work.ends)};
        if (!loop.count) continue;
        for (uint32_t i = 0; i < loop.count; i++) work.links[i] = link_after(&loop, i);
        sn_play play = play_of(&loop, mass);
        for (uint32_t i = 0; i < loop.count; i++) {
            sn_play *own = &plays[work.ends[i] / 2];
            if (sn_kind_is_weld(sn_kind_in(words_at(&loop, work.ends[i])))) continue;
            for (int part = 0; part < 2; part++) {
                if (!(play.openings[part] > own->openings[part])) continue;
                own->openings[part] = play.openings[part];
                own->loads[part] = play.loads[part];
                any = true;
            }
        }
    }
    return any;
}
