package horn

import "slices"

// A definition is what define-fun gives.
type definition struct {
	params []*expr
	result *expr
	// The last call is remembered, so that definitions which each call the one before twice stay small.
	lastArgs []*expr
	last     *expr
}

func (s *script) defineFunction(name sexp, params []sexp, result, body sexp) {
	f := &function{role: macro, result: s.sort(result, nil), body: new(definition)}
	f.body.params, f.body.result = s.abstraction(params, body, f.result)
	for _, v := range f.body.params {
		f.params = append(f.params, v.sort)
	}
	s.declare(name, f)
}

// expand puts arguments for the parameters of a definition. Its names were
// resolved where it was given, so nothing at the call can capture them.
func (s *script) expand(at sexp, d *definition, args []*expr) *expr {
	if len(args) == 0 {
		return use(d.result)
	}
	if slices.Equal(args, d.lastArgs) {
		return share(d.last)
	}
	copies := map[*expr]*expr{}
	for i, v := range d.params {
		if copies[v] = args[i]; v.has(shared) {
			share(args[i])
		}
	}
	d.lastArgs, d.last = args, s.substitute(at, d.result, copies)
	return d.last
}

func (s *script) substitute(at sexp, e *expr, copies map[*expr]*expr) *expr {
	if done := copies[e]; done != nil {
		return done
	}
	if len(e.args) == 0 {
		return e
	}
	s.spend(at, 4+len(e.args))
	args := make([]*expr, len(e.args))
	for i, arg := range e.args {
		if e.role == quantifier && i < len(args)-1 { // each call has its own variables
			copies[arg] = s.node(arg.at, arg.function, arg.sort)
		}
		args[i] = s.substitute(at, arg, copies)
	}
	made := s.node(e.at, e.function, e.sort, args...)
	if e.has(mayMiss) {
		made.traits |= mayMiss | partial
	}
	if e.has(shared) {
		share(made)
	}
	copies[e] = made
	return made
}
