/* Turns the library's sensor events into Godot's entries and exits. An area keeps the pairs that
 * the library has reported. After a step that changed them, it works out what they stand for in
 * Godot's terms, and compares that with what it had. So a shape that is only made anew neither
 * leaves nor enters. */
#pragma once

#include "server/area.h"

void overlaps_after_step(space *in, const sn_events *events);

/* The area is looked at again after the next step. */
void overlaps_mark_changed(area *own);

/* For a new callback, which has heard of nothing yet. */
void overlaps_announce_again(area *own, bool of_areas);

/* For an area that leaves its space. Nothing is announced. */
void overlaps_clear(area *own);
