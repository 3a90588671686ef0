package redact

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// hostileTexts repeat what makes the rules work hardest without finding much.
func hostileTexts() map[string]pump {
	return map[string]pump{
		"code":        {"", string(must(os.ReadFile("text.go")))},
		"hashes":      {"private key\n", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855\n"},
		"key-lines":   {"", strings.Repeat("Zk3vQ9xW", 8) + "\n"},
		"one-word":    {"", "token"},
		"names":       {"", "password="},
		"references":  {"", "password=$A "},
		"open-quotes": {"", `secret:\"`},
		"spaces":      {"", "password" + strings.Repeat(" ", 300)},
		"commands":    {"", "curl "},
		"urls":        {"", "://a:"},
		"web-tokens":  {"", "eyJ-"},
	}
}

// BenchmarkSecrets shows that the time for each byte does not grow with the text, in Go and in the mod.
func BenchmarkSecrets(b *testing.B) {
	mod := loadMod(b)
	engines := map[string]func(text string){
		"display": func(text string) { Secrets(text) },
		"guard":   func(text string) { maskInMod(b, mod, text) },
	}
	for name, pump := range hostileTexts() {
		for engine, maskText := range engines {
			for _, size := range []int{30_000, 300_000} {
				b.Run(fmt.Sprintf("%s/%s/%dkB", name, engine, size/1000), func(b *testing.B) {
					text := pump.text(size)
					b.SetBytes(int64(len(text)))
					for b.Loop() {
						maskText(text)
					}
				})
			}
		}
	}
}

// BenchmarkDefinition is what the first call costs a command.
func BenchmarkDefinition(b *testing.B) {
	for b.Loop() {
		newRules()
	}
}
