package shell

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/session"
)

// These keep a report to one screen. The JSON has the rest.
const (
	problemsShown = 7
	examplesShown = 4
	remediesShown = 4
	barWidth      = 20
)

func (r *report) text(about *session.Description, width int, color bool) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n", render.Bold.Paint(color, filesLabel(r.Files)), habits(about))
	fmt.Fprintf(&b, "%s\n%s\n", reconcileLines(&r.tally), reconcileRows(&r.tally))
	for _, note := range r.Notes {
		fmt.Fprintln(&b, render.Yellow.Paint(color, wrap("note: "+render.Visible(note), width, "  ")))
	}
	if r.Bad == 0 {
		return b.String()
	}
	b.WriteByte('\n')
	r.writeProblems(&b, width, color)
	if len(r.Remedies) == 0 {
		return b.String() + "\nNo option or repair recovers any of these rows.\n"
	}
	b.WriteByte('\n')
	shown, flagsWidth := r.Remedies[:min(len(r.Remedies), remediesShown)], 0
	for _, m := range shown {
		if len(m.Flags) <= width/2 { // a long one would push all the counts off the screen
			flagsWidth = max(flagsWidth, len(m.Flags))
		}
	}
	for _, m := range shown {
		gain := "recovers " + render.Count(m.Recovers, "row")
		if m.Recovers == 0 {
			gain = "accounts for " + render.Count(r.Bad-m.BadLeft, "bad row")
		}
		fmt.Fprintf(&b, "%s  %s, leaving %s bad\n", render.Green.Paint(color, runewidth.FillRight(render.Visible(m.Flags), flagsWidth)), gain, humanize.Comma(m.BadLeft))
	}
	return b.String()
}

func (r *report) writeProblems(b *strings.Builder, width int, color bool) {
	shown := r.Problems[:min(len(r.Problems), problemsShown)]
	labelWidth, most := 0, shown[0].Count
	for _, p := range shown {
		labelWidth = max(labelWidth, runewidth.StringWidth(p.label()))
	}
	rest := r.Bad
	for i, p := range shown {
		rest -= p.Count
		bar := strings.Repeat("█", int(max(barWidth*p.Count/most, 1)))
		fmt.Fprintf(b, "%s  %*s  %s\n", render.Bold.Paint(color, runewidth.FillRight(p.label(), labelWidth)),
			len(humanize.Comma(most)), humanize.Comma(p.Count), render.Red.Paint(color, bar))
		if i >= examplesShown {
			continue
		}
		for _, e := range p.Examples[:min(len(p.Examples), max(examplesShown/len(shown), 1))] {
			place := fmt.Sprint("line ", e.Line)
			if len(r.Files) > 1 {
				place = e.File + " " + place
			}
			text, marks := excerpt(e.Raw, e.start, e.end, max(width-4, 20))
			message := runewidth.Truncate(render.Visible(place+": "+e.Error), 2*width-4, "…")
			fmt.Fprintf(b, "%s\n    %s\n    %s\n", wrap("  "+message, width, "  "), text, render.Red.Paint(color, marks))
		}
	}
	if more := len(r.Problems) - len(shown); more > 0 {
		fmt.Fprintf(b, "and %s in %s; --format json lists them\n", render.Count(rest, "row"), render.Count(more, "more group"))
	}
}

func (p *problem) label() string {
	if p.Column == nil {
		return p.Kind
	}
	return p.Kind + " in " + runewidth.Truncate(render.Visible(*p.Column), 24, "…")
}

func filesLabel(files []string) string {
	switch {
	case len(files) > 1:
		return render.Count(len(files), "file")
	case files[0] == "":
		return "data"
	}
	return render.Visible(files[0])
}

// reconcileLines accounts for every line.
func reconcileLines(t *session.Tally) string {
	text := render.Count(t.Lines(), "line") + " = " + render.Count(t.Rows, "row")
	if t.RowLines != t.Rows {
		text = render.Count(t.Lines(), "line") + " = " + humanize.Comma(t.RowLines) + " holding " + render.Count(t.Rows, "row")
	}
	for i, n := range [...]int64{t.Header, t.Title, t.Blank, t.Comment, t.Footer} {
		if n > 0 {
			text += " + " + humanize.Comma(n) + " " + [...]string{"header", "title", "blank", "comment", "footer"}[i]
		}
	}
	return text
}

func reconcileRows(t *session.Tally) string {
	return fmt.Sprintf("%s = %s good%s + %s bad", render.Count(t.Rows, "row"), humanize.Comma(t.Rows-t.Bad), repairedPart(t), humanize.Comma(t.Bad))
}

func repairedPart(t *session.Tally) string {
	if t.Repaired == 0 {
		return ""
	}
	return " (" + humanize.Comma(t.Repaired) + " repaired)"
}
