package vtab

// Currency returns the currency that the first file shows for a MONEY column which
// declares none. It returns "" for any other column, and if the file shows none.
func (d *Description) Currency(column int) string {
	if column >= len(d.layout.Units) {
		return ""
	}
	return d.layout.Units[column]
}
