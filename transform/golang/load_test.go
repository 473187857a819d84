package golang_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleat/pleat/transform/golang"
)

func TestLoadFindsPackagesAndReportsFaults(t *testing.T) {
	dir := written(t, map[string]string{
		"m/go.mod":      "module example.com/m\n\ngo 1.26\n",
		"m/a/a.go":      "package a\n\ntype T int\n\nfunc (t *T) M() { G() }\n\nfunc _() {}\n",
		"m/a/b.go":      "package a\n\nfunc G() {}\n",
		"m/a/a_test.go": "package a\n",
		"m/types/t.go":  "package types\n\nvar n int = \"\"\n",
		"m/syntax/s.go": "package syntax\n\nfunc F() { n := }\n",
		"loose/l.go":    "package loose\n\nfunc L() {}\n",
		"loose/x.go":    "//go:build ignore\n\npackage main\n",
	})
	for patterns, want := range map[string]string{
		"m/a loose":        "T.M G L ",
		"./m/a/...":        "T.M G ",
		"m/a/a.go":         "T.M ",
		"m/a/a.go m/a/...": "T.M G ",
		"m/go.mod":         "m/go.mod: this is neither a folder nor a .go file",
		"none.go":          "none.go: no such file or folder",
		"m/a/a_test.go":    "m/a/a_test.go: the file is a test, or is left out of this build",
		"m/types":          `m/types/t.go:3:13: cannot use "" (untyped string constant) as int value in variable declaration`,
		"m/syntax":         "m/syntax/s.go:3:17: expected operand, found '}'",
		"./none":           "./none: no such file or folder",
	} {
		p, err := golang.Load(context.Background(), dir, strings.Fields(patterns)...)
		got := ""
		if err != nil {
			got, _, _ = strings.Cut(strings.TrimPrefix(filepath.ToSlash(err.Error()), filepath.ToSlash(dir)+"/"), "\n")
		} else {
			for _, f := range p.Functions() {
				got += f.Name + " "
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", patterns, got, want)
		}
	}
}

func TestAnotherModuleMayAssignAVariable(t *testing.T) {
	dir := written(t, map[string]string{
		"a/go.mod": "module a\n\ngo 1.26\n",
		"a/a.go":   "package a\n\nvar N = 1\n\nfunc F() int { return 1 / N }\n",
		"b/go.mod": "module b\n\ngo 1.26\n\nrequire a v0.0.0\n\nreplace a => ../a\n",
		"b/b.go":   "package b\n\nimport \"a\"\n\nfunc G() { a.N = 0 }\n",
	})
	for patterns, want := range map[string]bool{"a": true, "a b": false} {
		p, err := golang.Load(context.Background(), dir, strings.Fields(patterns)...)
		if err != nil {
			t.Fatal(err)
		}
		if fixed := translated(t, p.Functions()[0]).Globals[0].Fixed != nil; fixed != want {
			t.Errorf("with %s, that N keeps its value is %v", patterns, fixed)
		}
	}
}

func TestImportedPackageOfTheModuleKeepsItsAnnotations(t *testing.T) {
	dir := written(t, map[string]string{
		"go.mod": "module m\n\ngo 1.26\n",
		"a/a.go": "package a\n\n// @requires n > 0\nfunc F(n int) {}\n",
		"b/b.go": "package b\n\nimport \"m/a\"\n\nfunc G() { a.F(0) }\n",
	})
	p, err := golang.Load(context.Background(), dir, "./b")
	if err != nil {
		t.Fatal(err)
	}
	if got := ending(t, translated(t, p.Functions()[0])); got != "fails: F requires n > 0" {
		t.Errorf("got %q", got)
	}
}

// written returns a new folder with some files.
func written(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
