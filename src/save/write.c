/* Writing a save. Equal worlds give equal bytes. */
#include "model/geometries.h"
#include "save/format.h"
#include "save/save.h"
#include "save/tables.h"

typedef struct {
    uint8_t *out; /* NULL to measure */
    size_t size;
} writer;

SN_INLINE void put(writer *w, uint64_t value, size_t size) {
    if (w->out) sn_store_le(w->out + w->size, value, size);
    w->size += size;
}

static void put_text(writer *w, const char *text, size_t size) {
    for (size_t i = 0, length = strlen(text); i < size; i++)
        put(w, i < length ? (uint8_t)text[i] : 0, 1);
}

/* What is written between these two gets its length in front. */
static size_t begin_sized(writer *w) {
    put(w, 0, 8);
    return w->size;
}

static void end_sized(const writer *w, size_t start) {
    if (w->out) sn_store_le(w->out + start - 8, w->size - start, 8);
}

static size_t begin_chunk(writer *w, const char *tag) {
    put_text(w, tag, 4);
    return begin_sized(w);
}

/* Returns the size of a row. */
static size_t put_directory(writer *w, const sn_table *table) {
    size_t count = 0, row_size = 0;
    for (uint32_t i = 0; i < table->field_count; i++)
        count += !(table->fields[i].flags & SN_DERIVED);
    put(w, count, 4);
    for (uint32_t i = 0; i < table->field_count; i++) {
        const sn_field *field = &table->fields[i];
        if (field->flags & SN_DERIVED) continue;
        put_text(w, field->name, SN_NAME_SIZE);
        put(w, field->type, 2);
        put(w, field->count, 2);
        row_size += field->count * sn_type_size(field->type);
    }
    return row_size;
}

static void put_row(writer *w, const sn_table *table, const void *row) {
    for (uint32_t i = 0; i < table->field_count; i++) {
        const sn_field field = table->fields[i];
        if (field.flags & SN_DERIVED) continue;
        for (uint32_t k = 0; k < field.count; k++) {
            if (sn_type_size(field.type) == 4)
                put(w, sn_value_bits(&field, row, k), 4);
            else
                put(w, sn_value_bits(&field, row, k), sn_type_size(field.type));
        }
    }
}

static void put_slots(writer *w, const sn_slots *slots) {
    put(w, slots->count, 4);
    for (uint32_t slot = 0; slot < slots->count; slot++) put(w, slots->data[slot].generation, 4);
    for (uint32_t next = slots->first_free; next; next = slots->data[next - 1].next_free)
        put(w, next - 1, 4);
}

static void put_geometry(writer *w, const sn_geometry_data *geometry) {
    size_t start = begin_sized(w);
    w->size += sn_geometry_encode(geometry, w->out ? w->out + w->size : NULL);
    end_sized(w, start);
}

static void put_words(writer *w, const sn_record_data *record) {
    size_t start = begin_sized(w);
    for (uint32_t i = 0; i < record->words.count; i++) put(w, record->words.data[i], 8);
    end_sized(w, start);
}

static void put_pool(writer *w, const sn_model *model, uint32_t pool) {
    const sn_table *table = &sn_pool_tables[pool];
    const sn_slots *slots = sn_table_slots(table, model);
    size_t start = begin_chunk(w, table->tag), row_size = put_directory(w, table);
    put_slots(w, slots);
    for (uint32_t slot = 0; slot < slots->count; slot++) {
        if (!sn_slot_is_live(slots, slot)) continue;
        if (w->out)
            put_row(w, table, sn_table_row(table, model, slot));
        else
            w->size += row_size;
        if (pool == SN_GEOMETRIES) put_geometry(w, &model->geometries.data[slot]);
        if (pool == SN_RECORDS) put_words(w, &model->records.data[slot]);
    }
    end_sized(w, start);
}

static void put_array(writer *w, const sn_table *table, const void *rows, uint32_t count) {
    size_t start = begin_chunk(w, table->tag);
    put_directory(w, table);
    put(w, count, 4);
    for (size_t i = 0; i < count; i++) put_row(w, table, (const char *)rows + i * table->row_size);
    end_sized(w, start);
}

static void put_awake(writer *w, const sn_model *model) {
    size_t start = begin_chunk(w, SN_AWAKE_TAG);
    SN_EACH_BIT (body, &model->awake) {
        put(w, body, 4);
    }
    end_sized(w, start);
}

size_t sn_save_write(const sn_model *model, uint8_t *out) {
    writer w = {out, 0};
    put_text(&w, SN_SAVE_MAGIC, 8);
    put(&w, 0, 4);
    put(&w, SN_SAVE_VERSION, 4);
    put(&w, 0, 8);
    put_array(&w, &sn_world_table, model, 1);
    for (uint32_t pool = 0; pool < SN_POOLS; pool++) put_pool(&w, model, pool);
    put_array(&w, &sn_target_table, model->targets.data, model->targets.count);
    put_awake(&w, model);
    if (out) sn_save_seal(out, w.size);
    return w.size;
}
