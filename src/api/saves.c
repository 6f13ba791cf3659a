#include "api/check.h"
#include "save/save.h"

typedef size_t model_writer(const sn_model *model, uint8_t *out);
typedef bool model_reader(sn_call *call, sn_world *world, const uint8_t *bytes, size_t size);

static sn_status write_with(model_writer *writer, const char *function, const sn_world *world,
                            void *buffer, size_t capacity, size_t *size) {
    sn_call call;
    if (sn_begin(&call, function, world, NULL) &&
        (buffer || sn_check_pointer(&call, "size", size))) {
        size_t needed = writer(&world->model, NULL);
        if (size) *size = needed;
        if (buffer && capacity < needed)
            sn_fail(&call, SN_INVALID_ARGUMENT, "capacity is %.0f; it must be at least %.0f",
                    (double)capacity, (double)needed);
        else if (buffer)
            writer(&world->model, buffer);
    }
    return sn_end(&call);
}

static sn_status read_with(model_reader *reader, const char *function, sn_world *world,
                           const void *buffer, size_t size) {
    sn_call call;
    if (sn_begin(&call, function, world, world) && sn_check_pointer(&call, "buffer", buffer))
        reader(&call, world, buffer, size);
    return sn_end(&call);
}

sn_status sn_world_save(const sn_world *world, void *buffer, size_t capacity, size_t *size) {
    return write_with(sn_save_write, __func__, world, buffer, capacity, size);
}

sn_status sn_world_load(sn_world *world, const void *buffer, size_t size) {
    return read_with(sn_save_read, __func__, world, buffer, size);
}

sn_status sn_world_snapshot(const sn_world *world, void *buffer, size_t capacity, size_t *size) {
    return write_with(sn_snapshot_write, __func__, world, buffer, capacity, size);
}

sn_status sn_world_restore(sn_world *world, const void *buffer, size_t size) {
    return read_with(sn_snapshot_read, __func__, world, buffer, size);
}

uint64_t sn_world_hash(const sn_world *world) { return world ? sn_model_hash(&world->model) : 0; }
