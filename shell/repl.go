package shell

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	"golang.org/x/term"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/shell/internal/report"
	"github.com/flatsift/flatsift/vtab/session"
)

// Interact takes statements from a person at a terminal, or else from standard
// input as a script.
func (s *Shell) Interact() error {
	if !isTerminal(os.Stdin) || !s.stdout.terminal {
		return s.ExecuteFile("-")
	}
	s.activity.locked(func() { s.interactive = true })
	s.greet()
	editor := s.newEditor()
	for {
		text, err := editor.Readline()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		if err := s.script(origin{}, strings.NewReader(text)); errors.Is(err, errQuit) {
			return nil
		} else if err != nil {
			s.stderr.say(render.Red, "error: "+err.Error())
		}
	}
}

func (s *Shell) newEditor() *readline.Shell {
	editor := readline.NewShell(inputrc.WithApp("flatsift"))
	// Without the first three, accented letters are dropped.
	for option, on := range map[string]bool{
		"convert-meta": false, "input-meta": true, "output-meta": true,
		"enable-bracketed-paste": true, "completion-ignore-case": true, "menu-complete-display-prefix": true,
		"cursor-position-probe": false,
	} {
		_ = editor.Config.Set(option, on) // it cannot fail
	}
	editor.Prompt.Primary(func() string {
		return s.makeRoom(string(*editor.Line())) + render.Bold.Paint(s.stdout.color, prompt)
	})
	editor.AcceptMultiline = func(line []rune) bool { return s.session.Complete(";" + withoutDotCommands(string(line))) }
	editor.PasteTransformer = func(text string) string {
		return string(render.AppendVisible(nil, []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)), "\n\t"))
	}
	editor.Completer = func([]rune, int) readline.Completions { return s.complete(editor) }
	bindArrows(editor)
	if s.stdout.color {
		editor.SyntaxHighlighter = highlight
	}
	if history, err := openHistory(); err == nil {
		editor.History.Add("history", history)
	} else {
		s.stderr.say(render.Yellow, "note: history is not kept: "+err.Error())
	}
	return editor
}

// bindArrows lets Up and Down move among the lines of a statement, and through the
// history only from its first or last line. Other bindings from ~/.inputrc stay.
func bindArrows(editor *readline.Shell) {
	replacements := map[string]string{"previous-history": "up-line-or-history", "next-history": "down-line-or-history"}
	for _, keymap := range []string{"emacs", "emacs-standard"} {
		binds := editor.Config.Binds[keymap]
		for keys, bind := range binds {
			if action, ok := replacements[bind.Action]; ok {
				binds[keys] = inputrc.Bind{Action: action}
			}
		}
	}
}

const prompt = "flatsift> "

// makeRoom returns what scrolls the screen, if need be, so that the input has a
// free row below it. The editor can do that only by asking the terminal where its
// cursor is, which hangs on some terminals and can swallow keys on others.
func (s *Shell) makeRoom(input string) string {
	width, height, err := term.GetSize(int(s.stdout.file.Fd()))
	if err != nil || width == 0 {
		return ""
	}
	rows := 0
	for line := range strings.SplitSeq(input, "\n") {
		rows += 1 + (len(prompt)+runewidth.StringWidth(strings.ReplaceAll(line, "\t", "     "))+1)/width
	}
	rows = max(min(rows, height-1), 1)
	// A vertical tab is a line feed that the editor does not take for a line of the prompt.
	return strings.Repeat("\v", rows) + fmt.Sprintf("\x1b[%dA", rows)
}

var dotLine = regexp.MustCompile(`(?m)^\s*\.[a-zA-Z].*$`)

// withoutDotCommands leaves the SQL of a pasted script.
func withoutDotCommands(text string) string { return dotLine.ReplaceAllString(text, "") }

// openHistory returns the history file, which only its owner can read.
func openHistory() (readline.History, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	name := filepath.Join(home, ".flatsift_history")
	file, err := os.OpenFile(name, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		if err := file.Chmod(0o600); err != nil {
			return nil, err
		}
	}
	return readline.NewHistoryFromFile(name)
}

// greet shows the tables, and what to try.
func (s *Shell) greet() {
	s.stderr.say(render.Dim, "flatsift on SQLite "+session.Version+". End statements with ; and see .help for the rest.")
	tables, _ := s.tableNames("%") // a database that cannot be read will say so at the first statement
	last := ""
	for _, table := range tables {
		if s.introduce(table) {
			last = table
		}
	}
	if last == "" {
		s.stderr.say("", "Try:\n  SELECT * FROM 'file.csv' LIMIT 10;\n  .add file.csv")
		return
	}
	s.stderr.say("", "Try:\n  "+render.Visible("SELECT * FROM "+session.PlainName(last)+" LIMIT 10;")+"\n  "+render.Visible(badRowsQuery(last)))
}

// introduce shows a table's columns and what was detected, if it is a flatfile table.
func (s *Shell) introduce(table string) bool {
	const mostShown = 40
	about, err := s.session.Describe(table)
	if err != nil {
		return false
	}
	s.stderr.say(render.Bold, fmt.Sprintf("%s (%s): %s", render.Visible(session.PlainName(table)), report.Files(about.Files), report.Dialect(about.Detected, about.Header != nil, about.HeaderLine)))
	line := " "
	for i, c := range about.Columns[:min(len(about.Columns), mostShown+1)] {
		entry := " " + render.Visible(session.PlainName(c.Name)) + " " + c.Type + ","
		if i == mostShown {
			entry = " and " + render.Count(len(about.Columns)-mostShown, "more column")
		}
		if i > 0 && runewidth.StringWidth(line+entry) > s.stdout.width() {
			s.stderr.say("", line)
			line = " "
		}
		line += entry
	}
	s.stderr.say("", strings.TrimSuffix(line, ","))
	// A note on a column waits for a statement that reads it.
	s.showNotes(table, slices.DeleteFunc(s.session.Notes(table), func(note session.Note) bool { return note.Column != "" }))
	return true
}
