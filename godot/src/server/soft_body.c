#include "server/soft_body.h"

typedef struct {
    object base;
    uint32_t precision;
    float mass, stiffness, shrinking, pressure, damping, drag;
} soft_body;

static void create(const gd_call *call) {
    soft_body *made = object_create(SOFT_BODY, sizeof *made);
    made->precision = 5;
    made->mass = 1;
    made->stiffness = 0.5f;
    made->damping = 0.01f;
    return_rid(call, made->base.named.rid);
}

void soft_body_destroy(object *own) {
    object_dismantle(own);
    free(own);
}

static void set_space(const gd_call *call) {
    if (rid_at(call, 0))
        gd_warn_once("Sinew does not support SoftBody3D. It will not move or collide.");
}

#define KEPT(name, letter, member)                                                                 \
    METHOD_WITH("_soft_body_set_" name, "-:X" letter, set_member, offsetof(soft_body, member)),    \
        METHOD_WITH("_soft_body_get_" name, letter ":X", get_member, offsetof(soft_body, member))
#define IGNORED(name, result) METHOD("_soft_body_" name, result ":X", do_nothing)

const gd_method soft_body_methods[] = {METHOD("_soft_body_create", "r:", create),
                                       METHOD("_soft_body_set_space", "-:Xr", set_space),
                                       KEPT("collision_layer", "i", base.layer),
                                       KEPT("collision_mask", "i", base.mask),
                                       KEPT("simulation_precision", "i", precision),
                                       KEPT("total_mass", "f", mass),
                                       KEPT("linear_stiffness", "f", stiffness),
                                       KEPT("shrinking_factor", "f", shrinking),
                                       KEPT("pressure_coefficient", "f", pressure),
                                       KEPT("damping_coefficient", "f", damping),
                                       KEPT("drag_coefficient", "f", drag),
                                       IGNORED("update_rendering_server", "-"),
                                       IGNORED("get_space", "r"),
                                       IGNORED("set_ray_pickable", "-"),
                                       IGNORED("add_collision_exception", "-"),
                                       IGNORED("remove_collision_exception", "-"),
                                       IGNORED("get_collision_exceptions", "a"),
                                       IGNORED("set_state", "-"),
                                       IGNORED("get_state", "*"),
                                       IGNORED("set_transform", "-"),
                                       IGNORED("set_mesh", "-"),
                                       IGNORED("get_bounds", "x"),
                                       IGNORED("move_point", "-"),
                                       IGNORED("get_point_global_position", "v"),
                                       IGNORED("remove_all_pinned_points", "-"),
                                       IGNORED("pin_point", "-"),
                                       IGNORED("is_point_pinned", "b"),
                                       IGNORED("apply_point_impulse", "-"),
                                       IGNORED("apply_point_force", "-"),
                                       IGNORED("apply_central_impulse", "-"),
                                       IGNORED("apply_central_force", "-"),
                                       END_OF_METHODS};
