#include "solver/direct/merging.h"

#include "base/sets.h"
#include "base/sort.h"
#include "solver/plan/policy.h"

static void seat_nodes(sn_blocks *blocks, const sn_survey *survey, const sn_plan *plan) {
    for (uint32_t node = 0; node < survey->nodes.count; node++) {
        const sn_mechanism *mechanism = sn_node_mechanism(plan, node);
        uint32_t joints = mechanism ? mechanism->joints.count : 0;
        blocks->parents.data[node] = node;
        blocks->seats.data[node] =
            (sn_seat){.allowance = SN_CONTACT_ALLOWANCE + joints / SN_JOINTS_FOR_A_CONTACT,
                      .merged = !mechanism && survey->nodes.data[node].direct};
    }
}

/* In a pile a block has borders whatever it takes in. It then needs only the contacts of its chosen
 * nodes, and those at which the wide path would see a light body of it that a heavy one meets. */
static bool is_needed(const sn_survey *survey, const sn_link *link) {
    const sn_node *nodes[2] = {&survey->nodes.data[link->nodes[0]],
                               &survey->nodes.data[link->nodes[1]]};
    bool needed = !sn_is_in_pile(survey, link->nodes[0]);
    for (int side = 0; side < 2; side++) {
        float ratio = nodes[!side]->mass * survey->members.data[link->bodies[side]].inverse_mass;
        needed |= nodes[side]->chosen || (nodes[0]->direct && nodes[1]->direct) ||
                  (nodes[side]->direct && ratio > SN_LIKE_MASS_RATIO);
    }
    return needed;
}

/* Lists the contacts that join a block to a block or a loose body, those that the wide path would
 * serve worst first. */
static void list_candidates(sn_blocks *blocks, const sn_survey *survey, const sn_plan *plan) {
    blocks->keys.count = 0;
    for (uint32_t i = 0; i < survey->links.count; i++) {
        const sn_link *link = &survey->links.data[i];
        if (blocks->taken.data[i] || link->wide_only || link->nodes[0] == SN_NONE ||
            link->nodes[1] == SN_NONE)
            continue;
        bool inside[2];
        for (int side = 0; side < 2; side++)
            inside[side] = survey->nodes.data[link->nodes[side]].direct ||
                           blocks->seats.data[link->nodes[side]].merged;
        if (!(inside[0] && inside[1]) &&
            (inside[0] == inside[1] || sn_node_mechanism(plan, link->nodes[inside[0]])))
            continue;
        if (!is_needed(survey, link)) continue;
        uint32_t bits;
        memcpy(&bits, &link->squared_demands[SN_ROUTINE], sizeof bits);
        blocks->keys.data[blocks->keys.count++] = (uint64_t)~bits << 32 | i;
    }
    sn_sort_keys(blocks->keys.data, blocks->keys.count);
}

static bool take_in(sn_blocks *blocks, const sn_survey *survey, const uint32_t nodes[2]) {
    const sn_node *a = &survey->nodes.data[nodes[0]], *b = &survey->nodes.data[nodes[1]];
    sn_seat *seats = blocks->seats.data;
    const sn_seat *roots[2] = {&seats[sn_set_of(blocks->parents.data, nodes[0])],
                               &seats[sn_set_of(blocks->parents.data, nodes[1])]};
    uint32_t contacts = 1 + roots[0]->contacts + (roots[0] != roots[1] ? roots[1]->contacts : 0),
             allowance = roots[roots[1]->allowance > roots[0]->allowance]->allowance;
    /* A block that is past its allowance has chosen nodes, and they have paid for all within it. */
    bool paid = a->direct && b->direct &&
                (a->chosen || b->chosen || roots[0]->contacts > roots[0]->allowance ||
                 roots[1]->contacts > roots[1]->allowance);
    uint32_t most = a->direct || b->direct ? allowance : SN_NEIGHBOUR_ALLOWANCE;
    if (contacts > most && !(paid && contacts <= SN_MOST_BLOCK_CONTACTS)) return false;
    seats[nodes[0]].merged = seats[nodes[1]].merged = true;
    sn_seat *root = &seats[sn_join_sets(blocks->parents.data, nodes[0], nodes[1])];
    root->contacts = contacts;
    root->allowance = allowance;
    return true;
}

