/* Making, changing and removing gears. The caller sets the phase. */
#pragma once

#include "model/model.h"

/* The one coordinate among x, y, z and twist that is not locked, or SN_NONE. */
uint32_t sn_free_axis(const sn_range ranges[SN_ELLIPSE]);

/* The gear that has the joint's rope length as a term, or SN_NONE. */
static inline uint32_t sn_joint_winch(const sn_model *model, const sn_joint_data *joint) {
    uint32_t term = joint->first_gear;
    while (term != SN_NONE && model->gears.data[term / 3].coordinates[term % 3] != SN_LENGTH)
        term = model->gears.data[term / 3].next[term % 3];
    return term == SN_NONE ? SN_NONE : term / 3;
}

sn_gear_def sn_gear_describe(const sn_model *model, const sn_gear_data *gear);

/* The pool has room. */
uint32_t sn_gear_add(sn_model *model, const sn_gear_data *given);

/* True if it has to mesh again. */
bool sn_gear_edit(sn_model *model, uint32_t gear, const sn_gear_data *given);
void sn_gear_remove(sn_model *model, uint32_t gear);

/* As when it breaks. */
void sn_gear_switch_off(sn_model *model, uint32_t gear);

static inline void sn_gear_unload(sn_gear_data *gear) {
    gear->load = gear->mean = 0;
    gear->slipping = 0;
}
