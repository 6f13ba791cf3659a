/* Lays a batch out in memory and fills it from the model. */
#pragma once

#include "solver/direct/substep.h"

enum {
    FRICTION_GROUPS = 3,
    CONTACT_LINKS = SN_MANIFOLD_POINTS + 1,
    CONTACT_GROUPS = SN_MANIFOLD_POINTS + FRICTION_GROUPS
};

#define DRIVE_MARGIN 5e-4f
#define FRICTION_MARGIN 2e-2f

static const sn_group_layout point_layout = {SN_GROUP_LIMIT, 0, 1, 0, false, false, false, false};
static const sn_group_layout sway_layout = {SN_GROUP_LOCK, 0, 7, 0, false, false, false, false};
/* Friction is a motor that wants no motion: against sliding, twisting and rolling. */
static const sn_group_layout friction_layouts[FRICTION_GROUPS] = {
    {SN_GROUP_MOTOR, 0, 6, 0, false, false, false, false},
    {SN_GROUP_MOTOR, 0, 1, 0, true, false, false, false},
    {SN_GROUP_MOTOR, 0, 6, 0, true, false, false, false},
};

typedef struct {
    block *self;
    const sn_direct *direct;
    const sn_batch *batch;
    sn_model *model;
    const sn_block *sources[LANES];
    row_group *groups; /* the next free ones */
    group_state *states;
    joint_detail *details;

} loader;

SN_INLINE void *take_memory(char *base, size_t *used, size_t count, size_t size) {
    size_t start = *used;
    *used += sn_lines_for(count * size) * sizeof(sn_line);
    return base ? base + start : NULL;
}

/* With a NULL base it only measures. */
static size_t lay_out_block(const sn_pattern *pattern, uint32_t outer, char *base, block *self,
                            loader *load) {
    sn_structure size = pattern->size;
    size_t used = sn_lines_for(sizeof(block)) * sizeof(sn_line),
           contacts = (size_t)size.contacts + outer;
    size_t links = (size_t)size.joints + pattern->distances + CONTACT_LINKS * contacts,
           groups = (size_t)pattern->groups + pattern->distances + CONTACT_GROUPS * contacts;
    self->members = take_memory(base, &used, (size_t)size.bodies + pattern->outside_ends + outer,
                                sizeof(member));
    self->joints = take_memory(base, &used, size.joints, sizeof(block_joint));
    self->links = take_memory(base, &used, links, sizeof(link));
    self->open_links = take_memory(base, &used, links, sizeof(link *));
    self->contacts = take_memory(base, &used, contacts, sizeof(block_contact));
    self->gears = take_memory(base, &used, size.gears, sizeof(block_gear));
    load->groups = take_memory(base, &used, groups, sizeof(row_group));
    load->states = take_memory(base, &used, groups, sizeof(group_state));
    self->bounded = take_memory(base, &used, groups + size.gears, sizeof(bounded_group));
    self->strays = take_memory(base, &used, groups + size.gears, sizeof(const bounded_group *));
    load->details = take_memory(base, &used, pattern->detailed_joints, sizeof(joint_detail));
    self->entries =
        take_memory(base, &used, pattern->column_starts[size.bodies], sizeof(six_by_six));
    return used;
}

static size_t block_bytes(const sn_pattern *pattern, uint32_t outer_contacts) {
    block self;
    loader load;
    return lay_out_block(pattern, outer_contacts, NULL, &self, &load);
}

SN_INLINE uint32_t slot_at(const sn_direct *direct, const sn_block *source,
                           const sn_pattern *pattern, uint32_t place) {
    return direct->sweep->plan->bodies.data[source->parts.bodies.first + pattern->body_at[place]];
}

SN_INLINE void put_motion(member *body, uint32_t lane, const sn_body_data *data) {
    wq_put(&body->pose.q, lane, data ? data->orientation : quat_identity());
    wv_put(&body->v.linear, lane, data ? data->velocity : v3_zero());
    wv_put(&body->v.angular, lane, data ? data->spin : v3_zero());
}

SN_INLINE void start_member(member *body) {
    body->pose = (lane_pose){wv_zero(), wq_normalize(body->pose.q)};
    body->change = (lane_velocity){wv_zero(), wv_zero()};
    body->touched = no_lanes();
}

SN_INLINE wv spindle_of(wv m) {
    wv spread = vec(absolute(sub(m.y, m.z)), absolute(sub(m.z, m.x)), absolute(sub(m.x, m.y)));
    wv axis =
        wv_pick(less(spread.y, spread.z), vec(zero(), one(), zero()), vec(zero(), zero(), one()));
    axis = wv_pick(less(spread.x, minimum(spread.y, spread.z)), vec(one(), zero(), zero()), axis);
    return wv_only(less(times(wv_sum(m), 1e-3), wv_largest(spread)), axis);
}

static void load_members(loader *load) {
    block *self = load->self;
    wf h = splat(self->tick->h);
    sn_point origins[LANES];
    load->self->mass = zero();
    for (uint32_t place = 0; place < self->size; place++) {
        member *body = &self->members[place];
        body_inputs inputs = {0};
        if (place + 2 < self->size) EACH_LANE(lane)
        sn_prefetch_all(&load->model->bodies.data[slot_at(load->direct, load->sources[lane],
                                                          &self->pattern, place + 2)],
                        offsetof(sn_body_data, reach));
        EACH_LANE(lane) {
            uint32_t slot = slot_at(load->direct, load->sources[lane], &self->pattern, place);
            const sn_body_data *data = &load->model->bodies.data[slot];
            put_motion(body, lane, data);
            put_body_inputs(&inputs, lane, data);
            if (place == 0) origins[lane] = data->center;
            if (!self->pattern.outside_ends)
                wv_put_offset(&body->offset, lane, data->center, origins[lane]);
            wv_put(&body->slow_spin, lane, data->slow_spin);
            if (is_bordered(self))
                body->borders[lane] =
                    lane < self->lanes ? load->direct->blocks.border_of.data[slot] : SN_NONE;
        }
        start_member(body);
        body->start = body->v.angular;
        body->mass = inputs.mass;
        body->moments = inputs.moments;
        body->spindle = spindle_of(inputs.moments);
        body->inverse_moments = wv_inverse(inputs.moments);
        body->push = wv_scale(acceleration_of(&inputs, load->model->settings.gravity), h);
        body->twist = wv_scale(inputs.torque, h);
        for (int i = 0; i < 2; i++) body->kept[i] = kept_by_damping(inputs.damping[i], h);
        body->added_inertia = ws_zero();
        body->strain = body->added_size = zero();
        body->turned = body->postponed = wv_zero();
        load->self->mass = add(load->self->mass, body->mass);
    }
}

static uint32_t add_outside(loader *load, const uint32_t slots[LANES]) {
    member *body = &load->self->members[load->self->member_count];
    EACH_LANE(lane)
    put_motion(body, lane,
               body_moves(load->model, slots[lane]) ? &load->model->bodies.data[slots[lane]]
                                                    : NULL);
    start_member(body);
    return load->self->member_count++;
}

static uint32_t place_of_end(loader *load, uint32_t number,
                             const sn_joint_data *const joints[LANES], uint32_t side) {
    if (number != SN_NONE) return load->self->pattern.place_of[number];
    uint32_t slots[LANES];
    EACH_LANE(lane) slots[lane] = joints[lane]->bodies[side];
    return add_outside(load, slots);
}

/* How the link's two bodies answer an impulse, averaged over directions. The smaller part of an
 * uneven inertia is left out of the angular figure, or a thin rod would make every row soft. */
