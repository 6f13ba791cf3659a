#include "narrow_phase/controls.h"

#include "model/surfaces.h"
#include "narrow_phase/contacts.h"

/* The cosine of the most that a normal may lean from a one-way surface's direction. */
#define ONE_WAY_COSINE 0.5f

/* As a share of the margin: a shape that is deeper than this in a one-way surface, and was not held
 * by it, is on its way through. */
#define ONE_WAY_DEPTH 0.25f

static sn_pending_contact pending_of(const sn_narrow_phase *narrow, const sn_pair_data *pair,
                                     sn_contact_data *contact) {
    const sn_model *model = narrow->model;
    const sn_manifold_point *deepest = contact->manifold.points;
    for (uint32_t i = 1; i < contact->manifold.count; i++)
        if (contact->manifold.points[i].separation < deepest->separation)
            deepest = &contact->manifold.points[i];
    const sn_body_data *a = &model->bodies.data[pair->bodies[0]],
                       *b = &model->bodies.data[pair->bodies[1]];
    int near = sn_near_side(narrow, pair);
    const sn_motion *motions = narrow->broad->motions.data;
    const sn_manifold_point *first = contact->manifold.points;
    sn_vec3 to_first =
        near ? v3_sub(first->lever_b, deepest->lever_b) : v3_sub(first->lever_a, deepest->lever_a);
    sn_vec3 way =
        v3_sub(motions[pair->bodies[near]].translation, motions[pair->bodies[!near]].translation);
    return (sn_pending_contact){
        model,
        {&model->shapes.data[pair->shapes[0]], &model->shapes.data[pair->shapes[1]]},
        contact,
        &model->controls.data[contact->control],
        deepest,
        near ? point_add(b->center, deepest->lever_b) : point_add(a->center, deepest->lever_a),
        v3_sub(sn_lever_velocity(b, deepest->lever_b), sn_lever_velocity(a, deepest->lever_a)),
        v3_add_scaled(to_first, way, 0.5f)};
}

static bool is_let_through(const sn_pending_contact *m, int side, bool inside) {
    sn_vec3 open = sn_surface_of(m->model, m->shapes[side])->one_way;
    if (v3_is_zero(open)) return false;
    open = quat_rotate(sn_shape_place(m->model, m->shapes[side], m->at).q, open);
    float along = v3_dot(open, m->contact->manifold.normal);
    return inside || (side ? -along : along) < ONE_WAY_COSINE * v3_length(open);
}

/* `inside` is whether the shapes have come to overlap without being held apart. */
static void apply_surfaces(const sn_pending_contact *m, bool inside) {
    sn_control_data *control = m->control;
    control->moves = sn_heeding_sides(m->model, m->shapes[0], m->shapes[1]);
    control->force_cap = INFINITY;
    for (int side = 0; side < 2; side++) {
        float yield = sn_surface_of(m->model, m->shapes[side])->yield_force;
        if (yield > 0) control->force_cap = sn_min(yield, control->force_cap);
        if (is_let_through(m, side, inside)) control->moves = 0;
    }
    sn_shape_friction(m);
}

/* What is not dynamic does not move in any case, so such a contact is ordinary or else idle. */
static uint32_t effective_moves(const sn_pending_contact *m) {
    uint32_t dynamic = 0, both = SN_MOVES_A | SN_MOVES_B, moves = m->control->moves;
    for (uint32_t side = 0; side < 2; side++)
        dynamic |= (uint32_t)sn_body_is_dynamic(&m->model->bodies.data[m->shapes[side]->body])
                   << side;
    if (dynamic == both) return moves;
    return moves & (dynamic ? dynamic : both) ? both : 0;
}

/* A contact that yields pushes out only the overlap beyond its dent. One that bore no load has
 * yielded to all the overlap that it has. */
