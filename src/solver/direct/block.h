/* A batch of like blocks in lanes.
 *
 * A lane must come out the same whatever shares its batch. So whatever repeats does so under a mask
 * of live lanes, and work that only other lanes need adds exact zeros. A strand that is shorter
 * than its batch is padded at its tip with bodies that have no mass and are pinned at their
 * centres. */
#pragma once

#include "solver/direct/batches.h"
#include "solver/direct/constants.h"
#include "solver/direct/crookedness.h"

#include "solver/rows/body_io.h"
#include "solver/rows/control_rows.h"
#include "solver/rows/gear_rows.h"
#include "solver/rows/joint_io.h"
#include "solver/rows/levers.h"
#include "solver/rows/restitution.h"
#include "solver/rows/tumbling.h"
#include "solver/sparse/ldl.h"

/* A body, in the order of elimination. Bodies outside the block come after, and only move. */
typedef struct {
    lane_velocity v;
    lane_velocity free;     /* what v would be without any row or `applied` */
    lane_velocity applied;  /* impulses from outside the rows */
    lane_velocity residual; /* the impulse that it lacks for Newton's law to hold */
    lane_pose pose, trial;

    wf mass, inverse_mass; /* 0 and 1 for padding */
    wv moments, inverse_moments;
    wv spindle; /* in principal axes: the one whose moment stands apart, or zero */
    twist_rule twisting;
    wmat axes;
    /* See contact_levers.h. These are set only if it has contacts. */
    wv world_spindle;
    wq swing;   /* of that, since the last build; or to the trial pose */
    ws inertia; /* in world axes */

    /* See stiffness.h. */
    ws stiffness;
    wf stiffness_size; /* the largest that it can be in any direction */
    wf strain, new_strain, growth;
    wv slow_spin, steady_spin;
    ws moving_stiffness; /* `stiffness`, set aside during a projection */

    lane_velocity before;   /* `free` at the start of the substep */
    lane_velocity moved_by; /* see note_restart */
    wv own_before;
    lane_velocity moving; /* v, set aside during a projection or a bounce */
    wv gyroscopic;        /* the impulse of half a substep, in principal axes */
    wv half_spin;         /* that it was found for */
    wm precesses, touched;
    bool locked, has_contacts; /* in any lane */

    wv push, twist; /* of gravity and forces in a substep: a velocity, and an angular impulse */
    wf axial_twist; /* see follow_length */
    wf kept[2];     /* by damping */
    wv offset;      /* from the first body, when the step began */

    /* See borders.h. */
    uint32_t borders[LANES]; /* its numbers among the wide sweep's borders */
    wv turned;
    turn_tracker tracker;
    lane_velocity published;

    body_locks locks; /* set only if it is `locked` */
} member;

/* How far the mean speed of some rows, along the arcs of a substep, exceeds their speed. */
typedef struct {
    wv known; /* and part of their bias */
    wv change, last_change;
} arc;

/* See stops.h. */
typedef struct {
    wf speed, step, bias; /* the step is what the last substitution would add to the speed */
    wf anchor, gain;
    wf impulse; /* that it has really given */
    wf mass;    /* the effective mass of its own two bodies, roughly */
    wf least_gain, most_gain;
    wm held, astray;
    bool soft;
    bool regained; /* its model has a new gain since the last factorisation, in any lane */
} stop;

/* See caps.h. Its model is  impulse = base - gain (miss - modelled_miss). */
typedef struct {
    uint32_t rows;
    bool idle;     /* it takes no part, in any lane */
    bool regained; /* as for a stop */
    float margin,
        slack; /* the share by which it may miss its cap; the speed at which it may give */
    const ws *compliance;   /* of a spring, else NULL */
    const row_group *curve; /* of a motor that has one, else NULL */
    const wf *creep;        /* of controlled friction, else NULL: see rows/control_rows.h */
    wm creeps;              /* in this solve; set only if there is a creep */
    wv speed, step, bias;
    wv base, modelled_miss;
    ws gain;
    wv anchor, impulse;
    wf cap, push_cap; /* the second holds when the impulse's x is positive */
    wf mass, most_gain;
    wf holding; /* its gain while it holds, without a spring's own compliance */
    wm held, astray;
    wm damped; /* it is at its cap, but has a gain along its impulse */
    ws spring_gain;
} cap;

