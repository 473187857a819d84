package input

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
	"github.com/pleat/pleat/transform/golang/memory"
)

// Dice draw the values of one state. They have a style, so that its values go together:
// all may be tiny, or ascend, or no reference be nil. Preconditions often ask for that.
type Dice struct {
	*rand.Rand
	constants []term.Term

	size                          int // about the greatest length, and the greatest depth
	spread                        int // of small numbers
	negative, ascending           bool
	full                          bool // every length and depth is the size, and every slice has spare capacity
	wild, repeats, nils, aliasing int  // chances in 16

	numbers, lengths []term.Term // those drawn so far
	latest           Gene
	last             int64  // in an ascent
	letters          []byte // the rest of a character
}

// Dice returns dice of a random style, for states of at most some size. Tame ones draw only small numbers.
func (s *Space) Dice(random *rand.Rand, size int, tame bool) *Dice {
	d := &Dice{Rand: random, constants: s.constants, size: size}
	d.spread, d.negative, d.ascending = d.among(2, 3, size+2, 2*size+4, 20), d.IntN(3) == 0, d.IntN(5) == 0
	d.nils, d.aliasing = d.among(0, 0, 2, 5), d.among(0, 0, 3, 10)
	if d.negative {
		d.last = -int64(d.IntN(d.spread))
	}
	if !tame {
		d.wild, d.repeats = d.among(2, 6, 12), d.among(0, 0, 0, 12, 16)
	}
	return d
}

func (d *Dice) among(choices ...int) int { return pick(d, choices) }

func pick[T any](d *Dice, choices []T) T { return choices[d.IntN(len(choices))] }

func (d *Dice) chance(in16 int) bool { return d.IntN(16) < in16 }

func (d *Dice) remember(g Gene) {
	if g.Kind <= Letter {
		d.latest = g
	}
	switch {
	case g.Kind == Length:
		d.lengths, d.numbers = append(d.lengths, g.Value), append(d.numbers, g.Value)
	case g.Kind <= Letter && run.IsInteger(g.Value):
		d.numbers = append(d.numbers, g.Value)
	}
}

// notice lets later values be like those of an argument.
func (d *Dice) notice(v term.Term) {
	const most = 16
	if n, ok := v.(term.Int); ok && n >= 0 && n <= most {
		d.lengths = append(d.lengths, v)
	}
	if run.IsInteger(v) {
		d.numbers = append(d.numbers, v)
	} else if f, _ := term.FunctorOf(v); f.Name == lower.Record {
		for _, field := range term.Args(v) {
			d.notice(field)
		}
	}
}

func (d *Dice) roll(g Gene) term.Term {
	if g.Kind <= Letter && d.latest.Sort == g.Sort && d.chance(d.repeats) {
		g.Value = d.latest.Value
	} else {
		g.Value = d.valueFor(g)
	}
	d.remember(g)
	return g.Value
}

func (d *Dice) valueFor(g Gene) term.Term {
	switch g.Kind {
	case Letter:
		return term.Int(d.letter())
	case Token:
		return term.Int(d.IntN(4))
	case Length:
		return d.length(g.Most)
	case Capacity:
		if !d.full && d.chance(10) {
			return term.Int(0)
		}
		if d.full {
			return d.latestLength() + 1
		}
		return d.latestLength() + term.Int(1+d.IntN(3))
	case Skip:
		return term.Int(0)
	case Offset:
		return term.Int(d.among(0, 0, 0, 1, 1, 2) * min(d.aliasing, 1))
	}
	return d.anyOf(g.Sort)
}

// latestLength returns the length that was drawn last, or less if that is huge.
func (d *Dice) latestLength() term.Int {
	if len(d.lengths) == 0 {
		return 0
	}
	return min(d.lengths[len(d.lengths)-1].(term.Int), math.MaxInt32)
}

func (d *Dice) length(most int64) term.Term {
	if d.full {
		const many = 8 // beyond which rows are probably within rows
		if len(d.lengths) > many {
			return term.Int(min(d.size, 2))
		}
		return term.Int(d.size)
	}
	if most > maxLength && d.chance(d.wild) {
		return d.extreme(logic.Range{Lo: new(big.Int), Hi: big.NewInt(most)})
	}
	if d.size > 4 && d.chance(d.wild/2) {
		// Long rows are slow, so most of these are only a little longer than usual.
		limit := big.NewInt(min(most, int64(d.among(20, 70, 70, maxSpelled, maxSpelled, maxLength))))
		if n := d.constant(logic.Range{Lo: new(big.Int), Hi: limit}); n != nil {
			return n
		}
	}
	if len(d.lengths) > 0 && d.chance(6) {
		return pick(d, d.lengths)
	}
	return term.Int(max(d.IntN(d.size+1), d.IntN(d.size+1)))
}

func (d *Dice) link(old []Key, depth int, pointer bool) term.Term {
	switch {
	case len(old) > 0 && d.chance(d.aliasing) && (depth <= 1 || d.chance(8)):
		return term.Int(pick(d, old))
	case d.full && pointer && depth > min(d.size, 4), d.chance(d.nils), !d.full && pointer && depth > 1 && d.IntN(d.size+2) < depth-1, depth > d.size+1:
		return nowhere
	}
	return fresh
}