static void rough_mobility(const block *self, const link *joined, const wv levers[2],
                           wf mobility[2], wf leverage[2]) {
    mobility[0] = mobility[1] = zero();
    for (int side = 0; side < 2; side++) {
        leverage[side] = zero();
        if (joined->bodies[side] >= self->size) continue;
        const member *body = &self->members[joined->bodies[side]];
        wv squares = wv_mul(levers[side], levers[side]);
        leverage[side] = dot(wv_sub(wv_all(wv_sum(squares)), squares), body->inverse_moments);
        mobility[0] = add(mobility[0], plus(inverse(body->mass), leverage[side], splat(0.5)));
        mobility[1] = add(mobility[1], quot(splat(3), wv_sum(body->moments)));
    }
}

static link *add_link(loader *load, const uint32_t bodies[2], const wv *levers,
                      const sn_group_layout *layouts, uint32_t group_count, bool pinned) {
    block *self = load->self;
    link *joined = &self->links[self->link_count++];
    joined->bodies[0] = bodies[0];
    joined->bodies[1] = bodies[1];
    joined->entry = !pinned && bodies[0] < self->size && bodies[1] < self->size
                        ? sn_entry_between(&self->pattern, bodies[0], bodies[1])
                        : SN_NONE;
    joined->group_count = group_count;
    joined->layouts = layouts;
    joined->groups = load->groups;
    joined->states = load->states;
    joined->levers = levers;
    joined->point = NULL;
    joined->angular = false;
    load->groups += group_count;
    load->states += group_count;
    for (uint32_t g = 0; g < group_count; g++) {
        joined->angular |= layouts[g].angular;
        if (layouts[g].type != SN_GROUP_LOCK)
            self->bounded[self->bounded_count++] =
                (bounded_group){&joined->groups[g], &joined->states[g], layouts[g],
                                layouts == friction_layouts ? FRICTION_MARGIN : DRIVE_MARGIN};
    }
    if (!pinned || group_count) self->open_links[self->open_count++] = joined;
    return joined;
}

SN_INLINE void init_state(group_state *state, wf mobility, wf softness) {
    state->mobility = mobility;
    state->softness = softness;
    state->held = all_lanes();
    state->at_upper = state->strays = no_lanes();
    state->gain = state->full_gain = ws_diagonal(wv_all(inverse(softness)));
    state->base = state->offset = state->speed = state->bias = state->modelled_miss =
        state->last_correction = wv_zero();
}

SN_INLINE wv in_principal_axes(const block *self, uint32_t body, wv lever) {
    return rotate(wq_inverse(self->members[body].pose.q), lever);
}

static void weigh_joint(const block *self, block_joint *joint, bool weld) {
    const link *joined = joint->link;
    wv levers[2] = {joint->core.ends.anchors[0], joint->core.ends.anchors[1]};
    if (!joint->layout.point && !joint->sway) {
        wv reaching = wv_add(joint->core.ends.offset,
                             rotate(self->members[joined->bodies[1]].pose.q, levers[1]));
        levers[0] = in_principal_axes(self, joined->bodies[0], reaching);
    }
    wf mobility[2], leverage[2], inverse_mass = zero();
    rough_mobility(self, joined, levers, mobility, leverage);
    for (int side = 0; side < 2; side++) {
        const member *body = &self->members[joined->bodies[side]];
        joint->reach[side] = length(levers[side]);
        joint->leverage[side] =
            quot(times(leverage[side], self->tick->h), not_tiny(joint->reach[side]));
        if (is_plain(joint)) continue;
        joint->bend_leverage[side] = zero();
        if (joined->bodies[side] >= self->size) continue;
        inverse_mass = add(inverse_mass, inverse(body->mass));
        if (!weld)
            joint->bend_leverage[side] =
                times(joint->layout.hinged ? quot(splat(6), wv_sum(body->moments))
                                           : wv_sum(body->inverse_moments),
                      self->tick->h);
    }
    joint->per_tolerance =
        quot(splat(self->tick->h),
             clamp(times(add(joint->reach[0], joint->reach[1]), 2e-4), splat(4e-6), splat(2e-5)));
    double rigid = joint->in_loop ? LOOP_SOFTNESS : TREE_SOFTNESS;
    joint->point.last_correction = wv_zero();
    joint->first_pull = zero();
    if (joined->point) {
        init_state(&joint->point, mobility[0], times(mobility[0], rigid));
    }
    for (uint32_t g = 0; g < joined->group_count; g++) {
        sn_group_layout layout = joined->layouts[g];
        init_state(&joined->states[g], mobility[layout.angular],
                   times(mobility[layout.angular], layout.type == SN_GROUP_LOCK ? rigid
                                                   : layout.type == SN_GROUP_LIMIT
                                                       ? LIMIT_SOFTNESS
                                                       : DRIVE_SOFTNESS));
    }
    if (!joint->sway) return;
    joint->reduced_mass = inverse(inverse_mass);
    init_state(joint->sway->states, mobility[0], mobility[0]);
    joint->sway->groups->impulse = wv_zero();
    joint->sway->groups->axes = ws_full(ws_diagonal(wv_all(one())));
    joint->sway_mass = zero();
}

