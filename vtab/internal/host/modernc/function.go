package modernc

import (
	"slices"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// This file registers SQL functions, as https://sqlite.org/c3ref/create_function.html
// and https://sqlite.org/windowfunctions.html#udfwinfunc describe.

// functionState is a function on one connection.
type functionState struct {
	host.Function
	scalar    host.Scalar // made at the first call
	arguments []cell.Value
}

type (
	functionHandle  = handle[struct{}, functionState]
	aggregateHandle = handle[struct{}, host.Aggregate]
)

// CreateFunctions gives the connection SQL functions. An aggregate is also a window function.
func (c *Conn) CreateFunctions(functions ...host.Function) error {
	for _, f := range functions {
		if err := c.createFunction(f); err != nil {
			return err
		}
	}
	return nil
}

func (c *Conn) createFunction(f host.Function) error {
	const flags = sqlite3.SQLITE_UTF8 | sqlite3.SQLITE_DETERMINISTIC | sqlite3.SQLITE_INNOCUOUS
	name := cString(c.tls, f.Name)
	defer sqlite3.Xsqlite3_free(c.tls, name)
	state := newHandle[struct{}](c.tls, functionState{Function: f})
	count, destroy := int32(f.Arguments), function(destroyFunction)
	if f.NewAggregate == nil {
		return c.errorOf(sqlite3.Xsqlite3_create_function_v2(c.tls, c.db, name, count, flags, state, function(xFunc), 0, 0, destroy))
	}
	return c.errorOf(sqlite3.Xsqlite3_create_window_function(c.tls, c.db, name, count, flags, state,
		function(xStep), function(xFinal), function(xValue), function(xInverse), destroy))
}

func destroyFunction(tls *libc.TLS, address uintptr) { release[struct{}, functionState](tls, address) }

func functionOf(tls *libc.TLS, context uintptr) *functionState {
	return &at[functionHandle](sqlite3.Xsqlite3_user_data(tls, context)).owner.value
}

// readArguments returns the arguments of a call, which expire with it.
func (f *functionState) readArguments(tls *libc.TLS, argc int32, argv uintptr) []cell.Value {
	f.arguments = f.arguments[:0]
	for i, address := range array[uintptr](argv, argc) {
		v := valueOf(tls, address)
		if v.Kind != cell.Text && v.Kind != cell.Null && slices.Contains(f.Texts, i) {
			text := sqlite3.Xsqlite3_value_text(tls, address)
			v = cell.OfText(array[byte](text, sqlite3.Xsqlite3_value_bytes(tls, address)))
		}
		f.arguments = append(f.arguments, v)
	}
	return f.arguments
}

// guardCall runs the work of a call, and makes its error or its panic the call's result.
func guardCall(tls *libc.TLS, context uintptr, work func() error) {
	code, text := host.Guard(work)
	if code == host.OK {
		return
	}
	message := cString(tls, text)
	defer sqlite3.Xsqlite3_free(tls, message)
	sqlite3.Xsqlite3_result_error(tls, context, message, -1)
	sqlite3.Xsqlite3_result_error_code(tls, context, int32(code))
}

func xFunc(tls *libc.TLS, context uintptr, argc int32, argv uintptr) {
	f := functionOf(tls, context)
	guardCall(tls, context, func() error {
		if f.scalar == nil {
			f.scalar = f.NewScalar()
		}
		v, err := f.scalar(f.readArguments(tls, argc, argv))
		setResult(tls, context, v)
		return err
	})
}

// aggregate returns the state of the current group, whose handle SQLite keeps.
// See https://sqlite.org/c3ref/aggregate_context.html.
func (f *functionState) aggregate(tls *libc.TLS, context uintptr) host.Aggregate {
	slot := at[uintptr](sqlite3.Xsqlite3_aggregate_context(tls, context, int32(pointerSize)))
	if slot == nil {
		panic("out of memory")
	}
	if *slot == 0 {
		*slot = newHandle[struct{}](tls, f.NewAggregate())
	}
	return at[aggregateHandle](*slot).owner.value
}

func xStep(tls *libc.TLS, context uintptr, argc int32, argv uintptr) {
	f := functionOf(tls, context)
	guardCall(tls, context, func() error { return f.aggregate(tls, context).Step(f.readArguments(tls, argc, argv)) })
}

func xInverse(tls *libc.TLS, context uintptr, argc int32, argv uintptr) {
	f := functionOf(tls, context)
	guardCall(tls, context, func() error { return f.aggregate(tls, context).Remove(f.readArguments(tls, argc, argv)) })
}

func xValue(tls *libc.TLS, context uintptr) {
	f := functionOf(tls, context)
	guardCall(tls, context, func() error {
		v, err := f.aggregate(tls, context).Result()
		setResult(tls, context, v)
		return err
	})
}

// xFinal is also called for a statement that ends early, so no state is left behind.
func xFinal(tls *libc.TLS, context uintptr) {
	xValue(tls, context)
	slot := at[uintptr](sqlite3.Xsqlite3_aggregate_context(tls, context, 0))
	if slot != nil && *slot != 0 {
		release[struct{}, host.Aggregate](tls, *slot)
	}
}