/* Up to three rows of a joint or gear that are solved as one. */
typedef struct {
    stop *stop; /* of a limit */
    cap *cap;   /* of a drive or gear */
    wv bias;    /* for a limit, x is the lower side's and y the upper's */
    wv spent;   /* the part of the impulse that acted before this solve */
    ws gain;    /* of a lock */
    wf give;    /* its compliance if it is rigid */
    wf usual;   /* the square of its last impulse */
    wm at_upper;
    wm held;        /* a drive was below its cap, in the last solve that it was in */
    wv moving_bias; /* without the arcs */
    wv values;      /* of its coordinates, when the rows were built */
    arc arc;
} group_state;

typedef struct block_contact block_contact;

/* All that acts between two bodies at one point: a joint, or a contact. */
typedef struct {
    uint32_t bodies[2];
    uint32_t entry; /* below the diagonal, or SN_NONE */
    const wv *levers;
    const block_contact *contact; /* whose points add their own gains, or NULL */
    /* By SN_LINEAR and SN_ANGULAR. A plain pin has no rows of either. */
    bool has_rows[2];
    bool has_gain[2]; /* in any lane */
    bool holds;       /* a point of its contact does, in any lane; set with the gains */
    bool coupled;     /* its contact has a twist_coupling, likewise */
    bool idle;        /* it has no impulse and no gain, in any lane */
    bool regained;    /* its gains were found afresh for the factorisation at hand */
    bool even;        /* its linear gain is the same in every direction */
    ws gains[2];
    wv force, torques[2]; /* the impulse on the second body, and its moment about each centre */
} link;

/* For each body, the ends on it of joints or of links, in order. An end is index * 2 + side. */
typedef struct {
    uint32_t *first, *next;
} end_lists;

typedef struct {
    joint_rows rows;
    link *link;
    group_state *states;
    bool pinned;          /* its point is held by the factor: see sparse/matrix.h */
    struct sway *sway;    /* NULL unless it has a distance */
    joint_pose *measured; /* NULL if it is plain */
    bool in_loop;
    wm present; /* else it is padding */
    joint_core core;
    sparse_pin pin;
    wv pin_impulse;
    wf reach[2];
    /* A step's solves see between half and all of a centripetal force. Inertia that followed them
     * would pump a rotor, so the load that the step began with is a floor. */
    wf first_pull;
    wf pull, bend;    /* the sizes of its impulses */
    wf rim_curvature; /* of its cone, where the swing points; set only if it has one */
    wf leverage[2], bend_leverage[2]; /* the strain that a unit of each gives */
    wf per_tolerance;                 /* h over the error in length that is worth correcting */
    wf error;
    wf openings[2], play_loads[2]; /* see sn_play; set only in a block that may be crooked */
    group_state point;
    sn_joint_layout layout;
    sn_joint_data *data[LANES];
} block_joint;

/* See sway.h. */
typedef struct sway {
    link *link;
    wv arms[2]; /* the levers to the joint's own two anchors */
    wv line;
    wf reduced_mass, mass;
    wv impulse;
    group_state state;
} sway;

typedef struct {
    wv arms[2]; /* lever x normal */
    wf spent;
    wf arc, arc_change, last_arc_change;
    wm waits; /* see must_wait */
} point_model;

/* The first holds the patch's twisting too, as a force on its arm in row X. The other two are
 * rolling resistance. */
enum { SLIDING, TWISTING, ROLLING, FRICTION_GROUPS };

struct block_contact {
    contact_rows rows;
    link *link;
    wf mass; /* the effective mass of its own two bodies, roughly */
    point_model points[SN_MANIFOLD_POINTS];
    uint32_t friction_count;
    stop *stops;
    cap *frictions;
    wv friction_spent[FRICTION_GROUPS];
    wv twist_coupling; /* the gain of sliding's impulse on the speed of twisting */

