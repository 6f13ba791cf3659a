#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* for sched_getaffinity */
#endif
#if defined(__APPLE__) && !defined(_DARWIN_C_SOURCE)
#define _DARWIN_C_SOURCE /* for _SC_NPROCESSORS_ONLN */
#endif

#include "base/thread.h"

#if defined(__wasm__)

sn_crew *sn_crew_create(sn_memory *memory, uint32_t count, sn_task *task, void *argument) {
    (void)memory, (void)count, (void)task, (void)argument;
    return NULL;
}

void sn_crew_destroy(sn_crew *crew, sn_memory *memory) { (void)crew, (void)memory; }
void sn_crew_rouse(sn_crew *crew) { (void)crew; }
uint32_t sn_core_count(void) { return 1; }
void sn_back_off(uint32_t *turns) { ++*turns; }

#else

static void serve(void *member);

#if defined(_WIN32)
#include <windows.h>

typedef HANDLE thread;
typedef struct {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
} monitor;

static bool monitor_open(monitor *m) {
    InitializeSRWLock(&m->lock);
    InitializeConditionVariable(&m->changed);
    return true;
}

static void monitor_close(monitor *m) { (void)m; }
static void monitor_enter(monitor *m) { AcquireSRWLockExclusive(&m->lock); }
static void monitor_leave(monitor *m) { ReleaseSRWLockExclusive(&m->lock); }
static void monitor_notify(monitor *m) { WakeAllConditionVariable(&m->changed); }
static void monitor_wait(monitor *m) {
    (void)SleepConditionVariableSRW(&m->changed, &m->lock, INFINITE, 0);
}

static DWORD WINAPI thread_main(void *member) {
    serve(member);
    return 0;
}

static bool thread_start(thread *t, void *member) {
    *t = CreateThread(NULL, 0, thread_main, member, 0, NULL);
    return *t != NULL;
}

static void thread_join(thread t) {
    (void)WaitForSingleObject(t, INFINITE);
    (void)CloseHandle(t);
}

static void thread_yield(void) { (void)SwitchToThread(); }
static void thread_pause(void) { YieldProcessor(); }

uint32_t sn_core_count(void) {
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return info.dwNumberOfProcessors;
}

#else
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef pthread_t thread;
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} monitor;

static bool monitor_open(monitor *m) {
    if (pthread_mutex_init(&m->lock, NULL) != 0) return false;
    if (pthread_cond_init(&m->changed, NULL) == 0) return true;
    (void)pthread_mutex_destroy(&m->lock);
    return false;
}

static void monitor_close(monitor *m) {
    (void)pthread_cond_destroy(&m->changed);
    (void)pthread_mutex_destroy(&m->lock);
}

static void monitor_enter(monitor *m) { (void)pthread_mutex_lock(&m->lock); }
static void monitor_leave(monitor *m) { (void)pthread_mutex_unlock(&m->lock); }
static void monitor_notify(monitor *m) { (void)pthread_cond_broadcast(&m->changed); }
static void monitor_wait(monitor *m) { (void)pthread_cond_wait(&m->changed, &m->lock); }

static void *thread_main(void *member) {
    serve(member);
    return NULL;
}

static bool thread_start(thread *t, void *member) {
    return pthread_create(t, NULL, thread_main, member) == 0;
}

static void thread_join(thread t) { (void)pthread_join(t, NULL); }
static void thread_yield(void) { (void)sched_yield(); }
static void thread_pause(void) { SN_PAUSE(); }

uint32_t sn_core_count(void) {
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
#if defined(_SC_NPROCESSORS_ONLN)
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    if (online > 0) return (uint32_t)online;
#endif
    return SN_MAX_THREADS;
}
#endif

typedef struct {
    sn_crew *crew;
    thread handle;
} crew_member;

struct sn_crew {
    sn_task *task;
    void *argument;
    monitor guard; /* of the next two */
    uint64_t rousings;
    bool dismissed;
    uint32_t count;
    crew_member members[SN_MAX_THREADS];
};

static void serve(void *member) {
    const crew_member *self = member;
    sn_crew *crew = self->crew;
    for (uint64_t served = 0;;) {
        monitor_enter(&crew->guard);
        while (crew->rousings == served && !crew->dismissed) monitor_wait(&crew->guard);
        served = crew->rousings;
        bool dismissed = crew->dismissed;
        monitor_leave(&crew->guard);
        if (dismissed) return;
        crew->task(crew->argument, (uint32_t)(self - crew->members) + 1);
    }
}

sn_crew *sn_crew_create(sn_memory *memory, uint32_t count, sn_task *task, void *argument) {
    sn_crew *crew = sn_allocate(memory, sizeof *crew);
    if (!crew) return NULL;
    *crew = (sn_crew){.task = task, .argument = argument};
    if (!monitor_open(&crew->guard)) {
        sn_release(memory, crew, sizeof *crew);
        return NULL;
    }
    for (; crew->count < count; crew->count++) {
        crew_member *member = &crew->members[crew->count];
        member->crew = crew;
        if (!thread_start(&member->handle, member)) {
            sn_crew_destroy(crew, memory);
            return NULL;
        }
    }
    return crew;
}

void sn_crew_destroy(sn_crew *crew, sn_memory *memory) {
    if (!crew) return;
    monitor_enter(&crew->guard);
    crew->dismissed = true;
    monitor_leave(&crew->guard);
    monitor_notify(&crew->guard);
    for (uint32_t i = 0; i < crew->count; i++) thread_join(crew->members[i].handle);
    monitor_close(&crew->guard);
    sn_release(memory, crew, sizeof *crew);
}

void sn_crew_rouse(sn_crew *crew) {
    monitor_enter(&crew->guard);
    crew->rousings++;
    monitor_leave(&crew->guard);
    monitor_notify(&crew->guard);
}

void sn_back_off(uint32_t *turns) {
    enum { TURNS_BETWEEN_YIELDS = 1024 };
    if (++*turns % TURNS_BETWEEN_YIELDS) {
        thread_pause();
    } else {
        thread_yield();
    }
}
#endif
