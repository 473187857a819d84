package engine_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

var (
	checks  = flag.Int("checks", 10_000_000, "how many checks BenchmarkAuthorization makes on each number of processors")
	clients = flag.Int("clients", 2, "how many goroutines make them")
)

const authorizationPolicy = `
:- dynamic member_of/2, part_of/2, filed_in/2, inside/2, grant/3.
:- table belongs/2, within/2, granted/3, allows/2.

% Neither table is asked about one group, which would make a subgoal of each pair.
can(User, Action, Document) :-
    filed_in(Document, Folder), granted(Folder, Action, Holder), belongs(User, Group), Group == Holder.

belongs(User, Group) :- member_of(User, Own), within(Own, Group).

within(Group, Group).
within(Group, Outer) :- part_of(Group, Next), within(Next, Outer).

granted(Folder, Action, Group) :- grant(Folder, Group, Role), allows(Role, Action).
granted(Folder, Action, Group) :- inside(Folder, Outer), granted(Outer, Action, Group).

allows(Role, Action) :- adds(Role, Action).
allows(Role, Action) :- includes(Role, Lesser), allows(Lesser, Action).

adds(viewer, read).  adds(editor, write).  adds(owner, share).
includes(editor, viewer).  includes(owner, editor).
`

// A role allows the actions up to its own index.
var (
	roles   = []string{"viewer", "editor", "owner"}
	actions = []string{"read", "write", "share"}
)

// A slot is a fact whose last arguments change. It keeps its past values, for the checks of older snapshots.
type slot struct{ atomic.Pointer[slotValue] }

type slotValue struct {
	since        int64 // a number of transactions
	target, role int32
	before       *slotValue
}

func (s *slot) at(version int64) *slotValue {
	v := s.Load()
	for v.since > version {
		v = v.before
	}
	return v
}

// A relation has the same number of facts for each of its subjects.
type relation struct {
	name              term.Atom
	subjects, targets []string
	each              int
	nested, hasRole   bool
	slots             []slot
}

// draw returns a random value for a slot. Where subjects nest, the first is the root, and is inside itself.
func (r *relation) draw(random *rand.Rand, i int) *slotValue {
	if r.nested {
		return &slotValue{target: int32(i/8 + random.IntN(i/8+1))}
	}
	target := random.IntN(len(r.targets))
	if r.hasRole { // grants go more often to the large groups, near the root
		target = 1 + target>>(1+random.IntN(8))
	}
	return &slotValue{target: int32(target), role: random.Int32N(int32(len(roles)))}
}

func (r *relation) args(i int, v *slotValue) []term.Term {
	args := []term.Term{term.Atom(r.subjects[i/r.each]), term.Atom(r.targets[v.target])}
	if r.hasRole {
		args = append(args, term.Atom(roles[v.role]))
	}
	return args
}

// An organization is an engine with the policy, and the same facts in Go.
type organization struct {
	*engine.Engine
	memberOf, partOf, filedIn, inside, grant relation
	begun, committed                         atomic.Int64 // transactions
}

func (o *organization) relations() []*relation {
	return []*relation{&o.memberOf, &o.partOf, &o.filedIn, &o.inside, &o.grant}
}

