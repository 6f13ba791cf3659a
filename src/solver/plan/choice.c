#include "solver/plan/choice.h"

#include "base/sort.h"
#include "model/spindle.h"
#include "solver/plan/easing.h"
#include "solver/plan/policy.h"
#include "solver/plan/traits.h"

/* As sn_treatment.most: every node goes direct, or none does. */
#define EVERY_NODE (-1.0f)
#define NO_NODE INFINITY

typedef struct {
    sn_choice *choice;
    sn_survey *survey;
    const sn_plan *plan;
    const sn_model *model;
} choosing;

#define EACH_NODE(i, job, first)                                                                   \
    for (uint32_t i = (first); (i) != SN_NONE; (i) = (job)->survey->nodes.data[i].next)

static float multiple_of(uint32_t level) { return (float)sn_level_multiple(level); }

/* The least level that meets a demand, or `finest`. */
static uint32_t level_for(float demand, uint32_t finest) {
    uint32_t level = 0;
    while (level < finest && multiple_of(level) < demand) level++;
    return level;
}

/* A demand counts for more as long as that only keeps what the node had. */
static float demand_of(const sn_node *node, uint32_t which) {
    float demand = node->demands[which];
    if (which == SN_ROUTINE) demand = sn_max(demand, node->demands[SN_URGENT]);
    float raised = demand * SN_HYSTERESIS;
    if (which != SN_TURNING && node->history.treatment & SN_WAS_CHOSEN) return raised;
    return sn_max(demand, sn_min(raised, multiple_of(node->history.treatment & SN_LAST_LEVEL)));
}

static float demand_in(const sn_request *request, const sn_node *node, uint32_t which) {
    return demand_of(node, which) / (which == SN_URGENT ? request->patience : 1);
}

static bool is_exacting(const choosing *job, uint32_t node) {
    const sn_mechanism *mechanism = sn_node_mechanism(job->plan, node);
    return mechanism && (mechanism->exacting || sn_bits_has(&job->choice->few, node));
}

/* The direct path would take up the give of such a mechanism's motors at once, which would show. */
static bool is_still_and_wide(const choosing *job, const sn_mechanism *mechanism) {
    const sn_model *model = job->model;
    uint32_t first = job->plan->joints.data[mechanism->joints.first];
    return model->joints.data[first].path == SN_SOLVER_WIDE &&
           sn_is_still(job->plan, model, mechanism);
}

/* `keys` end in the indices of posed mechanisms that are alike. */
static bool are_few(const choosing *job, const uint64_t *keys, uint32_t count, float funds) {
    float sum = 0, largest = 0;
    for (uint32_t k = 0; k < count; k++) {
        uint32_t i = (uint32_t)keys[k];
        bool chosen = job->survey->nodes.data[i].history.treatment & SN_WAS_CHOSEN;
        float work = job->plan->mechanisms.data[i].direct_work / (chosen ? SN_HYSTERESIS : 1);
        sum += work;
        largest = sn_max(work, largest);
    }
    return sum - largest <= SN_POSED_SHARE * funds;
}

/* A few posed mechanisms of one make would leave most of the wide path's lanes empty, and at the
 * level that they need would cost nearly as much there. So they are treated as exacting. Those with
 * as many joints count as one make. */
static void find_few_posed(const choosing *job, float funds) {
    const sn_mechanisms *mechanisms = &job->plan->mechanisms;
    uint64_t *keys = job->choice->keys.data;
    uint32_t count = 0;
    sn_bits_clear(&job->choice->few);
    for (uint32_t i = 0; i < mechanisms->count; i++)
        if (mechanisms->data[i].posed && !job->survey->nodes.data[i].direct)
            keys[count++] = (uint64_t)mechanisms->data[i].joints.count << 32 | i;
    sn_sort_keys(keys, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end] >> 32 == keys[first] >> 32) end++;
        if (!are_few(job, keys + first, end - first, funds)) continue;
        for (uint32_t k = first; k < end; k++)
            if (!is_still_and_wide(job, &mechanisms->data[(uint32_t)keys[k]]))
                sn_bits_add(&job->choice->few, (uint32_t)keys[k]);
    }
}

