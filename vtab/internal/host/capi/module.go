//go:build cgo

package capi

// #include "binding.h"
import "C"

import (
	"runtime/cgo"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/host"
)

// module is a module of one connection.
type module struct {
	host.NamedModule
	db database
}

// createModule follows https://sqlite.org/c3ref/create_module.html.
func (d database) createModule(m host.NamedModule) error {
	name := C.CString(m.Name)
	defer C.free(unsafe.Pointer(name))
	countModules(d, +1)
	return d.errorOf(C.flatfile_create_module(d.api, d.handle, name, cBool(m.Eponymous), newHandle(&module{m, d})))
}

//export flatfileDestroyModule
func flatfileDestroyModule(handle C.uintptr_t) {
	m := valueOfHandle[*module](handle)
	quietly(m.Module.Close)
	countModules(m.db, -1)
	cgo.Handle(handle).Delete()
}

//export flatfileConnect
func flatfileConnect(object *C.flatfile_object, count C.int, words **C.char, creating C.int, out *C.flatfile_table, message **C.char) C.int {
	return guard(object.api, message, func() error {
		arguments := make([]string, count)
		for i, word := range unsafe.Slice(words, count) {
			arguments[i] = C.GoString(word)
		}
		m := valueOfHandle[*module](object.handle)
		name := host.TableName{Database: arguments[1], Name: arguments[2]}
		table, declaration, err := m.Module.Connect(m.db, name, arguments[3:], creating != 0)
		if err != nil {
			return err
		}
		sql := C.CString(declaration)
		defer C.free(unsafe.Pointer(sql))
		if err := m.db.errorOf(C.flatfile_declare(m.db.api, m.db.handle, sql, cBool(m.Innocuous))); err != nil {
			table.Close()
			return err
		}
		out.handle = newHandle(table)
		return nil
	})
}

//export flatfileDisconnect
func flatfileDisconnect(table *C.flatfile_table) {
	quietly(valueOfHandle[host.Table](table.handle).Close)
	cgo.Handle(table.handle).Delete()
}

// flatfileBestIndex follows https://sqlite.org/vtab.html#the_xbestindex_method.
//
//export flatfileBestIndex
func flatfileBestIndex(table *C.flatfile_table, c *C.sqlite3_index_info) C.int {
	return guard(table.api, &table.base.zErrMsg, func() error {
		info := readQuestion(table.api, c)
		if err := valueOfHandle[host.Table](table.handle).BestIndex(info); err != nil {
			return err
		}
		return writeAnswer(table.api, c, info)
	})
}

func readQuestion(api *C.routines, c *C.sqlite3_index_info) *host.IndexInfo {
	info := &host.IndexInfo{Used: uint64(c.colUsed), Purpose: host.Purpose(C.api_vtab_distinct(api, c))}
	for i, given := range unsafe.Slice(c.aConstraint, c.nConstraint) {
		constraint := host.Constraint{
			Column:    int(given.iColumn),
			Op:        host.Op(given.op),
			Usable:    given.usable != 0,
			Collation: C.GoString(C.api_vtab_collation(api, c, C.int(i))),
			In:        C.api_vtab_in(api, c, C.int(i), -1) != 0,
		}
		var literal *C.sqlite3_value
		code := C.api_vtab_rhs_value(api, c, C.int(i), &literal) //nolint:gocritic // it misreads the code that cgo generates
		if code == C.SQLITE_OK {
			constraint.Literal = new(valueOf(api, literal))
		}
		info.Constraints = append(info.Constraints, constraint)
	}
	for _, term := range unsafe.Slice(c.aOrderBy, c.nOrderBy) {
		info.OrderBy = append(info.OrderBy, host.OrderTerm{Column: int(term.iColumn), Descending: term.desc != 0})
	}
	return info
}

func writeAnswer(api *C.routines, c *C.sqlite3_index_info, info *host.IndexInfo) error {
	usage := unsafe.Slice(c.aConstraintUsage, c.nConstraint)
	for i, constraint := range info.Constraints {
		usage[i].argvIndex = C.int(constraint.Argument)
		usage[i].omit = C.uchar(cBool(constraint.Omit))
		if constraint.Whole {
			C.api_vtab_in(api, c, C.int(i), 1)
		}
	}
	plan := C.CString(info.Plan)
	defer C.free(unsafe.Pointer(plan))
	c.idxStr = C.flatfile_copy(api, plan)
	if c.idxStr == nil {
		return errOutOfMemory
	}
	c.needToFreeIdxStr = 1
	c.orderByConsumed = cBool(info.Ordered)
	c.estimatedCost = C.double(info.Cost)
	c.estimatedRows = C.sqlite3_int64(info.Rows)
	return nil
}
