#include "solver/wide/tiles.h"

/* How far back a small tile looks for a copy of a kinematic body before it makes another. */
enum { RECENT_COPIES = 8 };

typedef struct {
    sn_tiles *tiles;
    const sn_tile_input *input;
    uint32_t workers;
} tiling;

static uint32_t whole_bundles(uint32_t count, uint32_t lanes) {
    return (count + lanes - 1) / lanes * lanes;
}

SN_INLINE bool is_border(uint32_t end) { return !sn_end_is_in_part(end) && !(end & SN_SHARED_END); }

SN_INLINE uint32_t tile_under(const tiling *job, const sn_constraint *constraint) {
    const sn_survey *survey = job->input->sweep->survey;
    uint32_t part = sn_part_under(survey, constraint);
    if (part != SN_NONE) return job->input->islands->tile_of.data[part];
    uint32_t border = constraint->ends[!is_border(constraint->ends[0])];
    uint32_t body = job->input->borders->data[border - SN_BORDER_END];
    return survey->nodes.data[survey->members.data[body].node].level;
}

/* Numbers the parts' entries, and counts each tile's constraints. A common tile starts with the
 * kinematic bodies and the mechanisms, so that loose bodies do not move its joints' entries. */
static void count_members(const tiling *job) {
    sn_tiles *tiles = job->tiles;
    const sn_survey *survey = job->input->sweep->survey;
    for (uint32_t t = 0; t < tiles->list.count; t++) {
        bool common = sn_tile_is_common(t);
        uint32_t first = SN_FIXED_ENTRY + 1 + (common ? survey->kinematic.count : 0);
        uint32_t bundles = common && job->input->kept ? tiles->list.data[t].joints.bundle_count : 0;
        tiles->list.data[t] = (sn_tile){.level = t,
                                        .first_dynamic = first,
                                        .first_copy = first,
                                        .joints.bundle_count = bundles};
    }
    for (uint32_t i = 0; i < survey->nodes.count; i++) {
        uint32_t index = job->input->islands->tile_of.data[i];
        if (index == SN_NONE) continue;
        const sn_mechanism *mechanism = sn_node_mechanism(job->input->sweep->plan, i);
        sn_tile *tile = &tiles->list.data[index];
        tiles->entry_of.data[i] = tile->first_copy;
        tile->level = survey->nodes.data[i].level;
        tile->easing |= survey->nodes.data[i].ease < 1;
        tile->first_copy += mechanism ? mechanism->bodies.count : 1;
        tile->joints.count += mechanism ? mechanism->joints.count : 0;
    }
    for (uint32_t i = 0; i < tiles->contacts.count; i++) {
        const sn_constraint *contact = &tiles->contacts.data[i];
        sn_tile *tile = &tiles->list.data[tiles->destinations.data[i] = tile_under(job, contact)];
        tile->contacts.count++;
        tile->bordered |= is_border(contact->ends[0]) || is_border(contact->ends[1]);
    }
}

/* Returns the room for entries that the tiles need. */
static size_t place_tiles(const tiling *job) {
    size_t entries = 0;
    uint32_t joints = 0, contacts = 0;
    for (uint32_t t = 0; t < job->tiles->list.count; t++) {
        sn_tile *tile = &job->tiles->list.data[t];
        tile->first_entry = (uint32_t)entries;
        tile->joints.first = joints;
        tile->contacts.first = contacts;
        joints += tile->joints.count;
        contacts += tile->contacts.count;
        entries += tile->first_copy + job->input->sweep->kernels->lanes;
        if (sn_tile_is_common(t))
            entries += tile->bordered ? job->input->borders->count : 0;
        else if (job->input->sweep->survey->kinematic.count)
            entries += (size_t)tile->joints.count + tile->contacts.count;
    }
    return entries;
}

/* Keeps the order within each tile. */
static void deal_out(const tiling *job) {
    sn_tiles *tiles = job->tiles;
    const sn_parts *parts = job->input->parts;
    const sn_survey *survey = job->input->sweep->survey;
    const sn_plan *plan = job->input->sweep->plan;
    for (uint32_t t = 0; t < SN_LEVELS; t++)
        for (uint32_t i = 0; i < survey->kinematic.count; i++)
            tiles->slots.data[tiles->list.data[t].first_entry + SN_FIXED_ENTRY + 1 + i] =
                survey->kinematic.data[i];
    for (uint32_t i = 0; i < survey->nodes.count; i++) {
        uint32_t index = job->input->islands->tile_of.data[i];
        if (index == SN_NONE) continue;
        uint32_t *to =
            tiles->slots.data + tiles->list.data[index].first_entry + tiles->entry_of.data[i];
        const sn_mechanism *mechanism = sn_node_mechanism(plan, i);
        to[0] = survey->nodes.data[i].body;
        for (uint32_t b = 1; mechanism && b < mechanism->bodies.count; b++)
            to[b] = plan->bodies.data[mechanism->bodies.first + b];
    }
    bool kept = job->input->kept, dealing = false;
    for (uint32_t t = 0; t < tiles->list.count; t++) {
        sn_tile *tile = &tiles->list.data[t];
        tile->contacts.count = 0;
        if (kept && sn_tile_is_common(t)) continue;
        dealing |= tile->joints.count > 0;
        tile->joints.count = 0;
    }
    for (uint32_t i = 0; i < parts->joints.count && dealing; i++) {
        uint32_t index = tile_under(job, &parts->joints.data[i]);
        if (index == SN_NONE || (kept && sn_tile_is_common(index))) continue;
        sn_tile *tile = &tiles->list.data[index];
        tiles->joints.data[tile->joints.first + tile->joints.count++] = parts->joints.data[i];
    }
    for (uint32_t i = 0; i < tiles->contacts.count; i++) {
        const sn_constraint *contact = &tiles->contacts.data[i];
        sn_tile *tile = &tiles->list.data[tiles->destinations.data[i]];
        tiles->spare.data[tile->contacts.first + tile->contacts.count++] = *contact;
    }
}

