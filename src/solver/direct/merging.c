#include "solver/direct/merging.h"

#include "base/sets.h"
#include "base/sort.h"

/* Contacts between moving bodies that a block may take in, plus one for every so many joints, and
 * how many bodies deep it reaches at the least. */
enum { ALLOWANCE = 64, JOINTS_FOR_A_CONTACT = 8, REACH = 4 };

/* Contacts between loose bodies matter less, and are only taken while the block has fewer than
 * this. */
enum { LOOSE_ALLOWANCE = 16 };

static uint32_t add_node(sn_blocks *blocks, uint32_t body, uint32_t allowance) {
    uint32_t node = blocks->nodes.count++;
    blocks->nodes.data[node] = (sn_node){SN_NONE, 0, allowance, body};
    blocks->parents.data[node] = node;
    if (body != SN_NONE) blocks->node_of.data[body] = node;
    return node;
}

/* Returns a node of the block that now holds the contact, or SN_NONE. */
static uint32_t take_in(sn_blocks *blocks, const sn_plan *plan, const sn_model *model,
                        const uint32_t bodies[2], bool loose_too) {
    uint32_t roots[2] = {sn_node_at(blocks, model, bodies[0]),
                         sn_node_at(blocks, model, bodies[1])};
    bool loose = roots[0] >= plan->direct.count && roots[1] >= plan->direct.count;
    if ((roots[0] == SN_NONE && roots[1] == SN_NONE) || (loose && !loose_too)) return SN_NONE;
    uint32_t contacts = 1, allowance = 0;
    for (int side = 0; side < 2; side++) {
        if (roots[side] == SN_NONE) {
            if (!sn_is_moved_by_forces(model, bodies[side]) ||
                plan->mechanism_of.data[bodies[side]] != SN_NONE)
                return SN_NONE;
            continue;
        }
        roots[side] = sn_set_of(blocks->parents.data, roots[side]);
        const sn_node *root = &blocks->nodes.data[roots[side]];
        if (side == 0 || roots[0] != roots[1]) contacts += root->contacts;
        if (root->allowance > allowance) allowance = root->allowance;
    }
    if (contacts > (loose ? LOOSE_ALLOWANCE : allowance)) return SN_NONE;
    for (int side = 0; side < 2; side++) {
        if (roots[side] == SN_NONE) roots[side] = add_node(blocks, bodies[side], 0);
        blocks->nodes.data[roots[side]].contacts = contacts;
        blocks->nodes.data[roots[side]].allowance = allowance;
    }
    return sn_join_sets(blocks->parents.data, roots[0], roots[1]);
}

static void merge_touching(sn_blocks *blocks, const sn_plan *plan, const sn_model *model,
                           const sn_solver_input *input) {
    for (uint32_t node = 0; node < plan->direct.count; node++)
        add_node(blocks, SN_NONE,
                 ALLOWANCE + sn_mechanism_at(plan, node)->joints.count / JOINTS_FOR_A_CONTACT);
    for (uint32_t i = 0; i < input->contact_count; i++) blocks->taken.data[i] = SN_NONE;
    for (uint32_t pass = 0, nodes = 0; pass < REACH && nodes < blocks->nodes.count; pass++) {
        nodes = blocks->nodes.count;
        for (uint32_t i = 0; i < input->contact_count; i++)
            if (blocks->taken.data[i] == SN_NONE)
                blocks->taken.data[i] = take_in(
                    blocks, plan, model, model->contacts.data[input->contacts[i]].bodies, pass > 0);
    }
}

/* Copies go after the plan's own lists, which keep their counts. */
static void append(const sn_indices *list, sn_span *to, sn_span from) {
    for (uint32_t i = 0; i < from.count; i++)
        list->data[to->first + to->count++] = list->data[from.first + i];
}

static sn_span after(sn_span span) { return (sn_span){span.first + span.count, 0}; }

/* Keys are root << 32 | member, where members are the nodes and then the contacts inside. */
static void list_merged_members(sn_blocks *blocks, const sn_solver_input *input) {
    uint32_t count = 0, nodes = blocks->nodes.count;
    for (uint32_t node = 0; node < nodes; node++)
        if (blocks->nodes.data[node].contacts)
            blocks->keys.data[count++] =
                (uint64_t)sn_set_of(blocks->parents.data, node) << 32 | node;
    for (uint32_t i = 0; i < input->contact_count; i++)
        if (blocks->taken.data[i] != SN_NONE)
            blocks->keys.data[count++] =
                (uint64_t)sn_set_of(blocks->parents.data, blocks->taken.data[i]) << 32 |
                (nodes + i);
    sn_sort_keys(blocks->keys.data, count);
    blocks->keys.count = count;
}

bool sn_merge_blocks(sn_blocks *blocks, sn_plan *plan, sn_model *model,
                     const sn_solver_input *input) {
    merge_touching(blocks, plan, model, input);
    list_merged_members(blocks, input);
    if (!blocks->keys.count) return true;
    sn_memory *memory = &model->memory;
    if (!SN_RESERVE(memory, plan->bodies, (size_t)2 * plan->bodies.count + blocks->nodes.count) ||
        !SN_RESERVE(memory, plan->joints, (size_t)2 * plan->joints.count) ||
        !SN_RESERVE(memory, plan->gears, (size_t)2 * plan->gears.count))
        return false;
    sn_mechanism last = {.bodies = {0, plan->bodies.count},
                         .joints = {0, plan->joints.count},
                         .gears = {0, plan->gears.count}};
    for (uint32_t at = 0; at < blocks->keys.count;) {
        sn_block block = {.parts = {.bodies = after(last.bodies),
                                    .joints = after(last.joints),
                                    .gears = after(last.gears)},
                          .patterns = &blocks->merged_patterns,
                          .inner = {blocks->inner.count, 0}};
        for (uint64_t root = blocks->keys.data[at] >> 32;
             at < blocks->keys.count && blocks->keys.data[at] >> 32 == root; at++) {
            uint32_t member = (uint32_t)blocks->keys.data[at];
            if (member >= blocks->nodes.count) {
                blocks->inner.data[block.inner.first + block.inner.count++] =
                    input->contacts[member - blocks->nodes.count];
                continue;
            }
            sn_node *node = &blocks->nodes.data[member];
            node->block = blocks->blocks.count;
            if (node->body != SN_NONE) {
                plan->bodies.data[block.parts.bodies.first + block.parts.bodies.count++] =
                    node->body;
                continue;
            }
            append(&plan->bodies, &block.parts.bodies, sn_mechanism_at(plan, member)->bodies);
            append(&plan->joints, &block.parts.joints, sn_mechanism_at(plan, member)->joints);
            append(&plan->gears, &block.parts.gears, sn_mechanism_at(plan, member)->gears);
        }
        /* The allowance already bounds the cost. */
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
