package engine_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
)

func TestFilesComeFromTheFileSystemOfTheirSource(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	for _, name := range []string{"facts.pl", "disk.pl"} {
		if err := os.WriteFile(name, []byte("fact(from_disk)."), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files := fstest.MapFS{
		"facts.pl":        {Data: []byte("fact(embedded).")},
		"rules/lib/m.pl":  {Data: []byte(":- module(m, [twice/2]).\ntwice(X, X-X).")},
		"rules/main.pl":   {Data: []byte(":- include('../facts').\n:- use_module(lib/m).\np(Y) :- fact(X), twice(X, Y).")},
		"missing.pl":      {Data: []byte(":- include(disk).")},
		"above.pl":        {Data: []byte(":- include('../disk').")},
		"absolute.pl":     {Data: []byte(":- include('/facts.pl').")},
		"cycle.pl":        {Data: []byte(":- include(cycle).")},
		"rules/faulty.pl": {Data: []byte("\n:- ensure_loaded(bad).")},
		"rules/bad.pl":    {Data: []byte("p(.")},
	}
	for name, want := range map[string]string{
		"rules/main.pl": "[embedded-embedded]", "missing.pl": "there is no file disk", "above.pl": "is outside the file system",
		"absolute.pl": "facts.pl", "cycle.pl": "a cycle of files", "rules/faulty.pl": "rules/bad.pl:1:3",
	} {
		e := engine.New(engine.Options{})
		defer e.Close()
		src, err := syntax.OpenFS(files, name)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if err := e.Consult(t.Context(), src); err != nil {
			got = err.Error()
		} else {
			got = answerOf(t, e, "p(Y)")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s, not %s", name, got, want)
		}
	}
}
