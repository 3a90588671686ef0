package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) historyCommands() []*cobra.Command {
	return []*cobra.Command{a.usageCommand(), a.sessionsCommand(), a.foldersCommand(), a.forgetCommand()}
}

func (a *app) foldersCommand() *cobra.Command {
	return withJSON(&cobra.Command{
		Use: "folders", Short: "The config folders, such as ~/.claude, that Pitwall has history of", GroupID: groupLook, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			folders, err := ask(a, cmd, state.HistoryFolders, state.None{})
			if err != nil {
				return err
			}
			return show(cmd, public.Folders(folders), func(w io.Writer) { writeFolders(w, folders) })
		},
	})
}

func writeFolders(w io.Writer, folders []state.HistoryFolder) {
	if len(folders) == 0 {
		fmt.Fprintln(w, "No folder has history.")
		return
	}
	rows := [][]string{{"Folder", "Requests", "Shared", "Days", "State"}}
	for _, f := range folders {
		rows = append(rows, []string{
			words.Path(f.Dir), words.Count(f.Requests), words.Count(f.SharedRequests), words.FolderDays(f),
			words.Join(words.FolderState(f), words.FolderAliases(f)),
		})
	}
	table(w, "lrrll", rows)
}

func (a *app) forgetCommand() *cobra.Command {
	var yes bool
	cmd := withJSON(&cobra.Command{
		Use:   "forget FOLDER",
		Short: "Remove a config folder's history, after asking",
		Long: "Remove a config folder's usage from Pitwall's history and its backup, for good. Requests that\n" +
			"another folder also holds stay, and no transcript is touched. `pitwall folders` lists the folders.",
		Example: "  pitwall forget ~/.claude-old",
		GroupID: groupSet,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one of the folders that `pitwall folders` lists")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.forget(cmd, args[0], yes) },
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask first")
	return cmd
}

func (a *app) forget(cmd *cobra.Command, name string, yes bool) error {
	folders, err := ask(a, cmd, state.HistoryFolders, state.None{})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(folders, func(f state.HistoryFolder) bool { return isNamed(f, name) })
	if at < 0 {
		return fmt.Errorf("%s has no history; `pitwall folders` lists the folders that do", name)
	}
	folder := folders[at]

	// The question goes to standard error, which leaves the output to --json.
	removed, left := words.ForgetEffects(folder)
	for _, effect := range append([]string{removed}, left...) {
		fmt.Fprintln(cmd.ErrOrStderr(), redact.Plain(effect))
	}
	if !confirm(cmd.Context(), bufio.NewReader(cmd.InOrStdin()), cmd.ErrOrStderr(), words.ForgetQuestion(folder), yes) {
		return errors.New("nothing was forgotten; answer y, or pass --yes")
	}
	if _, err := ask(a, cmd, state.Forget, folder.Dir); err != nil {
		return err
	}
	return show(cmd, public.Forget(folder), func(w io.Writer) { fmt.Fprintln(w, words.Forgotten(folder)+".") })
}

// isNamed reports whether name is one of the folder's paths: as it is listed, or by any way there.
func isNamed(f state.HistoryFolder, name string) bool {
	if machine, _ := state.SplitMachine(name); machine != "" {
		return f.Dir == name
	}
	full, _ := filepath.Abs(name)              // It fails only without a working folder.
	resolved, _ := filepath.EvalSymlinks(full) // A folder that is gone has only its name.
	return slices.ContainsFunc(append([]string{f.Dir}, f.OtherPaths...), func(dir string) bool {
		return dir == full || dir == resolved || words.Path(dir) == name
	})
}
