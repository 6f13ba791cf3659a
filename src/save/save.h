/* Saves, snapshots and the hash. docs/saves.md lays out the file. */
#pragma once

#include "world/world.h"

/* These return the size in bytes, and write only if `out` is not NULL. */
size_t sn_save_write(const sn_model *model, uint8_t *out);
size_t sn_snapshot_write(const sn_model *model, uint8_t *out);

/* These replace the world's model, or fail and leave it as it was. */
bool sn_save_read(sn_call *call, sn_world *world, const uint8_t *bytes, size_t size);
bool sn_snapshot_read(sn_call *call, sn_world *world, const uint8_t *bytes, size_t size);

uint64_t sn_model_hash(const sn_model *model);
