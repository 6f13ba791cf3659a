/* The gravity and damping that a body gets from its areas and its space. */
#include "server/body.h"

void body_field_changed(body *own) {
    if (!is_rigid(own)) return;
    body_mark_stale(own, STALE_SETTINGS);
    if (!own->wants_sleep) body_set_awake(own, true);
}

void body_count_area(body *own, area *inside, int change) {
    size_t i = 0;
    while (i < own->areas.count && own->areas.items[i].inside != inside) i++;
    if (i == own->areas.count) LIST_ADD(own->areas, (area_entry){inside, 0});
    int before = own->areas.items[i].overlaps;
    own->areas.items[i].overlaps += change;
    if (before + change == 0) LIST_REMOVE(own->areas, i);
    if ((before == 0 || before + change == 0) && field_overrides(&inside->own_field))
        body_field_changed(own);
}

/* Highest priority first, and otherwise in the order of entry. */
static void sort_areas(body *own) {
    area_entry *areas = own->areas.items;
    for (size_t i = 1; i < own->areas.count; i++) {
        area_entry entry = areas[i];
        size_t j = i;
        for (; j > 0 && areas[j - 1].inside->own_field.priority < entry.inside->own_field.priority;
             j--)
            areas[j] = areas[j - 1];
        areas[j] = entry;
    }
}

/* One quantity on its way through the areas. Damping uses only x. */
typedef struct {
    sn_vec3 sum;
    bool settled, overridden;
} total;

static void override(total *own, uint32_t mode, sn_vec3 value) {
    if (own->settled || mode == DISABLED) return;
    own->sum = mode == REPLACE || mode == REPLACE_COMBINE ? value : add(own->sum, value);
    own->settled = mode == REPLACE || mode == COMBINE_REPLACE;
    own->overridden = true;
}

surroundings body_surroundings(body *own) {
    if (!own->base.in) return (surroundings){0};
    total gravity = {0}, linear = {.settled = own->replaces_linear_damp};
    total angular = {.settled = own->replaces_angular_damp};
    sn_vec3 at = to_vector(own->base.state.pose.p);
    sort_areas(own);
    for (size_t i = 0; i < own->areas.count; i++) {
        const area *inside = own->areas.items[i].inside;
        const field *given = &inside->own_field;
        if (inside->base.in != own->base.in || !field_overrides(given)) continue;
        gd_transform place = object_transform(&inside->base);
        override(&gravity, given->gravity_mode, field_gravity(given, &place, at));
        override(&linear, given->linear_damp_mode, (sn_vec3){given->linear_damp, 0, 0});
        override(&angular, given->angular_damp_mode, (sn_vec3){given->angular_damp, 0, 0});
    }
    const field *ambient = &own->base.in->ambient;
    bool is_the_worlds = !gravity.overridden && !ambient->is_point;
    override(&gravity, COMBINE, field_gravity(ambient, &(gd_transform){IDENTITY_BASIS, ZERO}, at));
    override(&linear, COMBINE, (sn_vec3){ambient->linear_damp, 0, 0});
    override(&angular, COMBINE, (sn_vec3){ambient->angular_damp, 0, 0});
    return (surroundings){times(gravity.sum, own->gravity_scale), linear.sum.x + own->linear_damp,
                          angular.sum.x + own->angular_damp, is_the_worlds};
}
