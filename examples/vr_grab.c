/* A tracked hand at 90 steps a second picks a mug off a table and throws it. */
#include <sinew/hand.h>
#include <stdio.h>

static sn_body add_box(sn_world *world, sn_point at, sn_vec3 half_extents, float mass) {
    sn_body_def body;
    sn_body_def_init(&body, sizeof body);
    body.type = mass > 0 ? SN_DYNAMIC : SN_STATIC;
    body.pose.p = at;
    sn_body box = sn_body_create(world, &body);
    sn_shape_def shape;
    sn_shape_def_init(&shape, sizeof shape);
    shape.type = SN_BOX;
    shape.half_extents = half_extents;
    shape.mass = mass;
    sn_shape_create(world, box, &shape);
    return box;
}

/* Stands in for the controller: it comes down on the mug, waits, then sweeps up and away. */
static sn_pose controller_at(double time) {
    double above = time < 0.4 ? 0.4 - time : 0, sweep = time > 0.5 ? time - 0.5 : 0;
    double gone = sweep < 0.35 ? 6 * sweep * sweep : 0.735;
    return (sn_pose){{0, 0.96 + above + gone, -gone}, {0, 0, 0, 1}};
}

int main(void) {
    const float dt = 1.0f / 90;
    sn_world *world = sn_world_create(NULL);
    add_box(world, (sn_point){0, 0.4, 0}, (sn_vec3){0.5f, 0.4f, 0.3f}, 0);
    sn_body mug = add_box(world, (sn_point){0, 0.85, 0}, (sn_vec3){0.04f, 0.05f, 0.04f}, 0.3f);

    sn_hand_def def;
    sn_hand_def_init(&def, sizeof def);
    def.pose = controller_at(0);
    sn_hand hand = sn_hand_create(world, &def);

    for (int step = 0; step < 90; step++) {
        int squeezing = step >= 40 && step < 72;
        sn_hand_info info;
        sn_hand_inspect(world, hand, &info, sizeof info);
        if (squeezing && !info.held.id) {
            sn_body found = sn_hand_nearest(world, hand, 0.1f);
            if (found.id) sn_hand_grab(world, hand, found, NULL);
        } else if (!squeezing && info.held.id) {
            sn_hand_release(world, hand);
            printf("let go %.2f mm from the controller\n", 1000 * info.lag);
        }
        sn_pose target = controller_at((step + 1) * dt);
        sn_hand_track(world, &hand, 1, &target, dt);
        sn_world_step(world, dt);
    }

    sn_body_state state;
    sn_body_states(world, &mug, 1, &state);
    printf("the mug flies away at %.2f m/s\n", -state.velocity.z);
    int failed = sn_world_status(world) != SN_OK || state.velocity.z > -3;
    sn_world_destroy(world);
    return failed;
}
