package verify_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/pleat/pleat/systems/verify"
	"github.com/pleat/pleat/transform/golang"
)

func Example() {
	ctx := context.Background()
	program, err := golang.Load(ctx, ".", "./testdata/first")
	if err != nil {
		log.Fatal(err)
	}
	verifier := verify.New(program, verify.Options{Timeout: time.Minute})
	for result, err := range verifier.Verify(ctx, program.Functions()) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Function.Name, result.Verdict)
		for _, b := range result.Bindings {
			fmt.Printf("  %s = %s gives %s\n", b.Name, b.Text, result.Condition)
		}
	}
	// Output:
	// First refuted
	//   s = nil gives index out of range: s[0]
	// FirstOr proved
}
