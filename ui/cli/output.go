package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

// withJSON gives a command the --json flag that show obeys.
func withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("json", false, "print JSON")
	return cmd
}

// show prints the document as JSON if the command was asked to, and otherwise what text writes.
func show(cmd *cobra.Command, document public.Document, text func(w io.Writer)) error {
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return writeJSON(cmd.OutOrStdout(), document.Value())
	}
	var page bytes.Buffer
	text(&page)
	_, err := io.WriteString(cmd.OutOrStdout(), redact.Plain(page.String()))
	return err
}

// jsonOptions write an unknown time as null and an empty list as [].
func jsonOptions() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.Deterministic(true), json.WithMarshalers(json.MarshalToFunc(writeTime)))
}

func writeJSON(w io.Writer, value any) error {
	text, err := json.Marshal(value, jsonOptions(), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	_, err = w.Write(append(text, '\n'))
	return err
}

// jsonLine writes a document on one line.
func jsonLine(document public.Document) string {
	text, _ := json.Marshal(document.Value(), jsonOptions()) // A Document is of plain types, which always encode.
	return string(text) + "\n"
}

func writeTime(e *jsontext.Encoder, t time.Time) error {
	if t.IsZero() {
		return e.WriteToken(jsontext.Null)
	}
	return e.WriteToken(jsontext.String(t.UTC().Format(time.RFC3339Nano)))
}

// table lines up rows. align has an "l" or an "r" for each column.
func table(w io.Writer, align string, rows [][]string) {
	widths := make([]int, len(align))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			pad := strings.Repeat(" ", widths[i]-ansi.StringWidth(cell))
			if align[i] == 'r' {
				cells[i] = pad + cell
			} else {
				cells[i] = cell + pad
			}
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(cells, "  "), " "))
	}
}

// withProgress shows a slow Query's progress on a terminal, until done wipes it.
func withProgress(ctx context.Context) (_ context.Context, done func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return ctx, func() {}
	}
	var mu sync.Mutex
	start, shown := time.Now(), false
	ctx = state.WithProgress(ctx, func(p state.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if p.Total > 0 && time.Since(start) > 300*time.Millisecond {
			fmt.Fprintf(os.Stderr, "\rReading… %3d%%", 100*p.Done/p.Total)
			shown = true
		}
	})
	return ctx, func() {
		mu.Lock()
		defer mu.Unlock()
		if shown {
			fmt.Fprint(os.Stderr, "\r             \r")
		}
	}
}
