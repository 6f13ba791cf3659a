/* The substep, and how stiff things are in it. */
#pragma once

#include "model/model.h"

/* A spring and damper, made implicit: a row then obeys  speed + rate * error + give * K * impulse =
 * 0, where K is the speed that a unit impulse gives it. */
typedef struct {
    double rate, give;
} sn_implicit;

/* How a path corrects the errors of rigid rows: at `rate` per second, but no faster than
 * speed + growth * error. */
typedef struct {
    double rate, speed, growth;
    double limit_rate;
} sn_correction;

typedef struct {
    double h, inverse_h;
    uint32_t count, level;
    bool bounces;    /* whether any contact has restitution */
    bool controlled; /* whether any has a control */
    float steady;    /* sn_model.steady_tick for this step */
    float max_hertz;
    float
        freshness; /* the weight of this step in reported forces: under 1 if it is suddenly short */
    float load_weight; /* the same for the loads that warm start the next step */
    sn_correction wide, direct;
    double wide_scale; /* the share of a rigid row's impulse that the wide sweep keeps */
    double contact_rate, contact_scale; /* the same two for a wide contact in overlap */
} sn_tick;

/* An island runs at a level, which is a multiple of the world's substeps. Errors under load ask for
 * no more than SN_FINEST_WIDE_LEVEL; those past it are for what turns fast. */
enum { SN_LEVELS = SN_LAST_LEVEL + 1, SN_FINEST_WIDE_LEVEL = 5 };

static inline uint32_t sn_level_multiple(uint32_t level) {
    static const uint8_t multiples[SN_LEVELS] = {1, 2, 3, 4, 6, 8, 12, 16};
    return multiples[level];
}

#define SN_USUAL_STEP (1.f / 60) /* s */

/* 1 / w^2 for a rigid row of the wide path, whose frequency w is a quarter of the tick rate. */
static inline float sn_wide_compliance(float h) { return h * h * (float)(4 / (SN_PI * SN_PI)); }

/* A posed mechanism's wide servo with the gain k forgets its impulse at this times k, and so gives
 * under a load F by this times F h^2 / m. It must be over one: see wide/joint_blocks.h. */
#define SN_SERVO_GIVE 1.5f

/* The world's own tick, which is level 0. */
sn_tick sn_tick_of(const sn_model *model, float dt);

/* Rigid rows stiffen with the shorter substep, but the user's hertz keeps the world's clamp. */
sn_tick sn_tick_at_level(const sn_tick *world, uint32_t level);

/* With f = -m w^2 x - 2 m z w v at the end of a substep h:  rate = w / (2 z + h w)  and
 * give = 1 / (h w (2 z + h w)). */
sn_implicit sn_soften(const sn_tick *tick, sn_softness softness);

/* The most that a motor with a curve can push, as an impulse, and how fast that falls with speed.
 */
typedef struct {
    double cap, speed, droop;
} sn_curve_reading;

/* Reads the curve at the speed that the motor ends the substep with, given the speed it would have
 * unpushed and the speed that a unit impulse adds. Reading it at the present speed would make a
 * light load overshoot. `most` is the impulse of its own cap. */
sn_curve_reading sn_read_curve(const sn_drive_data *drive, double h, double most, double free_speed,
                               double mobility);
