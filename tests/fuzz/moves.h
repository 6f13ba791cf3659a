/* The calls that fuzz_calls chooses from. */
#pragma once

#include "fuzz/fuzz.h"

/* Each makes one changing call, with arguments from the input and from what the world holds. */
typedef void move(sn_world *world, input *in);

move step_world;

/* Calls of sinew.h but the step, and calls of the kits. */
move *any_core_move(input *in);
move *any_kit_move(input *in);
