package verbatim

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A Nature says how much of what a goal does depends on when it runs.
type Nature int

// The natures. A goal has the highest of those of all that it may lead to.
const (
	Pure       Nature = iota
	Arithmetic        // it needs numbers, and once it has them does the same whatever else is bound
	Sensitive         // it does something else when more is bound, as var/1, \==, a cut and a table do
	Effect            // it matters how often it runs, and in which order
)

// builtIns returns the natures of the built-ins that call no goal but those in [closures].
// Any other may do anything.
func builtIns() map[string]Nature {
	natures := map[string]Nature{}
	for nature, names := range []string{
		Pure:       `true/0 fail/0 false/0 =/2 ,/2 ;/2 |/2`,
		Arithmetic: `is/2 =:=/2 =\=/2 </2 =</2 >/2 >=/2 dif/2`,
		Sensitive: `!/0 ->/2 *->/2 \+/1 not/1 tnot/1 once/1 ignore/1 forall/2 findall/3 findall/4 aggregate_all/3 bagof/3 setof/3 ^/2
			include/3 exclude/3 partition/4 phrase/2 phrase/3 \=/2 ==/2 \==/2 @</2 @=</2 @>/2 @>=/2 compare/3 =@=/2 \=@=/2
			var/1 nonvar/1 atom/1 number/1 integer/1 rational/1 float/1 atomic/1 compound/1 callable/1 string/1 is_list/1 ground/1
			functor/3 arg/3 =../2 copy_term/2 term_variables/2 unify_with_occurs_check/2 subsumes_term/2 succ/2 plus/3 between/3
			atom_codes/2 atom_chars/2 atom_length/2 atom_concat/3 atom_number/2 sub_atom/5 char_code/2 name/2 number_codes/2
			atomic_list_concat/2 atomic_list_concat/3 length/2 memberchk/2 selectchk/3 reverse/2 nth0/3 nth0/4 nth1/3 nth1/4 numlist/3
			sum_list/2 sumlist/2 max_list/2 min_list/2 max_member/2 min_member/2 sort/2 sort/4 msort/2 keysort/2 permutation/2 flatten/2
			append/2 delete/3 subtract/3 union/3 intersection/3 subset/2 list_to_set/2 pairs_keys_values/3 pairs_keys/2 pairs_values/2
			list_to_ord_set/2 ord_memberchk/2 ord_add_element/3 ord_del_element/3 ord_union/3 ord_subtract/3 ord_subset/2
			empty_assoc/1 get_assoc/3 put_assoc/4 {}/1 #=/2 #\=/2 #</2 #=</2 #>/2 #>=/2`,
		Effect: `write/1 writeln/1 writeq/1 nl/0 tab/1 put_char/1 format/1 format/2 throw/1 catch/3`,
	} {
		for name := range strings.FieldsSeq(names) {
			natures[name] = Nature(nature)
		}
	}
	return natures
}

// closures returns a digit for each argument that a built-in calls: how many arguments it adds.
func closures(p term.Functor) string {
	switch indicator(p) {
	case `\+/1`, "not/1", "tnot/1", "once/1", "ignore/1":
		return "0"
	case ",/2", ";/2", "|/2", "->/2", "*->/2", "forall/2":
		return "00"
	case "findall/3", "findall/4", "aggregate_all/3", "bagof/3", "setof/3", "^/2":
		return "?0"
	case "include/3", "exclude/3", "partition/4":
		return "1"
	case "phrase/2", "phrase/3":
		return "2"
	case "catch/3":
		return "0?0"
	}
	return ""
}

// A Survey is what a goal may lead to.
type Survey struct {
	Nature   Nature
	Reached  map[term.Functor]bool // of the file's predicates
	Unknown  []term.Functor        // called, but neither the file's nor in [builtIns]
	Open     bool                  // it may call what the text does not show
	Definite bool                  // it leads to nothing but clauses, equations and closures
	library  bool                  // see [File.isLibrary]
}

// Limits on following closures, past which they count as unknown.
const (
	maxClosure = 100 // symbols
	maxCalls   = 10_000
)

// Survey follows a goal through the text. What it says holds for every instance of the goal.
func (f *File) Survey(goal term.Term) Survey {
	key := string(term.AppendKey(nil, f.outline(goal)))
	if s, ok := f.surveys[key]; ok {
		return s
	}
	s, seen := Survey{Reached: map[term.Functor]bool{}, Definite: true}, map[string]bool{}
	for todo := []term.Term{goal}; len(todo) > 0; todo = todo[1:] {
		p, callable := term.FunctorOf(todo[0])
		own := f.predicates[p]
		nature, known := f.builtIns[indicator(p)]
		switch {
		case !callable || !f.work(1) || len(seen) > len(f.order)+maxCalls || own != nil && own.dynamic:
			s.Open = true
		case own == nil && (p.Name != "call" || p.Arity == 0):
			if !known {
				s.Unknown = append(s.Unknown, p)
			}
			s.Open, s.Definite = s.Open || !known || f.formatsGoal(todo[0]), s.Definite && nature == Pure
			s.Nature, s.library = max(s.Nature, refined(todo[0], nature)), s.library || f.isLibrary(p)
		}
		if own == nil {
			todo = append(todo, subgoals(todo[0])...)
			continue
		}
		call := f.outline(todo[0])
		if key := string(term.AppendKey(nil, call)); !seen[key] && len(seen) <= len(f.order)+maxCalls {
			seen[key], todo = true, append(todo, own.bodies(term.Args(call))...)
		}
		s.Reached[p] = true
		if own.opaque != nil {
			s.Nature = max(s.Nature, Sensitive)
		}
	}
	if s.Open {
		s.Nature, s.Definite = Effect, false
	}
	f.surveys[key] = s
	return s
}

