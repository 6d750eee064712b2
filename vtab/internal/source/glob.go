package source

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// glob returns the files that match a pattern. As in a shell, * goes through a
// link to a folder and ** does not, since such links can form a cycle.
func (f *Files) glob(pattern string) ([]string, error) {
	if f.FS == nil {
		pattern = filepath.ToSlash(filepath.Clean(pattern))
	}
	folder, pattern := f.cutFolder(pattern)
	if !strings.Contains(pattern, "**") {
		return f.globIn(folder, pattern, doublestar.WithFilesOnly())
	}
	folders := []string{folder}
	if at := strings.Index(pattern, "**") - 1; at > 0 && pattern[at] == '/' && doublestar.ValidatePattern(pattern[:at]) {
		var err error
		folders, err = f.globIn(folder, pattern[:at])
		if err != nil {
			return nil, err
		}
		pattern = pattern[at+1:]
	}
	var files []string
	for _, folder := range folders {
		if !f.isFolder(folder) {
			continue
		}
		matches, err := f.globIn(folder, pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil {
			return nil, err
		}
		files = append(files, matches...)
	}
	return files, nil
}

// cutFolder splits off the longest start of a pattern that is the very name of a
// folder. So the brackets of "rep [2024]/*.csv" need no escapes.
func (f *Files) cutFolder(pattern string) (folder, rest string) {
	for end := strings.LastIndexByte(pattern, '/'); end >= 0; end = strings.LastIndexByte(pattern[:end], '/') {
		folder = path.Clean(pattern[:end+1])
		if f.isFolder(folder) {
			return folder, pattern[end+1:]
		}
	}
	return ".", pattern
}

func (f *Files) isFolder(name string) bool {
	info, err := f.stat(name)
	return err == nil && info.IsDir()
}

func (f *Files) globIn(folder, pattern string, options ...doublestar.GlobOption) ([]string, error) {
	files, join := os.DirFS(folder), filepath.Join
	if f.FS != nil {
		sub, err := fs.Sub(f.FS, folder)
		if err != nil {
			return nil, err
		}
		files, join = sub, path.Join
	}
	matches, err := doublestar.Glob(files, pattern, append(options, doublestar.WithFailOnIOErrors(), doublestar.WithNoHidden())...)
	for i, match := range matches {
		matches[i] = join(folder, match)
	}
	return matches, err
}