    rebound rebounds[SN_MANIFOLD_POINTS];
    wf pull; /* see rebound_of */
    wf total, approach_speed;
    wm own;   /* both of its bodies are of one mechanism */
    wm awake; /* it has had an impulse or a point that holds, in this solve */
    /* By side: the R of stiffness.h, and the strain that a unit impulse gives that body. */
    wf radii[2], leverage[2];
    wf age; /* of its manifold, in s */
    /* See contact_levers.h. */
    wf girths[2];
    wm carries[2];
    bool carried, bounces; /* in any lane */
    sn_contact_data *data[LANES];
    unsigned swapped, skipped;
    bool controlled; /* in any lane */
    control_rows controls;
};

/* What is known of a contact without a look at it. See near_contacts.h. */
typedef struct {
    uint32_t bodies[2];
    wf reaches[2]; /* the longest lever on each side */
    wf clearance;  /* the least miss of its points, when the solve began */
    wm near;
} contact_watch;

typedef struct {
    gear_rows rows;
    group_state state;
    sn_gear_data *data[LANES];
} block_gear;

/* What a solve is for. */
typedef enum {
    MOVING,    /* the velocities that the bodies move with */
    RELAXING,  /* those that they have afterwards; impulses go on from the ones that moved them */
    ALIGNING,  /* the same, but only rigid locks and gears take part */
    PROJECTING /* a move that takes errors away and leaves no speed; only rigid rows take part */
} purpose;

/* Where a lane comes from. */
typedef struct {
    const sn_block *block;
    const uint32_t *bodies, *joints; /* slots */
    const uint32_t *body_at, *pins;  /* of its own pattern */
    sn_point origin;                 /* the centre of its first body */
    uint32_t padding;                /* places before its first body */
} lane_source;

typedef struct {
    sn_pattern pattern;
    const sn_direct *direct;
    sn_batch_hands hands;
    lane_source sources[LANES];
    const sn_tick *tick;
    float bounce_speed;
    uint32_t lanes;                /* in use */
    uint32_t size;                 /* bodies inside */
    uint32_t moving, member_count; /* with the outside ends of joints, and with those of contacts */
    uint32_t ground; /* the member that all contacts with bodies at rest share, or SN_NONE */
    uint32_t link_count;
    uint32_t contact_count;
    bool looped, bordered, built, hinged;

    bool carried;        /* some body outside moves */
    bool crooked;        /* some joint has play */
    bool curved;         /* some contact has a leverage */
    bool open;           /* some joint is more than a plain pin */
    bool joints_descend; /* their order is roughly the reverse of their bodies' */
    uint32_t limit_count, stop_count, cap_count; /* the first stops are the limits */
    stop *stops;
    cap *caps;
    /* Those that take part in the solve at hand, in order: see near_contacts.h. */
    struct {
        block_contact **contacts;
        stop **stops;
        cap **caps;
        uint32_t contact_count, stop_count, cap_count;
    } listed;
    uint32_t drive_count; /* the first caps, of joints and gears */
    bool watching;        /* some contact is not near, in some lane */
    contact_watch *watches;
    lane_velocity *guessed;      /* by place: the velocity when the solve began */
    wv *jolts;                   /* by place, and zero past the last: see measure_jolts */
    uint32_t *first_joint_links; /* what link_ends.first would be without contacts */
    sn_play *plays;
    sn_play_work play_work;
    uint32_t *strays; /* see line_search.h */
    member *members;
    sparse_matrix matrix; /* M + J^T G J; it has a node for every member */
    link *links;
    end_lists link_ends, joint_ends; /* the first has only the contacts that are listed */
    wv *terms;                       /* by place; see passes.h */
    block_joint *joints;
    block_contact *contacts;
    block_gear *gears;
    purpose purpose;
    wm stale;     /* lanes whose gains have changed since the last factorisation */
    bool renewed; /* more has changed since then than the rows that are `regained` */

    wf spare_rounds; /* see constants.h */
    wf error;        /* the worst of its joints and gears: see NOTABLE_LENGTH */
    uint32_t substep;
    double overlap_time; /* for which the projection at hand pushes overlap out */
    bool closing;        /* it leaves the contacts out: see close_joints */
    bool measured; /* the trial poses, and block_joint.measured, are for the present velocities */
    wm rough; /* in this substep, a solve ran out of rounds, met a sudden load or turn, or could not
                 follow its arcs */
    wm relaxes;          /* see substep.h */
    wm floating, leaked; /* see momentum.h */
    wv lost_momentum;
    wf lost_energy; /* twice, as `energy` */
    wm strained;    /* lanes with geometric stiffness */
    wf mass;
    wf approach;   /* the speed of its fastest point, as the substep began */
    wf usual_load; /* see find_usual_load */
    wf energy;     /* twice the kinetic energy, as the substep began */
    uint32_t factorisations;
} block;

