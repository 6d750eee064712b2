package shell

import (
	"cmp"
	"fmt"
	"io"

	"github.com/flatsift/flatsift/shell/internal/render"
)

const defaultMaxRows = 40

func (s *Shell) destination() io.Writer {
	if file := cmp.Or(s.once, s.output); file != nil {
		return file
	}
	return s.stdout
}

func (s *Shell) onScreen() bool { return s.once == nil && s.output == nil && s.stdout.terminal }

// results returns where the next result goes, and how it is to look there.
func (s *Shell) results() (io.Writer, render.Options) {
	options := s.render
	if file := cmp.Or(s.once, s.output); file != nil {
		options.Format = cmp.Or(options.Format, render.FormatOfFile(file.name))
	}
	if !s.onScreen() {
		options.Format = cmp.Or(options.Format, render.CSV)
		return s.destination(), options
	}
	options.Format = cmp.Or(options.Format, render.Table)
	if options.Format != render.Table {
		return escapingWriter{s.stdout}, options
	}
	options.Width, options.Color = s.stdout.width(), s.stdout.color
	return s.stdout, options
}

// claimDestination notes that something in a format is about to be written. It fails
// if that would garble a terminal, or spoil a binary file by adding to it.
func (s *Shell) claimDestination(format render.Format) error {
	written, isTerminal := &s.writtenToStdout, s.stdout.terminal
	if file := cmp.Or(s.once, s.output); file != nil {
		written, isTerminal = &file.written, file.IsTerminal()
	}
	switch {
	case format.IsBinary() && isTerminal:
		return fmt.Errorf("%s is not for a terminal; name a file with -o or .once", format)
	case written.IsBinary():
		return fmt.Errorf("the format %s holds one result and nothing else; give each its own file with .once", *written)
	case format.IsBinary() && *written != "":
		return fmt.Errorf("the format %s holds one result and nothing else; give each its own file with .once", format)
	}
	*written = format
	return nil
}

// format returns the format of the next result.
func (s *Shell) format() render.Format {
	_, options := s.results()
	return options.Format
}

// print writes text that is a result.
func (s *Shell) print(text string) error {
	if err := s.claimDestination(render.Raw); err != nil {
		return err
	}
	_, err := io.WriteString(s.destination(), text)
	return err
}

// screen returns the width and the colouring for text that print writes.
func (s *Shell) screen() (width int, color bool) {
	if !s.onScreen() {
		return 100, false
	}
	return s.stdout.width(), s.stdout.color
}

// safe returns lines of users' text as print may write them: escaped for a
// terminal, and exact anywhere else.
func (s *Shell) safe(text string) string {
	if !s.onScreen() {
		return text
	}
	return string(render.AppendVisible(nil, []byte(text), "\n\t"))
}
