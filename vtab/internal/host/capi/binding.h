// What the C and the Go of this package share.
#ifndef FLATFILE_BINDING_H
#define FLATFILE_BINDING_H

#include <stdint.h>
#include <stdlib.h>

#include "sqlite.h"

// A module or a collation of one connection. Here and below, a handle is the
// cgo.Handle of the Go side.
typedef struct {
  const routines *api;
  sqlite3 *db;
  uintptr_t handle;
} flatfile_object;

typedef struct {
  sqlite3_vtab base;
  const routines *api;
  uintptr_t handle;
} flatfile_table;

// The values of cell.Kind, and the layout of a text's Bits in a cell.Block.
enum { KIND_NULL, KIND_INTEGER, KIND_REAL, KIND_TEXT, KIND_BLOB };
enum { LENGTH_BITS = 30, ARENA_BIT = 63 };

// A cell.Vector. Both pointers are NULL if the column was not built.
typedef struct {
  const uint8_t *kinds;
  const uint64_t *bits;
} flatfile_vector;

// A cell.Block. It points into Go's memory, which is pinned for as long as it does.
typedef struct {
  const uint32_t *rows; // NULL at the end of the table
  size_t row_count;
  size_t current;
  size_t column_count;
  sqlite3_int64 first_id;
  const uint64_t *ids;
  const char *source;
  const char *arena;
} flatfile_block;

typedef struct {
  sqlite3_vtab_cursor base;
  const routines *api;
  uintptr_t handle;
  flatfile_block block;
  flatfile_vector *columns; // of the block
} flatfile_cursor;

// An sqlite3_value, read in one call.
typedef struct {
  int kind;
  uint64_t bits; // a number, or the length of data
  const void *data;
} flatfile_value;

// process.c
extern int flatfile_forked;
int flatfile_refuse_child(const routines *api, char **message);

// extension.c
int flatfile_fail(const routines *api, char **message, int code, const char *text);
char *flatfile_copy(const routines *api, const char *text);
int flatfile_create_collation(const routines *api, sqlite3 *db, const char *name, uintptr_t handle);

// older.c
void flatfile_adapt(const routines *api, sqlite3 *db);
int flatfile_interrupted(const routines *api, sqlite3 *db);

// module.c
int flatfile_create_module(const routines *api, sqlite3 *db, const char *name, int eponymous, uintptr_t handle);
int flatfile_declare(const routines *api, sqlite3 *db, const char *sql, int innocuous);

// cursor.c
int flatfile_open(sqlite3_vtab *vtab, sqlite3_vtab_cursor **out);
int flatfile_close(sqlite3_vtab_cursor *base);
int flatfile_filter(sqlite3_vtab_cursor *base, int number, const char *plan, int count, sqlite3_value **arguments);
int flatfile_next(sqlite3_vtab_cursor *base);
int flatfile_eof(sqlite3_vtab_cursor *base);
int flatfile_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column);
int flatfile_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *out);
void flatfile_result(const routines *api, sqlite3_context *context, int kind, uint64_t bits, const char *data);
flatfile_value flatfile_read(const routines *api, sqlite3_value *value);

#endif
