package engine

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// Scan copies the current answer's columns to where dest points:
//
//	*term.Term          any term
//	*string             the text of an atom or string; any other term as writeq/1 has it
//	*int, *int64, ...   an integer that fits
//	**big.Int           any integer
//	**big.Rat           any integer or fraction
//	*float64            a number
//	*bool               the atom true or false
//	*time.Time          a number of seconds since 1970
//	*[]T                a list, for T any of these
//	**T                 what a T takes; or an unbound variable, which gives nil
//	*struct{...}        the compound that [TermOf] makes of it; of any name, if the type has none
//
// A type that TermOf writes as text takes an atom or string, if it is an [encoding.TextUnmarshaler].
// A nil dest skips its column.
//
// A struct that is the only destination takes the whole answer, unless that is one compound. Each exported
// field then needs a column of its name, whatever the case and underscores, or of the name in its tag,
// as in `prolog:"Who"`. The tag `prolog:"-"` leaves a field out. Columns without a field are skipped.
func (r *Rows) Scan(dest ...any) error {
	values := r.Terms()
	if values == nil {
		return errors.New("Scan needs a successful call of Next")
	}
	if len(dest) == 1 {
		if to := reflect.ValueOf(dest[0]); to.Kind() == reflect.Pointer && !to.IsNil() && r.fills(to.Type().Elem()) {
			return r.scanFields(to.Elem())
		}
	}
	if len(dest) != len(values) {
		return fmt.Errorf("Scan has %s for %s", count(len(dest), "destination"), count(len(values), "column"))
	}
	for i, d := range dest {
		if err := (scanner{}).scan(d, values[i]); err != nil {
			return fmt.Errorf("column %s: %w", r.Columns()[i], err)
		}
	}
	return nil
}

// fills reports whether a lone destination of type t is for the whole answer, and not for its only column.
func (r *Rows) fills(t reflect.Type) bool {
	if !isRecord(t) {
		return false
	} else if len(r.Terms()) != 1 {
		return true
	}
	if _, isCompound := r.Terms()[0].(*term.Compound); !isCompound {
		return true
	}
	fields := columnFields(t)
	return len(fields) == 1 && len(columnsFor(fields[0], r.Columns())) == 1
}

func (r *Rows) scanFields(to reflect.Value) error {
	names, fields := r.Columns(), columnFields(to.Type())
	if len(fields) == 0 {
		return fmt.Errorf("a %s has no exported field for a column", to.Type())
	}
	for _, f := range fields {
		columns := columnsFor(f, names)
		if len(columns) != 1 {
			return fmt.Errorf("field %s matches %d of the columns %v: tag it with the name of one, or with `prolog:\"-\"`", f.Name, len(columns), names)
		}
		field, err := to.FieldByIndexErr(f.Index)
		if err == nil {
			err = scanner{}.store(field, r.Terms()[columns[0]])
		}
		if err != nil {
			return fmt.Errorf("column %s: %w", names[columns[0]], err)
		}
	}
	return nil
}

// columnFields returns the fields of a struct that take a column, among them those of the structs that it embeds.
func columnFields(t reflect.Type) (fields []reflect.StructField) {
	var whole []int // the last field that was taken or left out with all its parts
	for _, f := range reflect.VisibleFields(t) {
		tag := f.Tag.Get(tagKey)
		isPart := whole != nil && len(f.Index) > len(whole) && slices.Equal(f.Index[:len(whole)], whole)
		if isPart || f.Anonymous && tag == "" && (isRecord(f.Type) || f.Type.Kind() == reflect.Pointer && isRecord(f.Type.Elem())) {
			continue
		}
		whole = f.Index
		if f.IsExported() && tag != "-" {
			fields = append(fields, f)
		}
	}
	return fields
}

// columnsFor returns the indexes of the names that suit a field best.
func columnsFor(f reflect.StructField, names []string) (columns []int) {
	want := f.Name
	if tag := f.Tag.Get(tagKey); tag != "" {
		want = tag
	}
	if i := slices.Index(names, want); i >= 0 {
		return []int{i}
	}
	for i, name := range names {
		if strings.EqualFold(strings.ReplaceAll(name, "_", ""), strings.ReplaceAll(want, "_", "")) {
			columns = append(columns, i)
		}
	}
	return columns
}

// ErrConditional reports an answer that holds only under constraints, where a plain one is needed.
var ErrConditional = errors.New("an answer holds only under constraints")

// All scans each answer of a query into a T, which is a struct of its columns or the type of
// its only one, and closes the rows however the loop ends. It takes the results of a query as they come:
//
//	for name, err := range engine.All[string](e.Query(ctx, "member(X, ?)", names)) {
//
// An error is the last thing that it yields. Since a T cannot show that an answer is
// undefined or has constraints, such an answer is [ErrUndefined] or [ErrConditional].
func All[T any](rows *Rows, err error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var zero T
		if err != nil {
			yield(zero, err)
			return
		}
		defer rows.Close()
		for rows.Next() {
			var value T
			if err := rows.scanPlain(&value); err != nil {
				yield(zero, err)
				return
			}
			if !yield(value, nil) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(zero, err)
		}
	}
}

func (r *Rows) scanPlain(dest any) error {
	switch {
	case r.Undefined():
		return ErrUndefined
	case len(r.Constraints()) > 0:
		return ErrConditional
	}
	return r.Scan(dest)
}
