package machine

import (
	"io"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/syntax"
)

// A Program holds clauses and tables. It and its machines are not safe for
// concurrent use.
type Program struct {
	Ops    *syntax.Ops
	Output io.Writer
	Errors io.Writer // for user_error
	// Progress, if not nil, is called every few milliseconds of a long query.
	Progress func()
	// MaxZones, if not 0, limits the answers of one shape with constraints that a subgoal is given.
	MaxZones int
	// Record makes all queries note how tables derive their answers, in a journal that outlasts them.
	Record bool

	budget      *memory.Budget
	atoms       *atomTable
	store       *store
	pool        *memory.Pool
	recentCells *recentCells // in a fork, which shares its store

	user, library map[word]*pred
	preds         []*pred // the user's, in the order of their first mention
	code          [][]instr
	skeletons     map[string]*pred
	answerSites   []*instr
	evaluables    map[word]*function
	operators     map[word]*operator

	tables      []*table
	retired     []word // abolished subgoals whose answers may still be being read
	sweepDebt   int    // how many more answers must be retired before they are swept
	evaluated   bool   // some table may have a subgoal
	tracksReads bool   // some table is incremental
	dependencies
	generals   generals
	recursions map[*table]*recursion

	environment
	provenance
	transactions
	moduleState
	notes *journal // that which all queries share, under Record

	reclaiming
	events     Events
	sampler    *sampler // nil unless the program is being profiled
	open, idle []*Machine
	started    time.Time
	calls      int64
}

// NewProgram returns an empty program that may use limit bytes, or for 0 most of
// the machine's memory.
func NewProgram(limit int64) *Program {
	return newProgram(memory.NewBudget(limit), syntax.NewOps())
}

func newProgram(b *memory.Budget, ops *syntax.Ops) *Program {
	b = b.Account()
	return &Program{
		Ops: ops, Output: io.Discard, Errors: io.Discard,
		budget: b, pool: memory.NewPool(b),
		user: map[word]*pred{}, library: map[word]*pred{}, provenance: newProvenance(),
		skeletons: map[string]*pred{}, evaluables: map[word]*function{}, operators: map[word]*operator{},
		environment:  environment{globals: map[global]word{}},
		started:      time.Now(),
		transactions: transactions{promisedSerial: new(atomic.Uint32)},
	}
}

// Close frees the program's memory. Neither it nor its machines may be used afterwards.
func (p *Program) Close() {
	for _, m := range slices.Concat(p.open, p.idle) {
		m.endForeignCalls()
		m.stacks.free()
	}
	p.open, p.idle = nil, nil
	if p.store != nil {
		p.store.release()
	}
	p.pool.Close()
	p.budget.Settle()
}

// keep makes code last for as long as anything has its address, and returns its start.
func (p *Program) keep(code []instr) *instr {
	p.budget.Charge(codeCost(code))
	p.code, p.codeBytes = append(p.code, code), p.codeBytes+int64(codeCost(code))
	return &code[0]
}

func codeCost(code []instr) uintptr { return uintptr(len(code)) * unsafe.Sizeof(instr{}) }

// eachOpenChoice iterates over the choice points of all open queries.
func (p *Program) eachOpenChoice(yield func(*choice) bool) {
	for _, m := range p.open {
		for c := range m.eachChoice {
			if !yield(c) {
				return
			}
		}
	}
}
