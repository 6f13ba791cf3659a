#include "server/settings.h"

#include <stdio.h>

typedef struct {
    const char *name;
    gd_type type;
    double usual, least, most, step;
} setting;

enum { SUBSTEPS, THREADS, TOLERANCE, BUDGET, SLEEP_SPEED, WORLD_IS_NODE_B, OWN_SETTINGS };

static setting own_setting(int which) {
    sn_world_def def;
    sn_world_def_init(&def, sizeof def);
    /* Rounded, so that the editor shows 0.001 and not the nearest float. */
    double tolerance = round(1e6 * def.tolerance) / 1e6, speed = round(1e6 * def.sleep_speed) / 1e6;
    const setting all[OWN_SETTINGS] = {
        {"physics/sinew/substeps", GD_INT, def.substeps, 1, SN_MAX_SUBSTEPS, 1},
        {"physics/sinew/threads", GD_INT, def.threads, 1, SN_MAX_THREADS, 1},
        {"physics/sinew/tolerance", GD_FLOAT, tolerance, 1e-5, 1, 1e-5},
        {"physics/sinew/budget", GD_INT, def.budget, 0, 1e9, 1},
        {"physics/sinew/sleep_speed", GD_FLOAT, speed, 0, 10, 1e-3},
        {"physics/sinew/world_is_node_b", GD_BOOL, 0, 0, 1, 1}};
    return all[which];
}

static gd_variant usual_value(const setting *entry) {
    gd_variant number = variant_float(entry->usual);
    return variant_as(&number, entry->type);
}

static void define(const gd_variant *project, const setting *entry) {
    if (!variant_take_truth(CALL(project, "has_setting", variant_text(entry->name))))
        DO(project, "set_setting", variant_text(entry->name), usual_value(entry));
    DO(project, "set_initial_value", variant_text(entry->name), usual_value(entry));
    DO(project, "set_as_basic", variant_text(entry->name), variant_bool(true));
    if (entry->type == GD_BOOL) return;
    char range[64];
    snprintf(range, sizeof range, "%.5f,%.0f,%.5f", entry->least, entry->most, entry->step);
    gd_variant info = variant_empty(GD_DICTIONARY);
    variant_put(&info, variant_text("name"), variant_text(entry->name));
    variant_put(&info, variant_text("type"), variant_int(entry->type));
    variant_put(&info, variant_text("hint"), variant_int(GD_HINT_RANGE));
    variant_put(&info, variant_text("hint_string"), variant_text(range));
    DO(project, "add_property_info", info);
}

void settings_define(void) {
    gd_variant project = variant_singleton("ProjectSettings");
    for (int i = 0; i < OWN_SETTINGS; i++) {
        setting entry = own_setting(i);
        define(&project, &entry);
    }
    variant_drop(project);
}

static double value_of(setting entry) {
    gd_variant project = variant_singleton("ProjectSettings");
    double value =
        variant_take_number(CALL(&project, "get_setting_with_override", variant_text(entry.name)));
    variant_drop(project);
    if (value >= entry.least && value <= entry.most) return value;
    gd_error("The project setting %s is %g; it must be from %g to %g.", entry.name, value,
             entry.least, entry.most);
    return entry.usual;
}

project_settings settings_read(void) {
    const setting sleep_time = {"physics/3d/time_before_sleep", GD_FLOAT, 0.5, 0, 1e6, 0};
    const setting separate_thread = {"physics/3d/run_on_separate_thread", GD_BOOL, 0, 0, 1, 0};
    return (project_settings){.substeps = (uint32_t)value_of(own_setting(SUBSTEPS)),
                              .threads = (uint32_t)value_of(own_setting(THREADS)),
                              .tolerance = (float)value_of(own_setting(TOLERANCE)),
                              .budget = (float)value_of(own_setting(BUDGET)),
                              .sleep_speed = (float)value_of(own_setting(SLEEP_SPEED)),
                              .sleep_time = (float)value_of(sleep_time),
                              .world_is_node_b = value_of(own_setting(WORLD_IS_NODE_B)) != 0,
                              .separate_thread = value_of(separate_thread) != 0};
}
