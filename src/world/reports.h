/* A pair as the caller is told of it. */
#pragma once

#include "model/model.h"

/* 0 and 1 give the handles of its shapes, 2 and 3 those of its bodies. */
uint64_t sn_pair_handle(const sn_model *model, const sn_pair_data *pair, int which);

sn_contact sn_describe_pair(const sn_model *model, const sn_pair_data *pair);

/* Each point's share of the last substep's load, which is returned. An impact has left none, and is
 * put on the points that are within `tolerance` of the nearest. */
float sn_share_load(const sn_contact_data *contact, float tolerance,
                    float shares[SN_MANIFOLD_POINTS]);

/* Where a point with these levers is said to be, after the step. */
sn_point sn_reported_point(const sn_body_data *a, const sn_body_data *b, const sn_vec3 levers[2]);
