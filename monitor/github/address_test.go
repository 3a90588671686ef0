package github

import (
	"strings"
	"testing"
)

func FuzzRemoteAddress(f *testing.F) {
	f.Add("https://user:secret@github.com/acme/shop.git")
	f.Add("git@github.com:acme/shop")
	f.Fuzz(func(t *testing.T, text string) {
		if a := parseAddress(text); strings.ContainsAny(a.Host, "@/") || strings.Contains(a.Owner+a.Name, "/") {
			t.Errorf("%q gave %+v, want no @ or / in its parts", text, a)
		}
	})
}
