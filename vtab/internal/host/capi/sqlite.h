// The part of SQLite's C interface that this package uses, so that building it
// needs no SQLite headers. SQLite never moves or changes what it has published.
// TestDeclarationsMatchSQLite compares all of this with sqlite3ext.h.
#ifndef FLATFILE_SQLITE_H
#define FLATFILE_SQLITE_H

typedef long long sqlite3_int64;
typedef unsigned long long sqlite3_uint64;
typedef struct sqlite3 sqlite3;
typedef struct sqlite3_stmt sqlite3_stmt;
typedef struct sqlite3_value sqlite3_value;
typedef struct sqlite3_context sqlite3_context;
typedef struct sqlite3_module sqlite3_module;

// https://sqlite.org/rescode.html
#define SQLITE_OK 0
#define SQLITE_ERROR 1
#define SQLITE_NOMEM 7
#define SQLITE_ROW 100
#define SQLITE_DONE 101
#define SQLITE_OK_LOAD_PERMANENTLY 256

// https://sqlite.org/c3ref/c_blob.html
#define SQLITE_INTEGER 1
#define SQLITE_FLOAT 2
#define SQLITE_TEXT 3
#define SQLITE_BLOB 4

#define SQLITE_UTF8 1
#define SQLITE_OPEN_READWRITE 2
#define SQLITE_VTAB_INNOCUOUS 2
#define SQLITE_VTAB_DIRECTONLY 3
#define SQLITE_TESTCTRL_OPTIMIZATIONS 15
#define SQLITE_TRANSIENT ((void (*)(void *))-1)

// https://sqlite.org/c3ref/vtab.html
typedef struct sqlite3_vtab {
  const sqlite3_module *pModule;
  int nRef;
  char *zErrMsg;
} sqlite3_vtab;

// https://sqlite.org/c3ref/vtab_cursor.html
typedef struct sqlite3_vtab_cursor {
  sqlite3_vtab *pVtab;
} sqlite3_vtab_cursor;

// https://sqlite.org/c3ref/index_info.html
struct sqlite3_index_constraint {
  int iColumn;
  unsigned char op;
  unsigned char usable;
  int iTermOffset;
};

struct sqlite3_index_orderby {
  int iColumn;
  unsigned char desc;
};

struct sqlite3_index_constraint_usage {
  int argvIndex;
  unsigned char omit;
};

typedef struct sqlite3_index_info {
  int nConstraint;
  struct sqlite3_index_constraint *aConstraint;
  int nOrderBy;
  struct sqlite3_index_orderby *aOrderBy;
  struct sqlite3_index_constraint_usage *aConstraintUsage;
  int idxNum;
  char *idxStr;
  int needToFreeIdxStr;
  int orderByConsumed;
  double estimatedCost;
  sqlite3_int64 estimatedRows;
  int idxFlags;
  sqlite3_uint64 colUsed;
} sqlite3_index_info;

// Version 1 of https://sqlite.org/c3ref/module.html
struct sqlite3_module {
  int iVersion;
  int (*xCreate)(sqlite3 *, void *, int, const char *const *, sqlite3_vtab **, char **);
  int (*xConnect)(sqlite3 *, void *, int, const char *const *, sqlite3_vtab **, char **);
  int (*xBestIndex)(sqlite3_vtab *, sqlite3_index_info *);
  int (*xDisconnect)(sqlite3_vtab *);
  int (*xDestroy)(sqlite3_vtab *);
  int (*xOpen)(sqlite3_vtab *, sqlite3_vtab_cursor **);
  int (*xClose)(sqlite3_vtab_cursor *);
  int (*xFilter)(sqlite3_vtab_cursor *, int, const char *, int, sqlite3_value **);
  int (*xNext)(sqlite3_vtab_cursor *);
  int (*xEof)(sqlite3_vtab_cursor *);
  int (*xColumn)(sqlite3_vtab_cursor *, sqlite3_context *, int);
  int (*xRowid)(sqlite3_vtab_cursor *, sqlite3_int64 *);
  void *xUpdate;
  void *xBegin;
  void *xSync;
  void *xCommit;
  void *xRollback;
  void *xFindFunction;
  void *xRename;
};

// The host hands an extension its functions as an array of pointers. One process
// can hold two SQLites, so each object keeps the array of its own.
typedef struct routines routines;
#define SLOT(api, slot) (((void (*const *)(void))(api))[slot])

// ROUTINE defines api_NAME(api, ...), which calls the host's sqlite3_NAME.
#define ROUTINE(slot, result, name, arguments, ...)                   \
  static inline result api_##name(const routines *api, __VA_ARGS__) { \
    return ((result(*)(__VA_ARGS__))SLOT(api, slot))arguments;        \
  }

// POINTER defines api_NAME(api), which returns the host's sqlite3_NAME. It is for
// functions with a variable list of parameters, or with none.
#define POINTER(slot, result, name, ...)                                 \
  static inline result (*api_##name(const routines *api))(__VA_ARGS__) { \
    return (result(*)(__VA_ARGS__))SLOT(api, slot);                      \
  }

#include "routines.h"

#endif
