package redact

import (
	"strings"
	"testing"
)

func TestLineMasksBeforeItCuts(t *testing.T) {
	secret, _ := split("sk-¦ant-api03-Abc123_def456-ghi789")
	for _, text := range []string{
		"use " + secret + " for all of this",
		"use " + secret + strings.Repeat(" for all of this", 1<<16),
		"use" + strings.Repeat(" ", 1<<16+60) + secret + " for all of this",
		"use sk-\x1b[1m" + secret[3:] + " for all of this",
	} {
		if got := Line(text, 18); got != "use [masked] for…" {
			t.Errorf("a text of %d bytes gives %q", len(text), got)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, marked := range allCases(f) {
		text, _ := split(marked)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := Text(text); Plain(got) != got {
			t.Errorf("%q keeps a control character", got)
		}
	})
}

func BenchmarkLine(b *testing.B) {
	for name, text := range map[string]string{
		"title":   "Fix the cart's tax rounding in src/Cart.ts",
		"command": "curl -H 'X-Api-Key: $KEY' https://example.com/api/v1/orders?page=2",
		"path":    "/home/dev/shop/internal/auth/token_store_test.go",
		"huge":    strings.Repeat("curl https://example.com/?key=1 by a@b\n", 1<<18),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Line(text, 80)
			}
		})
	}
}
