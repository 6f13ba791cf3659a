/* An allocator hook that counts, and fails on demand; and a world's bytes. No cmocka here, as the
 * fuzzers use them too. */
#pragma once

#include <sinew/sinew.h>
#include <stdbool.h>

typedef struct {
    size_t blocks, bytes, peak_bytes;
    size_t calls;
    size_t fail_at; /* the value of `calls` with which one call fails; 0 for none */
    size_t most;    /* if not 0, calls fail that would hold more bytes than this */
} ledger;

/* The default def, allocating through `book`. */
sn_world_def ledger_def(ledger *book);
sn_world *ledger_world(ledger *book);

/* Makes the nth allocation from now fail, counting from 1. */
static inline void ledger_fail(ledger *book, size_t n) { book->fail_at = book->calls + n; }

/* Stops failing, and tells whether the failure came. */
static inline bool ledger_relent(ledger *book) {
    bool failed = book->fail_at && book->calls >= book->fail_at;
    book->fail_at = 0;
    return failed;
}

/* From malloc, and of exactly its size, so that the sanitizers see any overrun. */
typedef struct {
    uint8_t *bytes;
    size_t size;
} blob;

blob blob_copy(const void *bytes, size_t size);
blob save_of(const sn_world *world);
blob snapshot_of(const sn_world *world);

/* Whether the world would save as these bytes: all of it is as it was. */
bool saves_as(const sn_world *world, blob save);
