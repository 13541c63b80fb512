// Package check holds the assertions that this module's tests share.
package check

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/runtime"
)

// Must returns v, and panics on an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// OK stops the test on an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Fails wants an error that holds each of the given words.
func Fails(t testing.TB, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", words)
	}
	Holds(t, err.Error(), words...)
}

// Holds wants a text that holds each of the given words.
func Holds(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is not in: %s", word, text)
		}
	}
}

// Equal wants two values to be deeply equal.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// Close wants each number to be within tolerance of its counterpart. NaN is never close.
func Close[A, B float32 | float64](t testing.TB, what string, got []A, want []B, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%s: got %d values, want %d, and more than none", what, len(got), len(want))
	}
	for i := range got {
		if difference := math.Abs(float64(got[i]) - float64(want[i])); difference > tolerance || math.IsNaN(difference) {
			t.Errorf("%s: value %d of %d is %v, want %v ± %g", what, i, len(got), got[i], want[i], tolerance)
			return
		}
	}
}

// Backends names the backends that this machine has, best first. The last is always go.
func Backends() []string {
	return slices.DeleteFunc(slices.Clone(runtime.Names), func(name string) bool { return runtime.Check(name) != nil })
}
