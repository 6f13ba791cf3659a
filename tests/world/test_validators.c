/* Each validator passes a sound world, and names each kind of damage done to it. They exist only
 * with SINEW_VALIDATE, so any other build skips these tests. */
#include "support/check.h"

#ifdef SN_VALIDATE
#include <stdio.h>
#include <stdlib.h>

#ifndef _WIN32
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "model/pairs.h"
#include "support/counting_allocator.h"
#include "support/sampler.h"
#include "support/things.h"
#include "validate/validate.h"
#include "world/world.h"

static sn_world *world;
static sn_model *model;
static sn_broad_phase *broad;
static sampler parts;

/* Some of everything, with a plane, and enough posts for the resting tree to have branches. */
static int set_up(void **state) {
    (void)state;
    world = sn_world_create(NULL);
    model = &world->model;
    broad = &world->broad;
    parts = sampler_build(world);
    sn_shape_def post = shape_def_of(SN_BOX), plane = shape_def_of(SN_PLANE);
    for (int i = 0; i < 40; i++)
        sn_shape_create(world, make_body(world, SN_STATIC, 100 + 2 * i, 0, 0), &post);
    sn_shape_create(world, make_body(world, SN_STATIC, 0, -100, 0), &plane);
    sampler_run(world, &parts);
    sn_body_destroy(world, make_body(world, SN_STATIC, 0, 0, 0));
    return sn_world_status(world);
}

static int tear_down(void **state) {
    (void)state;
    sn_world_destroy(world);
    return 0;
}

static const char *of_model(void) { return sn_model_fault(model); }
static const char *of_trees(void) { return sn_tree_fault(broad); }
static const char *of_pairs(void) { return sn_pair_fault(broad); }

static void expect_fault(const char *fault, const char *words) {
    if (!fault || !strstr(fault, words))
        fail_msg("expected \"%s\", found \"%s\"", words, fault ? fault : "no fault");
}

static void check_damage(const char *(*validator)(void), void *field, const void *value,
                         size_t size, const char *words) {
    unsigned char old[sizeof(sn_node)];
    assert_null(validator());
    memcpy(old, field, size);
    memcpy(field, value, size);
    const char *fault = validator();
    memcpy(field, old, size);
    expect_fault(fault, words);
}

static void flip(sn_bits *set, uint32_t slot) {
    if (sn_bits_has(set, slot))
        sn_bits_remove(set, slot);
    else
        sn_bits_add(set, slot);
}

static void check_flip(const char *(*validator)(void), sn_bits *set, uint32_t slot,
                       const char *words) {
    assert_null(validator());
    flip(set, slot);
    const char *fault = validator();
    flip(set, slot);
    expect_fault(fault, words);
}

/* Spoils one field for the length of one validation. */
#define DAMAGE(validator, type, field, value, words)                                               \
    check_damage(validator, &(field), &(type){(type)(value)}, sizeof(type), words)
#define MODEL(field, value, words) DAMAGE(of_model, uint32_t, field, value, words)
#define TREES(field, value, words) DAMAGE(of_trees, uint32_t, field, value, words)
#define PAIRS(field, value, words) DAMAGE(of_pairs, uint32_t, field, value, words)
#define FLIP(validator, set, slot, words) check_flip(validator, &(set), slot, words)

#define SLOT(handle) ((uint32_t)(handle).id)

static uint32_t pair_with_a_contact(void) {
    uint32_t slot = 0;
    while (!sn_slot_is_live(&model->pairs.slots, slot) ||
           model->pairs.data[slot].first_contact == SN_NONE)
        assert_true(++slot < model->pairs.slots.count);
    return slot;
}

static uint32_t gone_pair(void) {
    uint32_t slot = 0;
    while (!sn_slot_is_live(&model->pairs.slots, slot) ||
           !(model->pairs.data[slot].flags & SN_PAIR_GONE))
        assert_true(++slot < model->pairs.slots.count);
    return slot;
}

static void damaged_pools_are_caught(void **state) {
    (void)state;
    sn_slots *bodies = &model->bodies.slots;
    uint32_t freed = bodies->first_free - 1;
    MODEL(model->joints.slots.live, model->joints.slots.live + 1, "miscounts its live slots");
    MODEL(model->gears.capacity, 0, "more slots than room");
    MODEL(bodies->first_free, 0, "free list lacks a slot");
    MODEL(bodies->first_free, SLOT(parts.ground) + 1, "a slot that is not free");
    MODEL(bodies->data[freed].next_free, freed + 1, "has one twice");
    MODEL(model->geometries.data[SLOT(parts.hull)].users, 9, "miscounts its users");
    FLIP(of_model, model->awake, freed, "an awake body is gone");
    FLIP(of_model, model->awake, SLOT(parts.ground), "static or frozen body is awake");
    MODEL(model->targets.data[0].body, SLOT(parts.ground), "a target");
}

