/* A joint keeps its own two bodies from colliding, but not what is welded to them. So the hilt of a
 * sword that is welded to a hand can lie in the forearm, at the wrist. No motion that the joints
 * between them allow parts them, and a contact there would only fight the joints, with a load that
 * has no bound. */
#pragma once

#include "model/model.h"

/* Takes such contacts out of a list of slots, and leaves them with no load. */
void sn_drop_held_overlaps(sn_model *model, sn_indices *contacts);
