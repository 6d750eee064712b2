package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
	"github.com/flatsift/flatsift/vtab/session"
)

// filePlan is how one file is read into the table.
type filePlan struct {
	definition  session.Definition // of the flatfile table
	conventions session.Definition // that it is read with, given or detected
	columns     []string           // of the target
	values      []string           // for each, an SQL expression over the flatfile table
	types       []schema.Column    // for each, the column of the flatfile table that it comes from
}

func (p *filePlan) fill(column, expression string, from schema.Column) {
	p.types = append(p.types, from)
	p.columns = append(p.columns, column)
	p.values = append(p.values, expression)
}

func (p *filePlan) fills(column string) bool { return indexOfName(p.columns, column) >= 0 }

func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// planFiles decides how each file is read, and prepares the table for them.
func (l *loader) planFiles(definitions []session.Definition) ([]filePlan, error) {
	l.layout.declared = l.tableOptions.Get("schema") != ""
	files, err := l.surveyFiles(definitions)
	if err != nil {
		return nil, err
	}
	for _, option := range conventions {
		// Without a schema, all the files follow the table's last load.
		if l.layout.declared || l.layout.lastChoices.Get(option) == "" {
			files.share(option, definitions)
		}
	}
	if l.layout.columns == nil {
		definitions[files.model], err = l.takeColumnsFrom(definitions[files.model])
		if err != nil {
			return nil, err
		}
	}
	plans := make([]filePlan, len(definitions))
	for i, d := range definitions {
		probe := l.layout.probe(d)
		err := l.withTable(probe, func(about *session.Description) error { return l.planFile(&plans[i], probe, about, files) })
		if err != nil {
			return nil, err
		}
	}
	return plans, nil
}

// takeColumnsFrom gives the layout the columns that a definition declares or that
// its file suggests. It returns the definition to read that file with.
func (l *loader) takeColumnsFrom(d session.Definition) (session.Definition, error) {
	err := l.withTable(d, func(about *session.Description) error {
		l.layout.setColumns(about.Schema)
		l.layout.options = session.Definition{"leading_zeros": about.Shared["leading_zeros"], "header": about.Shared["header"]}
		for _, note := range l.session.Notes(sourceTable) {
			if note.Notable() {
				l.notes = append(l.notes, Note{Kind: Inference, Inference: note})
			}
		}
		if about.Inferred {
			d = about.Detected // so that the rows are those that a query shows
		}
		return nil
	})
	return d, err
}

// planFile fills in the plan for a file, which about describes under the definition probe.
func (l *loader) planFile(plan *filePlan, probe session.Definition, about *session.Description, files *survey) error {
	if !l.prepared {
		if err := l.prepare(about.Schema); err != nil {
			return err
		}
	}
	d, err := l.followLastLoad(probe, about)
	if err != nil {
		return err
	}
	if err := files.refuseToGuess(d, about); err != nil {
		return err
	}
	for _, option := range conventions {
		plan.conventions = plan.conventions.Set(option, cmp.Or(d.Get(option), about.Detected.Get(option)))
	}
	columns, err := l.matchColumns(plan, about)
	if err != nil {
		return err
	}
	aliases, err := l.matchHiddenNames(plan, about)
	if err != nil {
		return err
	}
	plan.definition = l.layout.withColumns(d, slices.Concat(columns, aliases))
	return l.reportUnmatched(plan, about)
}

// matchColumns plans to fill the columns that a file has, and returns those to read it with.
func (l *loader) matchColumns(plan *filePlan, about *session.Description) ([]column, error) {
	var columns []column
	for i, found := range about.Columns {
		c := l.layout.columns[i]
		stored := l.table.column(c.Name)
		switch {
		case stored == nil:
			return nil, fmt.Errorf("the table %s has no column %s", session.PlainName(l.table.Name), session.PlainName(c.Name))
		case found.Absent && l.layout.fromTable && !l.layout.hasConstraints():
			continue // its default may be one that only the table can compute
		case found.Absent:
			c.Optional = true
		case stored.Key:
			c.NotNull = true // or SQLite would invent a key, or store a NULL one
		}
		if stored.ExactDecimals && (c.Class == value.Decimal || c.Class == value.Money) {
			c.ExactText = true
		}
		if shown := about.Currency(i); shown != "" {
			c.Unit = l.currencyOf(stored.Name, shown)
		}
		c.checks = slices.Concat(c.checks, conversionChecks(found, stored.Affinity))
		columns = append(columns, c)
		if !found.Absent {
			plan.fill(stored.Name, l.valueOf(found), c.Column)
		}
	}
	return columns, nil
}

