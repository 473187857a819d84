package syntax

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

func isLibrary(spec term.Term) bool {
	_, ok := term.As(spec, "library", 1)
	return ok
}

// loadAll reads the files that the directive how(args) names. It yields a
// directive for each library among them.
func (r *reader) loadAll(how term.Atom, args []term.Term, c Clause) error {
	takes, err := selected(args[1:])
	if err != nil {
		return err
	}
	for _, spec := range oneOrMany(args[0]) {
		if isLibrary(spec) {
			if err := r.pass(term.New(how, spec), c); err != nil {
				return err
			}
			continue
		}
		path, err := r.locate(spec, filepath.Dir(c.Pos.File))
		if err == nil && how == "include" {
			err = r.include(path)
		} else if err == nil {
			err = r.load(path, takes, how == "reexport")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", how, err)
		}
	}
	return nil
}

// include reads a file as part of the one that names it.
func (r *reader) include(path string) error {
	if i := slices.IndexFunc(r.open, r.ops.sameFile(path)); i >= 0 {
		return fmt.Errorf("a cycle of files: %s -> %s", strings.Join(r.open[i:], " -> "), path)
	}
	return r.readFile(path)
}

// load reads a file unless it has been read, and imports from it if it is a module.
func (r *reader) load(path string, takes selection, again bool) error {
	r.ops.noteLoad(r.ops.unit, path)
	if !slices.ContainsFunc(r.ops.loaded, r.ops.sameFile(path)) {
		r.ops.loaded = append(r.ops.loaded, path)
		host, by := r.unit, r.ops.unit
		r.ops.unit = r.ops.identity(path)
		r.unit = &unit{path: path, module: host.module, loaded: true}
		err := r.readFile(path)
		for _, c := range r.unit.later {
			if err == nil && r.errors == 0 {
				err = r.pass(c.Term, c)
			}
		}
		if r.unit.scoped {
			r.ops.leaveModule()
		}
		r.unit, r.ops.unit = host, by
		if err != nil {
			return err
		}
	}
	if name, ok := r.ops.space.byFile[r.ops.identity(path)]; ok {
		return errors.Join(r.importModule(r.unit.module, name, takes, again), r.ops.importOperators(name))
	}
	return nil
}

func (o *Ops) importOperators(from term.Atom) error {
	for _, op := range o.space.modules[from].operators {
		if err := o.defineAll(op); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readFile(path string) error {
	if r.afford != nil {
		if err := r.afford(path); err != nil {
			r.report(err)
			r.done = true
			return nil
		}
	}
	src, err := OpenFS(r.files, path)
	if err != nil {
		return err
	}
	if l := (load{r.ops.unit, path}); !slices.Contains(r.ops.opened, l) {
		r.ops.opened = append(r.ops.opened, l)
	}
	r.read(src)
	return nil
}

func (o *Ops) sameFile(path string) func(string) bool {
	id := o.identity(path)
	return func(other string) bool { return o.identity(other) == id }
}

// identity returns the same string for all paths to one file. A path keeps it until
// the file is forgotten, even if a link is moved or the working directory changes.
func (o *Ops) identity(path string) string {
	if o.identities == nil {
		o.identities = map[string]string{}
	}
	if _, known := o.identities[path]; !known {
		o.identities[path] = realPath(path)
	}
	return o.identities[path]
}

func realPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// locate finds the file that spec names, such as 'lib/graph.pl' or lib/graph.
func (r *reader) locate(spec term.Term, dir string) (string, error) {
	var parts []string
	for _, part := range term.Flatten("/", spec) {
		switch part := part.(type) {
		case term.Atom:
			parts = append(parts, string(part))
		case term.String:
			parts = append(parts, string(part))
		default:
			return "", fmt.Errorf("%s is not a file name", brief(Format(spec)))
		}
	}
	path := filepath.Join(parts...)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	stat, target := os.Stat, filepath.EvalSymlinks
	if r.files != nil {
		if path = filepath.ToSlash(path); !fs.ValidPath(path) {
			return "", fmt.Errorf("%s is outside the file system that the program comes from", path)
		}
		stat = func(name string) (fs.FileInfo, error) { return fs.Stat(r.files, name) }
		target = func(name string) (string, error) {
			if link, err := fs.ReadLink(r.files, name); err == nil {
				return link, nil
			}
			return name, nil
		}
	}
	for _, extension := range []string{".pl", ".prolog", ".P", ""} {
		if !isProlog(path + extension) {
			return "", fmt.Errorf("there is no file %s.pl, and %s", path, onlyProlog)
		}
		if info, err := stat(path + extension); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := target(path + extension); err != nil || !isProlog(file) {
			return "", fmt.Errorf("%s is a link to another kind of file, and %s", path+extension, onlyProlog)
		}
		return path + extension, nil
	}
	return "", fmt.Errorf("there is no file %s", path)
}

// A file's lines appear in errors and in pages, and people run each other's
// models. So a program may load Prolog text, and nothing else that its user can read.
const onlyProlog = "only a file that ends in .pl, .prolog, .pro or .P can be loaded"

func isProlog(path string) bool {
	return slices.Contains([]string{".pl", ".prolog", ".pro", ".p"}, strings.ToLower(filepath.Ext(path)))
}
