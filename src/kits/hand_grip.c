/* Grabbing and letting go. */
#include "hand.h"

sn_status sn_grip_def_init(sn_grip_def *def, size_t size) {
    static const sn_grip_def defaults = {.linear_softness = {0, 1},
                                         .angular_softness = {0, 1},
                                         .break_force = INFINITY,
                                         .break_torque = INFINITY,
                                         .max_lag = 0.4f,
                                         .lag_time = 0.25f,
                                         .parting_time = 0.2f};
    return sn_kit_init_def(def, size, &defaults, sizeof defaults);
}

/* The rest goes to the weld, whose fields have the same names. */
static bool check_def(sn_kit_call *call, const sn_grip_def *def) {
    return sn_kit_check_def(call, def, sizeof *def) &&
           sn_kit_check_flags(call, "flags", def->flags, 0) &&
           sn_kit_check_range(call, "max_lag", def->max_lag, 0, INFINITY) &&
           sn_kit_check_range(call, "lag_time", def->lag_time, 0, INFINITY) &&
           sn_kit_check_range(call, "parting_time", def->parting_time, 0, 1e3);
}

static void end_parting(sn_kit_call *call, sn_hand_head *hand) {
    sn_kit_drop_joint(call, hand->parting);
    hand->parting.id = 0;
}

/* Frees every axis of the grip, which leaves only that its two bodies do not collide. A hand that
 * lets go of a wall must meet it at once. */
static bool begin_parting(sn_kit_call *call, sn_hand_head *hand) {
    sn_joint_def def;
    if (!(hand->parting_time > 0) || !sn_kit_is_loose(call->world, hand->held) ||
        !sn_kit_joint_def(call->world, hand->grip, &def))
        return false;
    def.x = def.y = def.z = def.twist = def.swing_y = def.swing_z = (sn_range){-INFINITY, INFINITY};
    def.break_force = def.break_torque = INFINITY;
    def.flags = 0;
    if (sn_joint_set(call->changing, hand->grip, &def) != SN_OK) return false;
    end_parting(call, hand);
    hand->parting = hand->grip;
    hand->parting_left = hand->parting_time;
    return true;
}

static void let_go(sn_kit_call *call, sn_hand_head *hand) {
    if (!begin_parting(call, hand)) sn_kit_drop_joint(call, hand->grip);
    hand->grip.id = hand->held.id = 0;
}

void sn_hand_tend_grip(sn_kit_call *call, sn_hand_view *hand, double dt) {
    sn_hand_head *head = &hand->head;
    if (head->parting.id && !(head->parting_left > 0)) end_parting(call, head);
    head->parting_left = larger(0, head->parting_left - dt);
    head->dropped.id = 0;
    sn_joint_state grip;
    if (sn_kit_joint_state(call->world, head->grip, &grip)) {
        bool lagging = apart(sn_hand_pose(call->world, head).p, head->target.p) > head->max_lag;
        head->lagged = lagging ? head->lagged + dt : 0;
        if ((grip.flags & SN_JOINT_OFF) || head->lagged > head->lag_time) {
            head->dropped = head->held;
            let_go(call, head);
        }
    }
    sn_kit_write_head(call, &hand->record, head);
}

/* Two rigid grips on one body would turn the least disagreement between the hands into their whole
 * force. As springs at the highest frequency that the step allows, they take half the load each. */
bool sn_hand_share_grip(sn_kit_call *call, sn_hand_view *hand, bool shared) {
    sn_joint_def def;
    if (hand->head.shared == shared || !sn_kit_joint_def(call->world, hand->head.grip, &def))
        return true;
    def.linear_softness = (sn_softness){shared ? 1000.0f : 0, 1};
    hand->head.shared = shared;
    return sn_kit_did(call, sn_joint_set(call->changing, hand->head.grip, &def));
}

static void grab(sn_kit_call *call, sn_hand_view *hand, sn_body body, const sn_grip_def *def) {
    sn_hand_head *head = &hand->head;
    sn_joint_def weld = sn_kit_preset(call->world, SN_WELD, body, head->body, NULL);
    weld.linear_softness = def->linear_softness;
    weld.angular_softness = def->angular_softness;
    weld.break_force = def->break_force;
    weld.break_torque = def->break_torque;
    weld.user_data = head->user_data;
    sn_joint grip;
    if (!sn_kit_add_joint(call, &weld, &grip)) return;
    let_go(call, head);
    head->grip = grip;
    head->held = body;
    head->rigid = def->linear_softness.hertz == 0 && def->angular_softness.hertz == 0;
    head->shared = 0;
    head->max_lag = def->max_lag;
    head->lag_time = def->lag_time;
    head->parting_time = def->parting_time;
    head->lagged = 0;
    sn_kit_write_head(call, &hand->record, head);
}

sn_status sn_hand_grab(sn_world *world, sn_hand hand, sn_body body, const sn_grip_def *def) {
    sn_kit_call call;
    sn_hand_view view;
    sn_grip_def defaults;
    sn_grip_def_init(&defaults, sizeof defaults);
    if (!def) def = &defaults;
    if (KIT_CHANGING(&call, world) && sn_hand_open(&call, hand, &view) &&
        sn_kit_check_body(&call, "body", body) && check_def(&call, def) &&
        (body.id != view.head.body.id ||
         sn_kit_fail(&call, SN_INVALID_ARGUMENT, "body is the hand's own")))
        grab(&call, &view, body, def);
    return sn_kit_end(&call);
}

sn_status sn_hand_release(sn_world *world, sn_hand hand) {
    sn_kit_call call;
    sn_hand_view view;
    if (KIT_CHANGING(&call, world) && sn_hand_open(&call, hand, &view)) {
        let_go(&call, &view.head);
        sn_kit_write_head(&call, &view.record, &view.head);
    }
    return sn_kit_end(&call);
}