static bool is_bulky_body(const choosing *job, uint32_t node) {
    const sn_body_data *body = &job->model->bodies.data[job->survey->nodes.data[node].body];
    return !sn_node_mechanism(job->plan, node) &&
           sn_body_girth(body) >= SN_BULKY_TOLERANCES * job->model->settings.tolerance;
}

/* In a crash the rows change in every round, which makes the direct path several times dearer than
 * it is counted. Finer substeps for the whole pile then leave less overlap than exact parts do. */
static bool is_crash(const sn_request *request) {
    return request->pile && request->may_break && request->rebounds;
}

static bool can_go_direct(const choosing *job, const sn_request *request, uint32_t node) {
    if (is_crash(request) && !is_exacting(job, node)) return false;
    return sn_direct_work(job->survey, job->plan, node) < INFINITY;
}

/* A loose body may go direct while its island stays wide only if its demand stands out from the
 * level's. Otherwise it would be a hard spot in a soft pile, and draw load to its neighbours, which
 * would then take its place. Each such change lifts the pile by the sag, and pumps it. Returns a
 * bit for each level that it rules out. */
static uint32_t levels_too_near(float demand) {
    uint32_t levels = 0;
    for (uint32_t level = 0; level <= SN_FINEST_WIDE_LEVEL; level++)
        if (multiple_of(level) < demand && demand < SN_OUTLIER_DEMAND * multiple_of(level))
            levels |= 1u << level;
    return levels;
}

static bool goes_direct(const choosing *job, const sn_request *request, uint32_t index) {
    sn_treatment treatment = request->given;
    const sn_node *node = &job->survey->nodes.data[index];
    if (node->direct || treatment.most == NO_NODE) return false;
    if (treatment.most == EVERY_NODE) return true;
    return can_go_direct(job, request, index) &&
           (demand_in(request, node, treatment.demand) > treatment.most || is_exacting(job, index));
}

/* A loose body in a pile that is struck, or driven along, passes its load to the bodies behind it
 * before they have asked for anything, unless it rests on something fixed. Returns the demand that
 * this makes on the pile's usual body, over the body's own. */
static float share_passed_on(const choosing *job, const sn_request *request, uint32_t index) {
    const sn_node *node = &job->survey->nodes.data[index];
    bool grounded = node->contact_ends > node->contacts;
    if (!request->pile || grounded || sn_node_mechanism(job->plan, index)) return 0;
    bool driven = v3_length(job->model->bodies.data[node->body].velocity) > SN_DRIVEN_SPEED;
    return node->rebounds || driven ? sqrtf(node->mass) * request->lightness : 0;
}

/* What an island's nodes demand, and what it would add to a substep's work to solve them directly.
 */
typedef struct {
    float most, turning;
    uint32_t least_level;  /* for the nodes that cannot go direct */
    uint32_t border_level; /* see share_passed_on */
    uint32_t barred;       /* see levels_too_near */
    /* For those that each level would not satisfy. */
    float beyond[SN_FINEST_WIDE_LEVEL + 1];
    uint8_t floors[SN_FINEST_WIDE_LEVEL + 1]; /* the least level that easing allows the others */
    float every; /* for all of them; infinite if they could not be one block */
    float contacts;
    bool alike; /* it has only bulky loose bodies, of like masses */
    bool was_chosen, exacting, rebounds;
} appraisal;

