package cli

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

// cutShown is how many cut lines `memory` prints unless it is asked for all.
const cutShown = 10

func (a *app) memoryCommands() []*cobra.Command {
	var everyLine bool
	cmd := withJSON(&cobra.Command{
		Use: "memory [DIR]", Short: "What Claude remembers of a project, and how much of its MEMORY.md it loads", GroupID: groupLook, Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := dirArg(args)
			if err != nil {
				return err
			}
			memory, err := ask(a, cmd, state.MemoryFor, state.MemoryProject{Cwd: dir})
			if err != nil {
				return err
			}
			return show(cmd, public.Memory(memory), func(w io.Writer) { writeMemory(w, &memory, everyLine) })
		},
	})
	cmd.Flags().BoolVar(&everyLine, "lines", false, "print each line of MEMORY.md, marked loaded or cut")
	return []*cobra.Command{cmd}
}

func writeMemory(w io.Writer, memory *state.Memory, everyLine bool) {
	summary := &memory.MemorySummary
	if memory.Modified.IsZero() && len(memory.Files) == 0 {
		fmt.Fprintln(w, noMemory(summary))
		return
	}
	fmt.Fprintln(w, words.Join(memory.Project, words.Plural(len(memory.Files), "file"), words.Path(memory.Dir)))
	fmt.Fprintln(w, words.Join("Index "+words.Percent(memory.Percent), words.MemoryLines(summary), words.MemorySize(summary)))
	fmt.Fprintln(w, words.MemoryVerdict(summary)+".")
	if memory.Level != state.Fine {
		fmt.Fprintln(w, words.MemoryRemedy)
	}
	section := func(title, align string, rows [][]string) {
		if len(rows) > 0 {
			fmt.Fprintf(w, "\n%s\n", title)
			table(w, align, rows)
		}
	}

	var lines, threads, files, dead [][]string
	for _, line := range memory.Index {
		cut := line.Fate == state.FateCut || line.Fate == state.FatePartial
		if everyLine || (cut && len(lines) < cutShown) {
			lines = append(lines, []string{"", strconv.Itoa(line.Number), string(line.Fate), words.Cut(line.Text, 100)})
		}
	}
	if more := memory.Cut() - cutShown; !everyLine && more > 0 {
		lines = append(lines, []string{"", "", "", "and " + words.Count(more) + " more; --lines prints them all"})
	}
	for _, thread := range memory.Threads {
		threads = append(threads, []string{"", thread.Title, thread.Question})
	}
	for i, file := range memory.Files {
		kind := file.Type
		if i > 0 && memory.Files[i-1].Type == kind {
			kind = ""
		}
		files = append(files, []string{"", kind, words.Path(file.Path), words.Join(words.Cut(file.Description, 70), words.MemoryEntry(file))})
	}
	for _, target := range memory.DeadLinks {
		dead = append(dead, []string{"", target})
	}
	section(state.MemoryIndexName, "lrll", lines)
	section(memory.Heading, "lll", threads)
	section("Files", "llll", files)
	section("Dead links", "ll", dead)
}
