#include <stdlib.h>

#include "bridge.h"

static void *must_have(void *memory) {
    if (!memory) abort();
    return memory;
}

void *allocate(size_t size) { return must_have(calloc(size, 1)); }

void *parcel_grow(parcel *p, size_t size) {
    if (p->size + size >= p->capacity) {
        p->capacity = 2 * (p->size + size) + 64;
        p->data = must_have(realloc(p->data, p->capacity));
    }
    p->size += size;
    return p->data + p->size - size;
}

void parcel_add_floats(parcel *p, const double *values, size_t count) {
    float *floats = parcel_grow(p, count * sizeof *floats);
    for (size_t i = 0; i < count; i++) floats[i] = (float)values[i];
}
