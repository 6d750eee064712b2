package load

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// LogTable is the table in which a database keeps a LogEntry for each file of each load.
const LogTable = "flatsift_loads"

// LogEntry is a row of the log. Users' databases hold these, so a change to one,
// or to the JSON in it, needs a migration.
type LogEntry struct {
	Target, File, LoadedAt string

	Lines, Rows, Loaded, Rejected, Repaired int64

	Updated, Ignored int64

	Hash  string // SHA-256 of the unpacked content, in hexadecimal; "" from the first release
	Fresh bool   // the table had no rows before this file, or they were replaced

	// These say how the file was read, as JSON. The next load starts from them.
	Columns, Constraints, Options string
	Created                       bool // a load made the table
}

// loggedColumn is an element of LogEntry.Columns.
type loggedColumn struct {
	Name       string `json:"name"`
	Definition string `json:"definition"`
	Stored     string `json:"stored"` // its type in the target
	// MarksUTC says that times which had an offset end in +00:00. The first release
	// stored them without it and wrote no such entry; its tables keep their spelling.
	MarksUTC bool `json:"marks_utc"`
	// Currency is what the files showed for a MONEY column that declares none.
	Currency string `json:"currency,omitempty"`
	// Untyped says that the column is TEXT only because there was no row to infer from.
	Untyped bool `json:"untyped,omitempty"`
}

// loggedOptions are those that decide whether a value is good. How a file is
// laid out and encoded is detected anew, since a fix can change it.
var loggedOptions = []string{"decimal", "date_order", "leading_zeros", "null", "trim", "width", "positions"}

func (l *loader) logEntry(about *session.Description, file *File) LogEntry {
	definitions := l.layout.definitions(l.layout.columns)
	columns := make([]loggedColumn, len(l.layout.columns))
	for i, c := range l.layout.columns {
		stored := l.table.column(c.Name)
		columns[i] = loggedColumn{
			Name:       c.Name,
			Definition: definitions[i],
			Stored:     stored.Type,
			MarksUTC:   !l.layout.bareUTC,
			Currency:   l.currencies[strings.ToLower(stored.Name)],
			Untyped:    l.infersTypes() && l.tally.Rows == 0,
		}
	}
	constraints := append([]string{}, definitions[len(columns):]...) // none is [], not null

	// An empty file shows nothing new.
	if file.tally.Lines() > 0 || l.lastOptions == nil {
		l.lastOptions = optionsToLog(about)
	}
	rejected := file.tally.Bad + file.refused
	return LogEntry{
		Target:      l.table.Name,
		File:        about.Files[0],
		LoadedAt:    l.startedAt,
		Lines:       file.tally.Lines(),
		Rows:        file.tally.Rows,
		Loaded:      file.tally.Rows - rejected - file.updated - file.ignored,
		Updated:     file.updated,
		Ignored:     file.ignored,
		Rejected:    rejected,
		Repaired:    file.tally.Repaired,
		Columns:     toJSON(columns),
		Constraints: toJSON(constraints),
		Options:     toJSON(l.lastOptions),
		Created:     l.layout.createdByLoad,
	}
}

// infersTypes reports whether the columns' types come from the files alone.
func (l *loader) infersTypes() bool {
	return !l.layout.declared && !l.layout.fromTable && l.tableOptions.Get("types") == "" && l.tableOptions.Get("infer") == ""
}

func optionsToLog(about *session.Description) session.Definition {
	options := session.Definition{}
	for _, option := range loggedOptions {
		options = options.Set(option, about.Detected[option]...)
	}
	// A few rejects may show neither the dialect nor the escape.
	if dialect := about.Detected.Get("dialect"); dialect != "" && !strings.EqualFold(dialect, "csv") {
		options["dialect"] = []string{dialect}
	} else if about.Detected.Get("escape") != "" {
		options["escape"] = about.Detected["escape"]
	}
	if about.Header != nil { // without one, the order of fields would be assumed
		options["header"] = []string{"yes"}
	}
	return options
}

func toJSON[T []loggedColumn | []string | session.Definition](value T) string {
	text, _ := json.Marshal(value) // strings always encode
	return string(text)
}

// pastLoad is a LogEntry with its JSON decoded.
type pastLoad struct {
	columns     []loggedColumn
	constraints []string
	options     session.Definition // that the next load takes as they are
	choices     session.Definition // options that the next file's own evidence may contradict
	created     bool
}

// lastLoad returns the table's last load, or an empty one if it had none.
func (l *loader) lastLoad() (pastLoad, error) {
	var last pastLoad
	entry, err := l.destination.LastLoad()
	if err == nil && entry != nil {
		last.created = entry.Created
		err = errors.Join(
			json.Unmarshal([]byte(entry.Columns), &last.columns),
			json.Unmarshal([]byte(entry.Constraints), &last.constraints),
			json.Unmarshal([]byte(entry.Options), &last.options),
		)
	}
	if err != nil {
		return last, fmt.Errorf("%s: %w", LogTable, err)
	}
	for _, option := range []string{"decimal", "date_order", "escape", "dialect"} {
		last.choices = last.choices.Set(option, last.options[option]...)
		last.options = last.options.Set(option)
	}
	return last, nil
}

// hasOnlyPlaceholders reports whether the columns are those of a header alone, or the
// one of an empty file, which has it only because a table must have one.
func (p *pastLoad) hasOnlyPlaceholders() bool {
	if len(p.columns) > 0 && p.columns[0].Untyped {
		return true
	}
	return len(p.columns) == 1 && p.columns[0].Definition == `"column1" TEXT`
}
