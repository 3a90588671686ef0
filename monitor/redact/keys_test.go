package redact

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"
)

// A pemFile is a key or a certificate that was made for the test.
type pemFile struct {
	label string
	body  []string
}

func newPEM(label string, der []byte, width int) pemFile {
	file := pemFile{label: label}
	for line := range slices.Chunk([]byte(base64.StdEncoding.EncodeToString(der)), width) {
		file.body = append(file.body, string(line))
	}
	return file
}

func (f pemFile) lines() []string {
	return slices.Concat([]string{"-----BEGIN " + f.label + "-----"}, f.body, []string{"-----END " + f.label + "-----"})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func madeUpKeys(t *testing.T) (private, public []pemFile) {
	cryptotest.SetGlobalRandom(t, 1)
	rsaKey := must(rsa.GenerateKey(rand.Reader, 2048))
	ecKey := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	noise := make([]byte, 400)
	rand.Read(noise)
	private = []pemFile{
		newPEM("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(rsaKey), 64),
		newPEM("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(rsaKey)), 64),
		newPEM("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(noise[:32]))), 64),
		newPEM("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(ecKey)), 64),
		newPEM("OPENSSH PRIVATE KEY", append([]byte("openssh-key-v1\x00"), noise...), 70),
		newPEM("PGP PRIVATE KEY BLOCK", noise, 64),
	}
	template := &x509.Certificate{}
	public = []pemFile{
		newPEM("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, &rsaKey.PublicKey, rsaKey)), 64),
		newPEM("PUBLIC KEY", must(x509.MarshalPKIXPublicKey(&rsaKey.PublicKey)), 64),
	}
	return private, public
}

func eachLine(format string) func([]string) string {
	return func(lines []string) string {
		var text strings.Builder
		for i, line := range lines {
			text.WriteString(strings.NewReplacer("NUMBER", fmt.Sprint(i+8), "LINE", line).Replace(format))
		}
		return text.String()
	}
}

// layouts are the ways in which tools and files show the lines of a key.
var layouts = map[string]func(lines []string) string{
	"plain":            eachLine("LINE\n"),
	"Windows":          eachLine("LINE\r\n"),
	"removed":          eachLine("-LINE\n"),
	"added":            eachLine("+LINE\n"),
	"added to YAML":    eachLine("+    LINE\n"),
	"numbered by Read": eachLine("    NUMBER→LINE\n"),
	"numbered by cat":  eachLine("    NUMBER\tLINE\n"),
	"found by grep":    eachLine("deploy/id.pem:NUMBER:LINE\n"),
	"grep's context":   eachLine("deploy/id.pem-NUMBER-LINE\n"),
	"commented":        eachLine("# LINE\n"),
	"logged":           eachLine("2027-01-02T12:00:00Z api-1  | LINE\n"),
	"in source code":   eachLine("\t\"LINE\\n\" +\n"),
	"in JSON":          func(lines []string) string { return `{"pem": "` + strings.Join(lines, `\n`) + `\n"}` },
	"in JSON, twice":   func(lines []string) string { return `"{\"pem\": \"` + strings.Join(lines, `\\n`) + `\\n\"}"` },
	"echoed":           func(lines []string) string { return strings.Join(lines, " ") },
}

func TestPrivateKeysAreMaskedInEveryLayout(t *testing.T) {
	mod := loadMod(t)
	private, _ := madeUpKeys(t)
	for _, key := range private {
		lines := key.lines()
		parts := map[string][]string{"whole": lines, "head": lines[:2], "from line 2": lines[1:], "body": key.body}
		if len(key.body) > 5 {
			parts["middle"] = key.body[2:5]
			parts["one line"] = key.body[3:4]
		}
		for part, lines := range parts {
			for name, layout := range layouts {
				text := layout(lines)
				got := Secrets(text)
				for _, line := range key.body {
					if line = strings.TrimLeft(line, "+"); strings.Contains(got, line) {
						t.Errorf("%s, %s, %s: got %q, want no %q", key.label, part, name, got, line)
						break
					}
				}
				if guard := maskInMod(t, mod, text); guard != got {
					t.Errorf("%s, %s, %s: the guard gives %q, want the display's %q", key.label, part, name, guard, got)
				}
			}
		}
	}
}

func TestCertificatesAndPublicKeysStay(t *testing.T) {
	mod := loadMod(t)
	_, public := madeUpKeys(t)
	for _, file := range public {
		for _, layout := range layouts {
			check(t, mod, layout(file.lines()))
			check(t, mod, layout(file.lines()[:4]))
			check(t, mod, layout(file.lines()[3:]))
		}
	}
}

func TestOnlyTheBodyOfAKeyIsMasked(t *testing.T) {
	mod := loadMod(t)
	private, public := madeUpKeys(t)
	key := private[3]
	marked := pemFile{label: key.label}
	for _, line := range key.body {
		marked.body = append(marked.body, "«"+line+"»")
	}
	check(t, mod, strings.Join(slices.Concat(public[0].lines(), marked.lines(), []string{"done"}), "\n"))
	encrypted := slices.Insert(marked.lines(), 1, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,0F1E", "")
	check(t, mod, strings.Join(encrypted, "\n"))
	check(t, mod, "tls: «"+base64.StdEncoding.EncodeToString([]byte(strings.Join(key.lines(), "\n")))+"»")
	check(t, mod, "der: «"+strings.Join(private[1].body, "")+"»")
	check(t, mod, "-----BEGIN OPENSSH PRIV¦ATE KEY-----\n2\t«b3BlbnNzaC1rZXkt»\nthe rest was cut")
}
