package former

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// A row says what an expression comes to, a constant or a cell, when each of some
// cells has one of some values.
type row struct {
	choices []choice
	result  expr
}

type choice struct {
	cell
	values []term.Term
}

// rows returns rows for e that cover every state and do not overlap, so that no
// goal succeeds twice. Values that leave the same expression share a row.
func (t *translator) rows(e expr, made []choice) (found []row) {
	if model.IsConstant(e) || model.Operator(e) == "cell" {
		t.Spend(model.WriteCost * len(made))
		return []row{{slices.Clone(made), e}}
	}
	at := t.cells(e)[0]
	var rests []expr
	var values [][]term.Term
	for _, v := range t.slots[at.slot].sort.Values {
		rest := t.Replace(e, at.expr(), v)
		t.Spend(len(rests))
		i := slices.IndexFunc(rests, func(r expr) bool { return term.Equal(r, rest) })
		if i < 0 {
			i, rests, values = len(rests), append(rests, rest), append(values, nil)
		}
		values[i] = append(values[i], v)
	}
	if len(rests) == 1 {
		return t.rows(rests[0], made)
	}
	for i, rest := range rests {
		found = append(found, t.rows(rest, append(made, choice{at, values[i]}))...)
	}
	return found
}

func (c *clause) restrict(r row) {
	for _, ch := range r.choices {
		c.among(c.read(ch.cell), c.slots[ch.slot].sort, ch.values)
	}
}

// among makes x one of some values of a sort.
func (c *clause) among(x term.Term, s *model.Sort, values []term.Term) {
	x = c.bindings.Walk(x)
	if model.IsConstant(x) || len(values) == 1 {
		c.dead = c.dead || !slices.ContainsFunc(values, func(v term.Term) bool { return c.bindings.Unify(x, v) })
		return
	}
	name := "is_a_" + s.Name
	if len(values) < len(s.Values) {
		name = "some_" + s.Name
		if len(values) <= 3 {
			name = "is_" + strings.Join(model.Each(values, func(v term.Term) string { return string(v.(term.Atom)) }), "_or_")
		}
	}
	c.call(c.define(name, model.Each(values, func(v term.Term) *clause {
		return &clause{translator: c.translator, arguments: []term.Term{v}}
	})), x)
}

// lookUp calls a table that has a clause for each row of e. Unless result is nil,
// its last argument is the row's result.
func (c *clause) lookUp(name string, e expr, rows []row, result term.Term) {
	cells := c.cells(e)
	table := model.Each(rows, func(r row) *clause {
		entry := c.newClause()
		entry.restrict(r)
		entry.arguments = model.Each(cells, entry.read)
		if result != nil {
			entry.arguments = append(entry.arguments, entry.value(r.result, ""))
		}
		return entry
	})
	args := model.Each(cells, c.read)
	if result != nil {
		args = append(args, result)
	}
	c.call(c.define(c.prefix+"_"+name, table), args...)
}
