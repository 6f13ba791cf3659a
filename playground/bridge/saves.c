/* A save is an ordinary saved world. One record in it says which scene it is and how that was set.
 */
#include <stdio.h>
#include <string.h>

#include "bridge.h"

typedef struct {
    char name[32];
    int64_t steps;
    double knobs[EXHIBIT_KNOBS];
} label;

#define LABEL_KIND 0x504c4159u
#define LABEL_WORDS (sizeof(label) / sizeof(uint64_t))

static parcel file, message;

static sn_record find_label(const sn_world *world) {
    sn_record record = {0};
    sn_world_records(world, LABEL_KIND, &record, 1);
    return record;
}

const parcel *save(void) {
    scene *s = &current.scene;
    release();
    label mark = {.steps = s->steps};
    snprintf(mark.name, sizeof mark.name, "%s", s->def->name);
    if (current.exhibit)
        memcpy(mark.knobs, ((exhibit_controls *)s->state)->knobs, sizeof mark.knobs);
    uint64_t words[LABEL_WORDS];
    memcpy(words, &mark, sizeof words);
    sn_record record = find_label(s->world);
    if (!record.id) record = sn_record_create(s->world, LABEL_KIND, LABEL_WORDS);
    sn_record_write(s->world, record, 0, words, LABEL_WORDS);

    size_t size = 0;
    file.size = 0;
    sn_world_save(s->world, NULL, 0, &size);
    sn_world_save(s->world, parcel_grow(&file, size), size, &size);
    return &file;
}

void *open_inbox(uint32_t size) {
    file.size = 0;
    return parcel_grow(&file, size);
}

/* Loads the file into a world of its own, so that a bad one leaves the open scene alone. Returns
 * the number of its scene, or -1 after failing `trial`. */
static int identify(scene *trial, label *mark) {
    if (!scene_open(trial, NULL, NULL) || sn_world_load(trial->world, file.data, file.size))
        return -1;
    size_t count = 0;
    const uint64_t *words =
        sn_record_words(trial->world, find_label(trial->world), LABEL_KIND, &count);
    if (words && count == LABEL_WORDS) {
        memcpy(mark, words, sizeof *mark);
        const scene_def *def;
        const exhibit *shown;
        for (int i = 0; (def = scene_numbered(i, &shown)); i++)
            if (strncmp(def->name, mark->name, sizeof mark->name) == 0 && mark->steps >= 0 &&
                mark->steps < INT32_MAX / 2)
                return i;
    }
    scene_fail(trial, "the world was not saved from a scene of this playground");
    return -1;
}

/* Building the scene again gives it the handles that the saved world uses. */
static void resume(int number, const label *mark) {
    scene *s = &current.scene;
    open_scene(number, s->variant.solver);
    for (int i = 0; i < EXHIBIT_KNOBS; i++) turn_knob(i, mark->knobs[i]);
    /* A measured scene has a script with state of its own, which only running brings back. */
    if (!current.exhibit)
        scene_advance(s, fmin((double)mark->steps / s->variant.rate, s->def->seconds));
    sn_world_load(s->world, file.data, file.size);
    sn_world_def def = {0};
    sn_world_get(s->world, &def, sizeof def);
    s->variant.solver = def.solver;
    s->steps = (int)mark->steps;
    s->time = s->steps / s->variant.rate;
    current.disturbed = true;
}

const parcel *load(void) {
    scene trial;
    label mark;
    int number = identify(&trial, &mark);
    if (number >= 0) resume(number, &mark);
    size_t length = strlen(trial.error);
    message.size = 0;
    memcpy(parcel_grow(&message, length), trial.error, length);
    scene_close(&trial);
    return &message;
}
