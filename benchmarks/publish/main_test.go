package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
)

func TestThePagesAreCurrent(t *testing.T) {
	for path, want := range check.Must(render("../..")) {
		if !bytes.Equal(check.Must(os.ReadFile(path)), want) {
			t.Errorf("%s is out of date; run make generate", path)
		}
	}
}
