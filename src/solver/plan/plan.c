#include "solver/plan/plan.h"

#include "model/locks.h"
#include "solver/plan/coupled_loops.h"
#include "solver/plan/policy.h"
#include "solver/plan/region.h"
#include "solver/plan/traits.h"

/* Patterns that are no longer used are dropped when they fill this many words, and half the cache.
 */
enum { SPARE_PATTERN_WORDS = 1 << 14 };

enum { FEWEST_CHAIN_JOINTS = 8 };

static uint32_t *put_ends(const sn_plan *plan, const sn_model *model, const uint32_t bodies[2],
                          uint32_t *words) {
    for (int side = 0; side < 2; side++)
        *words++ = sn_is_moved_by_forces(model, bodies[side]) ? plan->number_of.data[bodies[side]]
                                                              : SN_NONE;
    return words;
}

/* A bit for each end that is tied: see pattern.h. A point cannot disagree with a spin lock, nor
 * with a linear one that holds every point of both its bodies. So a mechanism in a plane keeps its
 * pins.
 */
static uint32_t ties_of(const sn_model *model, const sn_joint_data *joint, sn_joint_kind kind) {
    uint32_t ties = 0;
    for (int side = 0; side < 2; side++) {
        if (!sn_bits_has(&model->awake, joint->bodies[side])) continue;
        uint32_t locks = sn_body_locks(&model->bodies.data[joint->bodies[side]]);
        if (locks && (!sn_kind_locks_only_point(kind) ||
                      sn_linear_locks(locks) & ~sn_flat_axes_of_joint(model, joint)))
            ties |= 1u << side;
    }
    return ties;
}

bool sn_find_block_pattern(sn_plan *plan, sn_model *model, sn_patterns *patterns,
                           sn_mechanism *parts, const uint32_t *contacts, uint32_t contact_count,
                           uint32_t budget) {
    sn_indices *structure = &patterns->structure;
    size_t count = SN_STRUCTURE_WORDS + (size_t)SN_JOINT_WORDS * parts->joints.count +
                   (size_t)SN_GEAR_WORDS * parts->gears.count +
                   (size_t)SN_CONTACT_WORDS * contact_count;
    if (!SN_RESERVE(&model->memory, *structure, count)) return false;
    structure->count = (uint32_t)count;
    for (uint32_t i = 0; i < parts->bodies.count; i++)
        plan->number_of.data[plan->bodies.data[parts->bodies.first + i]] = i;

    sn_structure size = {parts->bodies.count, parts->joints.count, parts->gears.count,
                         contact_count, budget};
    memcpy(structure->data, &size, sizeof size);
    uint32_t *words = structure->data + SN_STRUCTURE_WORDS;
    for (uint32_t i = 0; i < size.joints; i++) {
        uint32_t slot = plan->joints.data[parts->joints.first + i];
        words = put_ends(plan, model, model->joints.data[slot].bodies, words);
        *words++ = (uint32_t)plan->kinds.data[slot];
        *words++ = (uint32_t)(plan->kinds.data[slot] >> 32) |
                   ties_of(model, &model->joints.data[slot], plan->kinds.data[slot])
                       << SN_TIES_SHIFT;
    }
    for (uint32_t i = 0; i < size.gears; i++) {
        const sn_gear_data *gear = &model->gears.data[plan->gears.data[parts->gears.first + i]];
        uint32_t terms = sn_gear_terms(gear);
        for (uint32_t t = 0; t < 3; t++)
            words = put_ends(plan, model,
                             model->joints.data[gear->joints[t < terms ? t : 0]].bodies, words);
        for (uint32_t t = 0; t < 3; t++) *words++ = t < terms ? gear->coordinates[t] : SN_NONE;
    }
    for (uint32_t i = 0; i < contact_count; i++)
        words = put_ends(plan, model, model->contacts.data[contacts[i]].bodies, words);
    return sn_find_pattern(patterns, &model->memory, &parts->pattern);
}

static bool is_chain(const sn_plan *plan, const sn_model *model, const sn_mechanism *mechanism) {
    const float most_mass_ratio = 20000;
    sn_pattern pattern = sn_pattern_at(&plan->patterns, mechanism->pattern);
    if (pattern.detailed_joints || pattern.size.gears || pattern.size.joints < FEWEST_CHAIN_JOINTS)
        return false;
    float total = 0, least = INFINITY;
    uint32_t pins = 0;
    for (uint32_t i = 0; i < mechanism->bodies.count; i++) {
        float mass = model->bodies.data[plan->bodies.data[mechanism->bodies.first + i]].mass;
        total += mass;
        least = sn_min(least, mass);
        pins += pattern.pins[i] != SN_NONE;
    }
    /* The masses are also kept well inside the range of a float, squares and all. */
    return pins == pattern.size.joints && total < most_mass_ratio * least && least > 1e-6f &&
           total < 1e9f;
}

static bool try_direct(sn_plan *plan, sn_model *model, sn_mechanism *mechanism, uint32_t budget) {
    return mechanism->pattern != SN_NONE ||
           sn_find_block_pattern(plan, model, &plan->patterns, mechanism, NULL, 0, budget);
}

