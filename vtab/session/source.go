package session

// Source is files, and the options with which a flatfile table reads them.
type Source struct {
	// Files holds paths and globs. It is empty if the option data gives the text.
	Files []string
	// Options holds the values of the table's options by name, such as
	// {"delimiter": {"|"}, "schema": {"id INTEGER, name TEXT"}}. What is left out is detected.
	Options Definition
}

// Definition returns the options of one table over all of the files, after any
// that the option filename names.
func (s Source) Definition() Definition {
	var files []string
	files = append(files, s.Options["filename"]...)
	files = append(files, s.Files...)
	return s.Options.Set("filename", files...)
}
