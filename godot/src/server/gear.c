#include "server/gear.h"

#include "server/commit.h"
#include "server/joint.h"

/* NULL unless the library's gear exists. */
static sn_world *world_of(const gear *own) {
    const space *in = resource_find(own->space, SPACE);
    return in && sn_gear_exists(in->world, own->handle) ? in->world : NULL;
}

void gear_commit(gear *own) {
    sn_gear_def def;
    sn_gear_def_init(&def, sizeof def);
    const space *in = NULL;
    for (int i = 0; i < 3 && own->joints[i]; i++) {
        const joint *term = resource_find(own->joints[i], JOINT);
        if (!term || !term->handle.id || (in && term->in != in)) return;
        in = term->in;
        def.joints[i] = term->handle;
    }
    if (!in) return;
    memcpy(def.weights, &own->weights, sizeof def.weights);
    def.slip_torque = own->slip_torque;
    def.break_torque = own->break_torque;
    def.flags = own->off ? SN_GEAR_OFF : 0;
    def.user_data = own->named.rid;
    if (world_of(own)) {
        sn_gear_set(in->world, own->handle, &def);
    } else {
        own->handle = sn_gear_create(in->world, &def);
        own->space = in->named.rid;
    }
}

void gear_destroy(gear *own) {
    if (world_of(own)) sn_gear_destroy(world_of(own), own->handle);
    for (int i = 0; i < 3; i++) {
        joint *term = resource_find(own->joints[i], JOINT);
        if (term) rid_list_remove(&term->gears, own->named.rid);
    }
    resource_forget(&own->named);
    free(own);
}

/* Methods -------------------------------------------------------------------------------------- */

static bool check_weight(const gd_call *call, float weight) {
    return (fabsf(weight) >= 1e-6f && fabsf(weight) <= 1e6f) ||
           gd_error("%s: %g is no ratio or weight; its size must be from 1e-06 to 1e+06.",
                    call->method->name, weight);
}

/* The datum is the number of joints, which are the first arguments. */
static void create(const gd_call *call) {
    int terms = (int)call->method->datum;
    sn_vec3 weights = terms == 3 ? vector_at(call, 3) : (sn_vec3){1, float_at(call, 2), 0};
    if (!check_weight(call, weights.x) || !check_weight(call, weights.y) ||
        (terms == 3 && !check_weight(call, weights.z)))
        return;
    joint *joints[3];
    for (int i = 0; i < terms; i++) {
        joints[i] = resource_require(rid_at(call, i), JOINT, call->method->name);
        if (!joints[i]) return;
    }
    gear *made = resource_create(GEAR, sizeof *made);
    made->weights = weights;
    made->slip_torque = made->break_torque = INFINITY;
    for (int i = 0; i < terms; i++) {
        made->joints[i] = joints[i]->named.rid;
        LIST_ADD(joints[i]->gears, made->named.rid);
    }
    mark_changed(&made->named);
    return_rid(call, made->named.rid);
}

enum { RATIO, SLIP_TORQUE, BREAK_TORQUE, ENABLED, UNKNOWN };

static int setting_at(const gd_call *call) {
    static const char *const names[] = {"ratio", "slip_torque", "break_torque", "enabled"};
    char name[48];
    string_to_text(call->arguments[0], name, sizeof name);
    for (int i = 0; i < UNKNOWN; i++)
        if (strcmp(name, names[i]) == 0) return i;
    gd_error("%s: a gear has no setting called \"%s\".", call->method->name, name);
    return UNKNOWN;
}

static void set(const gd_call *call) {
    gear *own = call->target;
    int which = setting_at(call);
    double value;
    if (which == UNKNOWN || !variant_at(call, 1, GD_FLOAT, &value)) return;
    mark_changed(&own->named);
    if (which == ENABLED)
        own->off = value == 0;
    else if (which == RATIO && check_weight(call, (float)value * own->weights.x))
        own->weights.y = (float)value * own->weights.x;
    else if (which != RATIO && value < 0)
        gd_error("gear_set: a torque cannot be negative.");
    else if (which != RATIO)
        *(which == SLIP_TORQUE ? &own->slip_torque : &own->break_torque) = (float)value;
}

static void get(const gd_call *call) {
    const gear *own = call->target;
    const float numbers[] = {own->weights.y / own->weights.x, own->slip_torque, own->break_torque};
    int which = setting_at(call);
    if (which == ENABLED) return_variant(call, variant_bool(!own->off));
    if (which < ENABLED) return_variant(call, variant_float(numbers[which]));
}

static void get_torque(const gd_call *call) {
    const gear *own = call->target;
    sn_gear_info info = {0};
    if (world_of(own)) sn_gear_inspect(world_of(own), own->handle, &info, sizeof info);
    return_float(call, info.torque);
}

const gd_method gear_methods[] = {
    SCRIPT_METHOD("gear_create", "r:rrf", create, 2, "joint_a joint_b ratio"),
    SCRIPT_METHOD("differential_create", "r:rrrv", create, 3, "joint_a joint_b joint_c weights"),
    SCRIPT_METHOD("gear_set", "-:Gs*", set, 0, "gear name value"),
    SCRIPT_METHOD("gear_get", "*:Gs", get, 0, "gear name"),
    SCRIPT_METHOD("gear_get_torque", "f:G", get_torque, 0, "gear"),
    END_OF_METHODS};