SN_INLINE sn_joint_data *joint_at(const loader *load, uint32_t lane, uint32_t index) {
    return &load->model->joints.data[load->direct->sweep->plan->joints
                                         .data[load->sources[lane]->parts.joints.first + index]];
}

static void load_block_joint(loader *load, uint32_t index) {
    block *self = load->self;
    block_joint *joint = &self->joints[index];
    const uint32_t *words = self->pattern.joints + (size_t)SN_JOINT_WORDS * index;
    const sn_joint_data *const *data = (const sn_joint_data *const *)joint->data;
    EACH_LANE(lane)
    joint->data[lane] = joint_at(load, lane, index);
    if (index + 2 < self->pattern.size.joints) EACH_LANE(lane)
    sn_prefetch_all(joint_at(load, lane, index + 2), offsetof(sn_joint_data, softness));
    sn_joint_lay_out(sn_kind_in(words), &joint->layout);
    uint32_t bodies[2];
    for (uint32_t side = 0; side < 2; side++)
        bodies[side] = place_of_end(load, words[side], data, side);
    bool pinned = self->pattern.pins[bodies[0] < bodies[1] ? bodies[0] : bodies[1]] == index;
    joint->link = add_link(load, bodies, joint->core.levers, joint->layout.groups,
                           group_count(joint), pinned);
    joint->link->point = joint->layout.point && !pinned ? &joint->core : NULL;
    joint->link->point_state = &joint->point;
    joint->sway =
        joint->layout.distance ? add_link(load, bodies, joint->arms, &sway_layout, 1, false) : NULL;
    joint->in_loop = self->pattern.in_loop[index];
    self->looped |= joint->in_loop;

    joint->rows = (joint_rows){&joint->layout, &joint->core, load->details, joint->link->groups};
    load->details += !joint->layout.plain;
    load_joint(&joint->rows, load->model, joint->data);
    load_joint_offset(load->model, data, &joint->core.ends);
    begin_joint(&joint->rows, load->model, joint->data, self->tick);
    weigh_joint(self, joint, sn_kind_is_weld(sn_kind_in(words)));
}

static void load_block_gear(loader *load, uint32_t index) {
    block_gear *gear = &load->self->gears[index];
    const uint32_t *words = load->self->pattern.gears + (size_t)SN_GEAR_WORDS * index;
    EACH_LANE(lane)
    gear->data[lane] =
        &load->model->gears.data[load->direct->sweep->plan->gears
                                     .data[load->sources[lane]->parts.gears.first + index]];
    uint32_t ends[GEAR_ENDS] = {0};
    for (uint32_t end = 0; end < 2 * sn_gear_terms(gear->data[0]); end++) {
        const sn_joint_data *joints[LANES];
        EACH_LANE(lane) joints[lane] = &load->model->joints.data[gear->data[lane]->joints[end / 2]];
        ends[end] = place_of_end(load, words[end], joints, end % 2);
    }
    load_gear(&gear->rows, load->model, gear->data, ends, load->self->tick);
    gear->group.impulse = vec(gear->rows.impulse, zero(), zero());
    gear->group.cap = gear->rows.cap;
    gear->group.push_cap = gear->rows.push_cap;
    load->self->bounded[load->self->bounded_count++] =
        (bounded_group){&gear->group, &gear->state, gear_layout, DRIVE_MARGIN};
}

