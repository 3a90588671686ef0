package redact

import (
	"strings"
	"testing"
)

// In these cases, «» marks what has to be masked. A ¦ keeps secret scanners from matching this file.
var cases = []string{
	"key «sk-¦ant-api03-Abc123_def456-ghi789» end",
	`{"out":"a\n«sk-¦proj-Abc123def456ghi789jkl012»\n"}`,
	"\x1b[01;31m\x1b[K«gh¦p_0123456789abcdefghijABCDEFGHIJ012345»\x1b[m",
	"«github¦_pat_11AAAAAAA0abcdefghijkl_mnop»",
	"«xo¦xb-1234567890-abcdefABCDEF» https://hooks.slack.com/services/«T0000000/B0000000/abcdefghijkl»",
	"id «AK¦IAIOSFODNN7EXAMPLE», aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»",
	"https://api.telegram.org/bot«123456789:A¦AHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw»/getMe",
	"a\r\n«-----BEGIN RSA PRIV¦ATE KEY-----\r\nProc-Type: 4\r\nMIIB\r\n-----END RSA PRIV¦ATE KEY-----»\r\nb",
	"«-----BEGIN OPENSSH PRIV¦ATE KEY-----\n2\tb3BlbnNzaC1rZXktdjEAAAAABG5vbmU»\nthe rest was cut",
	"«" + strings.Repeat("QUJD", 16) + "\nQUJD==\n-----END PRIV¦ATE KEY-----»",
	"NPM_TOKEN=«abc» npm publish; export DB_PASSWORD=\"«two words»\" X_API_KEY='«$x»'",
	`"env": {"BOT_TOKEN": "«0123456789abcdef»"}`,
	"git clone https://bob:«p@ss:w0rd»@example.com/a.git postgres://:«pw»@db/x",
	"https://«0123456789abcdef0123456789abcdef»@example.com/a?x=1&access_token=«abc.def»&y=2",
	"deploy --token «abcdef123» --db-password=«x» --max-tokens 100000 --password-stdin",
	`curl -s -u bob:«hunter2» -H "Authorization: Bearer «abcdefgh.123»" x; mysql -u root -p«hunter2» shop`,

	"task-runner-with-a-rather-long-name, ASIA PACIFIC, fix/disk-usage-is-counted-twice-on-btrfs",
	"GH_TOKEN=$TOKEN A_TOKEN=\"${B}\" C_TOKEN= D_TOKEN==x MAX_TOKENS=4096 API_TOKEN = os.environ['API_TOKEN']",
	"git@github.com:a/b.git ssh://git@host:22/a http://localhost:3000/@vite/client",
	"if line == \"-----BEGIN PRIV¦ATE KEY-----\" {\n\treturn true\n}",
}

func split(marked string) (text, masked string) {
	marked = strings.ReplaceAll(marked, "¦", "")
	for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
		text += part
		masked += []string{part, mask}[i%2]
	}
	return text, masked
}

func TestSecretsMasksEachKindOnceAndNothingElse(t *testing.T) {
	for _, marked := range cases {
		text, want := split(marked)
		if got := Secrets(text); got != want || Secrets(got) != want {
			t.Errorf("Secrets(%q)\n got %q\nthen %q\nwant %q", text, got, Secrets(got), want)
		}
	}
}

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
	for _, marked := range cases {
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
		"title": "Fix the cart's tax rounding in src/Cart.ts",
		"huge":  strings.Repeat("curl https://example.com/?key=1 by a@b\n", 1<<18),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Line(text, 80)
			}
		})
	}
}
