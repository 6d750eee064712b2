//go:build cgo

// This file holds the entry point, as https://sqlite.org/loadext.html describes it, and collations.

#include <string.h>

#include "_cgo_export.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif

enum { OLDEST_VERSION = 3038000 };

// SQLite looks for this name, whatever the library's file is called.
EXPORTED int sqlite3_extension_init(sqlite3 *db, char **message, const routines *api) {
  if (api_libversion_number(api)() < OLDEST_VERSION) {
    *message = api_mprintf(api)("flatfile needs SQLite 3.38 or later, and this is %s", api_libversion(api)());
    return SQLITE_ERROR;
  }
  if (flatfile_forked) {
    return flatfile_refuse_child(api, message);
  }
  flatfile_adapt(api, db);
  int code = flatfileInstall((routines *)api, db, message);
  // Go's runtime cannot be unloaded, so SQLite must not try when the connection closes.
  return code == SQLITE_OK ? SQLITE_OK_LOAD_PERMANENTLY : code;
}

// flatfile_copy returns a string that SQLite can free.
char *flatfile_copy(const routines *api, const char *text) { return api_mprintf(api)("%s", text); }

// flatfile_fail replaces a callback's message, and returns code.
int flatfile_fail(const routines *api, char **message, int code, const char *text) {
  api_free(api, *message);
  *message = text[0] ? flatfile_copy(api, text) : NULL;
  return code;
}

static int compare(void *data, int first_length, const void *first, int second_length, const void *second) {
  flatfile_object *collation = data;
  if (first_length == second_length && memcmp(first, second, first_length) == 0) {
    return 0;
  }
  if (!flatfile_forked) {
    return flatfileCompare(collation->handle, (void *)first, first_length, (void *)second, second_length);
  }
  // A collation cannot fail, so this stops the statement and orders by bytes until it has.
  api_interruptx(collation->api, collation->db);
  int order = memcmp(first, second, first_length < second_length ? first_length : second_length);
  return order != 0 ? order : first_length - second_length;
}

static void destroy_collation(void *data) {
  flatfile_object *collation = data;
  if (!flatfile_forked) {
    flatfileDestroyCollation(collation->handle);
  }
  free(collation);
}

// flatfile_create_collation takes over the handle, even if it fails.
int flatfile_create_collation(const routines *api, sqlite3 *db, const char *name, uintptr_t handle) {
  flatfile_object *collation = malloc(sizeof *collation);
  if (!collation) {
    flatfileDestroyCollation(handle);
    return SQLITE_NOMEM;
  }
  *collation = (flatfile_object){api, db, handle};
  int code = api_create_collation_v2(api, db, name, SQLITE_UTF8, collation, compare, destroy_collation);
  if (code != SQLITE_OK) {
    destroy_collation(collation); // unlike the other registering functions, this one does not on failure
  }
  return code;
}
