package assets_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// TestMod runs each file of mod/spec under Node.js, where it drives the mod through a fake Claude Code.
func TestMod(t *testing.T) {
	specs, err := filepath.Glob("mod/spec/*.spec.ts")
	if err != nil || len(specs) == 0 {
		t.Fatalf("got the files %q and the error %v, want some files", specs, err)
	}
	// The policy stays outside the bundle, so that each load of the mod can be given its own.
	mod := bundle(t, api.BuildOptions{EntryPoints: []string{"mod/hooks/register.ts"}, External: []string{"./policy"}})
	constants := map[string]string{
		"MOD_SOURCE":    toJSON(t, string(mod)),
		"MASKING_RULES": toJSON(t, redact.Definition()),
	}
	for _, spec := range specs {
		t.Run(filepath.Base(spec), func(t *testing.T) {
			script := filepath.Join(t.TempDir(), "spec.cjs")
			source := bundle(t, api.BuildOptions{EntryPoints: []string{spec}, Define: constants, Sourcemap: api.SourceMapInline})
			if err := os.WriteFile(script, source, 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			output, err := exec.CommandContext(ctx, "node", "--enable-source-maps", "--test-reporter=spec", script).CombinedOutput()
			t.Logf("\n%s", output)
			if err != nil {
				t.Errorf("Node.js ended with %v, want every test to pass", err)
			}
		})
	}
}

// bundle builds one CommonJS script.
func bundle(t *testing.T, options api.BuildOptions) []byte {
	t.Helper()
	options.Bundle = true
	options.Platform = api.PlatformNode
	options.Format = api.FormatCommonJS
	result := api.Build(options)
	if len(result.Errors) > 0 {
		t.Fatalf("building %s: %s", options.EntryPoints, api.FormatMessages(result.Errors, api.FormatMessagesOptions{}))
	}
	return result.OutputFiles[0].Contents
}

func toJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
