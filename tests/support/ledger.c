#include "support/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static void *allocate(void *context, size_t size, size_t alignment) {
    ledger *book = context;
    if (alignment > SN_ALIGNMENT) abort();
    if (++book->calls == book->fail_at || (book->most && size > book->most - book->bytes))
        return NULL;
    sn_memory plain = {0};
    void *block = sn_allocate(&plain, size);
    if (!block) return NULL;
    /* Whatever is read before it is written then shows, as a NaN or a slot that does not exist. */
    memset(block, 0xff - (int)(book->calls % 2), size);
    book->blocks++;
    book->bytes += size;
    if (book->bytes > book->peak_bytes) book->peak_bytes = book->bytes;
    return block;
}

static void release(void *context, void *block, size_t size) {
    ledger *book = context;
    sn_memory plain = {.bytes = size};
    sn_release(&plain, block, size);
    book->blocks--;
    book->bytes -= size;
}

sn_world_def ledger_def(ledger *book) {
    sn_world_def def;
    sn_world_def_init(&def, sizeof def);
    def.allocate = allocate;
    def.release = release;
    def.memory_context = book;
    return def;
}

sn_world *ledger_world(ledger *book) {
    sn_world_def def = ledger_def(book);
    return sn_world_create(&def);
}

blob blob_copy(const void *bytes, size_t size) {
    blob copy = {malloc(size ? size : 1), size};
    if (!copy.bytes) abort();
    if (bytes) memcpy(copy.bytes, bytes, size);
    return copy;
}

static blob written_by(sn_status (*write)(const sn_world *, void *, size_t, size_t *),
                       const sn_world *world) {
    size_t size = 0, written = 0;
    if (write(world, NULL, 0, &size) != SN_OK) abort();
    blob out = blob_copy(NULL, size);
    if (write(world, out.bytes, size, &written) != SN_OK || written != size) abort();
    return out;
}

blob save_of(const sn_world *world) { return written_by(sn_world_save, world); }
blob snapshot_of(const sn_world *world) { return written_by(sn_world_snapshot, world); }

bool saves_as(const sn_world *world, blob save) {
    blob now = save_of(world);
    bool same = now.size == save.size && memcmp(now.bytes, save.bytes, now.size) == 0;
    free(now.bytes);
    return same;
}
