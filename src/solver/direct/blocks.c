#include "solver/direct/blocks.h"

#include "base/sets.h"
#include "base/sort.h"

/* Contacts between moving bodies that a block may take in, plus one for every so many joints, and
 * how many bodies deep it reaches at the least. */
enum { ALLOWANCE = 64, JOINTS_FOR_A_CONTACT = 8, REACH = 4 };

/* Contacts between loose bodies matter less, and are only taken while the block has fewer than
 * this. */
enum { LOOSE_ALLOWANCE = 16 };

/* Merged blocks change with their contacts, so their patterns are dropped past this many words. */
enum { MERGED_PATTERN_WORDS = 1 << 16 };

bool sn_blocks_plan(sn_blocks *blocks, const sn_plan *plan, sn_model *model) {
    uint32_t slots = model->bodies.slots.count;
    blocks->nodes.count = blocks->border_bodies.count = 0;
    if (!SN_RESERVE(&model->memory, blocks->node_of, slots) ||
        !SN_RESERVE(&model->memory, blocks->border_of, plan->direct.count ? slots : 0))
        return false;
    SN_EACH_BIT (slot, &model->awake) {
        blocks->node_of.data[slot] = SN_NONE;
        if (plan->direct.count) blocks->border_of.data[slot] = SN_NONE;
    }
    for (uint32_t node = 0; node < plan->direct.count; node++) {
        sn_span bodies = plan->mechanisms.data[plan->direct.data[node]].bodies;
        for (uint32_t i = 0; i < bodies.count; i++)
            blocks->node_of.data[plan->bodies.data[bodies.first + i]] = node;
    }
    return true;
}

static const sn_mechanism *mechanism_of(const sn_plan *plan, uint32_t node) {
    return &plan->mechanisms.data[plan->direct.data[node]];
}

/* Undoes the last step's merging. */
static void reset_nodes(sn_blocks *blocks, sn_plan *plan) {
    for (uint32_t node = 0; node < blocks->nodes.count; node++) {
        const sn_node *old = &blocks->nodes.data[node];
        if (old->body != SN_NONE) {
            blocks->node_of.data[old->body] = SN_NONE;
        } else if (old->contacts) {
            sn_span bodies = mechanism_of(plan, node)->bodies;
            for (uint32_t i = 0; i < bodies.count; i++)
                plan->number_of.data[plan->bodies.data[bodies.first + i]] = i;
        }
    }
    for (uint32_t i = 0; i < blocks->border_bodies.count; i++)
        blocks->border_of.data[blocks->border_bodies.data[i]] = SN_NONE;
    blocks->nodes.count = blocks->border_bodies.count = blocks->blocks.count = 0;
    blocks->inner.count = blocks->outer.count = 0;
    if (blocks->merged_patterns.words.count > MERGED_PATTERN_WORDS)
        sn_patterns_clear(&blocks->merged_patterns);
}

static uint32_t add_node(sn_blocks *blocks, uint32_t body, uint32_t allowance) {
    uint32_t node = blocks->nodes.count++;
    blocks->nodes.data[node] = (sn_node){SN_NONE, 0, allowance, body};
    blocks->parents.data[node] = node;
    if (body != SN_NONE) blocks->node_of.data[body] = node;
    return node;
}

static uint32_t node_at(const sn_blocks *blocks, const sn_model *model, uint32_t body) {
    return sn_bits_has(&model->awake, body) ? blocks->node_of.data[body] : SN_NONE;
}

/* Returns a node of the block that now holds the contact, or SN_NONE. */
static uint32_t take_in(sn_blocks *blocks, const sn_plan *plan, const sn_model *model,
                        const uint32_t bodies[2], bool loose_too) {
    uint32_t roots[2] = {node_at(blocks, model, bodies[0]), node_at(blocks, model, bodies[1])};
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
                 ALLOWANCE + mechanism_of(plan, node)->joints.count / JOINTS_FOR_A_CONTACT);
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

static bool make_merged_blocks(sn_blocks *blocks, sn_plan *plan, sn_model *model,
                               const sn_solver_input *input) {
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
            append(&plan->bodies, &block.parts.bodies, mechanism_of(plan, member)->bodies);
            append(&plan->joints, &block.parts.joints, mechanism_of(plan, member)->joints);
            append(&plan->gears, &block.parts.gears, mechanism_of(plan, member)->gears);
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

static sn_block *block_at(const sn_blocks *blocks, uint32_t node) {
    return &blocks->blocks.data[blocks->nodes.data[node].block];
}

static uint32_t border_end(sn_blocks *blocks, uint32_t body, uint32_t node) {
    if (blocks->border_of.data[body] == SN_NONE) {
        blocks->border_of.data[body] = blocks->border_bodies.count;
        blocks->border_bodies.data[blocks->border_bodies.count++] = body;
        block_at(blocks, node)->bordered = true;
    }
    return SN_BORDER_END + blocks->border_of.data[body];
}

static void hand_out_contacts(sn_blocks *blocks, const sn_plan *plan, const sn_model *model,
                              const sn_solver_input *input, const sn_parts *parts,
                              sn_constraints *left) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < input->contact_count; i++) {
        const sn_contact_data *contact = &model->contacts.data[input->contacts[i]];
        const uint32_t *bodies = contact->bodies;
        uint32_t nodes[2] = {SN_NONE, SN_NONE};
        if (plan->direct.count) {
            if (blocks->taken.data[i] != SN_NONE) continue;
            for (int side = 0; side < 2; side++) nodes[side] = node_at(blocks, model, bodies[side]);
        }
        int own = nodes[0] == SN_NONE;
        if (nodes[own] != SN_NONE && !sn_is_moved_by_forces(model, bodies[!own])) {
            sn_block *block = block_at(blocks, nodes[own]);
            uint32_t place = sn_block_pattern(block).place_of[plan->number_of.data[bodies[own]]];
            blocks->outer.data[blocks->outer.count++] =
                (uint64_t)(block->first_place + place) << 32 | i;
            block->outer.count++;
            continue;
        }
        sn_constraint *wide = &left->data[count++];
        *wide = (sn_constraint){.slot = input->contacts[i], .kind = sn_contact_grade(contact)};
        for (int side = 0; side < 2; side++)
            wide->ends[side] = nodes[side] == SN_NONE
                                   ? sn_end_of(model, parts, bodies[side])
                                   : border_end(blocks, bodies[side], nodes[side]);
    }
    left->count = count;
}

