package postgres

import (
	"cmp"
	"fmt"
	"slices"
)

// hierarchy loads a table that refers to itself, in which a row may come before its
// parent, even in an earlier file. A first reading of the files stages all of their
// rows. They are then inserted, and a second reading accounts for them.
type hierarchy struct {
	*destination
	keys []constraint // by which the table refers to itself

	staging bool
	staged  int64 // rows, of all the files
	files   []*stagedFile
	orphans []refusal
}

// stagedFile is the rows of one file in the stage.
type stagedFile struct {
	writer      *fileWriter
	first, last int64
	outcome     outcome
	accounted   int64 // rows, in the second reading
}

// newHierarchy returns nil for a table that does not refer to itself.
func newHierarchy(d *destination) *hierarchy {
	h := &hierarchy{destination: d}
	for _, c := range d.constraints {
		if c.kind == foreignKey && len(c.parent) > 0 && !c.ofPartition {
			h.keys = append(h.keys, c)
		}
	}
	if len(h.keys) == 0 {
		return nil
	}
	return h
}

// isStaging reports whether this is the first reading. The hierarchy may be nil.
func (h *hierarchy) isStaging() bool { return h != nil && h.staging }

func (h *hierarchy) write(writeFiles func() error) error {
	h.staging = true
	if err := writeFiles(); err != nil {
		return err
	}
	h.staging = false
	if err := h.insert(); err != nil {
		return err
	}
	for _, f := range h.files {
		for _, orphan := range h.orphans {
			if f.first <= orphan.row && orphan.row <= f.last {
				f.outcome.refusals = append(f.outcome.refusals, orphan)
			}
		}
		slices.SortFunc(f.outcome.refusals, func(a, b refusal) int { return cmp.Compare(a.row, b.row) })
	}
	return writeFiles()
}

// fileOf returns what is staged of the file that w reads, or nil.
func (h *hierarchy) fileOf(w *fileWriter) *stagedFile {
	i := slices.IndexFunc(h.files, func(f *stagedFile) bool { return f.writer.file.Index == w.file.Index })
	if i < 0 {
		return nil
	}
	return h.files[i]
}

// store stages a chunk in the first reading, and gives it its refusals in the second.
func (h *hierarchy) store(w *fileWriter, c *chunk) error {
	f, rows := h.fileOf(w), int64(len(c.rows))
	if h.staging {
		if f == nil {
			f = &stagedFile{writer: w, first: h.staged + 1}
			h.files = append(h.files, f)
		}
		h.staged += rows
		f.last = h.staged
		return w.stageChunk(c)
	}
	if f == nil {
		return fmt.Errorf("%s gave other rows when it was read again", w.fileName)
	}
	before := f.first - 1 + f.accounted
	for len(f.outcome.refusals) > 0 && f.outcome.refusals[0].row <= before+rows {
		r := f.outcome.refusals[0]
		r.row -= before
		c.outcome.refusals = append(c.outcome.refusals, r)
		f.outcome.refusals = f.outcome.refusals[1:]
	}
	f.accounted += rows
	return nil
}

// finishFile ends a reading of a file.
func (h *hierarchy) finishFile(w *fileWriter) error {
	f := h.fileOf(w)
	switch {
	case h.staging:
		w.filling, w.sending = nil, nil // only its SQL is still needed
	case f == nil:
	case f.accounted != f.last-f.first+1:
		return fmt.Errorf("%s gave other rows when it was read again", w.fileName)
	default:
		w.file.CountUpdated(f.outcome.updated)
		w.file.CountIgnored(f.outcome.ignored)
	}
	return nil
}

// insert stores the staged rows. The server checks a key at the end of a statement,
// so a file that is whole in itself needs nothing special. Otherwise the keys are
// deferred, and the rows are inserted again without the orphans until there are none.
func (h *hierarchy) insert() error {
	if err := h.db.exec("SAVEPOINT hierarchy"); err != nil {
		return err
	}
	if err := h.insertFiles(); err != nil {
		return err
	}
	mayDefer, err := h.mayDefer()
	if err != nil || !mayDefer || !h.lacksParent() {
		return cmp.Or(err, h.db.exec("RELEASE hierarchy"))
	}
	var deferKeys, restoreKeys []string
	for _, key := range h.keys {
		restoreKeys = append(restoreKeys, "SET CONSTRAINTS "+key.sql()+" IMMEDIATE")
	}
	for _, key := range h.keys {
		if !key.deferrable {
			alter := "ALTER TABLE " + h.table.sql() + " ALTER CONSTRAINT " + quoteName(key.name)
			deferKeys = append(deferKeys, alter+" DEFERRABLE")
			restoreKeys = append(restoreKeys, alter+" NOT DEFERRABLE")
		}
		deferKeys = append(deferKeys, "SET CONSTRAINTS "+key.sql()+" DEFERRED")
	}
	if err := h.db.exec("ROLLBACK TO hierarchy"); err != nil {
		return err
	}
	for {
		if err := h.db.exec(deferKeys...); err != nil {
			return err
		}
		if err := h.insertFiles(); err != nil {
			return err
		}
		orphans, err := h.findOrphans()
		if err != nil {
			return err
		}
		if len(orphans) == 0 {
			return h.db.exec(append(restoreKeys, "RELEASE hierarchy")...)
		}
		if err := h.db.exec("ROLLBACK TO hierarchy", "RELEASE hierarchy"); err != nil {
			return err
		}
		if err := h.removeOrphans(orphans); err != nil {
			return err
		}
		if err := h.db.exec("SAVEPOINT hierarchy"); err != nil {
			return err
		}
	}
}

func (h *hierarchy) insertFiles() error {
	for _, f := range h.files {
		var err error
		f.outcome, err = f.writer.insertStaged(f.first, f.last, false)
		if err != nil {
			return err
		}
	}
	return nil
}

// lacksParent reports whether a foreign key refused a row.
func (h *hierarchy) lacksParent() bool {
	return slices.ContainsFunc(h.files, func(f *stagedFile) bool {
		return slices.ContainsFunc(f.outcome.refusals, func(r refusal) bool { return r.sqlState == foreignKeyViolation })
	})
}

// mayDefer reports whether the keys are deferrable, or the user may make them so.
func (h *hierarchy) mayDefer() (bool, error) {
	if !slices.ContainsFunc(h.keys, func(key constraint) bool { return !key.deferrable }) {
		return true, nil
	}
	owns, err := h.db.list("SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = $1", h.table.oid)
	return slices.Contains(owns, "t"), err
}
