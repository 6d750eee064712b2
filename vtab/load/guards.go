package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/assertion"
	"github.com/flatsift/flatsift/vtab/session"
)

// checkGuards fails a load that has written all of its rows, but must not be committed.
func (l *loader) checkGuards(plans []filePlan) error {
	if l.hopeless != nil {
		return l.hopeless
	}
	if err := l.tableOptions.CheckErrors(l.rejectedRows(), l.tally.Rows); err != nil {
		return err
	}
	if err := l.checkRowCount(); err != nil {
		return err
	}
	if err := l.withAssertions(plans, assertion.Run); err != nil {
		return err
	}
	return l.destination.Verify()
}

// checkRowCount fails a load of too few good rows.
func (l *loader) checkRowCount() error {
	good := l.tally.Rows - l.rejectedRows()
	replaces := l.options.Mode == Replace
	// A header alone says that there are no rows. An empty file is more likely a failed transfer.
	headerOnly := l.tally.Rows == 0 && l.tally.Lines() > 0
	least := l.options.MinRows
	switch {
	case replaces && l.hadRows && good == 0 && !headerOnly:
		return fmt.Errorf("--replace would leave %s empty: of %s, the table takes none", session.PlainName(l.table.Name), count(l.tally.Rows, "row"))
	case replaces && good == 0 && least == nil:
		return fmt.Errorf("--replace would leave %s empty; give --min-rows 0 if that is meant", session.PlainName(l.table.Name))
	case least != nil && good < *least:
		return fmt.Errorf("--min-rows asks for %s, and the load has %s", count(*least, "good row"), count(good, "good row"))
	}
	return nil
}

// requirePlaceForRejects fails if a file has rejects that would be kept nowhere.
func (l *loader) requirePlaceForRejects(name string, file *File) error {
	rejected := file.tally.Bad + file.refused
	if rejected == 0 || l.rejects != nil || l.table.RejectsName != "" {
		return nil
	}
	return fmt.Errorf("%s has %s, and no place to keep rejects; give --rejects FILE; %s", fileLabel(name), count(rejected, "bad row"), file.firstBad)
}

// checkHeader fails unless a file's header names exactly the columns, in any order.
func checkHeader(about *session.Description, unused []string) error {
	file := fileLabel(about.Files[0])
	if about.Header == nil {
		return fmt.Errorf("%s has no header that names the columns, which --strict-header asks for", file)
	}
	var missing, faults []string
	for _, c := range about.Columns {
		if c.Absent {
			missing = append(missing, c.Name)
		}
	}
	if len(missing) > 0 {
		faults = append(faults, "lacks "+nameList(missing))
	}
	if len(unused) > 0 {
		faults = append(faults, "has the extra "+nameList(unused))
	}
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf("the header of %s %s, which --strict-header forbids", file, strings.Join(faults, " and "))
}

// blameMissingFooter returns the error of a file that ends before its first row and
// its footer, or else failure. The header of such a file is taken for the footer, so
// that planning fails as if columns had been renamed.
func (l *loader) blameMissingFooter(failure error) error {
	var startOver *StartOver
	if l.tableOptions.Get("footer") == "" || errors.As(failure, &startOver) {
		return failure
	}
	for _, d := range l.definitions() {
		var readErr error
		// A file that cannot be opened without its columns tells nothing more.
		_ = l.withTable(d.Set("schema").Set("types").Set("max_errors"), func(*session.Description) error {
			_, readErr = l.session.QueryInt("SELECT 1 FROM " + sourceTableSQL + " LIMIT 1")
			return nil
		})
		if readErr != nil {
			return readErr
		}
	}
	return failure
}

// withAssertions calls do with the assertions, if there are any, while their table exists.
func (l *loader) withAssertions(plans []filePlan, do func(*session.Session, []string) error) error {
	if len(l.options.Assertions) == 0 {
		return nil
	}
	return assertion.WithTable(l.ctx, l.session, l.definitionOfAll(plans), func() error {
		return do(l.session, l.options.Assertions)
	})
}

// definitionOfAll returns one table over all the files, which reads them as their plans do.
func (l *loader) definitionOfAll(plans []filePlan) session.Definition {
	// What the plans differ in is left for each file to show again.
	d := plans[0].definition
	for option, values := range plans[0].definition {
		differs := func(p filePlan) bool { return !slices.Equal(p.definition[option], values) }
		if slices.ContainsFunc(plans, differs) {
			d = d.Set(option)
		}
	}
	for _, option := range conventions {
		var values []string
		for _, p := range plans {
			if value := p.conventions.Get(option); value != "" && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		if len(values) == 1 {
			d = d.Set(option, values...)
		}
	}
	// SQL compares exact decimals as text, so they are numbers here where a REAL can hold them.
	const digitsOfReal = 15
	numeric := *l.layout
	numeric.columns = slices.Clone(numeric.columns)
	for i := range numeric.columns {
		c := &numeric.columns[i]
		c.ExactText = c.ExactText && c.Size > digitsOfReal
	}
	return numeric.probe(d).Set("max_errors").Set("filename", l.deliveredFiles()...)
}
