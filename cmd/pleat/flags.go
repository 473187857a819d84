package main

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/internal/budget"
)

// commonFlags are the flags of every command that does work.
type commonFlags struct {
	json    bool
	timeout duration
	memory  byteSize
	defines input.Definitions
}

// declare adds the flags, with c's present values as their defaults.
func (c *commonFlags) declare(flags *pflag.FlagSet, unit string) {
	flags.BoolVar(&c.json, "json", false, "print one JSON object a line")
	flags.Bool("strict", false, "exit with 3 instead of 0 after a warning, or a verdict that rests on an assumption")
	flags.Var(&c.timeout, "timeout", "give up on "+unit+" after this `DURATION`, such as 20s or 5m; 0 for never")
	flags.Var(&c.memory, "memory", "give up past this `SIZE` of memory, such as 512M or 4G")
}

func (c *commonFlags) declareDefine(flags *pflag.FlagSet) {
	flags.Var(&c.defines, "define", "put this `FACT` in the place of the file's clauses for its predicate; may be repeated")
}

func (c *commonFlags) limits() budget.Limits {
	return budget.Limits{Time: time.Duration(c.timeout), Memory: int64(c.memory)}
}

// A number is a flag's whole number. It is decimal even with a leading zero, as `seq -w` writes it.
type number int

func (n *number) Type() string   { return "number" }
func (n *number) String() string { return strconv.Itoa(int(*n)) }

func (n *number) Set(text string) error {
	value, err := strconv.Atoi(text)
	if err != nil || value < 0 {
		return errors.New("expected a whole number, 0 or more")
	}
	*n = number(value)
	return nil
}

// names are the values of a flag that may be repeated.
type names []string

func (n *names) Type() string   { return "name" }
func (n *names) String() string { return strings.Join(*n, ", ") }

func (n *names) Set(text string) error {
	*n = append(*n, text)
	return nil
}

// sizes are a flag's N or M..N. The zero value is no size.
type sizes struct {
	least, most number
	given       bool
}

func (s *sizes) Type() string { return "sizes" }

func (s *sizes) String() string {
	switch {
	case !s.given:
		return ""
	case s.several():
		return fmt.Sprintf("%d..%d", s.least, s.most)
	}
	return s.least.String()
}

func (s *sizes) Set(text string) error {
	least, most, isRange := strings.Cut(text, "..")
	if !isRange {
		most = least
	}
	if s.least.Set(least) != nil || s.most.Set(most) != nil || s.least > s.most {
		return errors.New("expected a whole number, 0 or more, or a rising range such as 2..5")
	}
	s.given = true
	return nil
}

func (s sizes) several() bool { return s.least < s.most }

// all iterates over the sizes. If none is given it yields nil, once.
func (s sizes) all() iter.Seq[*int] {
	return func(yield func(*int) bool) {
		if !s.given {
			yield(nil)
			return
		}
		for n := s.least; yield(new(int(n))) && n < s.most; {
			n++
		}
	}
}

// A duration is a flag's time span that is not negative.
type duration time.Duration

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	span, err := time.ParseDuration(text)
	if err != nil || span < 0 {
		return errors.New("expected a time with its unit, such as 500ms, 20s or 5m")
	}
	*d = duration(span)
	return nil
}

// A byteSize is a flag's number of bytes, written with K, M, G or T for powers of 1024.
type byteSize int64

func (b *byteSize) Type() string   { return "size" }
func (b *byteSize) String() string { return strconv.FormatInt(int64(*b), 10) }

func (b *byteSize) Set(text string) error {
	text = strings.ToUpper(text)
	digits := strings.TrimRight(text, "KMGTIB ")
	scale, ok := map[string]float64{
		"": 1, "B": 1,
		"K": 1 << 10, "KB": 1 << 10, "KIB": 1 << 10,
		"M": 1 << 20, "MB": 1 << 20, "MIB": 1 << 20,
		"G": 1 << 30, "GB": 1 << 30, "GIB": 1 << 30,
		"T": 1 << 40, "TB": 1 << 40, "TIB": 1 << 40,
	}[strings.TrimSpace(text[len(digits):])]
	n, err := strconv.ParseFloat(digits, 64)
	if n *= scale; err != nil || !ok || !(n >= 1 && n < math.MaxInt64) {
		return errors.New("expected a size such as 512M or 4G")
	}
	*b = byteSize(n)
	return nil
}
