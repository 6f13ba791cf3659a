#include "server/snapshot.h"

#include "server/commit.h"
#include "server/gear.h"
#include "server/joint.h"
#include "server/overlaps.h"
#include "server/rope.h"

/* The bytes are the space's RID and then the library's snapshot. What the extension itself must
 * roll back goes into that as a record. Each entry is a RID, and then a sensor
 * pair of that area or a body_entry. */
typedef struct {
    body_pushes pushes;
    sn_pose target;
    uint64_t has_stepped;
} body_entry;

enum { OWN_RECORD = SN_FIRST_USER_RECORD };
enum { PAIR_WORDS = 3, BODY_WORDS = 1 + sizeof(body_entry) / 8 };

/* The record starts with the number of bodies. */
static void write_record(space *in) {
    LIST(uint64_t) words = {0};
    LIST_ADD(words, 0);
    EACH_RESOURCE (body, own, BODY) {
        if (own->base.in != in || own->mode == STATIC) continue;
        uint64_t entry[BODY_WORDS] = {own->base.named.rid};
        memcpy(entry + 1, &(body_entry){own->pushes, own->target, own->has_stepped},
               sizeof(body_entry));
        for (int i = 0; i < BODY_WORDS; i++) LIST_ADD(words, entry[i]);
        words.items[0]++;
    }
    EACH_RESOURCE (area, own, AREA) {
        for (size_t i = 0; i < own->pairs.count && own->base.in == in; i++) {
            LIST_ADD(words, own->base.named.rid);
            LIST_ADD(words, own->pairs.items[i].sensor.id);
            LIST_ADD(words, own->pairs.items[i].visitor.id);
        }
    }
    if (!in->snapshot_record.id) in->snapshot_record = sn_record_create(in->world, OWN_RECORD, 0);
    sn_record_resize(in->world, in->snapshot_record, words.count);
    sn_record_write(in->world, in->snapshot_record, 0, words.items, words.count);
    LIST_FREE(words);
}

gd_variant snapshot_take(space *in) {
    commit_changes();
    write_record(in);
    size_t size = 0;
    void *bytes;
    sn_world_snapshot(in->world, NULL, 0, &size);
    gd_variant packed = packed_create(GD_BYTES, sizeof(gd_rid) + size, &bytes);
    memcpy(bytes, &in->named.rid, sizeof(gd_rid));
    sn_world_snapshot(in->world, (char *)bytes + sizeof(gd_rid), size, &size);
    return packed;
}

/* After a restore, the library's objects find their owners by the RIDs in their user data. One
 * without an owner is destroyed, and an owner without one gets it at the next commit. */

