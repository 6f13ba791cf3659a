/* A rope's bodies, shapes and joints. */
#include "rope.h"

/* The caps reach past the nodes, so that neighbours overlap and the surface has no notches. */
static void fit_shape(sn_shape_def *shape, const sn_rope_head *head, double length) {
    sn_kit_fit_capsule(shape, (vec){0, 0, 0}, (vec){length, 0, 0}, head->radius);
    shape->geometry.id = 0;
    shape->scale = (sn_vec3){1, 1, 1};
    shape->mass = (float)larger(head->mass_per_metre * length, SN_MIN_MASS);
}

sn_body_state sn_rope_span(sn_pose start, double length, const vec velocities[2]) {
    vec spin = cross(x_axis(start.q), minus(velocities[1], velocities[0]));
    return (sn_body_state){start, narrow(between(velocities[0], velocities[1], 0.5)),
                           narrow(times(spin, 1 / length))};
}

bool sn_rope_add_link(sn_kit_call *call, const sn_rope_head *head, sn_body_state state,
                      sn_rope_link *link) {
    sn_body_def body;
    sn_body_def_init(&body, sizeof body);
    body.pose = state.pose;
    body.velocity = state.velocity;
    body.spin = state.spin;
    body.linear_damping = (float)head->drag;
    /* The joints do not resist twist, so a link that touches nothing would spin about its length
     * for ever, and keep its island awake. Bending loses next to nothing by this. */
    const float twist_damping = 2; /* 1/s */
    body.angular_damping = (float)head->drag + twist_damping;
    body.user_data = head->user_data;

    sn_shape_def shape;
    sn_shape_def_init(&shape, sizeof shape);
    fit_shape(&shape, head, link->length);
    shape.friction = (float)head->friction;
    /* Rope flattens where it lies. Without that, links would roll on like beads, and tip over a bar
     * sooner than they slide. */
    shape.rolling_resistance = (float)(0.15 * head->friction * head->radius);
    shape.group = (uint32_t)head->group;
    shape.category = (uint32_t)head->category;
    shape.mask = (uint32_t)head->mask;
    shape.user_data = head->user_data;
    return sn_kit_add_body(call, &body, &shape, &link->body);
}

/* False if the link has lost its shape. */
static bool shape_of(const sn_world *world, sn_body link, sn_shape *shape, sn_shape_def *def) {
    return sn_body_exists(world, link) && sn_body_shapes(world, link, shape, 1) > 0 &&
           sn_shape_get(world, *shape, def, sizeof *def) == SN_OK;
}

bool sn_rope_refit_link(sn_kit_call *call, const sn_rope_head *head, sn_rope_link link) {
    sn_shape shape;
    sn_shape_def def;
    if (!shape_of(call->world, link.body, &shape, &def)) return true;
    fit_shape(&def, head, link.length);
    return sn_kit_did(call, sn_shape_set(call->changing, shape, &def));
}

static sn_joint_def point_joint(const sn_world *world, const sn_rope_head *head, sn_body a,
                                sn_body b, const sn_pose *at) {
    sn_joint_def def = sn_kit_preset(world, SN_POINT, a, b, at);
    def.solver = (uint32_t)head->solver;
    def.user_data = head->user_data;
    return def;
}

bool sn_rope_join(sn_kit_call *call, const sn_rope_head *head, sn_rope_link before,
                  sn_rope_link *link) {
    sn_joint_def def = point_joint(call->world, head, before.body, link->body, NULL);
    def.frame_a = (sn_frame){{(float)before.length, 0, 0}, no_turn()};
    def.frame_b = (sn_frame){{0, 0, 0}, no_turn()};
    if (head->bend_stiffness > 0 || head->bend_damping > 0) {
        /* A joint bent by an angle stands for a curvature of angle / link length. */
        def.angular.spring_mode = SN_SPRING_STIFFNESS;
        def.angular.stiffness = (float)smaller(head->bend_stiffness / link->length, SN_MAX_FORCE);
        def.angular.damping = (float)smaller(head->bend_damping / link->length, SN_MAX_FORCE);
        def.angular.spring_cap = INFINITY;
    }
    return sn_kit_add_joint(call, &def, &link->joint);
}

void sn_rope_store_joint(sn_kit_call *call, sn_rope_view *rope, uint32_t node, sn_joint joint) {
    if (node < rope->record.count) {
        sn_rope_link link = sn_rope_link_at(rope, node);
        link.joint = joint;
        sn_kit_write_item(call, &rope->record, node, &link);
    } else {
        rope->head.tie_b = joint;
        sn_kit_write_head(call, &rope->record, &rope->head);
    }
}

