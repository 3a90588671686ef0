package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const referenceHead = "# Commands\n\n" +
	"<!-- `go test ./ui/cli -update` writes this page from the code. -->\n\n" +
	"`pitwall` alone starts the tray, or raises its window. The other commands work with or without the tray, " +
	"and those that print take [`--json`](json.md).\n\n"

// reference is the page that lists every command and flag. A flag that several commands share is explained once.
type reference struct {
	strings.Builder
	explained map[string]bool
}

func (r *reference) command(cmd *cobra.Command) {
	fmt.Fprintf(r, "- `%s`: %s.\n", strings.TrimPrefix(cmd.Parent().CommandPath()+" "+cmd.Use, "pitwall "), cmd.Short)
	var shared []string
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		switch {
		case flag.Hidden || flag.Name == "json":
		case r.explained[flag.Name+usage]:
			shared = append(shared, "`--"+flag.Name+"`")
		default:
			r.explained[flag.Name+usage] = true
			fmt.Fprintf(r, "  - `%s`: %s\n", strings.TrimSpace("--"+flag.Name+" "+value), usage)
		}
	})
	if len(shared) > 0 {
		fmt.Fprintf(r, "  - %s: as above\n", strings.Join(shared, ", "))
	}
	for _, child := range cmd.Commands() {
		if !child.Hidden {
			r.command(child)
		}
	}
}

func TestTheReferenceListsEveryCommand(t *testing.T) {
	const path = "../../docs/reference/commands.md"
	r := &reference{explained: map[string]bool{}}
	r.WriteString(referenceHead + strings.ReplaceAll(sessionIs, "\n", " ") + "\n")
	root := new(app).root()
	for _, group := range root.Groups() {
		fmt.Fprintf(r, "\n## %s\n\n", strings.TrimSuffix(group.Title, ":"))
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID && !cmd.Hidden {
				r.command(cmd)
			}
		}
	}
	r.WriteString("- `completion SHELL`: Print the script that completes these commands.\n") // Cobra adds it as it runs.

	if *update {
		if err := os.WriteFile(path, []byte(r.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(r.String(), string(page)); diff != "" {
		t.Errorf("the reference is out of date; run the tests with -update (-want +got):\n%s", diff)
	}
}
