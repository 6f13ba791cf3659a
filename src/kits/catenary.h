/* The curve in which equal links hang between two points.
 *
 * The horizontal part of the tension is the same throughout, and each link adds its weight to the
 * vertical part. So, in link weights, link i lies along (pull, lift + i), and it remains to find
 * the two numbers for which the links reach from one end to the other. */
#pragma once

#include "algebra.h"

typedef struct {
    vec across, up; /* the plane that it hangs in */
    double pull, lift;
    uint32_t fold; /* this link and the next take up what the rest leave */
    vec folded[2];
} sn_catenary;

/* `span` is in link lengths and at most `links` long; `up` is a unit vector; links >= 2. */
sn_catenary sn_catenary_solve(vec span, vec up, uint32_t links);

vec sn_catenary_direction(const sn_catenary *curve, uint32_t link);
