package redact

import "testing"

func TestCommandMasksAPasswordWithSpaces(t *testing.T) {
	for want, args := range map[string][]string{
		"serve --password [masked] --port 80": {"serve", "--password", "two words", "--port", "80"},
		"serve --db-password=[masked] -v":     {"serve", "--db-password=two words", "-v"},
		"redis-cli -h db -a [masked] ping":    {"redis-cli", "-h", "db", "-a", "two words", "ping"},
		"git commit -m fix the token parser":  {"git", "commit", "-m", "fix the token parser"},
	} {
		if got := Command(args, 80); got != want {
			t.Errorf("got %q for %q, want %q", got, args, want)
		}
	}
}
