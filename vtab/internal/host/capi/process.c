//go:build cgo

// This file keeps Go's runtime from disturbing the process that loads it.

#include "binding.h"

// A forked child has none of the runtime's threads, so a call into Go could wait
// for ever. Each callback tests this before it makes one.
int flatfile_forked;

int flatfile_refuse_child(const routines *api, char **message) {
  return flatfile_fail(api, message, SQLITE_ERROR,
                       "flatfile cannot run in a process that was forked after the extension was loaded; "
                       "load it only after the fork, or use the \"spawn\" start method of Python's multiprocessing");
}

#ifndef _WIN32

#include <pthread.h>
#include <signal.h>

static void note_fork(void) { flatfile_forked = 1; }

static sigset_t host_signals;

// The host's signals are for its own threads: a handler that ran on a goroutine's
// small stack could overrun it. Go's threads keep the mask that the runtime starts
// with, apart from the signals that it needs, so all are blocked while it starts.
// A constructor with a priority runs before the runtime's, and one without runs after.
__attribute__((constructor(101))) static void before_runtime(void) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &host_signals);
  pthread_atfork(NULL, NULL, note_fork);
}

__attribute__((constructor)) static void after_runtime(void) {
  pthread_sigmask(SIG_SETMASK, &host_signals, NULL);
}

#endif
