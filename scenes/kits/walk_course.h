/* Things for a character to walk on. Both run along X. */
#pragma once

#include "build.h"

/* Ten steps up from x = 1, a landing 1.8 m high round x = 4.5, and ten down. They are 2 m wide. */
void add_stairs(scene *s, double z);

/* Sixteen hinged 2 kg planks with gaps between them, hung from the world in an arc whose deck
 * starts at `from`. Returns the place of the far hinge. */
dvec add_plank_bridge(scene *s, dvec from, sn_joint anchors[2]);
