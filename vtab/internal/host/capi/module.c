//go:build cgo

// This file registers modules and connects their tables, as https://sqlite.org/vtab.html describes.

#include "_cgo_export.h"

static int connect_table(flatfile_object *module, int count, const char *const *arguments, int creating, sqlite3_vtab **out, char **message) {
  if (flatfile_forked) {
    return flatfile_refuse_child(module->api, message);
  }
  flatfile_table *table = calloc(1, sizeof *table);
  if (!table) {
    return SQLITE_NOMEM;
  }
  table->api = module->api;
  int code = flatfileConnect(module, count, (char **)arguments, creating, table, message);
  if (code != SQLITE_OK) {
    free(table);
    return code;
  }
  *out = &table->base;
  return SQLITE_OK;
}

static int create_new(sqlite3 *db, void *module, int count, const char *const *arguments, sqlite3_vtab **out, char **message) {
  return connect_table(module, count, arguments, 1, out, message);
}

static int connect_stored(sqlite3 *db, void *module, int count, const char *const *arguments, sqlite3_vtab **out, char **message) {
  return connect_table(module, count, arguments, 0, out, message);
}

static int best_index(sqlite3_vtab *vtab, sqlite3_index_info *info) {
  flatfile_table *table = (flatfile_table *)vtab;
  if (flatfile_forked) {
    return flatfile_refuse_child(table->api, &vtab->zErrMsg);
  }
  return flatfileBestIndex(table, info);
}

static int disconnect(sqlite3_vtab *vtab) {
  flatfile_table *table = (flatfile_table *)vtab;
  if (!flatfile_forked) {
    flatfileDisconnect(table);
  }
  api_free(table->api, vtab->zErrMsg);
  free(table);
  return SQLITE_OK;
}

#define METHODS(create)                                                                         \
  {                                                                                             \
    .iVersion = 1, .xCreate = create, .xConnect = connect_stored, .xBestIndex = best_index,     \
    .xDisconnect = disconnect, .xDestroy = disconnect, .xOpen = flatfile_open,                  \
    .xClose = flatfile_close, .xFilter = flatfile_filter, .xNext = flatfile_next,               \
    .xEof = flatfile_eof, .xColumn = flatfile_column, .xRowid = flatfile_rowid,                 \
  }

static const sqlite3_module ordinary_methods = METHODS(create_new);
static const sqlite3_module eponymous_methods = METHODS(NULL);

static void destroy_module(void *data) {
  flatfile_object *module = data;
  if (!flatfile_forked) {
    flatfileDestroyModule(module->handle);
  }
  free(module);
}

// flatfile_create_module takes over the handle, even if it fails.
int flatfile_create_module(const routines *api, sqlite3 *db, const char *name, int eponymous, uintptr_t handle) {
  flatfile_object *module = malloc(sizeof *module);
  if (!module) {
    flatfileDestroyModule(handle);
    return SQLITE_NOMEM;
  }
  *module = (flatfile_object){api, db, handle};
  return api_create_module_v2(api, db, name, eponymous ? &eponymous_methods : &ordinary_methods, module, destroy_module);
}

// flatfile_declare follows https://sqlite.org/c3ref/declare_vtab.html and https://sqlite.org/c3ref/vtab_config.html.
int flatfile_declare(const routines *api, sqlite3 *db, const char *sql, int innocuous) {
  int code = api_declare_vtab(api, db, sql);
  if (code != SQLITE_OK) {
    return code;
  }
  return api_vtab_config(api)(db, innocuous ? SQLITE_VTAB_INNOCUOUS : SQLITE_VTAB_DIRECTONLY);
}