/* Lanes of floats only ever hold chains (see sn_block.chain), and all else compiles away. */
#ifdef SN_DOUBLE_LANES
#define GENERAL true
#define FAINT 1e-150 /* below any real quantity, but safe to divide by */
#else
#define GENERAL false
#define FAINT 1e-30
#endif

SN_INLINE uint32_t contact_count(const block *self) { return GENERAL ? self->contact_count : 0; }
SN_INLINE bool has_rows(const block *self) {
    return GENERAL && (self->open || self->contact_count);
}
SN_INLINE bool is_open(const link *joined) {
    return GENERAL && (joined->has_rows[SN_LINEAR] || joined->has_rows[SN_ANGULAR]);
}

SN_INLINE uint32_t gear_count(const block *self) { return GENERAL ? self->pattern.size.gears : 0; }
SN_INLINE uint32_t group_count(const block_joint *joint) {
    return GENERAL ? joint->layout.group_count : 0;
}
SN_INLINE bool is_crooked(const block *self) { return GENERAL && self->crooked; }
SN_INLINE bool is_bordered(const block *self) { return GENERAL && self->bordered; }
SN_INLINE bool has_free_point(const block_joint *joint) {
    return GENERAL && joint->layout.point && !joint->pinned;
}
SN_INLINE bool is_plain(const block_joint *joint) { return !GENERAL || joint->layout.plain; }
SN_INLINE bool has_rigid_point(const block_joint *joint) {
    return !GENERAL || (joint->layout.point && !joint->layout.soft_point);
}
SN_INLINE bool is_rigid_lock(sn_group_layout layout) {
    return layout.type == SN_GROUP_LOCK && !layout.soft;
}
/* The root of a chain that hangs from nothing is the one body in it that has no pin. */
SN_INLINE bool is_pinned(const block *self, uint32_t place) {
    return self->pattern.pins[place] != SN_NONE;
}
SN_INLINE block_joint *pin_at(const block *self, uint32_t place) {
    return &self->joints[self->pattern.pins[place]];
}

/* The side of a pinned joint that hangs from the other. */
SN_INLINE int pinned_side(const block_joint *joint) {
    return joint->link->bodies[1] < joint->link->bodies[0];
}

/* What the last substitution would add to a member's velocity. */
SN_INLINE lane_velocity *change_of(const block *self, uint32_t index) {
    return &self->matrix.nodes[index].x;
}

SN_INLINE bool is_long(const block *self) { return self->size >= SN_LONG_BLOCK; }

SN_INLINE bool has_moved(const block *self) {
    return self->purpose == RELAXING || self->purpose == ALIGNING;
}
SN_INLINE bool is_rigid_only(const block *self) {
    return self->purpose == ALIGNING || self->purpose == PROJECTING;
}

SN_INLINE bool ignores_contacts(const block *self) {
    return self->purpose == ALIGNING || self->closing;
}

SN_INLINE uint32_t count_lanes(const block *self, wm mask) {
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < self->lanes; lane++) count += lane_bits(mask) >> lane & 1u;
    return count;
}