/* A small tile moves its own copies of the kinematic bodies that it meets. */
static uint32_t copy_of(const tiling *job, sn_tile *tile, uint32_t slot) {
    uint32_t *slots = job->tiles->slots.data + tile->first_entry;
    for (uint32_t entry = tile->entry_count;
         entry-- > tile->first_copy && entry + RECENT_COPIES >= tile->entry_count;)
        if (slots[entry] == slot) return entry;
    slots[tile->entry_count] = slot;
    return tile->entry_count++;
}

SN_INLINE uint32_t entry_at(const tiling *job, sn_tile *tile, uint32_t end) {
    const sn_member *members = job->input->sweep->survey->members.data;
    if (sn_end_is_in_part(end))
        return job->tiles->entry_of.data[members[end].node] + members[end].number;
    if (end == SN_FIXED_END) return SN_FIXED_ENTRY | SN_SHARED_END;
    if (!(end & SN_SHARED_END)) return tile->first_border + (end - SN_BORDER_END);
    uint32_t slot = end & ~SN_SHARED_END;
    bool common = tile < job->tiles->list.data + SN_LEVELS;
    return (common ? SN_FIXED_ENTRY + 1 + members[slot].number : copy_of(job, tile, slot)) |
           SN_SHARED_END;
}

static void find_entries(const tiling *job, sn_tile *tile, sn_constraint *constraints,
                         uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        for (int side = 0; side < 2; side++)
            constraints[i].ends[side] = entry_at(job, tile, constraints[i].ends[side]);
}

static void bundle_joints(const tiling *job, uint32_t index) {
    const sn_sweep *sweep = job->input->sweep;
    sn_tile *tile = &job->tiles->list.data[index];
    if (!tile->joints.count) return;
    sn_constraint *joints = job->tiles->joints.data + tile->joints.first;
    sn_bundle *bundles = job->tiles->joint_bundles.data + tile->joints.first + index;
    find_entries(job, tile, joints, tile->joints.count);
    tile->joints.bundle_count =
        sn_cut_bundles(joints, tile->joints.count, sweep->kernels->lanes, false, bundles);
    bundles[0].line = 0;
    for (uint32_t i = 0, lines = 0; i < tile->joints.bundle_count; i++) {
        const sn_constraint *first = &joints[bundles[i].first];
        if (i == 0 || first->kind != first[-1].kind) lines = sn_joint_lines(sweep, first);
        bundles[i + 1].line = bundles[i].line + lines;
    }
}

static void bundle_contacts(const tiling *job, uint32_t index) {
    const sn_wide_kernels *kernels = job->input->sweep->kernels;
    sn_tiles *tiles = job->tiles;
    sn_tile *tile = &tiles->list.data[index];
    if (!tile->contacts.count) return;
    sn_constraint *input = tiles->spare.data + tile->contacts.first,
                  *sorted = tiles->contacts.data + tile->contacts.first;
    sn_bundle *bundles = tiles->contact_bundles.data + tile->contacts.first + index;
    uint32_t *used = tiles->used.data + tile->first_entry;
    find_entries(job, tile, input, tile->contacts.count);
    memset(used, 0, sizeof *used * tile->entry_count);
    bool shared = sn_tile_is_common(index) && job->workers > 1;
    sn_colour(input, tile->contacts.count, used,
              (sn_colour_order){true, shared ? tile->entry_count : 0}, sorted);
    sn_rank_overflow(sorted, tile->contacts.count, used, input,
                     tiles->destinations.data + tile->contacts.first);
    tile->contacts.bundle_count =
        sn_cut_bundles(sorted, tile->contacts.count, kernels->lanes, true, bundles);
    const sn_tick *tick = job->input->sweep->tick;
    size_t point_bytes = kernels->point_bytes + (tick->bounces ? kernels->rebound_bytes : 0),
           own_bytes = kernels->contact_bytes + (tick->controlled ? kernels->control_bytes : 0);
    bundles[0].line = 0;
    for (uint32_t i = 0; i < tile->contacts.bundle_count; i++) {
        uint32_t points = 0;
        for (uint32_t at = bundles[i].first; at < bundles[i + 1].first; at++)
            if (sn_points_in_grade(sorted[at].kind) > points)
                points = sn_points_in_grade(sorted[at].kind);
        bundles[i + 1].line =
            bundles[i].line + (uint32_t)sn_lines_for(own_bytes + points * point_bytes);
    }
}

