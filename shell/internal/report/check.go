package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/check"
	"github.com/flatsift/flatsift/vtab/session"
)

// These keep a report to one screen. The JSON has the rest.
const (
	problemsShown = 7
	examplesShown = 4
	remediesShown = 4
	barWidth      = 20
)

// checkText is a report that is being written.
type checkText struct {
	check.Report
	out   strings.Builder
	width int
	color bool
}

// CheckText returns a report as text for a screen of the given width.
func CheckText(r check.Report, width int, color bool) string {
	t := &checkText{Report: r, width: width, color: color}
	t.printf("%s: %s\n", render.Bold.Paint(color, Files(r.Files)), Dialect(r.Detected, r.HeaderLine > 0, r.HeaderLine))
	t.printf("%s\n%s\n", Lines(r.Tally), Rows(r.Tally))
	for _, note := range r.Notes {
		t.printf("%s\n", render.Yellow.Paint(color, render.Wrap("note: "+render.Visible(note), width, "  ")))
	}
	if r.Tally.Bad > 0 {
		t.printf("\n")
		t.writeProblems()
		t.printf("\n")
		t.writeRemedies()
	}
	return t.out.String()
}

func (t *checkText) printf(format string, values ...any) { fmt.Fprintf(&t.out, format, values...) }

func (t *checkText) writeProblems() {
	shown := t.Problems[:min(len(t.Problems), problemsShown)]
	labelWidth := 0
	for _, p := range shown {
		labelWidth = max(labelWidth, runewidth.StringWidth(problemLabel(p)))
	}
	largest := shown[0].Count
	examplesEach := max(examplesShown/len(shown), 1)
	rowsLeftOut := t.Tally.Bad
	for i, p := range shown {
		rowsLeftOut -= p.Count
		label := render.Bold.Paint(t.color, runewidth.FillRight(problemLabel(p), labelWidth))
		bar := strings.Repeat("█", int(max(barWidth*p.Count/largest, 1)))
		t.printf("%s  %*s  %s\n", label, len(humanize.Comma(largest)), humanize.Comma(p.Count), render.Red.Paint(t.color, bar))
		if i >= examplesShown {
			continue
		}
		for _, e := range p.Examples[:min(len(p.Examples), examplesEach)] {
			t.writeExample(e)
		}
	}
	if more := len(t.Problems) - len(shown); more > 0 {
		t.printf("and %s in %s; --format json lists them\n", render.Count(rowsLeftOut, "row"), render.Count(more, "more group"))
	}
}

func problemLabel(p check.Problem) string {
	if p.Column == "" {
		return p.Kind
	}
	return p.Kind + " in " + runewidth.Truncate(render.Visible(p.Column), 24, "…")
}

func (t *checkText) writeExample(e check.Example) {
	place := fmt.Sprint("line ", e.Line)
	if len(t.Files) > 1 {
		place = e.File + " " + place
	}
	message := runewidth.Truncate(render.Visible(place+": "+e.Error), 2*t.width-4, "…")
	text, marks := render.Excerpt(e.Raw, e.FaultStart, e.FaultEnd, max(t.width-4, 20))
	t.printf("%s\n    %s\n    %s\n", render.Wrap("  "+message, t.width, "  "), text, render.Red.Paint(t.color, marks))
}

func (t *checkText) writeRemedies() {
	if len(t.Remedies) == 0 {
		t.printf("No option or repair recovers any of these rows.\n")
		return
	}
	shown := t.Remedies[:min(len(t.Remedies), remediesShown)]
	flagsWidth := 0
	for _, m := range shown {
		if length := len(remedyFlags(m)); length <= t.width/2 { // a long one would push all the counts off the screen
			flagsWidth = max(flagsWidth, length)
		}
	}
	for _, m := range shown {
		flags := runewidth.FillRight(render.Visible(remedyFlags(m)), flagsWidth)
		gain := "recovers " + render.Count(m.Recovers, "row")
		if m.Recovers == 0 {
			gain = "accounts for " + render.Count(t.Tally.Bad-m.BadLeft, "bad row")
		}
		t.printf("%s  %s, leaving %s bad\n", render.Green.Paint(t.color, flags), gain, humanize.Comma(m.BadLeft))
	}
}

// remedyFlags returns a remedy as it is typed. Types that hold SQL strings are
// easier to read in double quotes, unless a shell would expand something in them.
func remedyFlags(m check.Remedy) string {
	if m.Option == "types" && strings.Contains(m.Values[0], "'") && !strings.ContainsAny(m.Values[0], "\"$`\\!") {
		return `--types "` + m.Values[0] + `"`
	}
	return session.Flag(m.Option, m.Values...)
}

// Dialect says in a few words how a file is read, given its detected options.
func Dialect(d session.Definition, hasHeader bool, headerLine int64) string {
	parts := []string{"fixed width"}
	if len(d["delimiter"]) > 0 {
		parts[0] = "delimiter '" + strings.Join(d["delimiter"], "' or '") + "'"
	}
	add := func(present bool, text string) {
		if present {
			parts = append(parts, text)
		}
	}
	add(d.Get("quote") == "'", "quote '")
	add(d.Get("escape") != "", "escape "+d.Get("escape"))
	add(!hasHeader, "no header")
	add(hasHeader, fmt.Sprint("header on line ", headerLine))
	add(d.Get("decimal") == ",", "decimal comma")
	add(d.Get("date_order") == "dmy", "day first")
	add(d.Get("date_order") == "mdy", "month first")
	return render.Visible(strings.Join(parts, ", "))
}
