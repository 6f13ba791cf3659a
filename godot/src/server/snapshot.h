/* Rollback. A snapshot holds how things move. What exists, and how it is set, stays as the nodes
 * have it: what has been made since is left where it is, and what has been freed stays gone. */
#pragma once

#include "server/space.h"

/* A PackedByteArray. */
gd_variant snapshot_take(space *in);

/* On failure it gives an error and changes nothing. */
bool snapshot_restore(space *in, const gd_variant *bytes);