/* The spare lanes of the last bundle of bodies repeat a body. */
static void close_entries(const tiling *job, sn_tile *tile) {
    uint32_t *slots = job->tiles->slots.data + tile->first_entry;
    tile->first_border =
        1 + whole_bundles(tile->entry_count - 1, job->input->sweep->kernels->lanes);
    for (; tile->entry_count < tile->first_border; tile->entry_count++)
        slots[tile->entry_count] = slots[tile->entry_count - 1];
}

static void bundle_tiles(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const tiling *job = context;
    for (uint32_t index = begin; index < end; index++) {
        sn_tile *tile = &job->tiles->list.data[index];
        bool common = sn_tile_is_common(index);
        tile->entry_count = tile->first_copy;
        if (common) {
            close_entries(job, tile);
            if (tile->bordered) tile->entry_count += job->input->borders->count;
        }
        if (!common || !job->input->kept) bundle_joints(job, index);
        bundle_contacts(job, index);
        if (!common) close_entries(job, tile);
    }
}

static void add_gear(const tiling *job, sn_tile *tile, uint32_t slot) {
    const sn_sweep *sweep = job->input->sweep;
    const sn_gear_data *gear = &sweep->model->gears.data[slot];
    uint32_t index = tile->gears.first + tile->gears.count++;
    job->tiles->gears.data[index] = slot;
    for (uint32_t at = 0; at < SN_GEAR_ENDS; at++) {
        uint32_t body = at < 2 * sn_gear_terms(gear)
                            ? sweep->model->joints.data[gear->joints[at / 2]].bodies[at % 2]
                            : SN_NONE;
        job->tiles->gear_ends.data[(size_t)index * SN_GEAR_ENDS + at] =
            entry_at(job, tile, sn_end_of(sweep->model, sweep->survey, body));
    }
}

static void deal_gears(const tiling *job) {
    const sn_plan *plan = job->input->sweep->plan;
    for (uint32_t t = 0, first = 0; t < SN_LEVELS && plan->gears.count; t++) {
        sn_tile *tile = &job->tiles->list.data[t];
        tile->gears.first = first;
        for (uint32_t i = 0; i < plan->mechanisms.count; i++) {
            if (job->input->islands->tile_of.data[i] != t) continue;
            sn_span gears = plan->mechanisms.data[i].gears;
            for (uint32_t g = 0; g < gears.count; g++)
                add_gear(job, tile, plan->gears.data[gears.first + g]);
        }
        first += tile->gears.count;
    }
}

bool sn_make_tiles(sn_tiles *tiles, const sn_tile_input *input, sn_team *team) {
    sn_memory *memory = &input->sweep->model->memory;
    size_t count = input->islands->tile_count, joints = input->parts->joints.count,
           contacts = tiles->contacts.count, gears = input->sweep->plan->gears.count;
    if (!SN_RESERVE(memory, tiles->list, count) ||
        !SN_RESERVE(memory, tiles->entry_of, input->sweep->survey->nodes.count) ||
        !SN_RESERVE(memory, tiles->joints, joints) || !SN_RESERVE(memory, tiles->spare, contacts) ||
        !SN_RESERVE(memory, tiles->joint_bundles, joints + count) ||
        !SN_RESERVE(memory, tiles->contact_bundles, contacts + count) ||
        !SN_RESERVE(memory, tiles->destinations, contacts) ||
        !SN_RESERVE(memory, tiles->gears, gears) ||
        !SN_RESERVE(memory, tiles->gear_ends, gears * SN_GEAR_ENDS))
        return false;
    tiles->list.count = (uint32_t)count;
    tiling job = {tiles, input, sn_team_size(team)};
    count_members(&job);
    size_t entries = place_tiles(&job);
    if (!SN_RESERVE(memory, tiles->slots, entries) ||
        !SN_RESERVE(memory, tiles->used, contacts ? entries : 0))
        return false;
    deal_out(&job);
    sn_team_for(count > SN_LEVELS ? team : NULL, tiles->list.count, 2, bundle_tiles, &job);
    deal_gears(&job);
    return true;
}

void sn_tiles_free(sn_tiles *tiles, sn_memory *memory) {
    sn_indices *indices[] = {&tiles->slots, &tiles->used,      &tiles->entry_of,
                             &tiles->gears, &tiles->gear_ends, &tiles->destinations};
    for (size_t i = 0; i < SN_COUNT(indices); i++) SN_FREE_ARRAY(memory, *indices[i]);
    sn_constraints *lists[] = {&tiles->joints, &tiles->contacts, &tiles->spare};
    for (size_t i = 0; i < SN_COUNT(lists); i++) SN_FREE_ARRAY(memory, *lists[i]);
    SN_FREE_ARRAY(memory, tiles->list);
    SN_FREE_ARRAY(memory, tiles->joint_bundles);
    SN_FREE_ARRAY(memory, tiles->contact_bundles);
}