/* A little under the radius, so that a rope may lie on the body that it is tied to. */
static bool is_inside(const sn_world *world, const sn_rope_head *head, vec at, sn_body body) {
    sn_world_def rules;
    sn_world_get(world, &rules, sizeof rules);
    sn_filter filter = {.mask =
                            rules.mask_rule == SN_MASKS_BOTH ? (uint32_t)head->mask : UINT32_MAX,
                        .group = (uint32_t)head->group};
    sn_body found[KIT_MAX_NEAR];
    for (size_t i = sn_kit_bodies_near(world, at, 0.9 * head->radius, &filter, found); i > 0; i--)
        if (found[i - 1].id == body.id) return true;
    return false;
}

/* How far the rope runs from an end before it comes out of a body. One that never does is lying in
 * the body's surface, and must be pushed out like any other. */
static double depth_in(const sn_world *world, const sn_rope_view *rope, uint32_t end,
                       sn_body body) {
    uint32_t links = rope->record.count;
    vec inner = sn_rope_node_pose(world, rope, end == SN_ROPE_A ? 0 : links).p;
    if (!sn_body_exists(world, body) || !is_inside(world, &rope->head, inner, body)) return 0;
    double depth = 0;
    for (uint32_t i = 1; i <= links; i++) {
        vec outer = sn_rope_node_pose(world, rope, end == SN_ROPE_A ? i : links - i).p;
        bool emerges = !is_inside(world, &rope->head, outer, body);
        vec deepest = emerges ? inner : outer;
        for (int halving = 0; emerges && halving < 6; halving++) {
            vec middle = between(deepest, outer, 0.5);
            *(is_inside(world, &rope->head, middle, body) ? &deepest : &outer) = middle;
        }
        depth += apart(inner, deepest);
        if (emerges) return depth;
        inner = outer;
    }
    return 0;
}

/* Works in from one end, as far as links are buried or were. An end's own link need not be, since
 * its tie keeps the two from colliding. */
static bool bury_end(sn_kit_call *call, const sn_rope_view *rope, const double depths[2],
                     uint32_t end) {
    uint32_t links = rope->record.count, mask = (uint32_t)rope->head.mask;
    uint32_t category = (uint32_t)rope->head.category;
    double near = 0, far = sn_rope_length(rope, 0, links);
    for (uint32_t passed = 0; passed < links && (mask || category); passed++) {
        uint32_t i = end == SN_ROPE_A ? passed : links - 1 - passed;
        sn_shape shape;
        sn_shape_def def;
        if (!shape_of(call->world, sn_rope_link_at(rope, i).body, &shape, &def)) break;
        far -= sn_rope_link_length(rope, i);
        bool buried =
            (passed > 0 && near < depths[end]) || (passed + 1 < links && far < depths[!end]);
        near += sn_rope_link_length(rope, i);
        if (buried == ((mask ? def.mask : def.category) == 0)) {
            if (buried || passed == 0) continue;
            break;
        }
        /* Under some rules, the other shape's mask alone is enough for a contact. */
        def.mask = buried ? 0 : mask;
        def.category = buried ? 0 : category;
        if (!sn_kit_did(call, sn_shape_set(call->changing, shape, &def))) return false;
    }
    return true;
}

bool sn_rope_bury_ends(sn_kit_call *call, const sn_rope_view *rope, double margin) {
    const double *buried = rope->head.buried;
    double depths[2] = {buried[SN_ROPE_A] > 0 ? buried[SN_ROPE_A] + margin : 0, buried[SN_ROPE_B]};
    return bury_end(call, rope, depths, SN_ROPE_A) && bury_end(call, rope, depths, SN_ROPE_B);
}

bool sn_rope_tie_end(sn_kit_call *call, sn_rope_view *rope, uint32_t end, sn_body body) {
    uint32_t node = end == SN_ROPE_A ? 0 : rope->record.count;
    sn_rope_link link = sn_rope_link_at(rope, node ? node - 1 : 0);
    sn_joint tie = {0};
    if (body.id) {
        sn_pose at = sn_rope_node_pose(call->world, rope, node);
        sn_joint_def def = point_joint(call->world, &rope->head, body, link.body, &at);
        def.frame_b = (sn_frame){{node ? (float)link.length : 0, 0, 0}, no_turn()};
        if (!sn_kit_add_joint(call, &def, &tie)) return false;
    }
    sn_kit_drop_joint(call, sn_rope_joint_at(rope, node));
    sn_rope_store_joint(call, rope, node, tie);
    rope->head.buried[end] = depth_in(call->world, rope, end, body);
    sn_kit_write_head(call, &rope->record, &rope->head);
    return sn_rope_bury_ends(call, rope, 0);
}