static appraisal appraise(const choosing *job, const sn_request *request, uint32_t which) {
    appraisal sum = {.every = -request->taken_in, .rebounds = request->rebounds};
    uint32_t contact_ends = 0, moving_ends = 0;
    float lightest = INFINITY, heaviest = 0, passed_on = 0;
    EACH_NODE (i, job, request->first) {
        const sn_node *node = &job->survey->nodes.data[i];
        sum.turning = sn_max(demand_of(node, SN_TURNING), sum.turning);
        lightest = sn_min(lightest > 0 && is_bulky_body(job, i) ? node->mass : 0, lightest);
        heaviest = sn_max(node->mass, heaviest);
        contact_ends += node->contact_ends;
        moving_ends += 2 * node->contacts - node->contact_ends;
        if (node->direct) continue;
        float demand = demand_in(request, node, which);
        float added =
            sn_direct_work(job->survey, job->plan, i) - sn_wide_work(job->survey, job->plan, i);
        bool exacting = is_exacting(job, i), alone = can_go_direct(job, request, i);
        sum.most = sn_max(demand, sum.most);
        sum.every += added;
        sum.exacting |= exacting;
        sum.was_chosen |= (node->history.treatment & SN_WAS_CHOSEN) != 0;
        uint32_t level = level_for(exacting ? INFINITY : demand, SN_FINEST_WIDE_LEVEL + 1);
        for (uint32_t wide = alone ? level : 0; wide <= SN_FINEST_WIDE_LEVEL; wide++)
            if (which == SN_ROUTINE && node->least_level > sum.floors[wide])
                sum.floors[wide] = node->least_level;
        if (!sn_node_mechanism(job->plan, i) && demand > 1) sum.barred |= levels_too_near(demand);
        if (demand > 1) passed_on = sn_max(demand * share_passed_on(job, request, i), passed_on);
        if (alone) {
            while (level-- > 0) sum.beyond[level] += added;
        } else if (level > sum.least_level) {
            sum.least_level = level > SN_FINEST_WIDE_LEVEL ? SN_FINEST_WIDE_LEVEL : level;
        }
    }
    sum.border_level = level_for(passed_on, SN_FINEST_WIDE_LEVEL);
    if (sum.border_level > sum.least_level) sum.least_level = sum.border_level;
    sum.alike = heaviest <= SN_LIKE_MASS_RATIO * lightest;
    sum.contacts = 0.5f * (float)contact_ends;
    float inner = 0.5f * (float)moving_ends;
    sum.every += SN_FILL_WORK * inner * inner;
    if (inner > SN_MOST_BLOCK_CONTACTS || (is_crash(request) && !request->crushed))
        sum.every = INFINITY;
    return sum;
}

/* `added` is the work of the nodes that it takes to the direct path. A pile in which something may
 * break pays for being solved twice, but not if that could deny it the only cure for a crush. */
static sn_treatment priced(const sn_request *request, uint32_t level, uint32_t which, float most,
                           float added) {
    if (request->pile && most != EVERY_NODE) added *= SN_BORDERED_PENALTY;
    float charge = multiple_of(level) * (request->work + added) - request->work;
    if (added > 0) charge = sn_max(charge - SN_FREE_DIRECT_WORK, 0);
    if (request->pile && request->may_break && !(request->crushed && most == EVERY_NODE))
        charge *= 2;
    return (sn_treatment){(uint8_t)level, (uint8_t)level, (uint8_t)which, most, charge};
}

/* The cheapest way to meet the demands: some level, with the nodes that it does not satisfy solved
 * directly, or the whole island solved directly. Only the last cures a rebound. */
static sn_treatment cheapest(const sn_request *request, const appraisal *sum, uint32_t which) {
    uint32_t turning = level_for(sum->turning, SN_LEVELS - 1);
    float favour = sum->was_chosen ? 1 / SN_HYSTERESIS : 1, least = INFINITY;
    sn_treatment best = request->given;
    for (uint32_t wide = sum->least_level; wide <= SN_FINEST_WIDE_LEVEL; wide++) {
        uint32_t level = wide > turning ? wide : turning;
        float added = sum->beyond[wide];
        if (sum->barred >> wide & 1 && wide < SN_FINEST_WIDE_LEVEL) continue;
        float cost = multiple_of(level) * (request->work + favour * SN_BORDERED_PENALTY * added);
        if (cost >= least) continue;
        least = cost;
        best = priced(request, level > sum->floors[wide] ? level : sum->floors[wide], which,
                      added > 0 ? multiple_of(wide) : NO_NODE, added);
        best.aim = (uint8_t)level;
    }
    float whole = favour * multiple_of(turning) * (request->work + sum->every);
    float free = sn_min(sum->contacts, SN_FREE_CONTACTS);
    if (sum->alike) free = sum->rebounds ? sn_min(free, SN_FREE_LIKE_CONTACTS) : 0;
    float granted = (SN_DIRECT_CONTACT_WORK + SN_FILL_WORK * free) * free;
    float worth = sn_min(SN_DIRECT_WORTH * least, least + SN_MOST_DIRECT_PREMIUM);
    /* No level meets such a crash's demand, so the cost of one is no measure. */
    if (is_crash(request) && request->crushed && whole < INFINITY) worth = whole;
    if ((sum->most > 1 || sum->exacting || sum->rebounds) && whole <= granted + worth)
        return priced(request, turning, which, EVERY_NODE, sum->every);
    return best;
}

