//go:build cgo

// This file makes up for what SQLite 3.38 to 3.41 lack. It leaves the documented
// interface, but only for those versions, which no longer change.

#include <string.h>

#include "binding.h"

enum {
  HAS_IS_INTERRUPTED = 3041000,
  HAS_SOUND_BLOOM_FILTERS = 3042000,
  BLOOM_FILTER_OPTIMIZATION = 0x00080000,
};

// Where an older SQLite keeps the flag that sqlite3_interrupt sets, as an offset
// into a connection, or 0 if that is not known. The list has an entry for each
// such SQLite in the process, since builds differ.
static struct interrupt_flag {
  const routines *api;
  size_t offset;
  struct interrupt_flag *next;
} *interrupt_flags;

static struct interrupt_flag *interrupt_flag_of(const routines *api) {
  struct interrupt_flag *flag = __atomic_load_n(&interrupt_flags, __ATOMIC_ACQUIRE);
  while (flag && flag->api != api) {
    flag = flag->next;
  }
  return flag;
}

// find_interrupt_flag interrupts a connection of its own, and returns the offset
// of the one int that this changes, or 0 if there is not just one.
static size_t find_interrupt_flag(const routines *api) {
  sqlite3 *scratch = NULL;
  size_t offset = 0;
  int changes = 0;
  if (api_open_v2(api, ":memory:", &scratch, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK) {
    size_t size = api_msize(api, scratch);
    int *before = malloc(size);
    if (before) {
      memcpy(before, scratch, size);
      api_interruptx(api, scratch);
      for (size_t i = 0; i < size / sizeof(int); i++) {
        if (before[i] != ((const int *)scratch)[i]) {
          offset = i * sizeof(int);
          changes++;
        }
      }
      free(before);
    }
  }
  api_close(api, scratch);
  return changes == 1 ? offset : 0;
}

// remember_interrupt_flag adds the entry before it fills it in, since a host may
// load the extension into each new connection, and so into the scratch one.
static void remember_interrupt_flag(const routines *api) {
  struct interrupt_flag *flag = calloc(1, sizeof *flag);
  if (!flag) {
    return;
  }
  flag->api = api;
  while (!__atomic_compare_exchange_n(&interrupt_flags, &flag->next, flag, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
    // The failed exchange has put the list's present head in flag->next.
  }
  __atomic_store_n(&flag->offset, find_interrupt_flag(api), __ATOMIC_RELAXED);
}

// flatfile_adapt prepares a connection for the extension.
void flatfile_adapt(const routines *api, sqlite3 *db) {
  int version = api_libversion_number(api)();
  if (version < HAS_IS_INTERRUPTED && !interrupt_flag_of(api)) {
    remember_interrupt_flag(api);
  }
  // These versions hash a text by its length whatever its collation, so a join
  // would miss a date that is spelled in two ways. The filters only save time.
  if (version < HAS_SOUND_BLOOM_FILTERS) {
    api_test_control(api)(SQLITE_TESTCTRL_OPTIMIZATIONS, db, BLOOM_FILTER_OPTIMIZATION);
  }
}

// flatfile_interrupted is sqlite3_is_interrupted for every version. Running a
// statement would also tell, but only on the thread that holds the connection's
// mutex, and that thread may be waiting for a sort or a pipe.
int flatfile_interrupted(const routines *api, sqlite3 *db) {
  if (api_libversion_number(api)() >= HAS_IS_INTERRUPTED) {
    return api_is_interrupted(api, db);
  }
  struct interrupt_flag *flag = interrupt_flag_of(api);
  size_t offset = flag ? __atomic_load_n(&flag->offset, __ATOMIC_RELAXED) : 0;
  if (offset == 0) {
    return 0; // SQLite itself still stops between two rows
  }
  return __atomic_load_n((const int *)((const char *)db + offset), __ATOMIC_RELAXED);
}
