package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// conventions are the options that say which of two readings a text has, as for
// 1.250 and 01/02/2024.
var conventions = []string{"decimal", "date_order"}

// evidence is a file that shows a value of one of the conventions.
type evidence struct {
	file, value string
}

// survey is what the starts of a load's files show.
type survey struct {
	shown []session.Definition  // the conventions of each file
	found map[string][]evidence // for each convention, the first file to show each of its values
	model int                   // the file to infer columns from: the first with rows, or else one with a header
}

// surveyFiles looks at each file by itself, with the layout's columns if they are known.
func (l *loader) surveyFiles(definitions []session.Definition) (*survey, error) {
	s := &survey{found: map[string][]evidence{}}
	if len(definitions) == 1 {
		return s, nil
	}
	needsModel := l.layout.columns == nil
	for i, d := range definitions {
		if l.layout.columns != nil {
			d = l.layout.probe(d)
		}
		err := l.withTable(d.Set("max_errors"), func(about *session.Description) error {
			s.add(about)
			if !needsModel {
				return nil
			}
			rows, err := l.session.QueryInt("SELECT 1 FROM " + sourceTableSQL + " LIMIT 1")
			if rows > 0 || about.Header != nil {
				s.model = i
			}
			needsModel = rows == 0
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *survey) add(about *session.Description) {
	shown := session.Definition{}
	for _, option := range conventions {
		value := about.Detected.Get(option)
		if value == "" {
			continue
		}
		shown[option] = []string{value}
		if !slices.ContainsFunc(s.found[option], func(e evidence) bool { return e.value == value }) {
			s.found[option] = append(s.found[option], evidence{file: fileLabel(about.Files[0]), value: value})
		}
	}
	s.shown = append(s.shown, shown)
}

// share makes each file that leaves a convention open follow the others, if they agree.
func (s *survey) share(option string, definitions []session.Definition) {
	if len(s.found[option]) != 1 {
		return
	}
	for i, shown := range s.shown {
		if shown.Get(option) == "" {
			definitions[i] = definitions[i].Set(option, s.found[option][0].value)
		}
	}
}

// refuseToGuess fails for a file whose values depend on a convention that neither
// it nor d settles, and on which the other files disagree.
func (s *survey) refuseToGuess(d session.Definition, about *session.Description) error {
	for _, option := range about.Decisive {
		found := s.found[option]
		if len(found) > 1 && d.Get(option) == "" && about.Detected.Get(option) == "" {
			return fmt.Errorf("%s could be read with %s like %s, or with %s like %s; load it by itself, with the one that is right",
				fileLabel(about.Files[0]), session.Flag(option, found[0].value), found[0].file, session.Flag(option, found[1].value), found[1].file)
		}
	}
	return nil
}

// currencyOf returns the one currency of a MONEY column that declares none: the first
// that was shown, by an earlier load or in this one. Amounts in another would add up with it.
func (l *loader) currencyOf(column, shown string) string {
	column = strings.ToLower(column)
	if l.currencies[column] == "" {
		l.currencies[column] = shown
	}
	return l.currencies[column]
}

// followLastLoad adds to d what the last load detected, since a few rejects may not
// show it again. With a declared schema, the file's own evidence comes first.
func (l *loader) followLastLoad(d session.Definition, about *session.Description) (session.Definition, error) {
	for option, values := range l.layout.lastChoices {
		if option == "dialect" && about.Delimiter != "\t" && len(about.Schema.Columns) > 1 {
			continue // this file is no dump
		}
		shown := about.Detected.Get(option)
		contradicts := shown != "" && shown != values[0]
		if len(d[option]) > 0 || contradicts && l.layout.declared {
			continue
		}
		if contradicts && slices.Contains(about.Decisive, option) {
			return nil, fmt.Errorf("%s looks like %s, but the table was last loaded with %s; give the one that is right",
				fileLabel(about.Files[0]), session.Flag(option, shown), session.Flag(option, values[0]))
		}
		d = d.Set(option, values...)
	}
	return d, nil
}