/* The best that `allowed` buys when the wanted treatment costs more: the same direct nodes at a
 * lower level, or else the highest level that is of use without them. */
static sn_treatment fall_back(const sn_request *request, const appraisal *sum, float allowed) {
    sn_treatment wanted = request->wanted;
    if (wanted.most < NO_NODE) {
        float added = wanted.most == EVERY_NODE
                          ? sum->every
                          : sum->beyond[level_for(wanted.most, SN_FINEST_WIDE_LEVEL)];
        for (uint32_t level = wanted.level; level-- > request->given.level;) {
            if (request->pile && wanted.most != EVERY_NODE &&
                (sum->barred >> level & 1 || level < sum->border_level))
                continue;
            sn_treatment lower = priced(request, level, wanted.demand, wanted.most, added);
            if (lower.charge <= allowed) return lower;
        }
    }
    if (request->given.most < NO_NODE) return request->given;
    uint32_t level = level_for(sum->most, SN_FINEST_WIDE_LEVEL),
             turning = level_for(sum->turning, SN_LEVELS - 1);
    for (level = level > turning ? level : turning; level > request->given.level; level--) {
        sn_treatment plain = priced(request, level, wanted.demand, NO_NODE, 0);
        if (plain.charge <= allowed) return plain;
    }
    return request->given;
}

/* Sorts first the islands whose error, which is the square of their demand, is largest for the
 * price. Those that had a treatment are favoured, so that two do not take turns. */
static uint64_t key_of(const choosing *job, uint32_t index, const appraisal *sum) {
    const sn_request *request = &job->choice->requests.data[index];
    float demand = sum->exacting ? SN_MOST_DEMAND : sn_max(sum->most, sum->turning);
    if (sum->rebounds) demand = sn_max(demand, 1);
    if (job->survey->nodes.data[request->first].history.treatment & (SN_LAST_LEVEL | SN_WAS_CHOSEN))
        demand *= SN_HYSTERESIS;
    float price = sn_max(request->wanted.charge - request->given.charge, 0) / (demand * demand);
    uint32_t bits;
    memcpy(&bits, &price, sizeof bits);
    return (uint64_t)bits << 32 | index;
}

/* Adds to an island's treatment what `funds` can. Returns what that took. */
static float grant(const choosing *job, sn_request *request, float funds) {
    float paid = request->given.charge;
    if (request->wanted.charge <= paid + funds) {
        request->given = request->wanted;
    } else {
        appraisal sum = appraise(job, request, request->wanted.demand);
        request->given = fall_back(request, &sum, paid + funds);
    }
    return request->given.charge - paid;
}

/* Meets one kind of demand as far as `funds` go, and returns what it spent. If they are short,
 * those that only want substeps first get a like share of them, since the first ones do the most
 * good. */
static float share_out(const choosing *job, uint32_t which, float funds) {
    sn_choice *choice = job->choice;
    float asked = 0, spent = 0;
    choice->keys.count = choice->over_budget = 0;
    for (uint32_t i = 0; i < choice->requests.count; i++) {
        sn_request *request = &choice->requests.data[i];
        appraisal sum = appraise(job, request, which);
        request->wanted = cheapest(request, &sum, which);
        if (request->wanted.charge <= request->given.charge) {
            request->given = request->wanted;
            continue;
        }
        asked += request->wanted.charge - request->given.charge;
        choice->keys.data[choice->keys.count++] = key_of(job, i, &sum);
    }
    sn_sort_keys(choice->keys.data, choice->keys.count);
    for (uint32_t i = 0; i < choice->keys.count && asked > funds; i++) {
        sn_request *request = &choice->requests.data[(uint32_t)choice->keys.data[i]];
        if (request->wanted.most == NO_NODE)
            spent += grant(job, request,
                           (request->wanted.charge - request->given.charge) * (funds / asked));
    }
    for (uint32_t i = 0; i < choice->keys.count; i++) {
        sn_request *request = &choice->requests.data[(uint32_t)choice->keys.data[i]];
        spent += grant(job, request, funds - spent);
        choice->over_budget += request->given.charge < request->wanted.charge;
    }
    return spent;
}