/* Needs the Jacobian. */
static void weigh_gear(const block *self, block_gear *gear) {
    wf mobility = splat(1e-30);
    for (uint32_t i = 0; i < gear->rows.body_count; i++) {
        body_mobility body = mobility_of_member(self, gear->rows.bodies[i]);
        lane_velocity row = gear->rows.jacobian[i];
        mobility =
            add(mobility, row_speed(row, (lane_velocity){wv_scale(row.linear, body.linear),
                                                         ws_apply(body.angular, row.angular)}));
    }
    init_state(&gear->state, mobility, times(mobility, DRIVE_SOFTNESS));
}

static void load_block_contact(loader *load, block_contact *contact, const uint32_t bodies[2],
                               unsigned empty) {
    block *self = load->self;
    contact_rows *rows = &contact->rows;
    load_contact(rows, contact->data, contact->swapped, empty, self->tick);
    contact->links = self->links + self->link_count;
    contact->total = contact->approach_speed = zero();
    for (int side = 0; side < 2; side++)
        self->members[bodies[side]].touched =
            either(self->members[bodies[side]].touched, rows->present[0]);
    self->has_bounds = either(self->has_bounds, rows->present[0]);
    for (uint32_t i = 0; i < rows->count; i++)
        add_link(load, bodies, rows->levers[i], &point_layout, 1, false);
    bool rolls = any(less(zero(), rows->rolling_resistance));
    const link *friction = add_link(load, bodies, rows->center, friction_layouts,
                                    rolls             ? 3
                                    : rows->count > 1 ? 2
                                                      : 1,
                                    false);

    wf mobility[2], leverage[2];
    wv levers[2] = {in_principal_axes(self, bodies[0], rows->center[0]),
                    in_principal_axes(self, bodies[1], rows->center[1])};
    rough_mobility(self, friction, levers, mobility, leverage);
    for (uint32_t i = 0; i < rows->count; i++) {
        const link *point = &contact->links[i];
        point->groups->axes.x = rows->axes.x;
        point->groups->impulse = vec(rows->impulses[i], zero(), zero());
        init_state(point->states, mobility[0], one());
        contact->approach_speed = maximum(contact->approach_speed,
                                          neg(dot(rows->axes.x, link_speed(self, point).linear)));
    }

    for (uint32_t g = 0; g < friction->group_count; g++) {
        sn_group_layout layout = friction_layouts[g];
        friction->groups[g].axes = layout.rows == 1 ? (wmat){rows->axes.x, wv_zero(), wv_zero()}
                                                    : (wmat){wv_zero(), rows->axes.y, rows->axes.z};
        friction->groups[g].cap = zero();
        friction->groups[g].impulse =
            only_rows(layout.angular ? rows->turning_impulse : rows->friction_impulse, layout.rows);
        init_state(&friction->states[g], mobility[layout.angular],
                   quot(times(mobility[layout.angular], FRICTION_SOFTNESS),
                        mul(mobility[0], load->self->mass)));
    }
}

