package shell

import (
	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/outfile"
)

// outputFile is a file that results go to.
type outputFile struct {
	*outfile.File
	name       string
	written    render.Format // of the last result in it, or ""
	incomplete error         // why it must not take its place
}

func (s *Shell) createOutput(name string) (*outputFile, error) {
	file, err := outfile.Create(name, s.refuseToReplace)
	if err != nil {
		return nil, err
	}
	return &outputFile{File: file, name: name}, nil
}

// refuseToReplace fails for a source, a script, any database, and a file that is read-only.
func (s *Shell) refuseToReplace(name string) error {
	return outfile.Guard{Session: s.session, Inputs: s.reserved}.Check(name)
}

// finishOutput puts a file in its place, if there is one, and forgets it.
func (s *Shell) finishOutput(slot **outputFile) error {
	output := *slot
	*slot = nil
	if output == nil {
		return nil
	}
	if output.incomplete != nil && !output.IsStream() {
		output.Discard()
		return output.incomplete
	}
	return output.Commit()
}

// discard drops a file, which may be nil, unless it has taken its place.
func (o *outputFile) discard() {
	if o != nil {
		o.Discard()
	}
}
