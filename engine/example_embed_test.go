package engine_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"testing/fstest"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
)

func ExampleAll() {
	e := engine.New(engine.Options{})
	defer e.Close()
	type Point struct{ X, Y int }
	type Step struct {
		From Point
		Next Point `prolog:"To"`
	}
	path := []Point{{0, 0}, {0, 1}, {2, 1}}
	for step, err := range engine.All[Step](e.Query(context.Background(), "nextto(From, To, ?)", path)) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%+v\n", step)
	}
	// Output:
	// {From:{X:0 Y:0} Next:{X:0 Y:1}}
	// {From:{X:0 Y:1} Next:{X:2 Y:1}}
}

func ExampleTermOf() {
	type HomeTown struct {
		Name      string
		Districts []int
	}
	fmt.Println(engine.TermOf(HomeTown{"Oslo", []int{1, 2}}))
	// Output: home_town('Oslo',[1,2]) <nil>
}

func ExampleEngine_Define() {
	e := engine.New(engine.Options{})
	defer e.Close()
	errEmpty := errors.New("there is no text")
	err := e.Define("word", 2, func(ctx context.Context, args engine.Args) (engine.Answers, error) {
		var text string
		if err := args.Scan(&text, nil); err != nil {
			return nil, err
		} else if text == "" {
			return nil, errEmpty
		}
		return engine.Each(func(yield func(...any) bool) error {
			for word := range strings.FieldsSeq(text) {
				if !yield(args[0], word) {
					break
				}
			}
			return nil
		}), nil
	})
	if err != nil {
		log.Fatal(err)
	}
	for word, err := range engine.All[string](e.Query(context.Background(), "member(_Text, ?), word(_Text, W)", []string{"to be", ""})) {
		fmt.Printf("%q %v\n", word, errors.Is(err, errEmpty))
	}
	// Output:
	// "to" false
	// "be" false
	// "" true
}

func ExampleEngine_Explain() {
	ctx := context.Background()
	e := engine.New(engine.Options{})
	defer e.Close()
	files := fstest.MapFS{
		"policy/main.pl":  {Data: []byte(":- include(roles).\nallowed(User) :- role(User, admin).")},
		"policy/roles.pl": {Data: []byte("role(ann, admin).")},
	}
	src, err := syntax.OpenFS(files, "policy/main.pl")
	if err == nil {
		err = e.Consult(ctx, src)
	}
	if err != nil {
		log.Fatal(err)
	}
	rows, err := e.Explain(ctx, "allowed(?)", "ann")
	if err != nil {
		log.Fatal(err)
	}
	defer rows.Close()
	fmt.Println(rows.Next())
	steps, err := rows.Why(ctx)
	if err == nil {
		err = engine.NewStepWriter(os.Stdout, e.Ops()).Write(ctx, steps)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// true
	//   allowed(ann)  % policy/main.pl:2:1
	//     role(ann,admin)  % policy/roles.pl:1:1
}