static void load_block_contacts(loader *load) {
    block *self = load->self;
    const sn_direct *direct = load->direct;
    unsigned spare = ~0u << self->lanes, present;
    for (uint32_t i = 0; i < self->pattern.size.contacts; i++) {
        block_contact *contact = &self->contacts[self->contact_count++];
        const uint32_t *words = self->pattern.contacts + (size_t)SN_CONTACT_WORDS * i;
        EACH_LANE(lane)
        contact->data[lane] =
            &load->model->contacts
                 .data[direct->blocks.inner.data[load->sources[lane]->inner.first + i]];
        contact->swapped = 0;
        contact->skipped = spare;
        load_block_contact(
            load, contact,
            (const uint32_t[2]){self->pattern.place_of[words[0]], self->pattern.place_of[words[1]]},
            0);
    }
    uint32_t cursors[LANES] = {0}, place;
    while ((present = sn_next_outer_contacts(direct, load->batch, cursors, &place)) != 0) {
        block_contact *contact = &self->contacts[self->contact_count++];
        uint32_t others[LANES];
        contact->swapped = 0;
        contact->skipped = ~present;
        EACH_LANE(lane) {
            uint32_t from = present >> lane & 1 ? lane : sn_lowest_bit(present);
            uint64_t key =
                direct->blocks.outer.data[load->sources[from]->outer.first + cursors[from] - 1];
            contact->data[lane] = &load->model->contacts.data[direct->contacts[(uint32_t)key]];
            unsigned swapped = contact->data[lane]->bodies[0] ==
                               slot_at(direct, load->sources[from], &self->pattern, place);
            others[lane] = contact->data[lane]->bodies[swapped];
            contact->swapped |= swapped << lane;
        }
        load_block_contact(load, contact, (const uint32_t[2]){add_outside(load, others), place},
                           ~present & ~(present & 1 ? spare : 0));
        self->floating = but_not(self->floating, contact->rows.present[0]);
    }
}

/* The first guess at which rows are capped needs their speeds and biases. */
static void guess_states(block *self) {
    for (uint32_t i = 0; i < open_count(self); i++) {
        const link *joined = self->open_links[i];
        lane_velocity speed = link_speed(self, joined);
        for (uint32_t g = 0; g < joined->group_count; g++)
            joined->states[g].speed =
                group_from_world(&joined->groups[g], joined->layouts[g].rows,
                                 joined->layouts[g].angular ? speed.angular : speed.linear);
    }
    for (block_joint *joint = self->joints; joint < self->joints + self->pattern.size.joints;
         joint++)
        for (uint32_t g = 0; g < group_count(joint); g++)
            joint->link->states[g].bias = joint->rows.groups[g].bias;
    measure_strain(self);
    for (uint32_t i = 0; i < self->pattern.size.joints; i++)
        self->joints[i].first_pull = self->joints[i].pull;
    renew_block(self, true);
    stiffen(self, all_lanes());
}

static void load_block(block *self, const sn_direct *direct, const sn_batch *batch) {
    loader load = {.self = self, .direct = direct, .batch = batch, .model = direct->sweep->model};
    EACH_LANE(lane) load.sources[lane] = sn_block_in(direct, batch, lane);
    sn_pattern pattern = sn_block_pattern(load.sources[0]);
    *self = (block){.pattern = pattern,
                    .tick = direct->sweep->tick,
                    .bounce_speed = load.model->settings.bounce_speed,
                    .lanes = batch->count,
                    .size = pattern.size.bodies,
                    .member_count = pattern.size.bodies,
                    .bordered = load.sources[0]->bordered};
    lay_out_block(&pattern, batch->contacts, (char *)self, self, &load);
    self->floating = pattern.outside_ends || self->bordered ? no_lanes() : all_lanes();
    load_members(&load);
    for (uint32_t i = 0; i < pattern.size.joints; i++) load_block_joint(&load, i);
    for (uint32_t i = 0; i < gear_count(self); i++) load_block_gear(&load, i);
    self->moving = self->member_count;
    self->has_bounds =
        bounded_count(self) || is_bordered(self) || self->looped || pattern.size.contacts
            ? all_lanes()
            : no_lanes();
    if (GENERAL) load_block_contacts(&load);
    build_block(self, 0);
    for (uint32_t i = 0; i < gear_count(self); i++) weigh_gear(self, &self->gears[i]);
    guess_states(self);
}
