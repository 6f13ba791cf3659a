/* Records. After a rollback, a slot that is not live may still hold memory for words. */
#pragma once

#include "model/model.h"

/* SN_NONE if memory runs out. */
uint32_t sn_record_add(sn_model *model, uint32_t kind, uint32_t count);
void sn_record_remove(sn_model *model, uint32_t record);

/* Keeps the words that fit, and zeroes new ones. */
bool sn_record_fit(sn_memory *memory, sn_record_data *record, uint32_t count);

/* Makes room for `slots` slots. Every entry within the pool's capacity holds a valid array. */
bool sn_records_cover(sn_model *model, size_t slots);
