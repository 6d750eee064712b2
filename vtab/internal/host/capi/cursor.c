//go:build cgo

// This file holds a cursor's methods, from https://sqlite.org/vtab.html#the_xopen_method on.
// They walk a block of rows, and call into Go only for the next one or for what it lacks.

#include <string.h>

#include "_cgo_export.h"

static int refuse_child(flatfile_cursor *cursor) {
  return flatfile_refuse_child(cursor->api, &cursor->base.pVtab->zErrMsg);
}

int flatfile_open(sqlite3_vtab *vtab, sqlite3_vtab_cursor **out) {
  flatfile_table *table = (flatfile_table *)vtab;
  if (flatfile_forked) {
    return flatfile_refuse_child(table->api, &vtab->zErrMsg);
  }
  flatfile_cursor *cursor = calloc(1, sizeof *cursor);
  if (!cursor) {
    return SQLITE_NOMEM;
  }
  cursor->api = table->api;
  int code = flatfileOpen(table, cursor);
  if (code != SQLITE_OK) {
    free(cursor);
    return code;
  }
  *out = &cursor->base;
  return SQLITE_OK;
}

int flatfile_close(sqlite3_vtab_cursor *base) {
  flatfile_cursor *cursor = (flatfile_cursor *)base;
  if (!flatfile_forked) {
    flatfileClose(cursor);
  }
  free(cursor->columns);
  free(cursor);
  return SQLITE_OK;
}

int flatfile_filter(sqlite3_vtab_cursor *base, int number, const char *plan, int count, sqlite3_value **arguments) {
  flatfile_cursor *cursor = (flatfile_cursor *)base;
  if (flatfile_forked) {
    return refuse_child(cursor);
  }
  return flatfileFilter(cursor, (char *)plan, plan ? strlen(plan) : 0, count, arguments);
}

int flatfile_next(sqlite3_vtab_cursor *base) {
  flatfile_cursor *cursor = (flatfile_cursor *)base;
  if (cursor->block.current + 1 < cursor->block.row_count) {
    cursor->block.current++;
    return SQLITE_OK;
  }
  return flatfile_forked ? refuse_child(cursor) : flatfileNextBlock(cursor);
}

int flatfile_eof(sqlite3_vtab_cursor *base) { return ((flatfile_cursor *)base)->block.rows == NULL; }

// set_result follows https://sqlite.org/c3ref/result_blob.html. For a text or a
// blob, bits is the length of data. A result that is not set is NULL.
static inline void set_result(const routines *api, sqlite3_context *context, int kind, uint64_t bits, const char *data) {
  double real;
  switch (kind) {
  case KIND_INTEGER:
    api_result_int64(api, context, (sqlite3_int64)bits);
    break;
  case KIND_REAL:
    memcpy(&real, &bits, sizeof real);
    api_result_double(api, context, real);
    break;
  case KIND_TEXT:
    api_result_text(api, context, bits ? data : "", (int)bits, SQLITE_TRANSIENT);
    break;
  case KIND_BLOB:
    api_result_blob(api, context, bits ? data : "", (int)bits, SQLITE_TRANSIENT);
    break;
  }
}

void flatfile_result(const routines *api, sqlite3_context *context, int kind, uint64_t bits, const char *data) {
  set_result(api, context, kind, bits, data);
}

int flatfile_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
  flatfile_cursor *cursor = (flatfile_cursor *)base;
  const flatfile_block *block = &cursor->block;
  if (!block->rows) {
    return SQLITE_OK;
  }
  if ((size_t)column >= block->column_count || !cursor->columns[column].kinds) {
    return flatfile_forked ? refuse_child(cursor) : flatfileColumn(cursor, context, column);
  }
  uint32_t row = block->rows[block->current];
  int kind = cursor->columns[column].kinds[row];
  uint64_t bits = cursor->columns[column].bits[row];
  const char *data = NULL;
  if (kind >= KIND_TEXT) {
    const uint64_t in_arena = UINT64_C(1) << ARENA_BIT;
    data = bits & in_arena ? block->arena : block->source;
    data += (bits & ~in_arena) >> LENGTH_BITS;
    bits &= (UINT64_C(1) << LENGTH_BITS) - 1;
  }
  set_result(cursor->api, context, kind, bits, data);
  return SQLITE_OK;
}

int flatfile_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *out) {
  flatfile_cursor *cursor = (flatfile_cursor *)base;
  const flatfile_block *block = &cursor->block;
  if (!block->rows) {
    *out = 0;
  } else if (block->ids) {
    *out = (sqlite3_int64)block->ids[block->rows[block->current]];
  } else if (block->first_id != 0) {
    *out = block->first_id + block->rows[block->current];
  } else {
    return flatfile_forked ? refuse_child(cursor) : flatfileRowID(cursor, out);
  }
  return SQLITE_OK;
}

// flatfile_read follows https://sqlite.org/c3ref/value_blob.html.
flatfile_value flatfile_read(const routines *api, sqlite3_value *value) {
  flatfile_value out = {KIND_NULL, 0, NULL};
  double real;
  switch (api_value_type(api, value)) {
  case SQLITE_INTEGER:
    out.kind = KIND_INTEGER;
    out.bits = (uint64_t)api_value_int64(api, value);
    break;
  case SQLITE_FLOAT:
    out.kind = KIND_REAL;
    real = api_value_double(api, value);
    memcpy(&out.bits, &real, sizeof real);
    break;
  case SQLITE_TEXT:
    out.kind = KIND_TEXT;
    out.data = api_value_text(api, value);
    out.bits = api_value_bytes(api, value);
    break;
  case SQLITE_BLOB:
    out.kind = KIND_BLOB;
    out.data = api_value_blob(api, value);
    out.bits = api_value_bytes(api, value);
    break;
  }
  return out;
}