SN_INLINE wf load_of(const block_contact *contact) {
    wf load = zero();
    for (uint32_t i = 0; i < contact->rows.count; i++) load = add(load, contact->rows.impulses[i]);
    return load;
}

/* Sliding friction's impulse lies in a disc along these axes, which makes an ellipse in the world.
 */
SN_INLINE wmat sliding_axes(const block_contact *contact) {
    wmat axes = contact->rows.axes;
    if (contact->controlled) axes.z = wv_scale(axes.z, contact->controls.narrowing);
    return axes;
}

/* As if it had no locks. */
SN_INLINE body_mobility free_mobility_of(const block *self, uint32_t index) {
    const member *body = &self->members[index];
    if (index >= self->size) return (body_mobility){zero(), ws_zero()};
    return (body_mobility){body->inverse_mass,
                           ws_from_axes(wq_matrix(body->pose.q), body->inverse_moments)};
}

SN_INLINE body_mobility mobility_of_member(const block *self, uint32_t index) {
    const member *body = &self->members[index];
    body_mobility mobility = free_mobility_of(self, index);
    if (body->locked)
        mobility.angular = locked_inverse_inertia(&body->locks, wq_matrix(body->pose.q),
                                                  body->moments, mobility.angular);
    return mobility;
}

SN_INLINE bool has_locks(const block *self, const link *joined) {
    return self->members[joined->bodies[0]].locked || self->members[joined->bodies[1]].locked;
}

/* Finds the mobilities and locks of the bodies of a link that has locks. */
static inline void weigh_locked_link(const block *self, const link *joined, body_mobility bodies[2],
                                     pair_locks *locks) {
    for (int side = 0; side < 2; side++)
        bodies[side] = mobility_of_member(self, joined->bodies[side]);
    wv free[2];
    wf inverse_moments[2];
    for (int side = 0; side < 2; side++) {
        const member *body = &self->members[joined->bodies[side]];
        free[side] = body->locked ? body->locks.free.linear : wv_all(one());
        inverse_moments[side] = body->locked ? body->locks.inverse_moment : zero();
    }
    *locks = locks_between(bodies, free, inverse_moments, joined->levers);
}

SN_INLINE lane_velocity motion_across(const link *joined, lane_velocity a, lane_velocity b) {
    return (lane_velocity){
        wv_sub(velocity_at(b, joined->levers[1]), velocity_at(a, joined->levers[0])),
        wv_sub(b.angular, a.angular)};
}

SN_INLINE lane_velocity link_speed(const block *self, const link *joined) {
    return motion_across(joined, self->members[joined->bodies[0]].v,
                         self->members[joined->bodies[1]].v);
}

SN_INLINE lane_velocity link_step(const block *self, const link *joined) {
    return motion_across(joined, *change_of(self, joined->bodies[0]),
                         *change_of(self, joined->bodies[1]));
}

/* A lane with no share stays as it is, even if its step is not a number. */
SN_INLINE wf part_way(wf from, wf step, wf share) {
    return add(from, only(less(zero(), share), mul(step, share)));
}
SN_INLINE wv wv_part_way(wv from, wv step, wf share) {
    return wv_add(from, wv_only(less(zero(), share), wv_scale(step, share)));
}

/* wv_limit, with the same bits, but no root and division where no lane needs them. */
SN_INLINE wv seldom_limit(wv a, wf limit) {
    wm within = less(maximum(splat(TINY_VALUE), dot(a, a)), times(square(limit), 0.99));
    return any(but_not(all_lanes(), within)) ? wv_limit(a, limit) : a;
}

SN_INLINE void take_velocity(lane_velocity *to, wm lanes, lane_velocity from) {
    *to = (lane_velocity){wv_pick(lanes, from.linear, to->linear),
                          wv_pick(lanes, from.angular, to->angular)};
}

/* Twice the kinetic energy. */
SN_INLINE wf energy_of(const member *body, lane_velocity v) {
    return plus(dot(v.angular, ws_apply(body->inertia, v.angular)), body->mass,
                dot(v.linear, v.linear));
}
