package main

import (
	"bytes"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove"
)

// A traceFile is the OUT of --trace, with what stands of it.
type traceFile struct {
	store prove.Store

	saving sync.Mutex // the guard may save it while the work goes on
	text   syntax.Source
	saved  bool
}

// openTraceFile gives open what the file holds, and reports what no longer stands.
func openTraceFile(path string, open func(syntax.Source) (prove.Store, error)) (f *traceFile, err error) {
	note := time.AfterFunc(time.Second, func() { fmt.Fprintf(os.Stderr, "waiting for another run that writes %s\n", path) })
	err = outfile.Lock(path)
	note.Stop()
	if err != nil {
		return nil, err
	}
	f = new(traceFile)
	if f.text, err = contentOf(path); err == nil {
		f.store, err = open(f.text)
	}
	if err != nil && len(f.text.Data) > 0 {
		return nil, fmt.Errorf("%w\n%s is left as it was", err, path)
	} else if err != nil {
		return nil, err
	}
	for _, loss := range f.store.Lost() {
		fmt.Fprintln(os.Stderr, screen.PrintableLines(loss.Error()))
	}
	return f, nil
}

// contentOf takes a new file, a pipe or a device to be empty.
func contentOf(path string) (syntax.Source, error) {
	if !outfile.HasContent(path) {
		return syntax.Source{Name: path}, nil
	}
	return syntax.Open(path)
}

// saveIfGrown is for a run that fell short, which must not replace a trace by less.
func (f *traceFile) saveIfGrown() error {
	if f.store.Grown() || len(f.text.Data) == 0 {
		return f.save()
	}
	if f.store.Changed() {
		fmt.Fprintf(os.Stderr, "nothing new was decided, so %s is left as it was\n", f.text.Name)
	}
	return nil
}

// save writes the store, once. It first sets aside a copy of the file, if that has
// work which the store lacks.
func (f *traceFile) save() error {
	f.saving.Lock()
	defer f.saving.Unlock()
	if f.saved || !f.store.Changed() {
		return nil
	}
	f.saved = true
	path := f.text.Name
	now, err := contentOf(path)
	if err != nil {
		return err
	}
	why := ""
	if !bytes.Equal(now.Data, f.text.Data) {
		why = "was changed by something else during this run"
	} else if f.store.Poorer() {
		why = "had steps that no longer stand"
	}
	if why != "" && len(now.Data) > 0 {
		aside, err := outfile.SetAside(path, now.Data)
		if err != nil {
			return err
		}
		defer fmt.Fprintf(os.Stderr, "%s %s; its earlier text is in %s\n", path, why, aside)
	}
	return outfile.Replace(path, f.store)
}
