package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	lettersAndDigits = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	passwordSigns    = "!#$%&()*+,-./:;<=>?@[]^_{|}~"
)

func randomText(random *rand.Rand, alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

// The rules that spare code and placeholders must not spare a generated secret that resembles them.
func TestGeneratedSecretsAreMasked(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	anySigns := []string{"DB_PASSWORD=…", "db_password = …", "  password: …", `{"password": "…"}`, "SECRET_KEY = '…'", "mysql -p'…' shop"}
	plain := append([]string{"token: …", "curl -H 'X-Auth-Token: …'", "run --token=… now", "level=info api_key=… took=3ms", "SIGNING_SALT=…", "redis://:…@db"}, anySigns...)
	for _, kind := range []struct {
		alphabet string
		formats  []string
	}{
		{"0123456789abcdef", plain},
		{lettersAndDigits, plain},
		{lettersAndDigits + "+/", plain},
		{lettersAndDigits + "-_", plain},
		{lettersAndDigits + passwordSigns, anySigns},
	} {
		// Chance does now and then spell words, or something that is also code.
		const tries, mostShown = 2000, 2
		var shown []string
		for i := range tries {
			secret := randomText(random, kind.alphabet, 16+random.IntN(32))
			if got := Secrets(strings.Replace(kind.formats[i%len(kind.formats)], "…", secret, 1)); showsPart(got, secret) {
				shown = append(shown, got)
			}
		}
		t.Logf("%d of %d shown, of %s", len(shown), tries, kind.alphabet)
		if len(shown) > mostShown {
			t.Errorf("got %q, want at most %d of %d shown", shown, mostShown, tries)
		}
	}
}

// showsPart reports whether a text holds any eight characters of a secret in a row.
func showsPart(text, secret string) bool {
	const part = 8
	for i := range len(secret) - part + 1 {
		if strings.Contains(text, secret[i:i+part]) {
			return true
		}
	}
	return false
}
