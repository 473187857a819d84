package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/trace"
)

// A traceFile is the OUT of --trace, with what stands of it.
type traceFile struct {
	store prove.Store
	text  syntax.Source // as it was opened

	saving    sync.Mutex // the guard or a timer may save it while the work goes on
	written   []byte     // what the file should hold by now
	opened    time.Time
	spent     time.Duration // in keeping up
	late      *time.Timer   // not nil while a write is put off
	aside     string        // the copy of the text, made because the store was poorer
	displaced []string      // the copies of what others wrote in the meantime
	saved     bool          // for the last time
}

// keeping has work's proofs kept in the trace at a path, unless that is empty, however the run ends.
// work must note each verdict before it prints it.
func (c *commonFlags) keeping(ctx context.Context, path string, open func(syntax.Source) (prove.Store, error), work func(note func(trace.Verdict)) error) error {
	if path == "" {
		return work(func(trace.Verdict) {})
	}
	signal.Ignore(syscall.SIGPIPE) // so that `| head` ends the run by an error
	defer outfile.Unlock()
	file, err := openTraceFile(path, open)
	if err != nil {
		return err
	}
	withdraw := guard.Rescue(func(error) {
		if err := file.saveIfGrown(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	})
	defer withdraw()
	undecided := false
	err = work(func(verdict trace.Verdict) {
		undecided = undecided || verdict == prove.Unknown
		file.keepUp()
	})
	done := guard.Time(c.loadLimits().Time) // OUT may be a pipe that nobody reads
	defer done()
	if err != nil || undecided || ctx.Err() != nil {
		return cmp.Or(file.saveIfGrown(), err)
	}
	return file.save()
}

// openTraceFile gives open what the file holds, and reports what no longer stands.
func openTraceFile(path string, open func(syntax.Source) (prove.Store, error)) (f *traceFile, err error) {
	note := time.AfterFunc(time.Second, func() { fmt.Fprintf(os.Stderr, "waiting for another run that writes %s\n", path) })
	err = outfile.Lock(path)
	note.Stop()
	if err != nil {
		return nil, err
	}
	f = &traceFile{opened: time.Now()}
	if f.text, err = contentOf(path); err == nil {
		f.store, err = open(f.text)
	}
	if err != nil && len(f.text.Data) > 0 {
		return nil, fmt.Errorf("%w\n%s is left as it was", err, path)
	} else if err != nil {
		return nil, err
	}
	f.written = f.text.Data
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
	return input.OpenFile(path)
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

// keepUp writes what the store has gained, so that not even SIGKILL loses it. Each write is of the
// whole trace, so if they come to a tenth of the run's time, the next is put off for a second.
// A failure is left for [traceFile.save] to meet again.
func (f *traceFile) keepUp() {
	f.saving.Lock()
	defer f.saving.Unlock()
	info, err := os.Stat(f.text.Name)
	if isPipe := err == nil && !info.Mode().IsRegular(); isPipe || f.saved || f.late != nil || !f.store.Grown() {
		return
	}
	if f.spent > (time.Second+time.Since(f.opened))/10 {
		f.late = time.AfterFunc(time.Second, func() {
			f.saving.Lock()
			f.late, f.spent, f.opened = nil, 0, time.Now()
			f.saving.Unlock()
			f.keepUp()
		})
		return
	}
	start := time.Now()
	f.write()
	f.spent += time.Since(start)
}

// save writes the store for the last time, and says what has been set aside.
func (f *traceFile) save() error {
	f.saving.Lock()
	defer f.saving.Unlock()
	if f.saved || !f.store.Changed() {
		return nil
	}
	f.saved = true
	err := f.write()
	tell := func(why, aside string) {
		fmt.Fprintf(os.Stderr, "%s %s; its earlier text is in %s\n", f.text.Name, why, aside)
	}
	for _, aside := range f.displaced {
		tell("was changed by something else during this run", aside)
	}
	if f.aside != "" && err == nil && !f.store.Poorer() { // all has been found again since
		return os.Remove(f.aside)
	} else if f.aside != "" {
		tell("had steps that no longer stand", f.aside)
	}
	return err
}

// write first sets aside a copy of the file, if that has work which the store lacks.
func (f *traceFile) write() error {
	path := f.text.Name
	var text bytes.Buffer
	if _, err := f.store.WriteTo(&text); err != nil {
		return err
	}
	now, err := contentOf(path)
	switch {
	case err != nil || bytes.Equal(now.Data, text.Bytes()):
		return err
	case len(now.Data) == 0:
	case !bytes.Equal(now.Data, f.written):
		aside, err := outfile.SetAside(path, now.Data)
		if err != nil {
			return err
		}
		f.displaced = append(f.displaced, aside)
	case f.aside == "" && bytes.Equal(now.Data, f.text.Data) && f.store.Poorer():
		if f.aside, err = outfile.SetAside(path, now.Data); err != nil {
			return err
		}
	}
	if err := outfile.Replace(path, bytes.NewReader(text.Bytes())); err != nil {
		return err
	}
	f.written = text.Bytes()
	return nil
}

// touchTrace is for a shard with no claim, so that replay finds a trace from each. The path may be empty.
func touchTrace(path string) error {
	if path == "" {
		return nil
	}
	defer outfile.Unlock()
	if err := outfile.Lock(path); err != nil || outfile.HasContent(path) {
		return err
	}
	return outfile.Replace(path, strings.NewReader(proof.Empty()))
}
