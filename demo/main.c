/* Runs scenes and prints each figure beside its bound. */
#include "catalog.h"
#include "options.h"
#include "table.h"
#include "trial.h"

#include <stdio.h>

static void list_scenes(void) {
    const scene_def *def;
    for (size_t i = 0; (def = scene_by_index(i)); i++) {
        printf("%-16s %s\n%-16s variants:", def->name, def->summary, "");
        const scene_variant *variant;
        for (size_t k = 0; (variant = scene_variant_by_index(def, k)); k++)
            printf(" %s", variant->name);
        printf("\n");
    }
}

int main(int argc, char **argv) {
    demo_options options;
    if (!parse_options(argc, argv, &options)) return 2;
    if (options.help) print_usage();
    if (options.list) list_scenes();
    if (options.help || options.list) return 0;

    int misses = 0, count = 0;
    const scene_def *def;
    print_heading(&options);
    for (size_t i = 0; (def = scene_by_index(i)); i++) {
        if (!is_chosen(&options, def)) continue;
        misses += !(options.single ? print_single_runs(def, &options) : print_all_runs(def));
        count++;
    }
    printf("\n%d of %d scenes meet every bound.\n", count - misses, count);
    return misses != 0;
}
