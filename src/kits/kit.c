#include "kit.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "parts.h"

/* Windows' fesetenv may leave the SSE control register alone, so there it is set directly too. */
#if defined(_WIN32) && (defined(__SSE2__) || defined(_M_X64) || defined(_M_IX86))
#include <xmmintrin.h>

static unsigned read_sse_mode(void) { return _mm_getcsr(); }
static void write_sse_mode(unsigned mode) { _mm_setcsr(mode); }
#else
static unsigned read_sse_mode(void) { return 0; }
static void write_sse_mode(unsigned mode) { (void)mode; }
#endif

static void enter_default_mode(sn_kit_mode *host) {
    const unsigned nearest_with_traps_masked = 0x1f80;
    host->sse = read_sse_mode();
    fegetenv(&host->environment);
    fesetenv(FE_DFL_ENV);
    write_sse_mode(nearest_with_traps_masked);
}

static void restore_mode(const sn_kit_mode *host) {
    fesetenv(&host->environment);
    write_sse_mode(host->sse);
}

bool sn_kit_begin(sn_kit_call *call, const char *function, const sn_world *world,
                  sn_world *changing) {
    sn_kit_begin_alone(call);
    call->function = function;
    call->world = world;
    call->changing = changing;
    if (!world) call->status = SN_INVALID_ARGUMENT;
    return world != NULL;
}

void sn_kit_begin_alone(sn_kit_call *call) {
    *call = (sn_kit_call){.function = ""};
    enter_default_mode(&call->host);
}

sn_status sn_kit_end(sn_kit_call *call) {
    restore_mode(&call->host);
    return call->status;
}

bool sn_kit_fail(sn_kit_call *call, sn_status status, const char *format, ...) {
    char message[256];
    int start = call->item ? snprintf(message, sizeof message, "%s: %s[%lu]: ", call->function,
                                      call->item, (unsigned long)call->index)
                           : snprintf(message, sizeof message, "%s: ", call->function);
    va_list values;
    va_start(values, format);
    vsnprintf(message + start, sizeof message - (size_t)start, format, values);
    va_end(values);

    call->status = status;
    sn_world_def def;
    if (call->changing)
        sn_world_fail(call->changing, status, message);
    else if (call->world && sn_world_get(call->world, &def, sizeof def) == SN_OK && def.on_error)
        def.on_error(def.error_context, status, message);
    return false;
}

bool sn_kit_did(sn_kit_call *call, sn_status status) {
    return status == SN_OK || sn_kit_fail(call, status, "%s", sn_world_error(call->world));
}

bool sn_kit_made(sn_kit_call *call, uint64_t id) {
    return id || sn_kit_did(call, sn_world_status(call->world));
}

bool sn_kit_check_range(sn_kit_call *call, const char *field, double value, double lower,
                        double upper) {
    if (value >= lower && value <= upper) return true;
    bool too_large = isfinite(value) && (value > upper || lower < 0);
    return sn_kit_fail(call, too_large ? SN_LIMIT_EXCEEDED : SN_INVALID_ARGUMENT,
                       "%s is %g; it must be from %g to %g", field, value, lower, upper);
}

bool sn_kit_check_flags(sn_kit_call *call, const char *field, uint32_t value, uint32_t known) {
    uint32_t unknown = value & ~known;
    return !unknown || sn_kit_fail(call, SN_INVALID_ARGUMENT, "%s has the unknown bits 0x%lx",
                                   field, (unsigned long)unknown);
}

bool sn_kit_check_point(sn_kit_call *call, const char *field, sn_point value, double limit) {
    return sn_kit_check_range(call, field, value.x, -limit, limit) &&
           sn_kit_check_range(call, field, value.y, -limit, limit) &&
           sn_kit_check_range(call, field, value.z, -limit, limit);
}

bool sn_kit_check_rotation(sn_kit_call *call, const char *field, sn_quat value) {
    double length = sqrt(turn_dot(value, value));
    return (length >= 0.9 && length <= 1.1) ||
           sn_kit_fail(call, SN_INVALID_ARGUMENT,
                       "%s has a rotation of length %g; it must be from 0.9 to 1.1", field, length);
}

bool sn_kit_check_pose(sn_kit_call *call, const char *field, const sn_pose *value) {
    return kit_check_pointer(call, field, value) &&
           sn_kit_check_point(call, field, value->p, SN_MAX_DISTANCE) &&
           sn_kit_check_rotation(call, field, value->q);
}

bool sn_kit_check_solver(sn_kit_call *call, uint32_t solver) {
    return solver <= SN_SOLVER_DIRECT ||
           sn_kit_fail(call, SN_INVALID_ARGUMENT, "solver is %lu; it must be an SN_SOLVER_ value",
                       (unsigned long)solver);
}

bool sn_kit_check_body(sn_kit_call *call, const char *field, sn_body body) {
    return is_world(body) || sn_body_exists(call->world, body) ||
           sn_kit_fail(call, SN_STALE_HANDLE, "%s is %s", field,
                       body.id ? "not a live body" : "null");
}

bool sn_kit_check_size(sn_kit_call *call, size_t size, size_t known) {
    return size == known ||
           sn_kit_fail(call, SN_INVALID_ARGUMENT, "size is %lu; this library knows only %lu",
                       (unsigned long)size, (unsigned long)known);
}

bool sn_kit_check_def(sn_kit_call *call, const void *def, size_t known) {
    return kit_check_pointer(call, "def", def) &&
           sn_kit_check_size(call, *(const uint32_t *)def, known);
}

sn_status sn_kit_init_def(void *def, size_t size, const void *defaults, size_t known) {
    if (!def || size != known) return SN_INVALID_ARGUMENT;
    memcpy(def, defaults, size);
    *(uint32_t *)def = (uint32_t)size;
    return SN_OK;
}
