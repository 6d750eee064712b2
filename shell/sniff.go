package shell

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/session"
)

// Sniff prints what is detected of a file, as a statement or as JSON.
func (s *Shell) Sniff(files []string) error {
	return s.busy(func() error { return s.sniff(files, s.defaults) })
}

func (s *Shell) sniff(files []string, d session.Definition) error {
	name, d, err := oneTable(files, d)
	if err != nil {
		return err
	}
	return s.withTable(d, func(_ string, about *session.Description) error {
		for _, note := range about.Notes {
			s.stderr.say(render.Yellow, "note: "+render.Visible(note))
		}
		if s.wantsJSON() {
			return printJSON(s, detectionOf(about))
		}
		return s.print(s.safe(about.Statement(name)) + "\n")
	})
}

func (s *Shell) wantsJSON() bool {
	return s.render.Format == render.JSON || s.render.Format == render.JSONL
}

func printJSON[T detection | *report](s *Shell, value T) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	if encoder.SetEscapeHTML(false); s.render.Format == render.JSON {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return s.print(s.safe(text.String()))
}

// detection is the JSON of sniff.
type detection struct {
	Delimiter string           `json:"delimiter"`
	Quote     string           `json:"quote"`
	Escape    string           `json:"escape"`
	Header    bool             `json:"header"`
	Skip      int              `json:"skip"`
	Decimal   string           `json:"decimal,omitempty"`
	DateOrder string           `json:"date_order,omitempty"`
	Columns   []detectedColumn `json:"columns"`
	Notes     []string         `json:"notes,omitempty"`
}

type detectedColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func detectionOf(about *session.Description) detection {
	d := about.Detected
	found := detection{
		Delimiter: about.Delimiter, Quote: d.Get("quote"), Escape: d.Get("escape"), Header: about.Header != nil,
		Decimal: d.Get("decimal"), DateOrder: d.Get("date_order"), Notes: about.Notes,
	}
	found.Skip, _ = strconv.Atoi(d.Get("skip"))
	for _, c := range about.Columns {
		found.Columns = append(found.Columns, detectedColumn{c.Name, c.Type})
	}
	return found
}

// habits says in a few words how a file is read.
func habits(about *session.Description) string {
	d := about.Detected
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
	add(about.Header == nil, "no header")
	add(about.Header != nil, fmt.Sprint("header on line ", about.HeaderLine))
	add(d.Get("decimal") == ",", "decimal comma")
	add(d.Get("date_order") == "dmy", "day first")
	add(d.Get("date_order") == "mdy", "month first")
	return render.Visible(strings.Join(parts, ", "))
}