// valueOf returns the SQL expression for what is stored of a column.
func (l *loader) valueOf(c session.Column) string {
	isTemporal := !c.Text && c.Affinity == "TEXT"
	// Two spellings of one moment would get past a unique key, and not be equal in a join.
	if isTemporal && l.layout.bareUTC {
		return "replace(" + session.Name(c.Name) + ", '+00:00', '')"
	}
	return session.Name(c.Name)
}

// conversionChecks returns checks that fail the values of a column which a table's
// column of the given affinity would change.
func conversionChecks(c session.Column, affinity string) []schema.Check {
	var format string
	switch {
	case c.Text && slices.Contains([]string{"INTEGER", "REAL", "NUMERIC"}, affinity): // 007 would become 7
		format = "%[1]s != CAST(%[1]s AS NUMERIC) OR %[1]s = CAST(CAST(%[1]s AS NUMERIC) AS TEXT)"
	case (c.Affinity == "INTEGER" || c.Affinity == "NUMERIC") && affinity == "REAL": // a long one would be rounded
		format = "%[1]s = CAST(%[1]s AS REAL)"
	default:
		return nil
	}
	return []schema.Check{{Expression: fmt.Sprintf(format, session.Name(c.Name))}}
}

// matchHiddenNames plans to fill the table's columns that are named like hidden ones,
// which a flatfile table cannot declare. Each takes the file's field of its name,
// under an alias that is returned. Failing that and a default, _file, _line and
// _raw say where the row came from.
func (l *loader) matchHiddenNames(plan *filePlan, about *session.Description) (aliases []column, err error) {
	for _, stored := range l.table.Columns {
		if !schema.IsHidden(stored.Name) {
			continue
		}
		field := indexOfName(about.Unused, stored.Name)
		if field < 0 {
			if stored.Default == "" && indexOfName([]string{"_file", "_line", "_raw"}, stored.Name) >= 0 {
				plan.fill(stored.Name, stored.Name, hiddenColumn(stored.Name))
			}
			continue
		}
		renamed := stored
		renamed.Name = "the field " + stored.Name
		parsed, err := parseColumns(renamed.definition())
		if err != nil {
			return nil, err
		}
		alias := column{Column: parsed.Columns[0], checks: parsed.Checks}
		alias.FieldName = about.Unused[field]
		aliases = append(aliases, alias)
		plan.fill(stored.Name, session.Name(alias.Name), alias.Column)
	}
	return aliases, nil
}

// hiddenColumn describes _file, _line or _raw.
func hiddenColumn(name string) schema.Column {
	if strings.EqualFold(name, "_line") {
		return schema.Column{Name: name, TypeName: "INTEGER", Type: value.Type{Class: value.Integer}}
	}
	return schema.Column{Name: name, TypeName: "TEXT", Type: value.Type{Class: value.Text}}
}

// reportUnmatched notes the columns and fields that have no counterpart, and fails
// if they look like a rename.
func (l *loader) reportUnmatched(plan *filePlan, about *session.Description) error {
	var missing, unused []string
	for _, c := range l.table.Columns {
		if !plan.fills(c.Name) {
			missing = append(missing, c.Name)
		}
	}
	for _, name := range about.Unused {
		takenByAlias := schema.IsHidden(name) && plan.fills(name)
		if !takenByAlias {
			unused = append(unused, name)
		}
	}
	if l.options.StrictHeader {
		if err := checkHeader(about, unused); err != nil {
			return err
		}
	}
	file := about.Files[0]
	if len(missing) > 0 && len(unused) > 0 && !l.layout.declared {
		return fmt.Errorf("%s lacks %s but has %s, which may be a rename; give --schema, with FIELD 'name' or without the column",
			fileLabel(file), nameList(missing), nameList(unused))
	}
	if about.Header == nil && l.layout.fromTable && l.tableOptions.Get("header") == "" {
		l.note(Note{Kind: NoHeader, File: file})
	}
	if len(missing) > 0 {
		l.note(Note{Kind: MissingColumns, File: file, Names: missing})
	}
	if len(unused) > 0 {
		l.note(Note{Kind: UnusedFields, File: file, Names: unused})
	}
	return nil
}
