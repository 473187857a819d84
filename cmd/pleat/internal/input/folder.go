package input

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/protocols"
)

// A File is one that an operand stands for.
type File struct {
	Name   string // for [Open]
	Within string // its path within the folder that was named; empty if it was named itself
	Err    error  // why a folder gives no file in its place
}

// Key returns the name of a model in a folder of outputs.
func (f File) Key() string {
	if f.Within != "" {
		return f.Within
	}
	if info, err := os.Stat(f.Name); err != nil || info.IsDir() {
		if meant := namesakes(f.Name); len(meant) == 1 {
			return filepath.Base(meant[0])
		}
	}
	return filepath.Base(f.Name)
}

// Models returns the files that the operands stand for, each once. A folder stands for
// all the models under it. several is false if one file was named, and nothing else.
func Models(operands []string) (files []File, several bool) {
	for _, name := range operands {
		if !isFolderOfModels(name) {
			files = append(files, File{Name: name})
			continue
		}
		found := under(name, isModel)
		if len(found) == 0 && namesGo(name) {
			found = []File{{Name: name, Err: notAModel(name)}}
		} else if len(found) == 0 {
			found = []File{{Name: name, Err: fmt.Errorf("%s: this folder has no .pl, .cub or .smt2 file", name)}}
		}
		files, several = append(files, found...), true
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(f File) bool {
		again := seen[filepath.Clean(f.Name)]
		seen[filepath.Clean(f.Name)] = true
		return again
	}), several || len(operands) > 1
}

// NamesModels reports whether an operand stands for a model or for a folder with some, and so is no trace.
func NamesModels(name string) bool {
	if isFolderOfModels(name) {
		return len(under(name, isModel)) > 0
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return isModel(name)
	}
	_, bundled := protocols.Source(name)
	return bundled || isModel(name) || len(namesakes(name)) > 0
}

// isFolderOfModels is false for a folder whose name also stands for a file, unless it ends in a slash.
func isFolderOfModels(name string) bool {
	if !isFolder(name) {
		return false
	}
	_, bundled := protocols.Source(name)
	return os.IsPathSeparator(name[len(name)-1]) || len(namesakes(name)) == 0 && (!bundled || len(modelsIn(name)) > 0)
}

// under lists the wanted files of a folder and its subfolders, in the order of their names.
// It passes over hidden ones, and follows no link to a folder.
func under(folder string, wanted func(path string) bool) (files []File) {
	fs.WalkDir(os.DirFS(folder), ".", func(within string, entry fs.DirEntry, err error) error {
		f := File{Name: filepath.Join(folder, within), Within: filepath.FromSlash(within)}
		switch hidden := within != "." && strings.HasPrefix(entry.Name(), "."); {
		case err != nil:
			f.Err = fmt.Errorf("%s: cannot list this folder: %w", f.Name, err)
			files = append(files, f)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && wanted(within) && !isFolder(f.Name):
			files = append(files, f)
		}
		return nil
	})
	return files
}
