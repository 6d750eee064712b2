package shell

import (
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/shell/internal/render"
)

// This file has the dot commands that set how and where results are shown.

func onOff(word string) (bool, error) {
	switch strings.ToLower(word) {
	case "on", "yes", "1":
		return true, nil
	case "off", "no", "0":
		return false, nil
	}
	return false, errUsage
}

func (s *Shell) dotHeaders(arguments []string) error {
	on, err := onOff(arguments[0])
	s.render.NoHeader = !on && err == nil
	return err
}

func (s *Shell) dotNullValue(arguments []string) error {
	s.render.Null = &arguments[0]
	return nil
}

func (s *Shell) dotTimer(arguments []string) (err error) {
	s.timer, err = onOff(arguments[0])
	return err
}

func (s *Shell) dotOutput(arguments []string) error { return s.redirect(&s.output, arguments) }

func (s *Shell) dotOnce(arguments []string) error {
	s.once.discard()
	s.once = nil
	return s.redirect(&s.once, arguments)
}

func (s *Shell) dotMode(arguments []string) (err error) {
	if len(arguments) == 0 {
		return s.print(string(s.format()) + "\n")
	}
	format, err := render.ParseFormat(arguments[0])
	if err == nil {
		s.render.Format = format
	}
	return err
}

func (s *Shell) dotMaxRows(arguments []string) error {
	n, err := strconv.Atoi(arguments[0])
	if err != nil {
		return errUsage
	}
	s.render.MaxRows = max(n, 0)
	return nil
}

// redirect finishes the file in a slot, and starts the one that is named, if any.
func (s *Shell) redirect(slot **outputFile, arguments []string) error {
	if err := s.finishOutput(slot); err != nil || len(arguments) == 0 || arguments[0] == "stdout" {
		return err
	}
	file, err := s.createOutput(arguments[0])
	if err == nil {
		*slot = file
	}
	return err
}
