package sqlite

import (
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// rejectDuplicate is an SQL function that is false, and rejects the row that is being inserted.
const rejectDuplicate = "flatsift_reject_duplicate"

// catchDuplicates returns a clause under which insert rejects a row whose key is
// taken and goes on, so that a duplicate does not make the load go row by row.
//
// It returns "" unless the reason is certain, as it is with one key, and SQLite
// inserts each row as soon as it is read, as it does where nothing is triggered.
func (n *insertion) catchDuplicates(insert string) (clause string, err error) {
	key := n.target.onlyKey
	if n.file.OnConflict != load.RejectConflicts || n.upsert != "" || len(key) == 0 {
		return "", nil
	}
	compiled, err := n.db.explain(insert)
	if err != nil {
		return "", err
	}
	buffersRows := slices.ContainsFunc(compiled.instructions, func(i instruction) bool { return i.opcode == "OpenEphemeral" })
	if compiled.subprograms > 0 || buffersRows {
		return "", nil
	}
	var names []string
	for _, part := range key {
		names = append(names, n.target.name+"."+part.column)
	}
	reason := uniqueFailure + ": " + strings.Join(names, ", ")
	reject := func([]session.Value) (session.Value, error) {
		row, err := n.file.CurrentRow()
		if err != nil {
			return session.Value{}, err
		}
		n.duplicates++
		return session.Int(0), n.storeReject(n.asRefused(row, reason))
	}
	if err := n.db.CreateFunctions(host.Function{Name: rejectDuplicate, Arguments: 1, NewScalar: func() host.Scalar { return reject }}); err != nil {
		return "", err
	}
	return doUpdateIf(rejectDuplicate, n.file.Columns[:1]), nil
}

// asRefused returns the load.RejectFields of a good row that the target does not take.
func (n *insertion) asRefused(row []session.Value, reason string) []session.Value {
	// The name in "UNIQUE constraint failed: table.column", if that is one column.
	var column session.Value
	_, name, found := strings.Cut(reason, "constraint failed: "+n.target.name+".")
	if found && n.target.hasColumn(name) {
		column = session.String(name)
	}
	return []session.Value{
		row[load.FileField], row[load.LineField], session.String(load.ConstraintKind), column, session.String(reason), row[load.RawField],
	}
}

// noteReject tells the load of a reject, by its load.RejectFields.
func (n *insertion) noteReject(fields []session.Value) {
	if fields[load.ErrorKindField].String() != load.ConstraintKind {
		n.file.NoteBadRow(fields)
		return
	}
	n.file.Refuse(fields[load.LineField].Int(), fields[load.RawField].Bytes(), fields[load.ErrorColumnField].String(), fields[load.ErrorField].String())
}
