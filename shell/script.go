package shell

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/session"
)

// Execute runs statements and dot commands, up to the first error.
func (s *Shell) Execute(text string) error {
	return s.script(origin{numbered: strings.Contains(strings.TrimSpace(text), "\n")}, strings.NewReader(text))
}

// ExecuteFile runs a script, or standard input if the name is "-".
func (s *Shell) ExecuteFile(name string) error {
	const deepest = 32
	if name == "-" {
		return s.script(origin{numbered: true}, os.Stdin)
	}
	if s.depth == deepest {
		return fmt.Errorf("scripts are nested more than %d deep", deepest)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	s.reserved = append(s.reserved, name)
	s.depth++
	defer func() { s.depth-- }()
	return s.script(origin{name: name, numbered: true}, file)
}

// origin says where a piece of SQL stands.
type origin struct {
	name     string
	numbered bool // an error is to name its line
	line     int
}

func (o origin) blame(err error) error {
	switch {
	case err == nil || errors.Is(err, errQuit) || !o.numbered:
		return err
	case o.name == "":
		return fmt.Errorf("line %d: %w", o.line, err)
	}
	return fmt.Errorf("%s: line %d: %w", o.name, o.line, err)
}

func (s *Shell) script(at origin, from io.Reader) error {
	lines := bufio.NewReader(from)
	var pending strings.Builder
	for number := 1; ; number++ {
		line, err := lines.ReadString('\n')
		ended := errors.Is(err, io.EOF)
		if err != nil && !ended {
			return err
		}
		err = nil
		if number == 1 {
			line = strings.TrimPrefix(line, "\ufeff")
		}
		if pending.Len() == 0 {
			at.line = number
		}
		if isDotCommand(line) && leadingBlank(pending.String()) == pending.Len() && s.session.Complete(";"+pending.String()) {
			at.line = number
			pending.Reset()
			err = at.blame(s.command(func() error { return s.dot(strings.TrimSpace(line)) }))
		} else if pending.WriteString(line); ended || strings.Contains(line, ";") && s.session.Complete(pending.String()) {
			err = s.statements(at, pending.String())
			pending.Reset()
		}
		if err != nil || ended {
			return err
		}
	}
}

func isDotCommand(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), ".") }

// statements runs each statement of sql.
func (s *Shell) statements(at origin, sql string) error {
	for start := 0; ; {
		skipped := leadingBlank(sql[start:])
		at.line += strings.Count(sql[start:start+skipped], "\n")
		if start += skipped; start == len(sql) {
			return nil
		}
		length := 0
		err := s.command(func() (err error) {
			length, err = s.statement(sql[start:])
			return err
		})
		if failure, ok := errors.AsType[*session.Error](err); ok && length == 0 && failure.Offset >= 0 && start+failure.Offset <= len(sql) {
			at.line += strings.Count(sql[start:start+failure.Offset], "\n")
			err = fmt.Errorf("%w\n%s", err, pointAt(sql, start+failure.Offset))
		}
		if err != nil {
			return at.blame(err)
		}
		at.line += strings.Count(sql[start:start+length], "\n")
		start += length
	}
}

// pointAt returns the line of sql that holds an offset, with a mark under it.
func pointAt(sql string, offset int) string {
	line, _, _ := strings.Cut(sql[strings.LastIndexByte(sql[:offset], '\n')+1:], "\n")
	offset -= strings.LastIndexByte(sql[:offset], '\n') + 1
	text, mark := excerpt(strings.TrimSuffix(line, "\r"), offset, offset, 76)
	return "  " + text + "\n  " + mark
}

// excerpt returns as much of a line as fits a width, and marks to put under the
// bytes from start to end.
func excerpt(line string, start, end, width int) (text, marks string) {
	start, end = min(start, len(line)), min(end, len(line))
	far := 4 * width // bytes that cannot all be shown
	before := render.Visible(line[max(start-far, 0):start])
	fault, rest := render.Visible(line[start:min(end, start+far)]), render.Visible(line[start:min(len(line), start+far)])
	if room := max(width/2, width-runewidth.StringWidth(rest)-1); runewidth.StringWidth(before) > room {
		before = runewidth.TruncateLeft(before, runewidth.StringWidth(before)-room+1, "…")
	}
	indent := runewidth.StringWidth(before)
	return runewidth.Truncate(before+rest, width, "…"), strings.Repeat(" ", indent) + strings.Repeat("^", max(min(runewidth.StringWidth(fault), width-indent), 1))
}
