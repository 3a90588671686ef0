package monitor

import (
	"context"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// folders are Claude Code's config folders.
type folders struct {
	// accounts are all whose history counts. Each is either in use or among the copies.
	accounts []string
	inUse    []string
	copies   []state.FolderCopy
	// searched is where they were looked for.
	searched []string
}

// findFolders also reports each folder that the user has named and that is not there.
func findFolders(ctx context.Context, options Options, c *config.Config) (found folders, problems []state.Problem) {
	homes := []string{options.Home}
	if !options.Demo && options.ConfigDirs == "" {
		homes = append(homes, system.OtherHomes()...)
	}
	found.accounts, found.searched = c.Folders(options.ConfigDirs, homes...)
	for _, account := range found.accounts {
		original := ""
		if len(found.accounts) > 1 && account != session.UsualAccount(options.Home) {
			original = transcript.CopyOf(ctx, account, found.accounts, alive)
		}
		if original == "" {
			found.inUse = append(found.inUse, account)
		} else {
			found.copies = append(found.copies, state.FolderCopy{Dir: account, Of: original})
		}
	}

	named := config.NamedFolders(options.ConfigDirs, options.Home)
	remedy := "Check CLAUDE_CONFIG_DIR."
	if len(named) == 0 {
		named = c.AddedFolders(options.Home)
		remedy = "Correct it or take it out, in Settings or under general.folders."
	}
	for _, dir := range named {
		if !config.IsDir(dir) {
			problems = append(problems, state.Problem{Source: "folders", Text: words.Path(dir) + " is not a folder", Remedy: remedy})
		}
	}
	return found, problems
}
