package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/record"
)

// remember keeps a file's layout, by which _input reads text that came from it.
func (t *Table) remember(name string, layout *record.Layout) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.common != nil && !t.common.Equivalent(layout) {
		t.common = nil
	}
	if first := t.layouts[t.names[0]]; first != nil && name != t.names[0] && first.Equivalent(layout) {
		layout = first
	}
	if t.layouts == nil {
		t.layouts = map[string]*record.Layout{}
	}
	t.layouts[name] = layout
}

// layoutOf returns the layout of one of the files, or for "" the one that all share.
func (t *Table) layoutOf(name string) (*record.Layout, error) {
	t.mu.Lock()
	layout, names := t.layouts[name], t.names
	if name == "" && layout == nil {
		layout = t.common
	}
	t.mu.Unlock()
	switch {
	case layout != nil:
		return layout, nil
	case t.unknown != nil:
		return nil, t.unknown
	case names == nil:
		if err := t.expand(); err != nil {
			return nil, err
		}
		return t.layoutOf(name)
	case slices.Contains(names, name):
		file, err := t.look(name)
		if err != nil {
			return nil, err
		}
		return file.Layout, nil
	case name != "":
		return nil, fmt.Errorf("_file %q is not one of this table's files", name)
	}
	return t.commonLayout(names)
}

func (t *Table) commonLayout(names []string) (common *record.Layout, err error) {
	for _, name := range names {
		layout, err := t.layoutOf(name)
		if err != nil {
			return nil, err
		}
		if common = cmp.Or(common, layout); !common.Equivalent(layout) {
			return nil, errors.New("this table's files are not all written alike, so say which one the text is from, " +
				"as in FROM t b, t(b._raw) f WHERE f._file = b._file")
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.common = common
	return common, nil
}
