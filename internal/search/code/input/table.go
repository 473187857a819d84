package input

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
)

func tableKey(i int) Key { return Key(0).with(int64(i)) }

// table returns input i, which is open if its values are still to be drawn.
func (st *State) table(i int) term.Term {
	if st.recipe[tableKey(i)] != nil || st.dice == nil || st.symbolic || st.space.in[i].Sort.Kind != logic.ArrayKind {
		return st.open(st.gene(Gene{Key: tableKey(i), Kind: Table, Sort: st.space.in[i].Sort}))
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
			r[tableKey(i)] = run.StoreAll(st.dice.anyOf(st.space.in[i].Sort), cells)
		}
	}
	return r
}
