/* A loop is cut into chunks, and each worker has a share of them: the same part of the range every
 * time, so that the items stay in its cache. When its own share is gone it takes from the others'.
 * The leader waits only for chunks that someone has claimed, so it can finish alone. */
#include "base/team.h"

#include <string.h>

#include "base/atomic.h"
#include "base/float_mode.h"
#include "base/thread.h"

enum { CHUNKS_PER_SHARE = 8, COUNT_BITS = 16, COUNT_MASK = (1 << COUNT_BITS) - 1 };

/* A tally is a loop's number above COUNT_BITS of a count. Numbers only rise, so a tally left from
 * an earlier loop counts as zero, and the leader never has to write to the others' cache lines. */
typedef struct {
    sn_atomic claimed;  /* a tally of chunks */
    sn_atomic finished; /* chunks, in all loops so far */
    char rest_of_line[2 * SN_ALIGNMENT - 2 * sizeof(sn_atomic)];
} share;

/* What the leader shows the others. Only the holder of an unfinished chunk may read past `open`. */
typedef struct {
    sn_atomic posted; /* a tally of the present loop's chunks */
    sn_atomic open;   /* 1 while the leader may post loops */
    sn_loop *loop;
    void *context;
    uint32_t count;
} notice;

struct sn_team {
    union {
        notice notice;
        char line[2 * SN_ALIGNMENT];
    };
    share shares[SN_MAX_THREADS];

    sn_team_def def;
    uint32_t size;
    sn_crew *crew; /* NULL with a hook or one worker */
    void (*lead)(void *context);
    void *lead_context;
    sn_atomic arrivals; /* of the hook's tasks */
    char gap[2 * SN_ALIGNMENT];

    /* The leader's own. */
    uint64_t loops, chunks;
    bool roused;
};

/* Claims the next of a share's `size` chunks in loop `number`, or gives SN_NONE. */
static uint32_t claim(share *from, uint64_t number, uint32_t size) {
    for (;;) {
        uint64_t tally = sn_atomic_load(&from->claimed);
        uint32_t taken = tally >> COUNT_BITS == number ? (uint32_t)(tally & COUNT_MASK) : 0;
        if (tally >> COUNT_BITS > number || taken == size) return SN_NONE;
        if (sn_atomic_replace(&from->claimed, tally, number << COUNT_BITS | (taken + 1)))
            return taken;
    }
}

static void work_through_share(sn_team *team, uint64_t posted, uint32_t owner, uint32_t worker) {
    uint32_t chunks = (uint32_t)(posted & COUNT_MASK), size = team->size;
    uint32_t first = (chunks * owner + size - 1) / size;
    uint32_t count = (chunks * (owner + 1) + size - 1) / size - first, done = 0;
    share *from = &team->shares[owner];
    for (uint32_t i; (i = claim(from, posted >> COUNT_BITS, count)) != SN_NONE; done++) {
        uint64_t items = team->notice.count;
        team->notice.loop(team->notice.context, (uint32_t)(items * (first + i) / chunks),
                          (uint32_t)(items * (first + i + 1) / chunks), worker);
    }
    if (done) sn_atomic_add(&from->finished, done);
}

static void work(sn_team *team, uint64_t posted, uint32_t worker) {
    for (uint32_t owner = worker; owner < team->size; owner++)
        work_through_share(team, posted, owner, worker);
    for (uint32_t owner = 0; owner < worker; owner++)
        work_through_share(team, posted, owner, worker);
}

static void help(void *argument, uint32_t worker) {
    sn_team *team = argument;
    sn_float_mode host;
    sn_float_mode_enter(&host);
    uint64_t served = 0;
    for (uint32_t turns = 0; sn_atomic_load(&team->notice.open);) {
        uint64_t posted = sn_atomic_load(&team->notice.posted);
        if (posted == served) {
            sn_back_off(&turns);
        } else {
            work(team, posted, worker);
            served = posted;
            turns = 0;
        }
    }
    sn_float_mode_leave(&host);
}

static void lead_and_close(sn_team *team) {
    sn_float_mode host;
    sn_float_mode_enter(&host);
    team->lead(team->lead_context);
    sn_float_mode_leave(&host);
    sn_atomic_store(&team->notice.open, 0);
}

/* The first task to arrive leads, so the others never wait for one that has not started. */
static void hook_task(void *argument, uint32_t index) {
    (void)index;
    sn_team *team = argument;
    uint64_t arrival = sn_atomic_add(&team->arrivals, 1);
    if (arrival == 0) {
        lead_and_close(team);
    } else if (arrival < team->size) {
        help(team, (uint32_t)arrival);
    }
}

void sn_team_run(sn_team *team, void (*lead)(void *context), void *context) {
    if (!team) {
        lead(context);
        return;
    }
    team->lead = lead;
    team->lead_context = context;
    team->roused = false;
    sn_atomic_store(&team->arrivals, 0);
    sn_atomic_store(&team->notice.open, 1);
    if (team->def.run_tasks && team->def.count > 1)
        team->def.run_tasks(team->def.context, hook_task, team, team->def.count);
    if (sn_atomic_load(&team->arrivals) == 0) lead_and_close(team);
}

static uint64_t finished_chunks(sn_team *team) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < team->size; i++) sum += sn_atomic_load(&team->shares[i].finished);
    return sum;
}

void sn_team_for(sn_team *team, uint32_t count, uint32_t grain, sn_loop *loop, void *context) {
    uint32_t size = sn_team_size(team), chunks = size > 1 ? count / (grain ? grain : 1) : 1;
    if (chunks < 2) {
        if (count) loop(context, 0, count, 0);
        return;
    }
    if (chunks > size * CHUNKS_PER_SHARE) chunks = size * CHUNKS_PER_SHARE;
    if (chunks > size) chunks -= chunks % size;

    team->notice.loop = loop;
    team->notice.context = context;
    team->notice.count = count;
    team->chunks += chunks;
    uint64_t posted = ++team->loops << COUNT_BITS | chunks;
    sn_atomic_store(&team->notice.posted, posted);
    /* The pool sleeps through steps that have no loop worth sharing. */
    if (team->crew && !team->roused) sn_crew_rouse(team->crew);
    team->roused = true;

    work(team, posted, 0);
    for (uint32_t turns = 0; finished_chunks(team) != team->chunks;) sn_back_off(&turns);
}

uint32_t sn_team_size(const sn_team *team) { return team ? team->size : 1; }

sn_team *sn_team_create(sn_memory *memory, sn_team_def def, uint32_t cores) {
    sn_team *team = sn_allocate(memory, sizeof *team);
    if (!team) return NULL;
    memset(team, 0, sizeof *team);
    team->def = def;
    team->size = def.count < cores ? def.count : cores;
    if (team->size < 2 || def.run_tasks) return team;
    team->crew = sn_crew_create(memory, team->size - 1, help, team);
    if (team->crew) return team;
    sn_release(memory, team, sizeof *team);
    return NULL;
}

void sn_team_destroy(sn_team *team, sn_memory *memory) {
    if (!team) return;
    sn_crew_destroy(team->crew, memory);
    sn_release(memory, team, sizeof *team);
}
