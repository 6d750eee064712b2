package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reeflective/readline"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/session"
)

// complete offers what the word before the editor's cursor could become.
func (s *Shell) complete(editor *readline.Shell) readline.Completions {
	line, cursor := editor.Line(), editor.Cursor()
	typed, words := s.completions(string((*line)[:cursor.Pos()]))
	matches := startingWith(typed, words)
	wanted := typed
	if len(matches) == 0 { // the name may need a quote that was not typed
		wanted = `"` + typed
		matches = startingWith(wanted, words)
	}
	if len(matches) == 0 {
		return readline.Completions{}
	}
	// The editor extends a word only as far as the matches agree in letter case, and
	// counts its bytes for characters. So the word is replaced here.
	common := matches[0]
	if len(matches) > 1 {
		common = extend(wanted, matches)
	}
	start := cursor.Pos() - utf8.RuneCountInString(typed)
	line.Cut(start, cursor.Pos())
	cursor.Set(start)
	cursor.InsertAt([]rune(common)...)
	if len(matches) == 1 {
		return readline.Completions{}
	}
	if len(common) != utf8.RuneCountInString(common) { // a choice from the menu would cut too much
		return readline.CompleteMessage("%s", strings.Join(matches, "  "))
	}
	c := readline.CompleteValues(matches...)
	c.PREFIX = common
	return c
}

// startingWith returns the words that begin with a text in any letter case, sorted and without repeats.
func startingWith(start string, words []string) (matches []string) {
	for _, word := range words {
		if strings.HasPrefix(strings.ToLower(word), strings.ToLower(start)) && render.Visible(word) == word {
			matches = append(matches, word)
		}
	}
	slices.Sort(matches)
	return slices.Compact(matches)
}

// extend adds to the start of some words what they all have next, in any letter case.
func extend(start string, words []string) string {
	common := []rune(words[len(words)-1]) // lower case sorts last
	for _, word := range words {
		letters := []rune(word)
		n := 0
		for n < min(len(common), len(letters)) && unicode.ToLower(common[n]) == unicode.ToLower(letters[n]) {
			n++
		}
		common = common[:n]
	}
	return start + string(common[utf8.RuneCountInString(start):])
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
		for _, name := range append(s.columnNames(table), table) {
			words = append(words, quote(name))
		}
	}
	if typed == "" {
		return typed, words
	}
	inTypedCase := strings.ToUpper
	if strings.ContainsFunc(typed, unicode.IsLower) {
		inTypedCase = strings.ToLower
	}
	for _, keyword := range session.Keywords() {
		words = append(words, inTypedCase(keyword))
	}
	for _, function := range s.functionNames() {
		words = append(words, inTypedCase(function)+"(")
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
	case command == ".errors" || command == ".profile" || command == ".schema" || command == ".tables":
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
