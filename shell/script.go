package shell

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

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

// locate puts the name and the line of the script before an error.
func (o origin) locate(err error) error {
	switch {
	case err == nil || errors.Is(err, errQuit) || !o.numbered:
		return err
	case o.name == "":
		return fmt.Errorf("line %d: %w", o.line, err)
	}
	return fmt.Errorf("%s: line %d: %w", o.name, o.line, err)
}

// script runs each dot command and statement as soon as its last line is read.
func (s *Shell) script(at origin, from io.Reader) error {
	lines := bufio.NewReader(from)
	var pending strings.Builder // SQL that has not run yet
	for number, ended := 1, false; !ended; number++ {
		line, err := lines.ReadString('\n')
		ended = errors.Is(err, io.EOF)
		if err != nil && !ended {
			return err
		}
		if number == 1 {
			line = strings.TrimPrefix(line, "\ufeff")
		}
		if pending.Len() == 0 {
			at.line = number
		}
		if isDotCommand(line) && s.betweenStatements(pending.String()) {
			at.line = number
			pending.Reset()
			if err := s.command(func() error { return s.dot(strings.TrimSpace(line)) }); err != nil {
				return at.locate(err)
			}
			continue
		}
		pending.WriteString(line)
		if ended || strings.Contains(line, ";") && s.session.Complete(pending.String()) {
			if err := s.statements(at, pending.String()); err != nil {
				return err
			}
			pending.Reset()
		}
	}
	return nil
}

// betweenStatements reports whether sql holds no statement, and no comment that is still open.
func (s *Shell) betweenStatements(sql string) bool {
	return leadingBlank(sql) == len(sql) && s.session.Complete(";"+sql)
}

func isDotCommand(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), ".") }

// statements runs each statement of sql.
func (s *Shell) statements(at origin, sql string) error {
	for start := 0; ; {
		skipped := leadingBlank(sql[start:])
		at.line += strings.Count(sql[start:start+skipped], "\n")
		start += skipped
		if start == len(sql) {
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
			return at.locate(err)
		}
		at.line += strings.Count(sql[start:start+length], "\n")
		start += length
	}
}

// pointAt returns the line of sql that holds an offset, with a mark under it.
func pointAt(sql string, offset int) string {
	line, _, _ := strings.Cut(sql[strings.LastIndexByte(sql[:offset], '\n')+1:], "\n")
	offset -= strings.LastIndexByte(sql[:offset], '\n') + 1
	text, mark := render.Excerpt(strings.TrimSuffix(line, "\r"), offset, offset, 76)
	return "  " + text + "\n  " + mark
}
