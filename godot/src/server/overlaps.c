#include "server/overlaps.h"

#include "server/body.h"

void overlaps_mark_changed(area *own) {
    if (!own->overlaps_changed) LIST_ADD(own->base.in->changed_areas, own->base.named.rid);
    own->overlaps_changed = true;
}

static void cancel_events(const area *own, bool of_areas) {
    space *in = own->base.in;
    for (size_t i = 0; i < in->overlap_events.count; i++) {
        overlap_event *event = &in->overlap_events.items[i];
        if (event->area == own->base.named.rid && event->other_is_area == of_areas) event->area = 0;
    }
}

void overlaps_announce_again(area *own, bool of_areas) {
    cancel_events(own, of_areas);
    for (size_t i = 0; i < own->overlaps.count; i++)
        if (own->overlaps.items[i].other_is_area == of_areas)
            own->overlaps.items[i].announced = false;
    overlaps_mark_changed(own);
}

static void count_body(area *own, const overlap *pair, int change) {
    body *inside = resource_find(pair->other, BODY);
    if (inside) body_count_area(inside, own, change);
}

void overlaps_clear(area *own) {
    cancel_events(own, false);
    cancel_events(own, true);
    for (size_t i = 0; i < own->overlaps.count; i++) count_body(own, &own->overlaps.items[i], -1);
    LIST_FREE(own->overlaps);
    LIST_FREE(own->pairs);
    LIST_FREE(own->ended_pairs);
    own->overlaps_changed = false;
}

static int compare_pairs(const void *first, const void *second) {
    const sensor_pair *a = first, *b = second;
    return a->sensor.id != b->sensor.id ? ORDER(a->sensor.id, b->sensor.id)
                                        : ORDER(a->visitor.id, b->visitor.id);
}

static int compare_overlaps(const void *first, const void *second) {
    const overlap *a = first, *b = second;
    return a->other != b->other               ? ORDER(a->other, b->other)
           : a->other_shape != b->other_shape ? ORDER(a->other_shape, b->other_shape)
                                              : ORDER(a->area_shape, b->area_shape);
}

/* A pair can end and begin again in one step, so each end takes away one mention. */
static void drop_ended_pairs(area *own) {
    LIST_SORT(own->pairs, compare_pairs);
    LIST_SORT(own->ended_pairs, compare_pairs);
    const pair_list *ended = &own->ended_pairs;
    size_t kept = 0, next = 0;
    for (size_t i = 0; i < own->pairs.count; i++) {
        const sensor_pair *pair = &own->pairs.items[i];
        while (next < ended->count && compare_pairs(&ended->items[next], pair) < 0) next++;
        if (next < ended->count && compare_pairs(&ended->items[next], pair) == 0)
            next++;
        else
            own->pairs.items[kept++] = *pair;
    }
    own->pairs.count = kept;
    own->ended_pairs.count = 0;
}

static overlap_list present_overlaps(const area *own) {
    const space *in = own->base.in;
    overlap_list found = {0};
    for (size_t i = 0; i < own->pairs.count; i++) {
        const sensor_pair *pair = &own->pairs.items[i];
        if (!sn_shape_exists(in->world, pair->sensor) || !sn_shape_exists(in->world, pair->visitor))
            continue;
        shape_owner visitor = space_identify(in, pair->visitor);
        bool is_area = visitor.part && visitor.owner->named.kind == AREA;
        if (!visitor.part || (is_area && !((const area *)visitor.owner)->monitorable)) continue;
        LIST_ADD(found, (overlap){.other = visitor.owner->named.rid,
                                  .other_shape = visitor.index,
                                  .area_shape = space_identify(in, pair->sensor).index,
                                  .other_id = visitor.owner->instance_id,
                                  .other_is_area = is_area});
    }
    LIST_SORT(found, compare_overlaps);
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++)
        if (!kept || compare_overlaps(&found.items[kept - 1], &found.items[i]))
            found.items[kept++] = found.items[i];
    found.count = kept;
    return found;
}

static overlap *find_overlap(const overlap_list *list, const overlap *pair) {
    return list->count ? bsearch(pair, list->items, list->count, sizeof *pair, compare_overlaps)
                       : NULL;
}

static void queue_event(const area *own, const overlap *pair, bool entered) {
    LIST_ADD(own->base.in->overlap_events,
             (overlap_event){own->base.named.rid, pair->other, pair->other_id, pair->other_shape,
                             pair->area_shape, pair->other_is_area, entered});
}

/* Entries come before exits, so a body that goes from one shape of the area to another stays in. */
static void refresh(area *own) {
    drop_ended_pairs(own);
    overlap_list present = present_overlaps(own);
    for (size_t i = 0; i < present.count; i++) {
        overlap *pair = &present.items[i];
        const overlap *known = find_overlap(&own->overlaps, pair);
        if (known)
            *pair = *known;
        else
            count_body(own, pair, 1);
        if (pair->announced || variant_is_nil(&own->callbacks[pair->other_is_area])) continue;
        queue_event(own, pair, true);
        pair->announced = true;
    }
    for (size_t i = 0; i < own->overlaps.count; i++) {
        const overlap *pair = &own->overlaps.items[i];
        if (find_overlap(&present, pair)) continue;
        count_body(own, pair, -1);
        if (pair->announced) queue_event(own, pair, false);
    }
    LIST_FREE(own->overlaps);
    own->overlaps = present;
    own->overlaps_changed = false;
}

static void note_pairs(const space *in, const sn_overlap *events, uint32_t count, bool begun) {
    for (uint32_t i = 0; i < count; i++) {
        area *own = (area *)space_object(in, events[i].sensor_body);
        if (!own) continue;
        pair_list *list = begun ? &own->pairs : &own->ended_pairs;
        LIST_ADD(*list, (sensor_pair){events[i].sensor, events[i].visitor});
        overlaps_mark_changed(own);
    }
}

void overlaps_after_step(space *in, const sn_events *events) {
    note_pairs(in, events->overlaps_ended, events->overlaps_ended_count, false);
    note_pairs(in, events->overlaps_begun, events->overlaps_begun_count, true);
    for (size_t i = 0; i < in->changed_areas.count; i++) {
        area *own = resource_find(in->changed_areas.items[i], AREA);
        if (own && own->base.in == in && own->overlaps_changed) refresh(own);
    }
    in->changed_areas.count = 0;
}