func (d *Dice) letter() byte {
	switch {
	case len(d.letters) > 0:
	case d.chance(d.wild / 2):
		d.letters = utf8.AppendRune(nil, pick(d, []rune{'é', '世', '😀', utf8.RuneError}))
	case d.chance(d.wild / 2):
		return byte(d.IntN(256))
	case d.chance(8):
		if n := d.constant(logic.Range{Lo: big.NewInt(8), Hi: big.NewInt(255)}); n != nil {
			return byte(n.(term.Int))
		}
		fallthrough
	default:
		return 'a' + byte(d.IntN(min(d.spread, 3)))
	}
	first := d.letters[0]
	d.letters = d.letters[1:]
	return first
}

// constant returns one of the code's within a range, or a neighbour, or nil.
func (d *Dice) constant(r logic.Range) term.Term {
	var from, to int
	to = len(d.constants)
	if r.Lo != nil && r.Hi != nil {
		from, _ = slices.BinarySearchFunc(d.constants, term.Integer(r.Lo), term.Compare)
		to, _ = slices.BinarySearchFunc(d.constants, run.Plus(term.Integer(r.Hi), term.Int(2)), term.Compare)
	}
	if from == to {
		return nil
	}
	return within(run.Plus(pick(d, d.constants[from:to]), term.Int(d.among(0, 0, 0, 1, -1))), r)
}

func within(n term.Term, r logic.Range) term.Term {
	if run.Within(n, r) {
		return n
	}
	return nil
}

// extreme returns a number near an end of a bounded range, or near a power of two.
func (d *Dice) extreme(r logic.Range) term.Term {
	n := new(big.Int)
	switch d.IntN(6) {
	case 0, 1:
		n.Sub(r.Hi, big.NewInt(int64(d.among(0, 0, 0, 1, 2))))
	case 2:
		n.Add(r.Lo, big.NewInt(int64(d.among(0, 0, 0, 1))))
	case 3:
		n.SetUint64(d.Uint64() >> d.IntN(64))
	default:
		bits := r.Hi.BitLen()
		n.Lsh(big.NewInt(1), uint(d.among(bits-1, bits/2, (bits+1)/2, d.IntN(bits+1), 8, 16)&63)).Sub(n, big.NewInt(int64(d.IntN(2))))
		if d.negative && d.chance(8) {
			n.Neg(n)
		}
	}
	return run.Wrap(term.Integer(n), r)
}

func (d *Dice) integer(r logic.Range) (n term.Term) {
	wild, bounded := d.chance(d.wild), r.Lo != nil && r.Hi != nil
	switch {
	case wild && bounded && d.chance(8):
		n = d.extreme(r)
	case wild && d.chance(3):
		n = term.Int(d.IntN(128))
	case wild:
		n = d.constant(r)
	case d.ascending && d.chance(14):
		d.last += int64(d.IntN(min(d.spread, 4)))
		n = term.Int(d.last)
	case len(d.numbers) > 0 && d.chance(4):
		n = run.Plus(pick(d, d.numbers), term.Int(d.among(0, 0, 0, 1, -1)))
	case d.negative && d.chance(5):
		n = term.Int(-1 - d.IntN(d.spread))
	}
	if n == nil || !run.Within(n, r) {
		n = term.Int(d.IntN(d.spread))
	}
	if bounded {
		return run.Wrap(n, r)
	}
	return n
}

// anyOf returns a value of a sort. It is zero as far as it has references, and a table is constant.
func (d *Dice) anyOf(s *logic.Sort) term.Term {
	switch {
	case s.Kind == logic.BoolKind:
		return run.Bool(d.IntN(2) == 0)
	case s.Kind == logic.IntKind:
		return d.integer(s.Range)
	case s.Kind == logic.ArrayKind && s.Index == logic.Integer:
		cells := make([]run.Cell, d.size+2)
		for i := range cells {
			cells[i] = run.Cell{Index: term.Int(i), Value: d.anyOf(s.Elem)}
		}
		return run.StoreAll(run.Zero(s), cells)
	case s.Kind == logic.ArrayKind && d.chance(8):
		return run.Const(d.anyOf(s.Elem))
	case s == memory.String:
		cells := make([]run.Cell, d.IntN(min(d.size, 2)+1))
		for i := range cells {
			cells[i] = run.Cell{Index: term.Int(i), Value: term.Int(d.letter())}
		}
		return run.Record(run.StoreAll(run.Const(term.Int(0)), cells), term.Int(0), term.Int(len(cells)))
	case s.Kind != logic.RecordKind || s.Where != nil:
		return run.Zero(s)
	}
	fields := make([]term.Term, len(s.Fields))
	for i, f := range s.Fields {
		fields[i] = d.anyOf(f.Sort)
	}
	return run.Record(fields...)
}

// alter changes one cell of an array, or its default.
func (d *Dice) alter(array term.Term, s *logic.Sort) term.Term {
	if array == nil {
		return nil
	}
	var cells []run.Cell
	for index, v := range run.Cells(array) {
		cells = append(cells, run.Cell{Index: index, Value: v})
	}
	if len(cells) > 0 && d.chance(8) {
		return run.Store(array, pick(d, cells).Index, d.anyOf(s.Elem))
	}
	return run.StoreAll(run.Const(d.anyOf(s.Elem)), cells)
}
