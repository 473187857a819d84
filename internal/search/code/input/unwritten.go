package input

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
)

// TableKey returns the key of the table that is input i.
func TableKey(i int) Key { return Key(0).with(int64(i)) }

// ChoiceKey returns the key of variable i of the nth choice that a run makes for an unwritten function.
func ChoiceKey(n, i int) Key { return choicesKey.with(int64(n)).with(int64(i)) }

// table returns input i, which is open if its values are still to be drawn.
func (st *State) table(i int) term.Term {
	if st.recipe[TableKey(i)] != nil || st.dice == nil || st.symbolic || st.space.in[i].Sort.Kind != logic.ArrayKind {
		return st.open(st.gene(Gene{Key: TableKey(i), Kind: Table, Sort: st.space.in[i].Sort}))
	}
	if st.tables == nil {
		st.tables = make([][]run.Cell, len(st.In))
	}
	st.tables[i] = []run.Cell{}
	return run.OpenTable(i)
}

// IsOpen reports whether some table is filled as it is read.
func (st *State) IsOpen() bool { return st.tables != nil }

// Read is the [run.Machine.Oracle] of the open tables.
func (st *State) Read(table int, index term.Term) term.Term {
	const most = 50
	cells := st.tables[table]
	if i := slices.IndexFunc(cells, func(c run.Cell) bool { return term.Equal(c.Index, index) }); i >= 0 {
		return cells[i].Value
	}
	if len(cells) == most {
		return nil
	}
	st.tables[table] = append(cells, run.Cell{Index: index, Value: st.dice.anyOf(st.space.in[table].Sort.Elem)})
	return st.tables[table][len(cells)].Value
}

// Close returns the recipe of a state whose tables have what has been read of the open ones.
func (st *State) Close() Recipe {
	r := st.Recipe()
	for i, cells := range st.tables {
		if cells != nil {
			r[TableKey(i)] = run.StoreAll(st.dice.anyOf(st.space.in[i].Sort), cells)
		}
	}
	return r
}

// Choose makes the nth choice of a run for an unwritten function: as the recipe says, or by the dice, or by a search.
func (st *State) Choose(n int, s *run.State, step *logic.Step) (values []term.Term, ok bool) {
	const rolls, solutions = 8, 6
	for i, v := range step.Vars {
		value := st.recipe[ChoiceKey(n, i)]
		if ok = value != nil && run.HasKind(value, v.Sort); !ok {
			break
		}
		values = append(values, value)
	}
	ok = ok && s.Allows(step, values)
	for try := 0; !ok && st.dice != nil && try < rolls; try++ {
		values = nil
		for _, v := range step.Vars {
			values = append(values, st.dice.anyOf(v.Sort))
		}
		ok = s.Allows(step, values)
	}
	if !ok && st.dice == nil {
		values, ok = s.Choose(step)
	} else if !ok {
		if found := s.Solutions(step, solutions); found != nil {
			values, ok = found[st.dice.IntN(len(found))], true
		}
	}
	for i := 0; ok && i < len(values); i++ {
		st.Genes = append(st.Genes, Gene{Key: ChoiceKey(n, i), Kind: Choice, Sort: step.Vars[i].Sort, Value: values[i]})
	}
	return values, ok
}
