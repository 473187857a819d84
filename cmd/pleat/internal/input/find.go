package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/protocols"
	"github.com/pleat/pleat/systems/reader"
	"github.com/pleat/pleat/transform/statement"
)

// Open reads the file with that path, or the one that has an extension as well,
// or else the bundled protocol with that name. The name - is standard input, which holds SMT-LIB.
func Open(name string) (syntax.Source, error) {
	if name == "-" {
		data, err := io.ReadAll(io.LimitReader(os.Stdin, syntax.MaxSize+1))
		return syntax.Source{Name: "stdin.smt2", Data: data}, err
	}
	_, err := os.Lstat(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) || err == nil && !isFolder(name) {
		return OpenFile(name)
	}
	meant := namesakes(name)
	bundled, isBundled := protocols.Source(name)
	switch {
	case len(meant) == 1 && strings.HasPrefix(meant[0], filepath.Clean(name)):
		return OpenFile(meant[0])
	case len(meant) > 0:
		return syntax.Source{}, fmt.Errorf("%s: no such file; did you mean %s?", name, strings.Join(meant, " or "))
	case isBundled && len(modelsIn(name)) == 0:
		return bundled, nil
	case namesGo(name):
		return syntax.Source{}, notAModel(name)
	case err == nil:
		return syntax.Source{}, fmt.Errorf("%s: this is a folder; name a file in it", name)
	}
	return syntax.Source{}, fmt.Errorf("%s: no such file or bundled protocol%s", name, statement.Suggest(name, append(entries(filepath.Dir(name)), protocols.Names()...)))
}

// OpenFile is [syntax.Open], but does not begin on a file that the limit on memory has no room for,
// nor on one that it includes or loads.
func OpenFile(path string) (syntax.Source, error) {
	if err := affordFile(path); err != nil {
		return syntax.Source{}, err
	}
	src, err := syntax.Open(path)
	src.Afford = affordFile
	return src, err
}

func affordFile(path string) error {
	const copies = 2 // its bytes and its text
	if info, err := os.Stat(path); err == nil && info.Size() <= syntax.MaxSize {
		return budget.Afford(copies * info.Size())
	}
	return nil
}

// OpenTrace reads the trace with that path.
func OpenTrace(path string) (syntax.Source, error) {
	src, err := OpenFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s: no such file%s", path, statement.Suggest(path, entries(filepath.Dir(path))))
	}
	return src, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// entries lists the paths of what is in a folder, if it is one.
func entries(folder string) (paths []string) {
	found, _ := os.ReadDir(folder)
	for _, e := range found {
		paths = append(paths, filepath.Join(folder, e.Name()))
	}
	return paths
}

func modelsIn(folder string) []string {
	return slices.DeleteFunc(entries(folder), func(path string) bool { return !isModel(path) })
}

// namesakes lists the models that have that name, but for their extension and the case of letters.
func namesakes(name string) []string {
	return slices.DeleteFunc(modelsIn(filepath.Dir(filepath.Clean(name))), func(path string) bool {
		return !strings.EqualFold(strings.TrimSuffix(path, filepath.Ext(path)), filepath.Clean(name))
	})
}

func isModel(path string) bool {
	return reader.Translated(path) || slices.Contains([]string{".pl", ".prolog", ".pro", ".p"}, extension(path))
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }
