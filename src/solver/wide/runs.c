#include "solver/wide/runs.h"

static sn_reach reach_of(const sn_sweep *sweep, sn_list list, uint32_t bundle) {
    uint32_t lanes = sweep->kernels->lanes;
    if (list == SN_BODIES) return (sn_reach){1 + bundle * lanes, (bundle + 1) * lanes};
    const sn_bundled *bundled = list == SN_JOINTS ? &sweep->joints : &sweep->contacts;
    sn_reach reach = {SN_NONE, 0};
    for (uint32_t i = bundled->bundles[bundle].first; i < bundled->bundles[bundle + 1].first; i++) {
        for (int side = 0; side < 2; side++) {
            uint32_t entry = bundled->constraints[i].ends[side] & ~SN_SHARED_END;
            if (entry != SN_FIXED_ENTRY && entry < reach.lowest) reach.lowest = entry;
            if (entry > reach.highest) reach.highest = entry;
        }
    }
    return reach;
}

bool sn_find_runs(sn_runs *runs, const sn_sweep *sweep, sn_list list) {
    const sn_bundled *bundled = list == SN_JOINTS ? &sweep->joints : &sweep->contacts;
    sn_constraint last = {0};
    uint32_t count = 0;
    for (uint32_t bundle = 0; bundle < sweep->counts[list]; bundle++) {
        sn_constraint first = last;
        if (list != SN_BODIES) first = bundled->constraints[bundled->bundles[bundle].first];
        if (count == 0 || first.colour != last.colour ||
            (first.kind != last.kind && first.colour < SN_COLOURS)) {
            if (!SN_RESERVE(&sweep->model->memory, runs->list, count + 1)) return false;
            runs->list.data[count++] = (sn_run){bundle, bundle, first.colour};
        }
        runs->list.data[count - 1].end++;
        last = first;
    }
    runs->list.count = count;
    runs->reaches.count = 0;
    return true;
}

bool sn_find_reaches(sn_runs *runs, const sn_sweep *sweep, sn_list list) {
    if (runs->reaches.count == sweep->counts[list]) return true;
    if (!SN_RESERVE(&sweep->model->memory, runs->reaches, sweep->counts[list])) return false;
    sn_reach *reaches = runs->reaches.data;
    for (uint32_t r = 0; r < runs->list.count; r++) {
        sn_run run = runs->list.data[r];
        for (uint32_t i = run.begin; i < run.end; i++) {
            reaches[i] = reach_of(sweep, list, i);
            if (i > run.begin && reaches[i - 1].highest > reaches[i].highest)
                reaches[i].highest = reaches[i - 1].highest;
        }
        for (uint32_t i = run.end - 1; i > run.begin; i--)
            if (reaches[i].lowest < reaches[i - 1].lowest)
                reaches[i - 1].lowest = reaches[i].lowest;
    }
    runs->reaches.count = sweep->counts[list];
    return true;
}

void sn_runs_free(sn_runs *runs, sn_memory *memory) {
    SN_FREE_ARRAY(memory, runs->list);
    SN_FREE_ARRAY(memory, runs->reaches);
}
