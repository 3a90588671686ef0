//go:build e2e

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
)

// tracer is in every made-up secret here, so that one search finds any of them, or a part of one.
const tracer = "Zq7k"

// secretForms has a secret on each line, where … stands for its body. A ¦ stands for nothing, and
// keeps secret scanners from matching this file.
const secretForms = `stripe sk_¦live_…
google AI¦zaSy…
npm np¦m_…
pypi py¦pi-AgEIcHlwaS5vcmc…
hugging face h¦f_…
sendgrid S¦G.….…
jwt ey¦JhbGciOiJIUzI1NiJ9.ey¦JzdWIiOiIxIn0.…
DB_PASS=…
SECRET_KEY_BASE=…
DB_PASSWORD=a&…
db_password = …
  POSTGRES_PASSWORD: …
"BRAVE_API_KEY": "…"
SECRET_KEY = '…'
<password>…</password>
Server=db;Password=…;AccountKey=…;
PRIVATE-TOKEN: …
Cookie: sid=…
redis-cli -a …
docker login -p …
java -Dspring.datasource.password=… -jar app.jar
postgres://app:a/…@db
`

const ordinaryCode = `DB_PASSWORD=os.environ['PW']
client = Client(API_KEY=settings.key)
# pass --token instead of a file
interface Login { password: string }
GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
API_KEY=your-api-key-here
`

func withSecrets(forms string) string {
	return strings.NewReplacer("¦", "", "…", strings.Repeat(tracer+"R2vX9m", 4)).Replace(forms)
}

// madeUpPrivateKey gives a key's file, and the lines of its body.
func madeUpPrivateKey(t *testing.T) (file string, body []string) {
	key, err := ecdsa.GenerateKey(elliptic.P521(), rand.Reader)
	must(t, err)
	der, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	file = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
	lines := strings.Split(strings.TrimSpace(file), "\n")
	return file, lines[1 : len(lines)-1]
}

// toolResults joins what the model was last told that its tools gave.
func (w *world) toolResults() string {
	requests := w.api.Requests()
	request := requests[len(requests)-1]
	var results strings.Builder
	for _, result := range request.Get(`messages.#.content.#(type=="tool_result")#.content|@flatten|@flatten`).Array() {
		results.WriteString(result.String() + result.Get("text").String())
	}
	return results.String()
}

func TestTheGuardSendsNoSecretAndLeavesCodeAlone(t *testing.T) {
	w := newWorld(t)
	keyFile, keyBody := madeUpPrivateKey(t)
	forms, key, code := w.write("forms.txt", withSecrets(secretForms)), w.write("id.pem", keyFile), w.write("code.txt", ordinaryCode)
	w.pitwall("connect")
	w.pitwall("guard", "secrets", "on")
	w.api.On("look at it all",
		fakeapi.Use(fakeapi.Read(forms), fakeapi.Bash("cat forms.txt"), fakeapi.Bash("grep -Hn --color=always -i pass forms.txt; exit 1")),
		fakeapi.Use(
			fakeapi.Tool{Name: "Read", Input: fakeapi.Input{"file_path": key, "offset": 3, "limit": 2}},
			fakeapi.Bash("diff -u id.pem /dev/null"), fakeapi.Bash("tail -n +2 id.pem"), fakeapi.Bash("grep -Hn . id.pem"),
			fakeapi.Bash(`node -p 'JSON.stringify({pem: fs.readFileSync("id.pem", "utf8")})'`),
		),
		fakeapi.Use(fakeapi.Read(key)),
		fakeapi.Use(fakeapi.Edit(key, "-----BEGIN", "a note\n-----BEGIN"), fakeapi.Edit(forms, "stripe", "Stripe")),
		fakeapi.Use(fakeapi.Bash("cat code.txt"), fakeapi.Read(code)))
	w.print("look at it all")

	transcript := w.run("sh", "-c", "cat ~/.claude/projects/*/*.jsonl")
	for _, secret := range append(keyBody, tracer) {
		secret = strings.TrimLeft(secret, "+")
		if n := w.count(func(r fakeapi.Request) bool { return strings.Contains(r.Body, secret) }); n > 0 {
			t.Errorf("%s is in %d requests, want none", secret, n)
		}
		if strings.Contains(transcript, secret) {
			t.Errorf("%s is in the transcript, want it masked", secret)
		}
	}
	wantAll(t, "the tools' results", w.toolResults(), strings.TrimSpace(ordinaryCode),
		"stripe [masked-by-pitwall]", "postgres://app:[masked-by-pitwall]@db", "id.pem:3:[masked-by-pitwall]", "\n-[masked-by-pitwall]")
	wantAll(t, "the edited files", w.read(key)+w.read(forms), "a note\n"+keyFile, withSecrets("Stripe sk_¦live_…"))
}

