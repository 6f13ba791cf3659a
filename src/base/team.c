#include "base/team.h"

uint32_t sn_team_size(const sn_team *team) {
    (void)team;
    return 1;
}

void sn_team_for(sn_team *team, uint32_t count, uint32_t grain, sn_loop *loop, void *context) {
    (void)team;
    (void)grain;
    if (count) loop(context, 0, count, 0);
}
