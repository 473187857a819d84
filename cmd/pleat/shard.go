package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pleat/pleat/transform/statement"
)

// A shard is the value of --shard: the kth of n shares of the jobs, from 1. The zero value takes all.
//
// The jobs are dealt like cards, in the order in which one run would take them. Every shard
// counts all of them, so the shards need not speak to each other.
type shard struct {
	k, n  int
	dealt int
}

func (s *shard) Type() string { return "string" } // so that it cannot be given twice

func (s *shard) String() string {
	if s.n == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.k, s.n)
}

func (s *shard) Set(text string) error {
	var k, n number
	first, second, _ := strings.Cut(text, "/")
	if k.Set(first) != nil || n.Set(second) != nil || k < 1 || k > n {
		return errors.New("expected K/N, such as 2/4, with K from 1 to N")
	}
	s.k, s.n = int(k), int(n)
	return nil
}

// takes deals the next job, and reports whether it falls to this shard.
func (s *shard) takes() bool {
	s.dealt++
	return s.n == 0 || (s.dealt-1)%s.n == s.k-1
}

// share deals a job for each claim, and returns those that fall to this shard.
func (s *shard) share(claims []statement.Claim) (mine []statement.Claim) {
	for _, c := range claims {
		if s.takes() {
			mine = append(mine, c)
		}
	}
	return mine
}
