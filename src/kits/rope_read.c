/* Reading a rope. */
#include "rope.h"

static float tension_at(const sn_world *world, const sn_rope_view *rope, uint32_t node) {
    sn_joint_state state;
    if (!sn_kit_joint_state(world, sn_rope_joint_at(rope, node), &state)) return 0;
    return state.flags & SN_JOINT_OFF ? 0 : (float)norm(widen(state.force));
}

static sn_rope_info info_of(const sn_world *world, const sn_rope_view *rope) {
    uint32_t links = rope->record.count;
    sn_rope_info info = {.user_data = rope->head.user_data,
                         .a = sn_rope_anchor(world, rope, SN_ROPE_A),
                         .b = sn_rope_anchor(world, rope, SN_ROPE_B),
                         .links = links,
                         .radius = (float)rope->head.radius};
    double distance = 0;
    for (uint32_t node = 0; node <= links; node++) {
        float tension = tension_at(world, rope, node);
        if (node == 0) info.tension_a = tension;
        if (node == links) info.tension_b = tension;
        if (tension > info.peak_tension) {
            info.peak_tension = tension;
            info.peak_distance = (float)distance;
        }
        if (node < links) distance += sn_rope_link_length(rope, node);
    }
    info.length = (float)distance;
    return info;
}

sn_status sn_rope_inspect(const sn_world *world, sn_rope rope, sn_rope_info *info, size_t size) {
    sn_kit_call call;
    sn_rope_view view;
    if (KIT_READING(&call, world) && sn_rope_open(&call, rope, &view) &&
        kit_check_pointer(&call, "info", info) && sn_kit_check_size(&call, size, sizeof *info))
        *info = info_of(world, &view);
    return sn_kit_end(&call);
}

sn_status sn_rope_tension(const sn_world *world, sn_rope rope, float distance, float *tension) {
    sn_kit_call call;
    sn_rope_view view;
    uint32_t link;
    double share;
    if (KIT_READING(&call, world) && sn_rope_open(&call, rope, &view) &&
        kit_check_pointer(&call, "tension", tension) &&
        sn_rope_locate(&call, &view, distance, &link, &share))
        *tension = (float)(tension_at(world, &view, link) * (1 - share) +
                           tension_at(world, &view, link + 1) * share);
    return sn_kit_end(&call);
}

static bool open_list(sn_kit_call *call, sn_rope rope, sn_rope_view *view, const void *out,
                      size_t capacity) {
    return sn_rope_open(call, rope, view) && kit_check_array(call, "out", out, capacity);
}

size_t sn_rope_links(const sn_world *world, sn_rope rope, sn_body *out, size_t capacity) {
    sn_kit_call call;
    sn_rope_view view;
    uint32_t count = 0;
    if (KIT_READING(&call, world) && open_list(&call, rope, &view, out, capacity))
        count = view.record.count;
    for (uint32_t i = 0; i < count && i < capacity; i++)
        out[i] = live_body(world, sn_rope_link_at(&view, i).body);
    sn_kit_end(&call);
    return count;
}

size_t sn_rope_joints(const sn_world *world, sn_rope rope, sn_joint *out, size_t capacity) {
    sn_kit_call call;
    sn_rope_view view;
    uint32_t nodes = 0;
    if (KIT_READING(&call, world) && open_list(&call, rope, &view, out, capacity))
        nodes = view.record.count + 1;
    for (uint32_t i = 0; i < nodes && i < capacity; i++)
        out[i] = live_joint(world, sn_rope_joint_at(&view, i));
    sn_kit_end(&call);
    return nodes;
}

size_t sn_rope_points(const sn_world *world, sn_rope rope, sn_point *out, size_t capacity) {
    sn_kit_call call;
    sn_rope_view view;
    uint32_t nodes = 0;
    if (KIT_READING(&call, world) && open_list(&call, rope, &view, out, capacity) &&
        sn_rope_check_links(&call, &view, 0, view.record.count))
        nodes = view.record.count + 1;
    sn_rope_batch batch = {0};
    for (uint32_t i = 0; i < nodes && i < capacity; i++)
        out[i] = i + 1 < nodes ? sn_rope_link_pose(world, &view, &batch, i)->p
                               : sn_rope_node_pose(world, &view, i).p;
    sn_kit_end(&call);
    return nodes;
}

size_t sn_world_ropes(const sn_world *world, sn_rope *out, size_t capacity) {
    return sn_world_records(world, KIT_ROPE, (sn_record *)out, capacity);
}