/* A direct node takes the loose bodies round it into its block, and a finer level then multiplies
 * their direct work too. */
static void count_work(const choosing *job, sn_request *request) {
    const sn_survey *survey = job->survey;
    float allowance = 0, neighbours = 0; /* in contacts */
    float nodes = 0;
    request->pile = sn_is_in_pile(survey, request->first);
    EACH_NODE (i, job, request->first) {
        const sn_node *node = &survey->nodes.data[i];
        request->lightness += 1 / sqrtf(node->mass);
        nodes++;
        request->may_break |=
            i < job->plan->mechanisms.count && job->plan->mechanisms.data[i].may_break;
        if (node->direct) {
            request->work += sn_direct_work(survey, job->plan, i);
            allowance += SN_CONTACT_ALLOWANCE;
            continue;
        }
        request->rebounds |= node->rebounds;
        request->crushed |= demand_of(node, SN_URGENT) > multiple_of(SN_FINEST_WIDE_LEVEL);
        request->work += sn_wide_work(survey, job->plan, i);
        if (!sn_node_mechanism(job->plan, i)) neighbours += 0.5f * (float)node->contact_ends;
    }
    request->lightness /= nodes;
    request->taken_in =
        (SN_DIRECT_CONTACT_WORK - SN_WIDE_CONTACT_WORK) * sn_min(allowance, neighbours);
    request->work += request->taken_in;
}

static void list_requests(const choosing *job, float funds) {
    sn_choice *choice = job->choice;
    const sn_survey *survey = job->survey;
    choice->requests.count = 0;
    for (uint32_t island = 0; island < survey->islands.count; island++) {
        sn_request request = {.first = survey->islands.data[island], .given.most = NO_NODE};
        bool asks = false;
        EACH_NODE (i, job, request.first) {
            const sn_node *node = &survey->nodes.data[i];
            asks |=
                node->demands[SN_ROUTINE] + node->demands[SN_URGENT] + node->demands[SN_TURNING] >
                    0 ||
                node->least_level > 0 || (!node->direct && (node->rebounds || is_exacting(job, i)));
        }
        if (!asks) continue;
        count_work(job, &request);
        request.patience = 1 + SN_PATIENCE * request.work / sn_max(funds, request.work);
        choice->requests.data[choice->requests.count++] = request;
    }
}

bool sn_choose_treatments(sn_choice *choice, sn_survey *survey, const sn_plan *plan,
                          sn_model *model) {
    if (!SN_RESERVE(&model->memory, choice->requests, survey->islands.count) ||
        !SN_RESERVE(&model->memory, choice->keys, survey->nodes.count) ||
        !sn_bits_cover(&model->memory, &choice->few, plan->mechanisms.count))
        return false;
    float funds = model->settings.budget / (float)model->settings.substeps;
    choosing job = {choice, survey, plan, model};
    find_few_posed(&job, funds);
    list_requests(&job, funds);
    float spent = share_out(&job, SN_URGENT, funds);
    share_out(&job, SN_ROUTINE, sn_min(SN_ROUTINE_SHARE * funds, funds - spent));
    for (uint32_t r = 0; r < choice->requests.count; r++) {
        const sn_request *request = &choice->requests.data[r];
        EACH_NODE (i, &job, request->first) {
            sn_node *node = &survey->nodes.data[i];
            node->level = request->given.level;
            node->chosen = goes_direct(&job, request, i);
            node->direct |= node->chosen;
            node->aim = request->given.aim;
            sn_ease_node(node);
        }
    }
    return true;
}

void sn_choice_free(sn_choice *choice, sn_memory *memory) {
    SN_FREE_ARRAY(memory, choice->requests);
    SN_FREE_ARRAY(memory, choice->keys);
    SN_FREE_ARRAY(memory, choice->few);
}
