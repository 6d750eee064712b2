package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/reeflective/readline"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/session"
)

func (s *Shell) complete(line []rune, cursor int) readline.Completions {
	typed, words := s.completions(string(line[:cursor]))
	words = slices.DeleteFunc(words, func(w string) bool {
		return !strings.HasPrefix(strings.ToLower(w), strings.ToLower(typed)) || render.Visible(w) != w
	})
	slices.Sort(words)
	c := readline.CompleteValues(slices.Compact(words)...)
	c.PREFIX = typed
	return c
}

// completions returns the word that is being typed at the end of text, and what
// could stand there.
func (s *Shell) completions(text string) (typed string, words []string) {
	if isDotCommand(text) {
		return s.dotCompletions(text)
	}
	typed = lastWord(text)
	if path, quoted := strings.CutPrefix(typed, "'"); quoted {
		return path, paths(path)
	}
	quote := session.PlainName
	if strings.HasPrefix(typed, `"`) {
		quote = session.Name
	}
	tables, _ := s.tableNames("%") // completion does without what it cannot read
	words = session.HiddenColumns()
	for _, table := range tables {
		columns, _ := s.session.QueryStrings("SELECT name FROM pragma_table_info(?)", session.String(table))
		for _, name := range append(columns, table) {
			words = append(words, quote(name))
		}
	}
	for _, keyword := range session.Keywords() {
		if strings.ContainsFunc(typed, unicode.IsLower) {
			keyword = strings.ToLower(keyword)
		}
		if typed != "" {
			words = append(words, keyword)
		}
	}
	return typed, words
}

func (s *Shell) dotCompletions(text string) (typed string, words []string) {
	typed = text[strings.LastIndexAny(text, " '\"=")+1:]
	switch command := strings.Fields(text)[0]; {
	case typed == strings.TrimSpace(text):
		for _, c := range dotCommands() {
			words = append(words, c.name)
		}
	case strings.HasPrefix(typed, "-"):
		for _, option := range session.Options() {
			words = append(words, "--"+strings.ReplaceAll(option.Name, "_", "-"))
		}
	case command == ".mode":
		words = slices.Clone(render.Formats)
	case command == ".errors" || command == ".schema" || command == ".tables":
		words, _ = s.tableNames("%")
	default:
		words = paths(typed)
	}
	return typed, words
}

// paths lists the folder of a path that is being typed.
func paths(typed string) (names []string) {
	folder, start := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Join(folder, "."))
	for _, entry := range entries {
		name := folder + entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		if !strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(start, ".") {
			names = append(names, name)
		}
	}
	return names
}
