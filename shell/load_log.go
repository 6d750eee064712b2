package shell

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// The log has a row for each file of each load. Users' databases hold it, so a
// change to it needs a migration.
const (
	logTable  = "flatsift_loads"
	createLog = `CREATE TABLE IF NOT EXISTS main.` + logTable + `(
  id INTEGER PRIMARY KEY, target TEXT NOT NULL COLLATE NOCASE, file TEXT, loaded_at TEXT NOT NULL,
  lines INTEGER NOT NULL, rows INTEGER NOT NULL, loaded INTEGER NOT NULL, rejected INTEGER NOT NULL, repaired INTEGER NOT NULL,
  columns TEXT NOT NULL, constraints TEXT NOT NULL, options TEXT NOT NULL, created INTEGER NOT NULL
)`
)

// loggedColumn is an entry of the log's JSON array of columns.
type loggedColumn struct {
	Name       string `json:"name"`
	Definition string `json:"definition"`
	Stored     string `json:"stored"` // its type in the target
	// MarksUTC says that times which had an offset end in +00:00. The first release
	// stored them without it and wrote no such entry; its tables keep their spelling.
	MarksUTC bool `json:"marks_utc"`
	// Currency is what the files showed for a MONEY column that declares none.
	Currency string `json:"currency,omitempty"`
}

// loggedOptions are those that decide whether a value is good. How a file is
// laid out and encoded is detected anew, since a fix can change it.
var loggedOptions = []string{"decimal", "date_order", "leading_zeros", "null", "trim", "width"}

func (l *loader) log(about *session.Description, t *session.Tally, refused int64) error {
	columns := make([]loggedColumn, len(l.layout.columns))
	for i, definition := range l.layout.columns {
		stored := l.target.column(l.layout.names[i])
		columns[i] = loggedColumn{
			Name: l.layout.names[i], Definition: definition, Stored: stored.declared,
			MarksUTC: !l.layout.bareUTC, Currency: l.currencies[strings.ToLower(stored.name)],
		}
	}
	options := session.Definition{}
	for _, option := range loggedOptions {
		options = options.Set(option, about.Detected[option]...)
	}
	if about.Detected.Get("escape") != "" { // a few rejects may not show it
		options["escape"] = about.Detected["escape"]
	}
	if about.Header != nil { // without one, the order of fields would be assumed
		options["header"] = []string{"yes"}
	}
	if t.Lines() == 0 && l.lastOptions != nil { // an empty file shows nothing new
		options = l.lastOptions
	}
	l.lastOptions = options
	created, rejected := int64(0), t.Bad+refused
	if l.layout.created {
		created = 1
	}
	return l.session.Exec("INSERT INTO main."+logTable+
		"(target, file, loaded_at, lines, rows, loaded, rejected, repaired, columns, constraints, options, created) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		session.String(l.target.name), session.String(about.Files[0]), l.time,
		session.Int(t.Lines()), session.Int(t.Rows), session.Int(t.Rows-rejected), session.Int(rejected), session.Int(t.Repaired),
		jsonValue(columns), jsonValue(append([]string{}, l.layout.constraints...)), jsonValue(options), session.Int(created))
}

func jsonValue[T []loggedColumn | []string | session.Definition](value T) session.Value {
	text, _ := json.Marshal(value) // strings always encode
	return session.String(string(text))
}

// lastLoad returns what the log has of the target's last load, if there was one.
func (l *loader) lastLoad() (*layout, []loggedColumn, error) {
	y := &layout{}
	var logged []loggedColumn
	log, err := readTarget(l.db, logTable)
	if err == nil && log.exists {
		err = l.session.Each("SELECT columns, constraints, options, created FROM main."+logTable+" WHERE target = ? ORDER BY id DESC LIMIT 1",
			[]session.Value{session.String(l.target.name)}, func(row []session.Value) error {
				y.created = row[3].Int() != 0
				return errors.Join(json.Unmarshal(row[0].Bytes(), &logged), json.Unmarshal(row[1].Bytes(), &y.constraints), json.Unmarshal(row[2].Bytes(), &y.options))
			})
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", logTable, err)
	}
	for _, option := range [...]string{"decimal", "date_order", "escape"} {
		y.settled, y.options = y.settled.Set(option, y.options[option]...), y.options.Set(option)
	}
	if l.hadRows && !l.Replace { // new rows must agree with those that stay
		for _, c := range logged {
			y.bareUTC = !c.MarksUTC
			l.currencies[strings.ToLower(c.Name)] = c.Currency
		}
	}
	return y, logged, nil
}

// recall finds the columns for a table that exists: those of its last load, if
// it still has them, and its own for the rest.
func (l *loader) recall() error {
	y, logged, err := l.lastLoad()
	if err != nil {
		return err
	}
	kept := slices.DeleteFunc(slices.Clone(logged), func(c loggedColumn) bool {
		stored := l.target.column(c.Name)
		return stored == nil || stored.declared != c.Stored
	})
	if len(kept) < len(logged) { // the table has been altered
		y.constraints = nil
	}
	y.created = y.created && len(kept) == len(logged) && len(kept) == len(l.target.columns)
	retyped := l.Replace && y.created && (l.options.Get("types") != "" || l.options.Get("infer") != "")
	// A table that was made for an empty file has a column only because it must.
	placeholder := y.created && !l.hadRows && len(logged) == 1 && logged[0].Definition == `"column1" TEXT`
	if l.options.Get("schema") != "" || retyped || placeholder {
		// A table that a load made follows a new schema. Any other keeps its own.
		l.layout = &layout{fresh: true, created: y.created, remake: l.Replace && y.created || placeholder, bareUTC: y.bareUTC}
		if placeholder {
			return nil
		}
		if !l.Replace {
			l.layout.settled = y.settled
		}
		return nil
	}
	for _, c := range kept {
		y.names, y.columns = append(y.names, c.Name), append(y.columns, c.Definition)
	}
	for _, c := range l.target.columns {
		if !slices.ContainsFunc(kept, func(k loggedColumn) bool { return l.target.column(k.Name).name == c.name }) && !containsName(session.HiddenColumns(), c.name) {
			y.names, y.columns = append(y.names, c.name), append(y.columns, c.definition())
		}
	}
	l.layout = y
	return nil
}
