#include "host/threads.h"

static void (*background_work)(void);

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static CRITICAL_SECTION mutex;
static HANDLE thread;

static DWORD WINAPI run(void *unused) {
    (void)unused;
    background_work();
    return 0;
}

void threads_init(void) { InitializeCriticalSection(&mutex); }
void threads_finish(void) { DeleteCriticalSection(&mutex); }
void lock(void) { EnterCriticalSection(&mutex); }
void unlock(void) { LeaveCriticalSection(&mutex); }

bool background_start(void (*work)(void)) {
    background_work = work;
    thread = CreateThread(NULL, 0, run, NULL, 0, NULL);
    return thread != NULL;
}

void background_wait(void) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}
#else
#include <pthread.h>

static pthread_mutex_t mutex;
static pthread_t thread;

static void *run(void *unused) {
    background_work();
    return unused;
}

void threads_init(void) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&mutex, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

void threads_finish(void) { pthread_mutex_destroy(&mutex); }
void lock(void) { pthread_mutex_lock(&mutex); }
void unlock(void) { pthread_mutex_unlock(&mutex); }

bool background_start(void (*work)(void)) {
    background_work = work;
    return pthread_create(&thread, NULL, run, NULL) == 0;
}

void background_wait(void) { pthread_join(thread, NULL); }
#endif
