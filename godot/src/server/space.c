#include "server/space.h"

#include "server/object.h"
#include "server/settings.h"

/* Of PhysicsServer3D.SpaceParameter. The others tune Godot's own solver. */
enum { SLEEP_SPEED = 4, SLEEP_TIME = 6 };

/* Steps for which a snapshot can count on its geometries. */
enum { SNAPSHOT_LIFE = 600 };

shape_owner space_identify(const space *in, sn_shape handle) {
    uint32_t slot = (uint32_t)handle.id;
    attachment *part = slot < in->attachments.count ? in->attachments.items[slot] : NULL;
    if (part) return (shape_owner){part->owner, part->index, part};
    sn_shape_def def;
    sn_shape_get(in->world, handle, &def, sizeof def);
    return (shape_owner){resource_find(def.user_data, ROPE), 0, NULL};
}

object *space_object(const space *in, sn_body handle) {
    uint32_t slot = (uint32_t)handle.id;
    object *found = slot < in->objects.count ? in->objects.items[slot] : NULL;
    return found && found->handle.id == handle.id ? found : NULL;
}

void space_write_settings(space *in) {
    sn_world_def def;
    sn_world_get(in->world, &def, sizeof def);
    def.gravity = in->ambient.is_point ? ZERO : field_gravity(&in->ambient, NULL, ZERO);
    def.sleep_speed = in->parameters[SLEEP_SPEED];
    def.sleep_time = in->parameters[SLEEP_TIME];
    sn_world_set(in->world, &def);
}

void space_retire_geometry(space *in, sn_geometry geometry) {
    if (!geometry.id) return;
    if (in->snapshot_record.id)
        LIST_ADD(in->retired, (retired_geometry){geometry, in->steps});
    else
        sn_geometry_destroy(in->world, geometry);
}

void space_release_retired(space *in) {
    while (in->retired.count && in->steps - in->retired.items[0].step > SNAPSHOT_LIFE) {
        sn_geometry_destroy(in->world, in->retired.items[0].geometry);
        LIST_REMOVE(in->retired, 0);
    }
}

bool space_at(const gd_call *call, int i, space **out) {
    gd_rid rid = rid_at(call, i);
    *out = rid ? resource_require(rid, SPACE, call->method->name) : NULL;
    return *out || !rid;
}

gd_object *space_state(space *in) {
    if (!in->state) in->state = class_instantiate(server.space_state_class, in);
    return in->state;
}

static void report_error(void *context, sn_status status, const char *message) {
    (void)context, (void)status;
    gd_error("%s", message);
}

static void create(const gd_call *call) {
    const project_settings *settings = &server.settings;
    server.settings = settings_read();
    sn_world_def def;
    sn_world_def_init(&def, sizeof def);
    def.substeps = settings->substeps;
    def.threads = settings->threads;
    def.tolerance = settings->tolerance;
    def.budget = settings->budget;
    def.mask_rule = SN_MASKS_EACH;
    def.friction_rule = SN_MIX_SMALLER;
    def.restitution_rule = SN_MIX_SUM;
    def.on_error = report_error;
    sn_world *world = sn_world_create(&def);
    if (!world) return;
    space *made = resource_create(SPACE, sizeof *made);
    made->world = world;
    made->ambient = default_field();
    made->last_step = server.tick;
    made->parameters[SLEEP_SPEED] = settings->sleep_speed;
    made->parameters[SLEEP_TIME] = settings->sleep_time;
    space_write_settings(made);
    return_rid(call, made->named.rid);
}

static size_t place_among_active(const space *in) {
    size_t i = 0;
    while (i < server.active_spaces.count && server.active_spaces.items[i] != in) i++;
    return i;
}

static void activate(space *in, bool active) {
    size_t place = place_among_active(in);
    if (active && place == server.active_spaces.count) LIST_ADD(server.active_spaces, in);
    if (!active && place < server.active_spaces.count) LIST_REMOVE(server.active_spaces, place);
}

void space_destroy(space *in) {
    activate(in, false);
    if (in->state) gd.object_destroy(in->state);
    sn_world_destroy(in->world);
    LIST_FREE(in->objects);
    LIST_FREE(in->attachments);
    LIST_FREE(in->tended);
    LIST_FREE(in->unsynced);
    LIST_FREE(in->broken);
    LIST_FREE(in->overlap_events);
    LIST_FREE(in->changed_areas);
    LIST_FREE(in->retired);
    resource_forget(&in->named);
    free(in);
}

static void set_active(const gd_call *call) { activate(call->target, bool_at(call, 0)); }

static void is_active(const gd_call *call) {
    return_bool(call, place_among_active(call->target) < server.active_spaces.count);
}

static void set_param(const gd_call *call) {
    space *in = call->target;
    int64_t which = int_at(call, 0);
    if (!check_index(call, "parameter", which, SPACE_PARAMETERS)) return;
    in->parameters[which] = clamp(float_at(call, 1), 0, SN_MAX_SPEED);
    if (which == SLEEP_SPEED || which == SLEEP_TIME)
        space_write_settings(in);
    else
        gd_warn_once("Sinew ignores a space's parameters, but for the linear sleep threshold and "
                     "the time to sleep.");
}

static void get_param(const gd_call *call) {
    const space *in = call->target;
    if (check_index(call, "parameter", int_at(call, 0), SPACE_PARAMETERS))
        return_float(call, in->parameters[int_at(call, 0)]);
}

static void get_direct_state(const gd_call *call) {
    return_object(call, space_state(call->target));
}

/* The points that Godot draws for "Visible Collision Shapes". */
typedef struct {
    sn_vec3 *points; /* NULL to count them only */
    size_t count, most;
} dots;

static void skip_line(void *context, sn_point from, sn_point to, uint32_t ink) {
    (void)context, (void)from, (void)to, (void)ink;
}

static void add_dot(void *context, sn_point at, uint32_t ink) {
    (void)ink;
    dots *list = context;
    if (list->count == list->most) return;
    if (list->points) list->points[list->count] = to_vector(at);
    list->count++;
}

static size_t list_contacts(const space *in, sn_vec3 *points) {
    dots list = {.most = in->debug_contacts};
    list.points = points;
    sn_draw_def draw;
    sn_draw_def_init(&draw, sizeof draw);
    draw.what = SN_DRAW_CONTACTS;
    draw.line = skip_line;
    draw.dot = add_dot;
    draw.context = &list;
    if (list.most) sn_world_draw(in->world, &draw);
    return list.count;
}

static void get_contacts(const gd_call *call) {
    void *points;
    gd_variant packed = packed_create(GD_VECTOR3S, list_contacts(call->target, NULL), &points);
    list_contacts(call->target, points);
    return_variant(call, packed);
}

static void get_contact_count(const gd_call *call) {
    return_int(call, (int64_t)list_contacts(call->target, NULL));
}

const gd_method space_methods[] = {
    METHOD("_space_create", "r:", create),
    METHOD("_space_set_active", "-:Sb", set_active),
    METHOD("_space_is_active", "b:S", is_active),
    METHOD("_space_set_param", "-:Sif", set_param),
    METHOD("_space_get_param", "f:Si", get_param),
    METHOD("_space_get_direct_state", "o:S", get_direct_state),
    METHOD_WITH("_space_set_debug_contacts", "-:Si", set_member, offsetof(space, debug_contacts)),
    METHOD("_space_get_contacts", "z:S", get_contacts),
    METHOD("_space_get_contact_count", "i:S", get_contact_count),
    END_OF_METHODS};
