//go:build go1.22

package check

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Term is a ground Prolog term, as text that is the same for equal terms.
type Term string

// Term returns x as a term.
func (x Int) Term() Term { return Term(x.String()) }

// Term returns a deep copy of a value. One with a cycle has none.
func (e *Eval) Term(x any) Term {
	w := termWriter{eval: e, open: map[regionKey]bool{}}
	w.write(reflect.ValueOf(x))
	return Term(w.String())
}

type termWriter struct {
	strings.Builder
	eval *Eval
	open map[regionKey]bool // the pointers and slices that are being written
}

func (w *termWriter) write(v reflect.Value) {
	w.eval.Step()
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Slice {
		key := regionKey{at: v.UnsafePointer(), of: v.Type()}
		if v.Kind() == reflect.Slice {
			key.length = v.Len()
		}
		if w.open[key] {
			lacksValue("the term is cyclic")
		}
		if len(w.open) > maxDepth {
			panic(undecided{})
		}
		w.open[key] = true
		defer delete(w.open, key)
	}
	switch v.Kind() {
	case reflect.Bool:
		fmt.Fprint(w, v.Bool())
	case reflect.Pointer:
		if v.IsNil() {
			w.WriteString("nil")
		} else {
			w.write(v.Elem())
		}
	case reflect.Slice, reflect.Array, reflect.String:
		w.WriteByte('[')
		for i := range v.Len() {
			if i > 0 {
				w.WriteByte(',')
			}
			w.write(v.Index(i))
		}
		w.WriteByte(']')
	case reflect.Struct:
		name, _, _ := strings.Cut(v.Type().Name(), "[")
		w.WriteString(atom(functor(name)))
		separator := "("
		for i := range v.NumField() {
			if v.Type().Field(i).Name != "_" {
				w.WriteString(separator)
				w.write(v.Field(i))
				separator = ","
			}
		}
		if separator != "(" {
			w.WriteByte(')')
		}
	default:
		if !v.CanInt() && !v.CanUint() {
			panic(undecided{}) // it is a type argument's value, which has no term
		}
		w.WriteString(intOf(v).String())
	}
}

// functor returns the name of a struct's terms.
func functor(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToLower(first)) + name[size:]
}

// atom quotes a Go identifier for Prolog, unless it is the atom of a nil pointer, which is written bare.
func atom(name string) string {
	if name == "nil" || name == "true" || name == "false" {
		return name
	}
	return "'" + name + "'"
}

// A Theory is a package's Prolog files.
type Theory struct {
	Pleat string // the binary that wrote the overlay
	Files []string

	answers sync.Map // from a goal to whether it holds, or to undecided
}

// Holds reports whether a predicate holds of some terms.
func (t *Theory) Holds(predicate string, args ...Term) bool {
	goal := atom(predicate)
	if len(args) > 0 {
		texts := make([]string, len(args))
		for i, arg := range args {
			texts[i] = string(arg)
		}
		goal += "(" + strings.Join(texts, ",") + ")"
	}
	answer, known := t.answers.Load(goal)
	if !known {
		holds, err := t.query(goal)
		answer = holds
		if err != nil {
			fmt.Fprintf(os.Stderr, "pleat: %s is not checked: %v\n", predicate, err)
			answer = undecided{}
		}
		t.answers.Store(goal, answer)
	}
	if answer == (undecided{}) {
		panic(answer)
	}
	return answer.(bool)
}

// query runs pleat query. The goal goes in a file, since a command line is short.
func (t *Theory) query(goal string) (bool, error) {
	binary, err := exec.LookPath(t.Pleat)
	if err != nil {
		binary = "pleat"
	}
	file, err := os.CreateTemp("", "pleat*.pl")
	if err != nil {
		return false, err
	}
	defer os.Remove(file.Name())
	_, err = fmt.Fprintf(file, "'checked goal' :- %s.\n", goal)
	if err := errors.Join(err, file.Close()); err != nil {
		return false, err
	}
	var stderr bytes.Buffer
	command := exec.Command(binary, slices.Concat([]string{"query", "--limit", "1", "--timeout", "10s"}, t.Files, []string{file.Name(), "'checked goal'"})...)
	command.Stderr = &stderr
	out, err := command.Output()
	switch answer := string(bytes.TrimSpace(out)); answer {
	case "true", "false":
		return answer == "true", nil
	}
	return false, fmt.Errorf("pleat query gave no answer (%v): %s", err, bytes.TrimSpace(stderr.Bytes()))
}
