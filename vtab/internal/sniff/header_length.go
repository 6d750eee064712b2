package sniff

import (
	"slices"
	"strings"
)

// isHeaderOfAnotherLength reports whether a record holds names for the rows right
// below it, though none of them has its length.
func (v *preview) isHeaderOfAnotherLength(i int) bool {
	r := &v.records[i]
	if i+1 == len(v.records) || v.records[i+1].afterGap || r.broken || v.fields < 2 || v.countWithLength(r.length) > 1 {
		return false
	}
	if r.filled() < 2 || 2*r.filled() <= v.fields || isLabel(r.cells[0]) || slices.ContainsFunc(r.cells, isValue) {
		return false
	}
	// Its cells may be out of line with their columns, so the rows need only have what it lacks.
	return slices.ContainsFunc(v.records[i+1].cells, isValue)
}

// hasRowNames reports whether the records are as R writes them: a header of quoted
// names, and rows that begin with one more quoted field.
func hasRowNames(header *sampledRecord, body []sampledRecord) bool {
	isBare := func(c text) bool { return !c.quoted }
	if len(body) == 0 || slices.ContainsFunc(header.cells, isBare) || commonLength(body, 1) != header.length+1 {
		return false
	}
	return !slices.ContainsFunc(body, func(r sampledRecord) bool { return isBare(r.cells[0]) || r.length == header.length })
}

// lengthOfAllRows returns the usual length of the rows if none of them has that of
// the header, and else 0.
func (v *preview) lengthOfAllRows(header, names int) int {
	body := v.records[v.firstRow(header):]
	if len(body) == 0 || slices.ContainsFunc(body, func(r sampledRecord) bool { return r.length == names }) {
		return 0
	}
	if fields := commonLength(body, 1); fields == v.fields {
		return fields
	}
	return 0
}

// fitHeader allows for a header and rows that differ only by empty fields: blank
// names that no row has, or a delimiter at the end of every row.
func fitHeader(names []string, body []sampledRecord) (fitted []string, trailing bool) {
	if endInDelimiter(body, len(names)) {
		return names, true
	}
	fields := commonLength(body, 1)
	if len(body) == 0 || fields >= len(names) || slices.ContainsFunc(body, func(r sampledRecord) bool { return r.length == len(names) }) {
		return names, false
	}
	if strings.Join(names[fields:], "") == "" {
		return names[:fields], false
	}
	if filled := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }); len(filled) == fields {
		return filled, false
	}
	return names, false
}

// endInDelimiter reports whether most records have an empty field after those
// given. A record of the given length that ends in an empty field speaks against
// it: the others may be such records with a delimiter too many.
func endInDelimiter(records []sampledRecord, fields int) bool {
	ending, against := 0, 0
	for _, r := range records {
		if last := r.cells[len(r.cells)-1]; len(last.bytes) > 0 || last.quoted {
			continue
		}
		switch r.length {
		case fields + 1:
			ending++
		case fields:
			against++
		}
	}
	return 3*ending > 2*len(records) && 10*against < ending
}