/* NOLINTBEGIN(bugprone-macro-parentheses): `list` is always a plain name. */
#define LIST_ALL(list, lister, world)                                                              \
    do {                                                                                           \
        size_t all = lister(world, NULL, 0);                                                       \
        LIST_RESIZE(list, all);                                                                    \
        lister(world, list.items, all);                                                            \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

static void match_ropes(space *in) {
    LIST(sn_rope) ropes = {0};
    LIST_ALL(ropes, sn_world_ropes, in->world);
    for (size_t i = 0; i < ropes.count; i++) {
        bool owned = false;
        EACH_RESOURCE (rope, own, ROPE)
            owned |= own->base.in == in && own->handle.id == ropes.items[i].id;
        if (!owned) sn_rope_destroy(in->world, ropes.items[i]);
    }
    EACH_RESOURCE (rope, own, ROPE) {
        bool exists = false;
        for (size_t i = 0; i < ropes.count; i++) exists |= ropes.items[i].id == own->handle.id;
        if (own->base.in != in) continue;
        own->rolled_back = !exists;
        rope_adopt(own, in, exists ? own->handle : (sn_rope){0});
    }
    LIST_FREE(ropes);
}

static bool pieces_survive(const attachment *part) {
    const object *owner = part->owner;
    for (size_t i = 0; i < part->pieces.count; i++) {
        sn_shape piece = part->pieces.items[i];
        sn_shape_def def;
        if (!sn_shape_exists(owner->in->world, piece)) return false;
        sn_shape_get(owner->in->world, piece, &def, sizeof def);
        if (def.user_data != part->serial) return false;
    }
    return true;
}

static void match_shapes(object *own) {
    space *in = own->in;
    for (size_t i = 0; i < own->shapes.count; i++) {
        attachment *part = own->shapes.items[i];
        if (own->handle.id && pieces_survive(part)) continue;
        part->pieces.count = 0;
        attachment_mark_stale(part);
    }
    if (!own->handle.id) return;
    object_enlist(own);
    LIST(sn_shape) shapes = {0};
    size_t count = sn_body_shapes(in->world, own->handle, NULL, 0);
    LIST_RESIZE(shapes, count);
    sn_body_shapes(in->world, own->handle, shapes.items, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = (uint32_t)shapes.items[i].id;
        if (slot >= in->attachments.count || !in->attachments.items[slot])
            sn_shape_destroy(in->world, shapes.items[i]);
    }
    LIST_FREE(shapes);
}

static object *body_or_area_in(const space *in, gd_rid rid) {
    object *found = resource_find(rid, BODY);
    if (!found) found = resource_find(rid, AREA);
    return found && found->in == in ? found : NULL;
}

/* A static body or an area stays where its node has put it. */
static void take_motion(body *own, const sn_body_def *def) {
    sn_body_info info;
    sn_body_inspect(own->base.in->world, own->base.handle, &info, sizeof info);
    if (own->mode == STATIC) return;
    own->base.state = (sn_body_state){def->pose, info.velocity, info.spin};
    own->target = def->pose;
    own->pushes = (body_pushes){0};
    own->asleep = !info.awake && def->type == SN_DYNAMIC;
    body_queue_sync(own);
}

static bool is_rope_link(const space *in, sn_body handle) {
    sn_shape first;
    sn_shape_def def;
    return sn_body_shapes(in->world, handle, &first, 1) &&
           sn_shape_get(in->world, first, &def, sizeof def) == SN_OK &&
           resource_find(def.user_data, ROPE);
}

static void match_objects(space *in) {
    rid_list present = {0};
    for (size_t i = 0; i < in->objects.count; i++) {
        if (!in->objects.items[i]) continue;
        LIST_ADD(present, in->objects.items[i]->named.rid);
        in->objects.items[i]->handle.id = 0;
    }
    LIST_FREE(in->objects);
    LIST_FREE(in->attachments);
    in->ground.id = 0;
    LIST(sn_body) bodies = {0};
    LIST_ALL(bodies, sn_world_bodies, in->world);
    for (size_t i = 0; i < bodies.count; i++) {
        sn_body_def def;
        sn_body_get(in->world, bodies.items[i], &def, sizeof def);
        object *own = body_or_area_in(in, def.user_data);
        if (own) own->handle = bodies.items[i];
        if (own && own->named.kind == BODY) take_motion((body *)own, &def);
        if (!def.user_data) in->ground = bodies.items[i];
        if (!own && def.user_data && !is_rope_link(in, bodies.items[i]))
            sn_body_destroy(in->world, bodies.items[i]);
    }
    for (size_t i = 0; i < present.count; i++) {
        object *own = body_or_area_in(in, present.items[i]);
        match_shapes(own);
        mark_changed(&own->named);
        if (own->named.kind == BODY) body_mark_stale((body *)own, ALL_STALE);
    }
    LIST_FREE(bodies);
    LIST_FREE(present);
}

static bool joins(const joint *own, const sn_joint_def *def) {
    const body *a = own->bodies[0], *b = own->bodies[1];
    return def->a.id == (a ? a->base.handle : SN_WORLD).id &&
           def->b.id == (b ? b->base.handle : own->in->ground).id;
}

static bool is_rope_joint(const space *in, const sn_joint_def *def) {
    return is_rope_link(in, def->b) || (def->a.id != SN_WORLD.id && is_rope_link(in, def->a));
}

static void match_joints(space *in) {
    EACH_RESOURCE (joint, own, JOINT) {
        if (own->in != in) continue;
        own->handle.id = 0;
        mark_changed(&own->named);
    }
    LIST(sn_joint) joints = {0};
    LIST_ALL(joints, sn_world_joints, in->world);
    for (size_t i = 0; i < joints.count; i++) {
        sn_joint_def def;
        sn_joint_get(in->world, joints.items[i], &def, sizeof def);
        joint *own = resource_find(def.user_data, JOINT);
        if (own && own->in == in && joins(own, &def)) {
            own->handle = joints.items[i];
            bool off = def.flags & SN_JOINT_OFF;
            own->broken = off && (own->broken || !own->off);
            own->off = off;
        } else if (!is_rope_joint(in, &def)) {
            sn_joint_destroy(in->world, joints.items[i]);
        }
    }
    LIST_FREE(joints);
}

static void match_gears(space *in) {
    EACH_RESOURCE (gear, own, GEAR) {
        if (own->space != in->named.rid) continue;
        own->handle.id = 0;
        mark_changed(&own->named);
    }
    LIST(sn_gear) gears = {0};
    LIST_ALL(gears, sn_world_gears, in->world);
    for (size_t i = 0; i < gears.count; i++) {
        sn_gear_def def;
        sn_gear_get(in->world, gears.items[i], &def, sizeof def);
        gear *own = resource_find(def.user_data, GEAR);
        if (own && own->space == in->named.rid) {
            own->handle = gears.items[i];
            own->off = def.flags & SN_GEAR_OFF;
        } else {
            sn_gear_destroy(in->world, gears.items[i]);
        }
    }
    LIST_FREE(gears);
}

static void read_record(space *in) {
    EACH_RESOURCE (area, own, AREA) {
        if (own->base.in != in) continue;
        own->pairs.count = 0;
        overlaps_mark_changed(own);
    }
    size_t count = 0;
    const uint64_t *words = sn_record_words(in->world, in->snapshot_record, OWN_RECORD, &count);
    size_t first_pair = count ? 1 + words[0] * BODY_WORDS : 0;
    for (size_t i = 1; i < first_pair; i += BODY_WORDS) {
        body *own = resource_find(words[i], BODY);
        body_entry entry;
        memcpy(&entry, &words[i + 1], sizeof entry);
        if (!own || own->base.in != in) continue;
        own->pushes = entry.pushes;
        own->target = entry.target;
        own->has_stepped = entry.has_stepped;
    }
    for (size_t i = first_pair; i < count; i += PAIR_WORDS) {
        area *own = resource_find(words[i], AREA);
        if (own && own->base.in == in)
            LIST_ADD(own->pairs, (sensor_pair){{words[i + 1]}, {words[i + 2]}});
    }
    overlaps_after_step(in, &(sn_events){0});
}

bool snapshot_restore(space *in, const gd_variant *bytes) {
    size_t size;
    const char *items = packed_items(bytes, &size);
    if (size <= sizeof(gd_rid) || memcmp(items, &in->named.rid, sizeof(gd_rid)) != 0)
        return gd_error("space_restore: this is not a snapshot of that space.");
    commit_changes();
    if (sn_world_restore(in->world, items + sizeof(gd_rid), size - sizeof(gd_rid)) != SN_OK)
        return false;
    space_write_settings(in);
    match_ropes(in);
    match_objects(in);
    match_joints(in);
    match_gears(in);
    read_record(in);
    commit_changes();
    EACH_RESOURCE (body, own, BODY)
        if (own->base.in == in && own->base.handle.id && own->most_contacts)
            body_read_contacts(own);
    return true;
}