/* Leaves it without a pattern if direct is forbidden, or would take too many products. */
static bool find_pattern(sn_plan *plan, sn_model *model, sn_mechanism *mechanism) {
    if (mechanism->forced == SN_SOLVER_WIDE) return true;
    uint32_t joints = mechanism->joints.count;
    uint32_t budget = SN_BASE_PRODUCTS + joints * (mechanism->forced == SN_SOLVER_DIRECT
                                                       ? SN_FORCED_JOINT_PRODUCTS
                                                       : SN_JOINT_PRODUCTS);
    if (!try_direct(plan, model, mechanism, budget)) return false;
    if (joints <= SN_MOST_DENSE_JOINTS &&
        !try_direct(plan, model, mechanism, budget + SN_DENSE_PRODUCTS))
        return false;
    mechanism->chain = mechanism->pattern != SN_NONE && is_chain(plan, model, mechanism);
    return true;
}

static bool may_be_crooked(const sn_plan *plan, const sn_mechanism *mechanism) {
    return mechanism->pattern != SN_NONE &&
           sn_pattern_at(&plan->patterns, mechanism->pattern).may_be_crooked;
}

bool sn_open_plan(sn_plan *plan, sn_model *model, bool afresh) {
    if (plan->patterns.words.count > 2 * plan->fresh_pattern_words + SPARE_PATTERN_WORDS) {
        sn_patterns_clear(&plan->patterns);
        afresh = true;
    }
    return sn_open_region(plan, model, afresh);
}

/* Merges from the back, so that those before the first new one stay where they are. */
static void insert_found(sn_plan *plan) {
    sn_mechanism *all = plan->mechanisms.data;
    uint32_t old = plan->mechanisms.count;
    plan->mechanisms.count += plan->found.count;
    for (uint32_t left = plan->found.count; left > 0; left--) {
        const sn_mechanism *next = &plan->found.data[left - 1];
        for (; old > 0 && all[old - 1].head > next->head; old--) all[old - 1 + left] = all[old - 1];
        all[old - 1 + left] = *next;
    }
}

bool sn_close_plan(sn_plan *plan, sn_model *model) {
    sn_memory *memory = &model->memory;
    plan->open = false;
    if (!plan->revised) return true;
    if (!SN_RESERVE(memory, plan->number_of, model->bodies.slots.count) ||
        !SN_RESERVE(memory, plan->yields, model->joints.slots.count) ||
        !SN_RESERVE(memory, plan->mechanisms, (size_t)plan->mechanisms.count + plan->found.count))
        return false;
    bool fresh = plan->patterns.words.count == 0;
    for (uint32_t i = 0; i < plan->found.count; i++) {
        sn_mechanism *mechanism = &plan->found.data[i];
        if (!find_pattern(plan, model, mechanism)) return false;
        if (may_be_crooked(plan, mechanism) &&
            !SN_RESERVE(memory, plan->loop_work, sn_coupled_loop_words(mechanism)))
            return false;
        sn_find_traits(plan, model, mechanism);
        sn_find_exactness(plan, model, mechanism);
    }
    if (fresh) plan->fresh_pattern_words = plan->patterns.words.count;
    insert_found(plan);
    return true;
}

void sn_adopt_plan(const sn_plan *plan, sn_model *model) {
    for (uint32_t m = 0; m < plan->found.count; m++) {
        const sn_mechanism *mechanism = &plan->found.data[m];
        if (may_be_crooked(plan, mechanism))
            sn_mark_coupled_loops(plan, model, mechanism, plan->loop_work.data);
        for (uint32_t i = 1; i < mechanism->bodies.count + mechanism->followers; i++)
            model->bodies.data[plan->bodies.data[mechanism->bodies.first + i]].history =
                (sn_history){0};
        for (uint32_t i = 0; i < mechanism->joints.count + mechanism->inner_joints; i++) {
            uint32_t slot = plan->joints.data[mechanism->joints.first + i];
            sn_joint_data *joint = &model->joints.data[slot];
            sn_joint_forget_unused_loads(model, joint, plan->kinds.data[slot]);
            joint->marks &= SN_LUMPED | SN_SLACK;
            if (i < mechanism->joints.count) continue;
            if (sn_kind_is_weld(plan->kinds.data[slot]))
                joint->marks = SN_LUMPED;
            else
                joint->force = joint->torque = v3_zero();
        }
    }
}

void sn_record_path(const sn_plan *plan, sn_model *model, sn_mechanism *mechanism, uint8_t path) {
    if (mechanism->path == path) return;
    mechanism->path = path;
    for (uint32_t i = 0; i < mechanism->joints.count + mechanism->inner_joints; i++)
        model->joints.data[plan->joints.data[mechanism->joints.first + i]].path = path;
}

void sn_plan_free(sn_plan *plan, sn_memory *memory) {
    sn_indices *lists[] = {&plan->bodies,    &plan->joints,    &plan->gears,   &plan->head_of,
                           &plan->number_of, &plan->breakable, &plan->parents, &plan->places,
                           &plan->spare,     &plan->loop_work};
    for (size_t i = 0; i < SN_COUNT(lists); i++) SN_FREE_ARRAY(memory, *lists[i]);
    sn_bits *sets[] = {&plan->may_break, &plan->carried,    &plan->tethered,
                       &plan->region,    &plan->met_joints, &plan->met_gears};
    for (size_t i = 0; i < SN_COUNT(sets); i++) SN_FREE_ARRAY(memory, *sets[i]);
    SN_FREE_ARRAY(memory, plan->mechanisms);
    SN_FREE_ARRAY(memory, plan->found);
    SN_FREE_ARRAY(memory, plan->kinds);
    SN_FREE_ARRAY(memory, plan->yields);
    sn_patterns_free(&plan->patterns, memory);
}