func newOrganization(tb testing.TB, facts int) *organization {
	names := func(kind string, percent int) []string {
		all := make([]string, facts*percent/100)
		for i := range all {
			all[i] = kind + "-" + strconv.Itoa(i)
		}
		return all
	}
	users, groups, documents, folders := names("user", 20), names("group", 2), names("document", 38), names("folder", 5)
	o := &organization{
		Engine:   engine.New(engine.Options{Memory: 192 << 20}),
		memberOf: relation{name: "member_of", subjects: users, targets: groups, each: 2},
		partOf:   relation{name: "part_of", subjects: groups, targets: groups, each: 1, nested: true},
		filedIn:  relation{name: "filed_in", subjects: documents, targets: folders, each: 1},
		inside:   relation{name: "inside", subjects: folders, targets: folders, each: 1, nested: true},
		grant:    relation{name: "grant", subjects: folders, targets: groups, each: 3, hasRole: true},
	}
	random := rand.New(rand.NewPCG(1, 2))
	err := o.Update(tb.Context(), func(tx *engine.Tx) error {
		err := tx.Consult(tb.Context(), syntax.Source{Name: "policy.pl", Data: []byte(authorizationPolicy)})
		for _, r := range o.relations() {
			if r.slots = make([]slot, len(r.subjects)*r.each); err != nil {
				break
			}
			for i := range r.slots {
				r.slots[i].Store(r.draw(random, i))
			}
			err = tx.AddFacts(tb.Context(), term.Functor{Name: r.name, Arity: len(r.args(0, r.slots[0].Load()))}, r.facts)
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return o
}

func (r *relation) facts(yield func(engine.Fact, error) bool) {
	for i := 0; i < len(r.slots) && yield(engine.Fact{Args: r.args(i, r.slots[i].Load())}, nil); i++ {
	}
}

// change replaces one fact, of any relation, by another.
func (o *organization) change(ctx context.Context, random *rand.Rand) error {
	r := o.relations()[random.IntN(len(o.relations()))]
	i := random.IntN(len(r.slots))
	v := r.draw(random, i)
	v.since, v.before = o.begun.Load()+1, r.slots[i].Load()
	r.slots[i].Store(v)
	o.begun.Add(1)
	defer o.committed.Add(1)
	return o.Update(ctx, func(tx *engine.Tx) error {
		if err := tx.Exec(ctx, "retract(?)", term.New(r.name, r.args(i, v.before)...)); err != nil {
			return err
		}
		return tx.Exec(ctx, "assertz(?)", term.New(r.name, r.args(i, v)...))
	})
}

// can is the oracle.
func (o *organization) can(version int64, user, action, document int) bool {
	groups := make([]int32, 0, 32)
	for i := range o.memberOf.each {
		for g := o.memberOf.slots[user*o.memberOf.each+i].at(version).target; !slices.Contains(groups, g); {
			groups, g = append(groups, g), o.partOf.slots[g].at(version).target
		}
	}
	for f := o.filedIn.slots[document].at(version).target; ; f = o.inside.slots[f].at(version).target {
		for i := range o.grant.each {
			if v := o.grant.slots[int(f)*o.grant.each+i].at(version); int(v.role) >= action && slices.Contains(groups, v.target) {
				return true
			}
		}
		if f == 0 {
			return false
		}
	}
}

// check makes a random check. Its snapshot has the transactions that had ended before it, and none that began after it.
func (o *organization) check(ctx context.Context, random *rand.Rand) (allowed bool, err error) {
	user, action, document := random.IntN(len(o.memberOf.subjects)), random.IntN(len(actions)), random.IntN(len(o.filedIn.subjects))
	first := o.committed.Load()
	allowed, err = o.Holds(ctx, "can(?, ?, ?)", o.memberOf.subjects[user], actions[action], o.filedIn.subjects[document])
	for version := first; err == nil && o.can(version, user, action, document) != allowed; version++ {
		if version == o.begun.Load() {
			err = fmt.Errorf("after %d transactions, can(%d, %d, %d) is %v", first, user, action, document, allowed)
		}
	}
	return allowed, err
}

// serve makes checks on some goroutines, while another makes a change for every so many. It returns how many were allowed.
func (o *organization) serve(tb testing.TB, checks, goroutines, checksPerChange int) int64 {
	ctx, due := tb.Context(), make(chan struct{}, 16)
	var writer, readers sync.WaitGroup
	var begun, allowed atomic.Int64
	writer.Go(func() {
		random := rand.New(rand.NewPCG(3, 4))
		for range due {
			if err := o.change(ctx, random); err != nil {
				tb.Error(err)
			}
		}
	})
	for client := range goroutines {
		readers.Go(func() {
			random := rand.New(rand.NewPCG(5, uint64(client)))
			for !tb.Failed() && begun.Add(int64(checksPerChange)) <= int64(checks) {
				yes := int64(0)
				for range checksPerChange {
					if ok, err := o.check(ctx, random); err != nil {
						tb.Error(err)
						return
					} else if ok {
						yes++
					}
				}
				allowed.Add(yes)
				due <- struct{}{}
			}
		})
	}
	readers.Wait()
	close(due)
	writer.Wait()
	return allowed.Load()
}

func TestAuthorizationAgreesWithItsOracle(t *testing.T) {
	o := newOrganization(t, 2000)
	defer o.Close()
	const checks = 20_000
	if allowed := o.serve(t, checks, 8, 10); allowed < checks/50 || allowed > checks-checks/50 {
		t.Errorf("%d checks of %d are allowed, which tests little", allowed, checks)
	}
}

// BenchmarkAuthorization serves checks over 200,000 changing facts, on one processor and then on two.
// Its times include the oracle's. Run it alone, since its peak of memory is the process's:
//
//	go test ./engine -run '^$' -bench Authorization
func BenchmarkAuthorization(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for b.Loop() {
		var seconds [2]float64
		for i := range seconds {
			runtime.GOMAXPROCS(i + 1)
			o := newOrganization(b, 200_000)
			start := time.Now()
			allowed := o.serve(b, *checks, *clients, 1000)
			seconds[i] = time.Since(start).Seconds()
			b.Logf("on %d: %+v", i+1, o.Stats())
			o.Close()
			b.ReportMetric(float64(*checks)/seconds[i], fmt.Sprintf("checks/s-on-%d", i+1))
			b.ReportMetric(100*float64(allowed)/float64(*checks), "%-allowed")
		}
		b.ReportMetric(seconds[0]/seconds[1], "speed-up")
	}
	status, _ := os.ReadFile("/proc/self/status") // other systems get no figure
	if peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status); peak != nil {
		kilobytes, _ := strconv.ParseFloat(string(peak[1]), 64)
		b.ReportMetric(kilobytes/1024, "peak-MB")
	}
}
