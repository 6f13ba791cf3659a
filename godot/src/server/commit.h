/* A script's edits go first to the server's own records, which also hold what is in no space. The
 * library hears of them together, just before a step or a query. So a body that is given a hundred
 * shapes has its mass worked out once. */
#pragma once

#include "server/resources.h"

void mark_changed(resource *edited);

/* Brings every world up to date: bodies and areas, then joints, gears, and last who sleeps. */
void commit_changes(void);

void commit_finish(void);
