#include "solver/wide/islands.h"

#include "base/sets.h"

/* A contact's memory, roughly. */
enum { CONTACT_LINES = 6 };

/* Less than this is not worth another thread. */
enum { LEAST_SHARE = SN_TILE_LINES / 6 };

/* An island of this weight goes to the common tile whatever else there is. */
#define COMMON_WEIGHT ((uint64_t)1 << 38)

static bool is_taken_in(const sn_island_input *input, uint32_t part) {
    const sn_parts *parts = input->parts;
    return part >= parts->mechanisms &&
           input->block_of[parts->bodies.data[parts->list.data[part].bodies.first]] != SN_NONE;
}

/* Leaves each part's parent at its root, and the island's totals there. */
static void find_islands(sn_islands *islands, const sn_island_input *input) {
    const sn_parts *parts = input->parts;
    uint32_t *parents = islands->parents.data;
    for (uint32_t i = 0; i < parts->list.count; i++) {
        parents[i] = i;
        islands->roots.data[i] = (sn_island){
            .lines = parts->list.data[i].lines | (parts->list.data[i].geared ? COMMON_WEIGHT : 0),
            .parts = 1};
    }
    for (uint32_t i = 0; i < input->contacts->count; i++) {
        const sn_constraint *contact = &input->contacts->data[i];
        uint32_t part = sn_part_under(parts, contact);
        if (part == SN_NONE) continue;
        uint32_t other = contact->ends[sn_end_is_in_part(contact->ends[0])];
        islands->roots.data[part].contacts++;
        if (sn_end_is_in_part(other)) {
            other = parts->homes.data[other].part;
            if (parents[part] != parents[other]) sn_join_sets(parents, part, other);
        } else if (!(other & SN_SHARED_END)) {
            islands->roots.data[part].lines |= COMMON_WEIGHT;
        }
    }
    /* A parent is never above its child. */
    for (uint32_t i = 0; i < parts->list.count; i++) {
        uint32_t root = parents[i] = parents[parents[i]];
        islands->roots.data[i].lines += (uint64_t)islands->roots.data[i].contacts * CONTACT_LINES;
        if (root == i) continue;
        islands->roots.data[root].lines += islands->roots.data[i].lines;
        islands->roots.data[root].parts++;
    }
}

/* A crowd of like mechanisms fills its bundles best in whole multiples of the lanes, so a tile may
 * end a little early or late for that. */
static void fill_tiles(sn_islands *islands, const sn_island_input *input, uint64_t total) {
    uint64_t largest = total / (input->workers + 1), small = 0;
    if (largest > 3 * (uint64_t)SN_TILE_LINES) largest = 3 * (uint64_t)SN_TILE_LINES;
    uint32_t count = input->parts->list.count;
    for (uint32_t i = 0; i < count; i++)
        if (islands->parents.data[i] == i && islands->roots.data[i].lines <= largest)
            small += islands->roots.data[i].lines;
    if (small < LEAST_SHARE) largest = 0;
    uint64_t rounds = small / ((uint64_t)input->workers * SN_TILE_LINES) + 1;
    uint64_t target = small / (rounds * input->workers), lines = 0;
    if (target < LEAST_SHARE) target = LEAST_SHARE;

    for (uint32_t i = 0, parts = 0; i < count; i++) {
        if (islands->parents.data[i] != i) continue;
        islands->roots.data[i].tile = SN_COMMON_TILE;
        if (islands->roots.data[i].lines > largest) continue;
        bool full = parts % input->lanes == 0 ? 4 * lines >= 3 * target : 2 * lines >= 3 * target;
        if (full || islands->tile_count == 1) {
            islands->tile_count++;
            lines = parts = 0;
        }
        islands->roots.data[i].tile = islands->tile_count - 1;
        lines += islands->roots.data[i].lines;
        parts += islands->roots.data[i].parts;
    }
}

bool sn_pack_islands(sn_islands *islands, sn_memory *memory, const sn_island_input *input) {
    const sn_parts *parts = input->parts;
    uint32_t count = parts->list.count;
    if (!SN_RESERVE(memory, islands->tile_of, count) ||
        !SN_RESERVE(memory, islands->parents, count) || !SN_RESERVE(memory, islands->roots, count))
        return false;
    uint64_t total = (uint64_t)input->contacts->count * CONTACT_LINES;
    for (uint32_t i = 0; i < count; i++) total += parts->list.data[i].lines;
    bool split = count > 1 && total > (input->workers > 1 ? 2 * LEAST_SHARE : 2 * SN_TILE_LINES);
    islands->tile_count = 1;
    if (split) {
        find_islands(islands, input);
        fill_tiles(islands, input, total);
    }
    islands->same_common_joints = !input->new_parts;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t tile = split ? islands->roots.data[islands->parents.data[i]].tile : SN_COMMON_TILE;
        if (i < parts->mechanisms && islands->same_common_joints)
            islands->same_common_joints =
                (tile == SN_COMMON_TILE) == (islands->tile_of.data[i] == SN_COMMON_TILE);
        islands->tile_of.data[i] = is_taken_in(input, i) ? SN_NONE : tile;
    }
    return true;
}

void sn_islands_free(sn_islands *islands, sn_memory *memory) {
    SN_FREE_ARRAY(memory, islands->tile_of);
    SN_FREE_ARRAY(memory, islands->parents);
    SN_FREE_ARRAY(memory, islands->roots);
}
