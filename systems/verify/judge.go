package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/systems/verify/internal/finder"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/trace"
)

// A sealed claim is what was asked about a function. Untrusted code can reach nothing in it.
type sealed struct {
	root             transform.Root
	name             string
	unwritten, rules []string
	premises         []string
	partial          bool // some were left out, which a refutation cannot afford
	// lemmas has the assumptions that must be proved. Each gives its basis, and whether it is.
	lemmas map[string]func() ([]string, bool)
}

// function starts the work on f, unless that has been done.
func (v *Verifier) function(run context.Context, f *golang.Function) *task {
	return v.tasks.start(subject{function: f}, func(t *task) error {
		ctx, release := v.finder.Limit(run)
		defer release()
		var asked []sealed
		found, err := v.finder.Function(ctx, f, func(rules func(string) bool) (finder.Job, error) {
			s, job, err := v.seal(run, ctx, t, rules)
			if err == nil {
				asked = append(asked, s)
			}
			return job, err
		})
		t.Verdict, t.Reason, t.found = v.undecided(found.Rejected), found.Why, found
		for _, s := range asked {
			t.Basis = s.unwritten
			if found.Theorem.Decides(s.root, s.name) && !f.Pending {
				s.judge(t, found.Theorem)
				break
			}
		}
		t.found.Theorem = nil // it holds all the claim's clauses
		return err
	})
}

func (v *Verifier) undecided(rejected bool) trace.Verdict {
	switch {
	case !v.opts.Replay:
		return prove.Unknown
	case rejected:
		return trace.Rejected
	}
	return trace.Missing
}

// judge gives t the verdict of a theorem about s, if all that it rests on stands.
func (s sealed) judge(t *task, theorem *transform.Theorem) {
	verdict, basis := trace.Proved, slices.Concat(s.unwritten, s.rules)
	if !theorem.Holds() {
		verdict, basis = trace.Refuted, slices.Clone(s.unwritten)
	}
	if !theorem.Holds() && s.partial {
		t.Reason = "the refutation leaves out a rule of the package"
		return
	}
	for _, name := range theorem.Basis() {
		below, stands := s.support(name)
		if !stands {
			t.Reason = "the proof rests on " + name + ", which is not proved"
			return
		}
		basis = append(basis, below...)
	}
	slices.Sort(basis)
	t.Verdict, t.Reason, t.Basis, t.premises = verdict, "", slices.Compact(basis), s.premises
}

// seal translates t's function. Its lemmas are worked on until run ends, and waited for until ctx does.
func (v *Verifier) seal(run, ctx context.Context, t *task, rules func(string) bool) (sealed, finder.Job, error) {
	s := sealed{lemmas: map[string]func() ([]string, bool){}}
	claim, err := t.Function.Claim(rules, finder.Spender(ctx))
	if err != nil {
		return s, finder.Job{}, err
	}
	s.name, s.unwritten, s.rules = claim.Goal.Name, slices.Clone(claim.Unwritten), slices.Clone(claim.Rules)
	s.premises, s.partial = slices.Clone(claim.Premises), claim.Partial
	for _, c := range claim.Contracts {
		s.lemmas[c.Spec.Name] = func() ([]string, bool) {
			callee := v.function(run, c.Function)
			if !v.tasks.proved(ctx, t, callee) {
				return nil, false
			}
			lacks := func(premise string) bool { return !slices.Contains(s.premises, premise) }
			return slices.Clone(callee.Basis), !slices.ContainsFunc(callee.premises, lacks)
		}
	}
	for _, theory := range claim.Theories {
		for _, theorem := range theory.Statements {
			s.lemmas[theorem.Name] = func() (basis []string, stands bool) {
				proof := v.theorem(run, theory, strings.TrimPrefix(theorem.Name, theory.Prefix))
				if !v.tasks.proved(ctx, t, proof) {
					return nil, false
				}
				for _, name := range proof.Basis {
					basis = append(basis, theory.Prefix+name)
				}
				return basis, true
			}
		}
	}
	lowered := claim.Lower()
	source := lowered.Source()
	if err := distinct(source.Assumptions); err != nil {
		return s, finder.Job{}, err
	}
	s.root = transform.Seal(source)
	return s, finder.Job{Claim: claim, Lowered: lowered, Root: s.root, Support: s.support}, nil
}

// support returns what an assumption of the root rests on, and whether a verdict may use it.
func (s sealed) support(name string) (basis []string, stands bool) {
	if lemma := s.lemmas[name]; lemma != nil {
		return lemma()
	}
	return []string{name}, true
}

// distinct makes sure that a name in a basis stands for one assumption.
func distinct(assumptions []transform.Statement) error {
	seen := map[string]bool{}
	for _, a := range assumptions {
		if seen[a.Name] {
			return fmt.Errorf("a theory uses the name %s, which is that of another lemma", a.Name)
		}
		seen[a.Name] = true
	}
	return nil
}

// theorem starts the work on a theorem of a theory, which package prove judges.
func (v *Verifier) theorem(ctx context.Context, theory *annotation.Theory, name string) *task {
	return v.tasks.start(subject{theory: theory.File, theorem: name}, func(t *task) error {
		opts := prove.Options{Claim: name, Timeout: v.opts.Timeout, Memory: v.opts.Memory}
		text, err := v.finder.Theorem(ctx, theory, opts)
		if err != nil {
			return err
		}
		results, _, err := prove.Replay(ctx, theory.File, text, nil, opts)
		if err == nil && results[0].Claim == name { // an empty name asks for all
			t.Verdict, t.Basis = results[0].Verdict, results[0].Basis
		}
		return err
	})
}
