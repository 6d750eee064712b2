package vtab

import (
	"errors"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

var errNoInput = errors.New("_input is an argument, as in FROM t('1,text'), and cannot be read from a file")

// input is the state of FROM t(text).
type input struct {
	argument bridge.Value // as it was given, for the column _input
	text     []byte
	file     sniff.File
}

// startInput reads the argument as records of the table.
func (c *cursor) startInput(r *planState, arguments []bridge.Argument) error {
	in := &c.input
	in.argument = arguments[r.Input-1].Value()
	if in.text = arguments[r.Input-1].AppendText(in.text[:0]); in.argument.Kind >= cell.Text {
		in.argument = cell.OfBytes(in.argument.Kind, in.text)
	}
	if in.file.Stream == nil {
		in.file.Stream = source.Text("")
	}
	name := bridge.Value{Kind: bridge.Text}
	if r.File != 0 {
		name = arguments[r.File-1].Value()
	}
	if in.argument.Kind == bridge.Null || name.Kind == bridge.Null {
		return nil
	}
	if in.file.Name != string(name.Bytes()) {
		in.file.Name = name.String()
	}
	var err error
	if in.file.Layout, err = c.layoutOf(in.file.Name); err != nil {
		return err
	}
	if r.inputs == nil {
		r.inputs = c.scanner(r.Stream(arguments), nil)
	}
	r.inputs.Restart(in.text, &in.file)
	c.reading = r.inputs
	return nil
}
