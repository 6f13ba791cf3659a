/* SinewRope3D: a rope, and the mesh that shows it. */
#pragma once

#include "host/class.h"

void rope_node_register(void);
void rope_node_unregister(void);