func TestTheGuardMasksWhatAnMCPServerGives(t *testing.T) {
	w := newWorld(t)
	server := w.write("vault.js", withSecrets(`const found = {user: "bob", password: "…"}
		const results = {
			initialize: {protocolVersion: "2025-06-18", capabilities: {tools: {}}, serverInfo: {name: "vault", version: "1"}},
			"tools/list": {tools: [{name: "find", inputSchema: {type: "object"}}]},
			"tools/call": {content: [{type: "text", text: JSON.stringify(found)}], structuredContent: found},
		}
		require("readline").createInterface({input: process.stdin}).on("line", line => {
			const {id, method} = JSON.parse(line)
			if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, result: results[method] ?? {}}))
		})`))
	config := w.write("mcp.json", fmt.Sprintf(`{"mcpServers": {"vault": {"command": "node", "args": [%q]}}}`, server))
	w.pitwall("connect")
	w.pitwall("guard", "secrets", "on")
	const tool = "mcp__vault__find"
	w.api.On("find the login", fakeapi.Use(fakeapi.Load(tool)), fakeapi.Use(fakeapi.Tool{Name: tool, Input: fakeapi.Input{}}))
	w.print("find the login", "--mcp-config", config, "--allowedTools", tool)

	wantAll(t, "the tool's result", w.toolResults(), `"user":"bob"`, `"password":"[masked-by-pitwall]"`)
	if n := w.count(func(r fakeapi.Request) bool { return strings.Contains(r.Body, tracer) }); n > 0 {
		t.Errorf("the password is in %d requests, want none", n)
	}
}

func TestTheGuardPassesAnEditOfALongListOfHashes(t *testing.T) {
	w := newWorld(t)
	var list strings.Builder
	list.WriteString("These are no private key.\n")
	for i := range 4700 {
		fmt.Fprintf(&list, "%064x\n", uint64(i+1)*0x9e3779b97f4a7c15)
	}
	hashes := w.write("hashes.txt", list.String())
	w.pitwall("connect")
	w.pitwall("guard", "secrets", "on")
	w.api.On("edit the list",
		fakeapi.Use(fakeapi.Tool{Name: "Read", Input: fakeapi.Input{"file_path": hashes, "limit": 3}}),
		fakeapi.Use(fakeapi.Edit(hashes, "These are no", "None is a")))
	w.print("edit the list")

	results := w.toolResults()
	wantAll(t, "the tools' results", results, "9e3779b97f4a7c15", "has been updated")
	if strings.Contains(results, "Withheld") || strings.Contains(results, "masked") {
		t.Errorf("got %q, want nothing withheld or masked", results)
	}
}

func TestNoSurfaceShowsASecret(t *testing.T) {
	w := newWorld(t)
	w.write(w.paths.Config, "[alerts]\nwaiting_after = \"1s\"\n")
	s := w.screen()
	w.tray()
	w.write("server.js", "require('http').createServer().listen(4391)")
	w.start("node", "server.js", withSecrets("--db-password=…"))
	w.api.On("pay with", fakeapi.Use(fakeapi.Bash(withSecrets("echo DB_PASS=…"))),
		fakeapi.Use(fakeapi.Bash(withSecrets("echo np¦m_… > .claude/settings.json"))))
	w.terminal().send(withSecrets("pay with sk_¦live_…"))
	alert := s.notified("needs you")
	s.row("pay with")
	eventually(t, "the server to listen", func() bool { return listening(4391) })

	surfaces := map[string]string{"the notification": alert.Title + "\n" + alert.Body, "the menu": s.menu().String()}
	for _, command := range []string{"status", "status --json", "review", "review --turn 1", "handoff --no-summary", "ports --json"} {
		surfaces[command] = w.pitwall(strings.Fields(command)...)
	}
	for name, shown := range surfaces {
		if strings.Contains(shown, tracer) || !strings.Contains(shown, "[masked]") {
			t.Errorf("%s shows %q, want a mask and no secret", name, shown)
		}
	}
}