static void merge_touching(sn_blocks *blocks, const sn_survey *survey, const sn_plan *plan) {
    for (uint32_t i = 0; i < survey->links.count; i++) blocks->taken.data[i] = false;
    bool grew = true;
    for (uint32_t pass = 0; pass < SN_BLOCK_REACH && grew; pass++) {
        list_candidates(blocks, survey, plan);
        grew = false;
        for (uint32_t k = 0; k < blocks->keys.count; k++) {
            uint32_t i = (uint32_t)blocks->keys.data[k];
            blocks->taken.data[i] = take_in(blocks, survey, survey->links.data[i].nodes);
            grew |= blocks->taken.data[i];
        }
    }
}

/* Copies go after the plan's own lists, which keep their counts. */
static void append(const sn_indices *list, sn_span *to, sn_span from) {
    for (uint32_t i = 0; i < from.count; i++)
        list->data[to->first + to->count++] = list->data[from.first + i];
}

static sn_span after(sn_span span) { return (sn_span){span.first + span.count, 0}; }

/* Keys are root << 32 | member, where members are the nodes and then the contacts inside. */
static void list_merged_members(sn_blocks *blocks, const sn_survey *survey) {
    uint32_t count = 0, nodes = survey->nodes.count, *parents = blocks->parents.data;
    for (uint32_t node = 0; node < nodes; node++)
        if (blocks->seats.data[node].merged)
            blocks->keys.data[count++] = (uint64_t)sn_set_of(parents, node) << 32 | node;
    for (uint32_t i = 0; i < survey->links.count; i++)
        if (blocks->taken.data[i])
            blocks->keys.data[count++] =
                (uint64_t)sn_set_of(parents, survey->links.data[i].nodes[0]) << 32 | (nodes + i);
    sn_sort_keys(blocks->keys.data, count);
    blocks->keys.count = count;
}

static void add_node(const sn_survey *survey, sn_plan *plan, uint32_t node, sn_mechanism *parts) {
    const sn_mechanism *mechanism = sn_node_mechanism(plan, node);
    if (!mechanism) {
        plan->bodies.data[parts->bodies.first + parts->bodies.count++] =
            survey->nodes.data[node].body;
        return;
    }
    append(&plan->bodies, &parts->bodies, mechanism->bodies);
    append(&plan->joints, &parts->joints, mechanism->joints);
    append(&plan->gears, &parts->gears, mechanism->gears);
}

bool sn_merge_blocks(sn_blocks *blocks, const sn_survey *survey, sn_plan *plan, sn_model *model,
                     const uint32_t *contacts) {
    seat_nodes(blocks, survey, plan);
    merge_touching(blocks, survey, plan);
    list_merged_members(blocks, survey);
    if (!blocks->keys.count) return true;
    sn_memory *memory = &model->memory;
    uint32_t nodes = survey->nodes.count;
    if (!SN_RESERVE(memory, plan->bodies, (size_t)2 * plan->bodies.count + nodes) ||
        !SN_RESERVE(memory, plan->joints, (size_t)2 * plan->joints.count) ||
        !SN_RESERVE(memory, plan->gears, (size_t)2 * plan->gears.count))
        return false;
    sn_mechanism last = {.bodies = {0, plan->bodies.count},
                         .joints = {0, plan->joints.count},
                         .gears = {0, plan->gears.count}};
    for (uint32_t at = 0; at < blocks->keys.count;) {
        uint32_t root = (uint32_t)(blocks->keys.data[at] >> 32);
        sn_block block = {.parts = {.bodies = after(last.bodies),
                                    .joints = after(last.joints),
                                    .gears = after(last.gears)},
                          .patterns = &blocks->merged_patterns,
                          .inner = {blocks->inner.count, 0},
                          .level = survey->nodes.data[root].level,
                          .merged = true};
        for (; at < blocks->keys.count && blocks->keys.data[at] >> 32 == root; at++) {
            uint32_t member = (uint32_t)blocks->keys.data[at];
            if (member >= nodes) {
                blocks->inner.data[block.inner.first + block.inner.count++] =
                    contacts[member - nodes];
                continue;
            }
            blocks->block_of.data[member] = blocks->blocks.count;
            add_node(survey, plan, member, &block.parts);
        }
        /* The limits on its contacts already bound the cost. */
        if (!sn_find_block_pattern(plan, model, &blocks->merged_patterns, &block.parts,
                                   blocks->inner.data + block.inner.first, block.inner.count,
                                   SN_NONE))
            return false;
        blocks->inner.count += block.inner.count;
        blocks->blocks.data[blocks->blocks.count++] = block;
        last = block.parts;
    }
    return true;
}
