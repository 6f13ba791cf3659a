/* The fixture of a test of a kept save: its bytes, the world that they load as, and one that the
 * test builds as the saved one was built. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "save/format.h"
#include "support/check.h"
#include "support/counting_allocator.h"

static blob file;
static sn_world *loaded, *built;

/* Leaves `built` empty. */
static bool load_kept_file(const char *path) {
    static uint8_t bytes[1 << 17];
    FILE *in = fopen(path, "rb");
    if (!in) return false;
    file = blob_copy(bytes, fread(bytes, 1, sizeof bytes, in));
    fclose(in);
    built = sn_world_create(NULL);
    loaded = sn_world_create(NULL);
    sn_status status = sn_world_load(loaded, file.bytes, file.size);
    if (status) print_error("%s\n", sn_world_error(loaded));
    return status == SN_OK;
}

static int tear_down(void **state) {
    (void)state;
    sn_world_destroy(loaded);
    sn_world_destroy(built);
    free(file.bytes);
    return 0;
}

/* This also catches a change to the format that forgets to raise the version. */
static void assert_kept_file(uint32_t crc, uint32_t version) {
    assert_int_equal(sn_crc32(file.bytes, file.size), crc);
    assert_int_equal(saves_as(loaded, file), SN_SAVE_VERSION == version);
}

/* Compares one object's defs in the two worlds, after `forget` has cleared what steps change. */
#define ASSERT_SAME(kind, handle, forget)                                                          \
    do {                                                                                           \
        sn_##kind##_def defs[2];                                                                   \
        assert_ok(sn_##kind##_get(loaded, handle, &defs[0], sizeof defs[0]));                      \
        assert_ok(sn_##kind##_get(built, handle, &defs[1], sizeof defs[1]));                       \
        forget;                                                                                    \
        assert_memory_equal(&defs[0], &defs[1], sizeof defs[0]);                                   \
    } while (0)
