#include "model/gears.h"

#include "api/check.h"
#include "solver/readout.h"

static const sn_layout info_layout = {"sn_gear_info", NULL, {sizeof(sn_gear_info)}};

static bool find_gear(sn_call *call, const sn_world *world, sn_gear gear, uint32_t *slot) {
    return sn_check_handle(call, "gear", &world->model.gears.slots, gear.id, slot);
}

sn_status sn_gear_def_init(sn_gear_def *def, size_t size) {
    return sn_init_def(&sn_gear_layout, def, size);
}

sn_gear sn_gear_create(sn_world *world, const sn_gear_def *def) {
    sn_call call;
    sn_gear_def full;
    sn_gear_data data;
    sn_gear gear = {0};
    if (SN_CHANGING(&call, world) && sn_read_def(&call, &sn_gear_layout, def, &full) &&
        sn_check_gear_def(&call, &world->model, &full, SN_NONE, &data) &&
        sn_check_room(&call, "gears", &world->model.gears.slots) &&
        sn_check_memory(&call, SN_POOL_RESERVE(&world->model.memory, world->model.gears, 1))) {
        data.phase = sn_gear_sum(&world->model, &data);
        gear.id = sn_slot_handle(&world->model.gears.slots, sn_gear_add(&world->model, &data));
    }
    sn_end(&call);
    return gear;
}

sn_status sn_gear_destroy(sn_world *world, sn_gear gear) {
    sn_call call;
    uint32_t slot;
    if (SN_CHANGING(&call, world) && find_gear(&call, world, gear, &slot))
        sn_gear_remove(&world->model, slot);
    return sn_end(&call);
}

sn_status sn_gear_get(const sn_world *world, sn_gear gear, sn_gear_def *def, size_t size) {
    sn_call call;
    uint32_t slot;
    if (SN_READING(&call, world) && find_gear(&call, world, gear, &slot)) {
        sn_gear_def full = sn_gear_describe(&world->model, &world->model.gears.data[slot]);
        sn_write_struct(&call, &sn_gear_layout, &full, def, size);
    }
    return sn_end(&call);
}

static void set(sn_call *call, sn_model *model, uint32_t slot, const sn_gear_def *given) {
    sn_gear_data *gear = &model->gears.data[slot], data;
    sn_gear_def def = sn_gear_describe(model, gear);
    if (!sn_overlay_def(call, &sn_gear_layout, given, &def) ||
        !sn_check_gear_def(call, model, &def, slot, &data))
        return;
    if (!SN_SAME_BITS(data.joints, gear->joints) ||
        !SN_SAME_BITS(data.coordinates, gear->coordinates))
        sn_fail(call, SN_INVALID_ARGUMENT, "joints and coordinates are fixed for the gear's life");
    else if (sn_gear_edit(model, slot, &data))
        gear->phase = sn_gear_sum(model, gear);
}

sn_status sn_gear_set(sn_world *world, sn_gear gear, const sn_gear_def *def) {
    sn_call call;
    uint32_t slot;
    if (SN_CHANGING(&call, world) && find_gear(&call, world, gear, &slot))
        set(&call, &world->model, slot, def);
    return sn_end(&call);
}

sn_status sn_gear_inspect(const sn_world *world, sn_gear gear, sn_gear_info *info, size_t size) {
    sn_call call;
    uint32_t slot;
    if (SN_READING(&call, world) && find_gear(&call, world, gear, &slot)) {
        const sn_gear_data *data = &world->model.gears.data[slot];
        double drift = sn_gear_sum(&world->model, data) - data->phase;
        sn_gear_info full = {data->weights[0] * data->mean, (float)(drift / data->weights[0]),
                             data->slipping, data->flags};
        sn_write_struct(&call, &info_layout, &full, info, size);
    }
    return sn_end(&call);
}