static void follow_dent(const sn_pending_contact *m) {
    float depth = sn_max(-m->deepest->separation, 0);
    if (m->control->force_cap == INFINITY) {
        m->control->dent = 0;
        m->control->yielded = 0;
        return;
    }
    m->control->dent = m->contact->impulse > 0 ? sn_min(m->control->dent, depth) : depth;
    m->contact->restitution = 0;
}

static void control_contact(sn_narrow_phase *narrow, const sn_pair_data *pair,
                            sn_contact_data *contact, bool inside) {
    sn_model *model = narrow->model;
    if (contact->control == SN_NONE) {
        contact->control = sn_slots_take(&model->controls.slots);
        model->controls.data[contact->control] = (sn_control_data){0};
    }
    sn_pending_contact m = pending_of(narrow, pair, contact);
    sn_mix_contact_material(model, pair, contact);
    apply_surfaces(&m, inside);
    if (narrow->hook.call && (m.shapes[0]->flags | m.shapes[1]->flags) & SN_SHAPE_HOOKED)
        sn_run_hook(&narrow->hook, pair, &m);
    m.control->moves = effective_moves(&m);
    follow_dent(&m);
    if (!m.control->moves) sn_clear_contact_loads(contact);
    /* What a belt drags must not fall asleep on it, however slowly it goes. */
    if (contact->impulse > 0 && (!v3_is_zero(m.control->drift) || m.control->drift_spin != 0))
        for (int side = 0; side < 2; side++) model->bodies.data[pair->bodies[side]].rest_time = 0;
}

/* A landing that was not foreseen leaves an overlap too, of up to a step's approach. */
static bool is_inside(const sn_narrow_phase *narrow, const sn_pair_data *pair) {
    float allowed = ONE_WAY_DEPTH * sn_pair_margin(narrow, pair);
    if (!(pair->flags & SN_PAIR_PASSING)) {
        if (pair->flags & SN_PAIR_TOUCHING) return false;
        const sn_motion *motions = narrow->broad->motions.data;
        sn_vec3 way =
            v3_sub(motions[pair->bodies[0]].translation, motions[pair->bodies[1]].translation);
        sn_vec3 normal = narrow->model->contacts.data[pair->first_contact].manifold.normal;
        allowed += sn_max(v3_dot(way, normal), 0);
    }
    return sn_pair_separation(narrow->model, pair) < -allowed;
}

static void release_controls(sn_model *model, sn_pair_data *pair) {
    SN_EACH_CONTACT (slot, model, pair) {
        sn_release_control(model, &model->contacts.data[slot]);
        sn_mix_contact_material(model, pair, &model->contacts.data[slot]);
    }
    pair->flags &= ~(uint32_t)SN_PAIR_CONTROLLED;
}

bool sn_control_pair(sn_narrow_phase *narrow, sn_pair_data *pair) {
    sn_model *model = narrow->model;
    if (!SN_POOL_RESERVE(&model->memory, model->controls, SN_MAX_MANIFOLDS)) return false;
    bool has_contacts = pair->first_contact != SN_NONE && !(pair->flags & SN_PAIR_VOID);
    bool inside = has_contacts && is_inside(narrow, pair), holds = false;
    bool sunk = pair->flags & SN_PAIR_PERMEABLE && sn_pair_separation(model, pair) < 0;
    pair->flags &= ~(uint32_t)(SN_PAIR_PASSING | SN_PAIR_PERMEABLE);
    if (!has_contacts) return true;
    if (!sn_shapes_need_control(model, pair->shapes[0], pair->shapes[1])) {
        release_controls(model, pair);
        return true;
    }
    SN_EACH_CONTACT (slot, model, pair) {
        control_contact(narrow, pair, &model->contacts.data[slot], inside);
        const sn_control_data *control = &model->controls.data[model->contacts.data[slot].control];
        holds |= control->moves != 0;
        if (!control->moves || (control->force_cap < INFINITY && (sunk || control->yielded)))
            pair->flags |= SN_PAIR_PERMEABLE;
    }
    if (!holds) pair->flags |= SN_PAIR_PASSING;
    return true;
}
