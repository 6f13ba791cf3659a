/* Keeps the list of the awake joints' drives. Like the solver's plan, it is made again only for the
 * bodies that are stale. */
#include "blows/blows.h"
#include "model/drives.h"

static bool starts_motion(const sn_model *model, uint32_t drive) {
    sn_drive room;
    const sn_drive *def = sn_drive_envelope(&model->drives.data[drive], &room);
    return sn_seeks_target(def) || (def->motor_cap > 0 && !v3_is_zero(def->velocity));
}

static bool is_stale(const sn_model *model, const uint32_t bodies[2]) {
    return sn_bits_has(&model->stale, bodies[0]) || sn_bits_has(&model->stale, bodies[1]);
}

/* Returns the number of drives on the joints that it adds to `changed`. */
static uint32_t note_joints(sn_blows *blows, uint32_t body) {
    const sn_model *model = blows->narrow->model;
    uint32_t drives = 0;
    SN_EACH_END (end, model, body) {
        const sn_joint_data *joint = &model->joints.data[end / 2];
        if (joint->flags & SN_JOINT_OFF || sn_bits_has(&blows->changed, end / 2) ||
            !(sn_bits_has(&model->awake, joint->bodies[0]) ||
              sn_bits_has(&model->awake, joint->bodies[1])))
            continue;
        sn_bits_add(&blows->changed, end / 2);
        for (uint32_t which = 0; which < 3; which++) drives += joint->drives[which] != SN_NONE;
    }
    return drives;
}

/* The old entries are first moved to the back, so that the merge never overtakes them. */
static void merge_changed(sn_blows *blows, uint32_t added) {
    const sn_model *model = blows->narrow->model;
    sn_listed_drive *list = blows->drives.data;
    uint32_t next = added, end = added + blows->drives.count, count = 0;
    memmove(list + added, list, blows->drives.count * sizeof *list);
    SN_EACH_BIT (slot, &blows->changed) {
        const sn_joint_data *joint = &model->joints.data[slot];
        while (next < end && list[next].joint < slot) list[count++] = list[next++];
        for (uint32_t which = 0; which < 3; which++)
            if (joint->drives[which] != SN_NONE)
                list[count++] = (sn_listed_drive){slot,
                                                  which,
                                                  joint->drives[which],
                                                  {joint->bodies[0], joint->bodies[1]},
                                                  starts_motion(model, joint->drives[which])};
    }
    blows->drives.count = end;
}

static bool list_stale_drives(sn_blows *blows) {
    sn_model *model = blows->narrow->model;
    if (model->replan || !model->drives.slots.live) blows->drives.count = 0;
    const sn_bits *bodies = model->replan ? &model->awake : &model->stale;
    if (!model->drives.slots.live || sn_bits_next(bodies, 0) == SN_NONE) return true;
    uint32_t kept = 0, added = 0;
    for (uint32_t i = 0; i < blows->drives.count; i++)
        if (!is_stale(model, blows->drives.data[i].bodies))
            blows->drives.data[kept++] = blows->drives.data[i];
    blows->drives.count = kept;
    if (!SN_RESERVE(&model->memory, blows->drives, model->drives.slots.live) ||
        !sn_bits_cover(&model->memory, &blows->changed, model->joints.slots.count))
        return false;
    SN_EACH_BIT (body, bodies) {
        if (sn_slot_is_live(&model->bodies.slots, body)) added += note_joints(blows, body);
    }
    if (added) merge_changed(blows, added);
    sn_bits_clear(&blows->changed);
    return true;
}

/* A new target or velocity makes nothing stale. */
bool sn_list_drives(sn_blows *blows) {
    if (!list_stale_drives(blows)) return false;
    const sn_model *model = blows->narrow->model;
    for (uint32_t i = 0; model->drives_changed && i < blows->drives.count; i++)
        blows->drives.data[i].starts_motion = starts_motion(model, blows->drives.data[i].drive);
    return true;
}
