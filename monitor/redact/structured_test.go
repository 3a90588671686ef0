package redact

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-tray/pitwall/assets/modtest"
)

func TestTheGuardReadsStructuredResults(t *testing.T) {
	mod := loadMod(t)
	for name, marked := range map[string]string{
		"a field":            `{"user": "bob", "password": "«swordfish»", "db": {"API Key": "«x»", "tokens": ["«Zk3vQ9xW2mLp7RtY»"]}}`,
		"a pair":             `[{"name": "DB_PASSWORD", "value": "«swordfish»"}, {"name": "PORT", "value": "80"}, ["X-Api-Key", "«x»"]]`,
		"arguments":          `{"args": ["serve", "--password", "«swordfish»", "--token", "--verbose"]}`,
		"headers":            `{"Authorization": "Bearer «Zk3vQ9xW2m»", "cookie": "«sid=Zk3vQ9xW2m»", "Accept": "text/html"}`,
		"a key":              `{"«gh¦p_0123456789abcdefghijABCDEFGHIJ012345»": "revoked"}`,
		"a patch":            `{"structuredPatch": [{"oldStart": 1, "lines": [" - name: DB_PASSWORD", "-  value: «swordfish»", " port: 80"]}]}`,
		"a key in a patch":   `{"lines": ["-«` + strings.Repeat("Zk3vQ9xW", 8) + `»", "-«QUJD»", "------END PRIV¦ATE KEY-----", "+gone"]}`,
		"a schema":           `{"password": {"type": "string", "description": "The password"}, "required": ["user", "password"], "secret": true}`,
		"references":         `{"password": "${DB_PASSWORD}", "apiKey": "", "token": null, "totalTokens": 1234567, "input_tokens": 1234567}`,
		"the bytes of media": `{"type": "image", "source": {"type": "base64", "data": "/AK¦IAIOSFODNN7EXAMPLE/"}}`,
	} {
		text, masked := split(marked)
		var want any
		if err := json.Unmarshal([]byte(strings.ReplaceAll(masked, mask, modMask)), &want); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := modtest.Call[any](t, mod, "maskAll", json.RawMessage(text))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTheGuardMasksANumberThatIsAPassword(t *testing.T) {
	got := modtest.Call[map[string]any](t, loadMod(t), "maskAll", map[string]int{"password": 123456, "port": 5432})
	if diff := cmp.Diff(map[string]any{"password": modMask, "port": 5432.0}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
