package main

import (
	"strings"
	"testing"
)

func TestNothingIsPlayedWithTheStubs(t *testing.T) {
	for command, want := range map[string]bool{
		"lab": true, "lab pack": true, "report logs/runs/course": true, "": false, "play": false, "lab join localhost": false,
	} {
		if got := allowed(strings.Fields(command)); got != want {
			t.Errorf("%q is allowed: %v", command, got)
		}
	}
}
