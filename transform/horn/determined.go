package horn

// determined returns a formula under which some others have the same truth, and their atoms the
// same arguments, whatever the selectors give at the wrong constructors. Nor does its own
// truth depend on that. It has no predicate and no quantifier, and is nil if it is plainly true.
func (l *logic) determined(formulas []signed) *expr {
	known := map[*expr]*expr{}
	var conditions []*expr
	for _, x := range formulas {
		if x.has(partial) {
			conditions = append(conditions, l.condition(x.expr, known))
		}
	}
	if conditions == nil {
		return nil
	}
	return l.all(l.at, conditions)
}

// condition is determined for one expression, as in Kleene's logic of three values.
func (l *logic) condition(e *expr, known map[*expr]*expr) *expr {
	if !e.has(partial) {
		return l.truth(e.at, true)
	}
	if done := known[e]; done != nil {
		return share(done)
	}
	l.spend(l.at, 4*len(e.args))
	var each []*expr
	for _, arg := range e.args {
		each = append(each, l.condition(arg, known))
	}
	switch {
	case e.has(mayMiss):
		each = append(each, l.test(e.at, e.of, e.args[0]))
	case e.is("ite") && !e.args[0].has(impure):
		each = []*expr{each[0], l.operate(e.at, "ite", l.boolean, share(e.args[0]), each[1], each[2])}
	case e.is("and"), e.is("or"): // one argument may decide it
		ways := []*expr{l.all(e.at, each)}
		for i, arg := range e.args {
			if arg.has(impure) {
				continue
			}
			decides := share(arg)
			if e.is("and") {
				decides = l.not(arg)
			}
			ways = append(ways, l.all(e.at, []*expr{share(each[i]), decides}))
		}
		each = []*expr{l.operate(e.at, "or", l.boolean, ways...)}
	}
	known[e] = l.all(e.at, each)
	return known[e]
}