static bool reserve(sn_blocks *blocks, const sn_plan *plan, sn_memory *memory, uint32_t contacts) {
    size_t nodes = (size_t)plan->direct.count + contacts;
    return SN_RESERVE(memory, blocks->nodes, nodes) && SN_RESERVE(memory, blocks->parents, nodes) &&
           SN_RESERVE(memory, blocks->keys, nodes + contacts) &&
           SN_RESERVE(memory, blocks->taken, contacts) &&
           SN_RESERVE(memory, blocks->inner, contacts) &&
           SN_RESERVE(memory, blocks->outer, contacts) &&
           SN_RESERVE(memory, blocks->border_bodies, (size_t)2 * contacts) &&
           SN_RESERVE(memory, blocks->blocks, plan->direct.count) &&
           SN_RESERVE(memory, blocks->order, plan->direct.count);
}

/* Bordered blocks sort last. The low bits hold the pattern or, for a strand, a number that sorts
 * the longest of each kind first. */
enum { STRAND_BIT = 1 << 29, LENGTH_BITS = 24, LENGTH_MASK = (1 << LENGTH_BITS) - 1 };

static uint32_t likeness_of(const sn_block *block) {
    uint32_t likeness = (uint32_t)block->bordered << 31, bodies = block->parts.bodies.count;
    likeness |= (uint32_t)(block->inner.count > 0) << 30 | (uint32_t)block->chain << 28;
    uint32_t strand = sn_block_pattern(block).strand;
    if (!strand) return likeness | block->parts.pattern;
    uint32_t kind = 2 * (strand - 1) + (bodies >= SN_LONG_BLOCK);
    return likeness | STRAND_BIT | kind << LENGTH_BITS | (LENGTH_MASK - (bodies - 1));
}

/* A strand costs as much as the longest beside it, so one far shorter starts a new batch. */
bool sn_blocks_share_lanes(const sn_blocks *blocks, uint32_t first, uint32_t next) {
    uint32_t a = (uint32_t)(blocks->order.data[first] >> 32),
             b = (uint32_t)(blocks->order.data[next] >> 32);
    if (!(a & STRAND_BIT)) return a == b;
    return a >> LENGTH_BITS == b >> LENGTH_BITS && (~a & LENGTH_MASK) <= 3 * (~b & LENGTH_MASK);
}

bool sn_blocks_gather(sn_blocks *blocks, sn_plan *plan, sn_model *model,
                      const sn_solver_input *input, const sn_parts *parts, sn_constraints *left) {
    reset_nodes(blocks, plan);
    if (!SN_RESERVE(&model->memory, *left, input->contact_count)) return false;
    if (plan->direct.count) {
        if (!reserve(blocks, plan, &model->memory, input->contact_count)) return false;
        merge_touching(blocks, plan, model, input);
        if (!make_merged_blocks(blocks, plan, model, input)) return false;
    }
    for (uint32_t node = 0; node < plan->direct.count; node++) {
        if (blocks->nodes.data[node].contacts) continue;
        blocks->nodes.data[node].block = blocks->blocks.count;
        blocks->blocks.data[blocks->blocks.count++] =
            (sn_block){.parts = *mechanism_of(plan, node), .patterns = &plan->patterns};
    }
    for (uint32_t i = 0, places = 0; i < blocks->blocks.count;
         places += blocks->blocks.data[i++].parts.bodies.count)
        blocks->blocks.data[i].first_place = places;
    hand_out_contacts(blocks, plan, model, input, parts, left);

    sn_sort_keys(blocks->outer.data, blocks->outer.count);
    for (uint32_t i = 0, outer = 0; i < blocks->blocks.count; i++) {
        sn_block *block = &blocks->blocks.data[i];
        block->outer.first = outer;
        outer += block->outer.count;
        block->chain = block->parts.chain && !block->bordered && !block->outer.count;
        blocks->order.data[i] = (uint64_t)likeness_of(block) << 32 | i;
    }
    blocks->order.count = blocks->blocks.count;
    sn_sort_keys(blocks->order.data, blocks->order.count);
    return true;
}

void sn_blocks_free(sn_blocks *blocks, sn_memory *memory) {
    sn_indices *lists[] = {&blocks->inner,     &blocks->border_bodies, &blocks->node_of,
                           &blocks->border_of, &blocks->parents,       &blocks->taken};
    for (size_t i = 0; i < SN_COUNT(lists); i++) SN_FREE_ARRAY(memory, *lists[i]);
    SN_FREE_ARRAY(memory, blocks->blocks);
    SN_FREE_ARRAY(memory, blocks->outer);
    SN_FREE_ARRAY(memory, blocks->order);
    SN_FREE_ARRAY(memory, blocks->nodes);
    SN_FREE_ARRAY(memory, blocks->keys);
    sn_patterns_free(&blocks->merged_patterns, memory);
}
