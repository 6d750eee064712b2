package host

import (
	"errors"
	"fmt"
)

// Code is a primary result code of https://sqlite.org/rescode.html.
type Code int32

// The codes that are told apart.
const (
	OK               Code = 0
	Failed           Code = 1
	Interrupted      Code = 9
	TooBig           Code = 18
	ConstraintFailed Code = 19
	Mismatch         Code = 20
)

// Error is an error of SQLite's, or one for it.
type Error struct {
	Message string
	Offset  int // of the token at fault in the SQL, or -1
	Code    Code
}

var (
	// ErrInterrupted is the error of a statement that was interrupted.
	ErrInterrupted error = &Error{Message: "interrupted", Offset: -1, Code: Interrupted}
	// ErrConstraint matches the errors of rows that a table refuses.
	ErrConstraint error = &Error{Offset: -1, Code: ConstraintFailed}
	// ErrMismatch matches the error for a value that cannot be a rowid.
	ErrMismatch error = &Error{Offset: -1, Code: Mismatch}
	// ErrGeneric matches the errors that have no code of their own, such as that of
	// an SQL function which cannot use its argument.
	ErrGeneric error = &Error{Offset: -1, Code: Failed}
	// ErrTooBig matches the error for a text or blob past SQLite's limit.
	ErrTooBig error = &Error{Offset: -1, Code: TooBig}
	// ErrUnusable is what BestIndex returns for a plan that must not be chosen.
	// See https://sqlite.org/vtab.html#return_value.
	ErrUnusable error = &Error{Offset: -1, Code: ConstraintFailed}
)

func (e *Error) Error() string { return e.Message }

// Is reports whether target is an Error with the same result code.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}

// Guard runs the work of a call from SQLite, and returns its result code and
// message. A panic becomes an error, since it must not unwind through SQLite.
func Guard(work func() error) (code Code, message string) {
	defer func() {
		if problem := recover(); problem != nil {
			code, message = Failed, fmt.Sprint("internal error: ", problem)
		}
	}()
	err := work()
	if err == nil {
		return OK, ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code, err.Error()
	}
	return Failed, err.Error()
}