// outline blanks the variables of a goal, and the arguments of the file's predicates but their closures.
func (f *File) outline(goal term.Term) term.Term {
	const blank = term.Var(0)
	if own := f.predicates[functor(goal)]; own != nil {
		args := term.Args(goal)
		for i := range args {
			if !slices.Contains(own.closures, i) || term.Size(args[i]) > maxClosure {
				args[i] = blank
			}
		}
		goal = term.New(functor(goal).Name, args...)
	}
	return term.Map(goal, func(term.Var) term.Term { return blank })
}

// bodies returns those of the rules, with the closures among args in their places.
func (own *predicate) bodies(args []term.Term) (bodies []term.Term) {
	for _, r := range own.rules {
		body := r.body
		for _, i := range own.closures {
			parameter := term.Args(r.head)[i]
			body = term.Map(body, func(v term.Var) term.Term {
				if parameter == v {
					return term.Shift(args[i], term.Span(term.List(r.head, r.body)))
				}
				return v
			})
		}
		bodies = append(bodies, body)
	}
	return bodies
}

// subgoals returns the goals that a built-in calls. One that is not known is a variable.
func subgoals(goal term.Term) (goals []term.Term) {
	p, args := functor(goal), term.Args(goal)
	if p.Name == "call" && p.Arity > 0 {
		return []term.Term{extended(args[0], args[1:])}
	}
	for i, added := range closures(p) {
		if added != '?' {
			goals = append(goals, extended(args[i], fresh(term.Span(goal), int(added-'0'))))
		}
	}
	return goals
}

func extended(closure term.Term, args []term.Term) term.Term {
	if p, ok := term.FunctorOf(closure); ok && len(args) > 0 {
		return term.New(p.Name, append(term.Args(closure), args...)...)
	}
	return closure
}

// findClosures finds the arguments that predicates call. To miss one only makes a survey open.
func (f *File) findClosures() {
	const maxHandovers = 8
	for round, changed := 0, true; changed && round < maxHandovers; round++ {
		changed = false
		for _, p := range f.order {
			changed = f.markClosures(f.predicates[p]) || changed
		}
	}
}

func (f *File) markClosures(own *predicate) (changed bool) {
	for _, r := range own.rules {
		for todo := []term.Term{r.body}; len(todo) > 0 && f.work(1); todo = todo[1:] {
			if v, ok := todo[0].(term.Var); ok {
				if i := slices.Index(term.Args(r.head), term.Term(v)); i >= 0 && !slices.Contains(own.closures, i) {
					own.closures, changed = append(own.closures, i), true
				}
			} else if callee := f.predicates[functor(todo[0])]; callee != nil {
				for _, i := range callee.closures {
					todo = append(todo, term.Args(todo[0])[i])
				}
			} else {
				todo = append(todo, subgoals(todo[0])...)
			}
		}
	}
	return changed
}

// formatsGoal reports whether a goal is a call of format/2 that could meet ~@, which calls its argument, or call portray/1.
func (f *File) formatsGoal(goal term.Term) bool {
	format, ok := term.As(goal, "format", 2)
	return ok && (f.names["portray"] || isVar(format.Arg(0)) || kindOf(format.Arg(0)) == "compound" || strings.Contains(syntax.Format(format.Arg(0)), "@"))
}

// refined returns the nature of a call to a built-in, without that of its subgoals.
func refined(goal term.Term, nature Nature) Nature {
	switch name := functor(goal).Name; {
	case nature == Sensitive && (name == "->" || name == "once" || name == `\+`) &&
		!slices.ContainsFunc(term.Flatten(",", term.Args(goal)[0]), func(test term.Term) bool { return !IsComparison(test) }):
		return Pure
	case nature == Arithmetic && name != "dif":
		return operations(goal)
	}
	return nature
}

// IsComparison reports whether a goal compares numbers.
func IsComparison(goal term.Term) bool {
	return slices.Contains([]string{"=:=/2", `=\=/2`, "</2", "=</2", ">/2", ">=/2"}, indicator(functor(goal)))
}

// operations returns the nature of evaluating the arguments of a goal.
func operations(goal term.Term) Nature {
	for todo := term.Args(goal); len(todo) > 0; todo = todo[1:] {
		if slices.Contains([]term.Atom{"random", "random_float", "cputime", "realtime"}, functor(todo[0]).Name) {
			return Effect
		}
		todo = append(todo, term.Args(todo[0])...)
	}
	return Arithmetic
}