static void damaged_links_are_caught(void **state) {
    (void)state;
    uint32_t freed = model->bodies.slots.first_free - 1;
    sn_shape_data *shape = &model->shapes.data[SLOT(parts.sensor)];
    sn_joint_data *motor = &model->joints.data[SLOT(parts.motor)];
    sn_gear_data *rack = &model->gears.data[SLOT(parts.rack)];
    sn_pair_data *pair = &model->pairs.data[pair_with_a_contact()];
    sn_contact_data *contact = &model->contacts.data[pair->first_contact];
    MODEL(shape->body, freed, "a shape has no body");
    MODEL(shape->geometry, 1000, "geometry is gone");
    MODEL(motor->bodies[1], freed, "not between two bodies");
    MODEL(motor->drives[SN_ANGULAR], SN_NONE, "a drive has not just one joint");
    MODEL(motor->drives[SN_RADIAL], motor->drives[SN_ANGULAR], "a drive has not just one joint");
    MODEL(rack->joints[0], 1000, "a gear's joint is gone");
    MODEL(pair->bodies[0], pair->bodies[1], "not those of its shapes");
    MODEL(contact->bodies[0], contact->bodies[1], "not those of its pair");
    MODEL(contact->next, pair->first_contact, "lists one twice");
    MODEL(pair->first_contact, SN_NONE, "a contact has not just one pair");

    MODEL(model->bodies.data[shape->body].first_shape, SN_NONE, "list of shapes");
    MODEL(shape->next, SLOT(parts.sensor), "list of shapes");
    MODEL(motor->previous[1], 1000, "list of joints");
    MODEL(model->bodies.data[motor->bodies[1]].first_joint, 1000, "list of joints");
    MODEL(model->bodies.data[pair->bodies[0]].first_pair, SN_NONE, "list of pairs");
    MODEL(rack->next[0], 3 * SLOT(parts.rack), "list of gears");
}

static void damaged_trees_are_caught(void **state) {
    (void)state;
    sn_bvh *bvh = &broad->bvh;
    sn_tree *tree = &bvh->trees[SN_RESTING];
    sn_node *root = &bvh->nodes.data[tree->root];
    assert_true(root->branches);
    uint32_t lane = sn_lowest_bit(root->branches), slot = SLOT(parts.sensor);
    sn_node *child = &bvh->nodes.data[root->children[lane]];
    sn_shape_data *shape = &model->shapes.data[slot];
    float *top = &root->boxes.upper[1][lane];
    TREES(child->parent, child->parent + 1, "link back");
    TREES(root->children[lane], tree->root, "link back");
    TREES(root->children[lane], bvh->nodes.count, "no node");
    DAMAGE(of_trees, float, *top, *top - 0.01f, "does not enclose");
    sn_node shorter = *child;
    shorter.count--;
    check_damage(of_trees, child, &shorter, sizeof shorter, "lanes");
    DAMAGE(of_trees, uint8_t, child->staged[0], 1, "await a refit");
    TREES(root->groups[lane], 77, "a branch's filter");
    TREES(tree->items, tree->items + 1, "miscounts its leaves");
    TREES(bvh->live_nodes, bvh->live_nodes - 1, "neither in a tree nor free");

    DAMAGE(of_trees, float, shape->box.lower.x, shape->box.lower.x - 1, "a leaf's box");
    TREES(shape->group, 77, "a leaf's filter");
    TREES(bvh->places.data[slot], SN_NONE, "not at its shape's place");
    TREES(bvh->places.data[broad->planes.data[0]], 0, "no leaf there");
    FLIP(of_trees, broad->tracked, shape->body, "wrong tree");
    TREES(broad->planes.count, 0, "a plane is not listed");
}

static void damaged_pairs_are_caught(void **state) {
    (void)state;
    uint32_t gone = gone_pair();
    sn_pair_data *pair = &model->pairs.data[pair_with_a_contact()];
    uint64_t *cells = broad->pair_keys.cells, *full = cells, *empty = cells;
    while (!*full) full++;
    while (*empty) empty++;
    PAIRS(model->shapes.data[pair->shapes[0]].mask, 0, "may not collide");
    PAIRS(pair->flags, pair->flags | SN_PAIR_SENSOR, "has a contact");
    PAIRS(model->pairs.data[gone].flags, SN_PAIR_GONE, "no end to report");
    DAMAGE(of_pairs, uint64_t, *full, 0, "has no key");
    DAMAGE(of_pairs, uint64_t, *empty, sn_pair_key(1000, 1001), "not just one pair");
    FLIP(of_pairs, broad->active, gone, "is not active");
    FLIP(of_pairs, broad->active, model->pairs.slots.count, "empty pair slot");
}

#ifndef _WIN32
/* In a child process, where cmocka must not catch the signal. */
static void assert_aborts(void (*action)(void)) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGABRT, SIG_DFL);
        close(STDERR_FILENO);
        action();
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

static void free_a_slot_twice(void) {
    sn_slots_give(&model->bodies.slots, model->bodies.slots.first_free - 1);
}

static void step_with_damage(void) {
    model->geometries.data[SLOT(parts.hull)].users++;
    sn_world_step(world, 1.0f / 60);
}

/* A load keeps the trees' nodes, and so this damage too. */
static void load_with_damage(void) {
    blob save = save_of(world);
    broad->bvh.live_nodes++;
    sn_world_load(world, save.bytes, save.size);
    free(save.bytes);
}

static void a_fault_aborts(void **state) {
    (void)state;
    assert_aborts(free_a_slot_twice);
    assert_aborts(step_with_damage);
    assert_aborts(load_with_damage);
}
#endif

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_pools_are_caught), cmocka_unit_test(damaged_links_are_caught),
        cmocka_unit_test(damaged_trees_are_caught), cmocka_unit_test(damaged_pairs_are_caught),
#ifndef _WIN32
        cmocka_unit_test(a_fault_aborts),
#endif
    };
    return RUN_TESTS_BETWEEN(set_up, tear_down, tests, argc, argv);
}
#else
static void validators_need_sinew_validate(void **state) {
    (void)state;
    skip();
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(validators_need_sinew_validate)};
    return RUN_TESTS(tests, argc, argv);
}
#endif
