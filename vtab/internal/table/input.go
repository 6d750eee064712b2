package table

import (
	"errors"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

var errNoInput = errors.New("_input is an argument, as in FROM t('1,text'), and cannot be read from a file")

// input is the state of FROM t(text). It is reused, since a query may read a
// text for each of millions of rows.
type input struct {
	argument cell.Value // as it was given, for the column _input
	text     []byte
	file     sniff.File
	pass     Pass
}

// startInput reads the argument as records of the table.
func (c *cursor) startInput(arguments []host.Argument) error {
	in, state := &c.input, c.current
	in.argument = arguments[state.Input-1].Value()
	in.text = arguments[state.Input-1].AppendText(in.text[:0])
	if in.argument.Kind >= cell.Text {
		in.argument = cell.OfBytes(in.argument.Kind, in.text)
	}
	if in.file.Stream == nil {
		in.file.Stream = source.Text("")
	}
	name := cell.Value{Kind: cell.Text}
	if state.File != 0 {
		name = arguments[state.File-1].Value()
	}
	if in.argument.Kind == cell.Null || name.Kind == cell.Null {
		return nil
	}
	if in.file.Name != string(name.Bytes()) { // the comparison allocates nothing
		in.file.Name = name.String()
	}
	var err error
	if in.file.Layout, err = c.table.layoutOf(in.file.Name); err != nil {
		return err
	}
	if state.inputs == nil {
		state.inputs = c.table.scanner(c.selection(arguments, false).Request(), nil)
	}
	state.inputs.Restart(in.text, &in.file)
	in.pass = Pass{scanner: state.inputs}
	c.pass, c.rows = &in.pass, &in.pass
	return nil
}
