package value

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// parts lists, for each part of a moment, the conversions that give it.
var parts = []struct{ name, verbs string }{
	{"year", "Yys"}, {"month", "mbjs"}, {"day", "djs"}, {"hour", "HIs"}, {"minute", "Ms"}, {"second", "Ss"},
	{"fraction", "f"}, {"half of the day", "p"}, {"offset", "z"}, {"weekday", "a"},
}

// has reports whether the layout has one of the given conversions.
func (f *Format) has(verbs string) bool {
	return slices.ContainsFunc(f.steps, func(s step) bool { return strings.IndexByte(verbs, s.verb) >= 0 })
}

// check refuses a layout that would give wrong moments, or none.
func (f *Format) check(class Class) error {
	for _, part := range parts {
		var found []byte
		for _, s := range f.steps {
			if strings.IndexByte(part.verbs, s.verb) >= 0 {
				found = append(found, s.verb)
			}
		}
		if len(found) < 2 {
			continue
		}
		advice := ""
		if found[1] == 'm' || found[1] == 'M' {
			advice = " (%m is the month, and %M the minute)"
		}
		return fmt.Errorf("%%%c and %%%c both give the %s%s", found[0], found[1], part.name, advice)
	}
	switch {
	case class == Time && (!f.has("HI") || f.has("Yymbdjas")):
		return errors.New("a TIME needs an hour, as in %H:%M, and no date")
	case class != Time && !f.has("s") && (!f.has("Yy") || !f.has("mbj")):
		return errors.New("a date needs a year and a month, as in %d/%m/%Y")
	case f.has("I") != f.has("p"):
		return errors.New("%I and %p go together")
	case f.has("M") && !f.has("HI"):
		return errors.New("%M is the minute, and needs an hour")
	case f.has("S") && !f.has("M"):
		return errors.New("%S is the second, and needs the minute, %M")
	case f.has("f") && !f.has("Ss"):
		return errors.New("%f is the fraction of a second, as in %S.%f")
	}
	return nil
}

// readSQLiteSeconds gives the %f of %H:%M:%f the meaning that it has in SQLite's
// strftime: the seconds with their fraction.
func (f *Format) readSQLiteSeconds() {
	for i := 1; i < len(f.steps); i++ {
		if f.steps[i].verb == 'f' && f.steps[i-1].literal == ':' && !f.has("Ss") {
			f.steps[i].verb = 'S'
		}
	}
}
