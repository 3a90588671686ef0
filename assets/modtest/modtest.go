// Package modtest runs the modules of the mod under Node.js, so that Go tests can call them.
package modtest

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/pitwall-tray/pitwall/assets"
)

//go:embed serve.ts
var serveSource []byte

// A Module is one of the mod's files, loaded in a Node.js process that ends with the test. It keeps
// its state from call to call, and serves one goroutine at a time.
type Module struct {
	requests *json.Encoder
	answers  *json.Decoder
}

// Load starts the module in a file of the mod's hooks folder, such as "mask.ts". The policy takes
// the place of the one that Pitwall writes when it installs the mod.
func Load(t testing.TB, file string, policy any) *Module {
	t.Helper()
	script, err := bundle(t.TempDir(), file, policy)
	if err != nil {
		t.Fatalf("building %s: %v", file, err)
	}
	node := exec.CommandContext(t.Context(), "node", script)
	node.Stderr = os.Stderr
	requests, err := node.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	answers, err := node.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := node.Start(); err != nil {
		t.Fatalf("the mod's tests need Node.js: %v", err)
	}
	t.Cleanup(func() { _ = node.Wait() }) // The end of the test has killed it.
	return &Module{requests: json.NewEncoder(requests), answers: json.NewDecoder(bufio.NewReader(answers))}
}

// bundle builds a script in dir that serves calls to the module, and gives its path.
func bundle(dir, file string, policy any) (string, error) {
	hooks, err := fs.Sub(assets.Mod, "mod/hooks")
	if err != nil {
		return "", err
	}
	if err := os.CopyFS(dir, hooks); err != nil {
		return "", err
	}
	policyJSON, err := json.Marshal(policy)
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, "policy.ts"), fmt.Appendf(nil, "export const policy = %s", policyJSON), 0o600); err != nil {
		return "", err
	}
	script := filepath.Join(dir, "bundle.cjs")
	result := api.Build(api.BuildOptions{
		Stdin:    &api.StdinOptions{Contents: string(serveSource), Loader: api.LoaderTS, ResolveDir: dir},
		Alias:    map[string]string{"module-under-test": "./" + file},
		Platform: api.PlatformNode, Bundle: true, AbsWorkingDir: dir, Outfile: script, Write: true,
	})
	if len(result.Errors) > 0 {
		return "", fmt.Errorf("%s", api.FormatMessages(result.Errors, api.FormatMessagesOptions{}))
	}
	return script, nil
}

// T is what Call needs of a test, a benchmark or a property check.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Call calls a function that the module exports, and waits for its result. Arguments and the result
// travel as JSON. An exception fails the test.
func Call[Result any](t T, m *Module, function string, args ...any) Result {
	t.Helper()
	if err := m.requests.Encode(map[string]any{"name": function, "args": append([]any{}, args...)}); err != nil {
		t.Fatalf("calling %s: %v", function, err)
	}
	var answer struct {
		Result Result
		Error  string
	}
	if err := m.answers.Decode(&answer); err != nil {
		t.Fatalf("reading the result of %s: %v", function, err)
	}
	if answer.Error != "" {
		t.Fatalf("%s threw %s", function, answer.Error)
	}
	return answer.Result
}
