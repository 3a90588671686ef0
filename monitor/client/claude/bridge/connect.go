package bridge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// inEach changes every config folder, and lists those in which there was something to do.
// A failure in one does not stop the rest.
func (s *Source) inEach(accounts []string, change func(account, program string) (bool, error)) (changed []string, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	s.installing.Lock()
	defer s.installing.Unlock()
	for _, account := range accounts {
		if !s.mayChange(account) {
			continue
		}
		done, failure := change(account, program)
		err = errors.Join(err, failure)
		if done && failure == nil {
			changed = append(changed, account)
		}
	}
	return changed, err
}

// update brings what is installed in line with this program and its settings, and lists the folders
// whose mod follows them. While the settings have a mistake, every mod stays as it is.
func (s *Source) update() ([]string, error) {
	return s.inEach(s.inUse(), func(account, program string) (bool, error) {
		_ = s.folder.UpdateLight(account, program) // The Connection's Trouble says if it is still wrong.
		current := s.needs.Settings.Current()
		if current.Mistaken {
			return false, nil
		}
		return s.folder.UpdateMod(account, current.Config, program)
	})
}

// chosenFolders checks the config folders that the user has named. With none, it gives all that are in use.
func (s *Source) chosenFolders(ctx context.Context, named []string) (accounts []string, err error) {
	s.needs.Settings.Reload(ctx)
	if len(named) == 0 {
		return s.inUse(), nil
	}
	for _, dir := range named {
		account, err := filepath.EvalSymlinks(dir)
		for _, other := range s.needs.Settings.Current().Accounts {
			if other.Dir == account && other.Client.Traits().NoMod {
				return nil, fmt.Errorf("%s is %s's folder, which needs no connection", words.Path(dir), words.ClientName(other.Client.Name()))
			}
		}
		if err != nil || !slices.Contains(s.ours(s.needs.Settings.Current().Accounts), account) {
			return nil, fmt.Errorf("%s is not one of the config folders that Pitwall watches: add it in Settings, or name it in CLAUDE_CONFIG_DIR", words.Path(dir))
		}
		if app := s.needs.Settings.Current().AppOf(account); app != "" {
			return nil, fmt.Errorf("%s belongs to %s, so Pitwall only reads its history", words.Path(dir), app)
		}
		accounts = append(accounts, account)
	}
	return accounts, nil
}

func (s *Source) connect(ctx context.Context, order state.ConnectOrder) (string, error) {
	if order.Level != state.ConnectMod && order.Level != state.ConnectLight {
		return "", fmt.Errorf("there is no way to connect called %q", order.Level)
	}
	accounts, err := s.chosenFolders(ctx, order.Dirs)
	if err != nil {
		return "", err
	}
	if len(accounts) == 0 && s.needs.Home != "" { // Claude Code has yet to run.
		accounts = []string{claude.UsualAccount(s.needs.Home)}
	}
	if _, err := s.folder.Prepare(); err != nil {
		return "", err
	}
	connected, err := s.inEach(accounts, func(account, program string) (bool, error) {
		if order.Level == state.ConnectLight {
			return true, s.folder.InstallLight(account, program)
		}
		return true, s.folder.InstallMod(account, s.needs.Settings.Config(), program)
	})
	switch {
	case err != nil && len(connected) > 0:
		return "", fmt.Errorf("connected %s, but %w", words.PathList(connected), err)
	case err != nil:
		return "", err
	case len(connected) == 0:
		return "", errors.New("there is no config folder to connect; inside WSL, run the Linux build of Pitwall")
	}
	s.needs.Settings.Reload(ctx)
	snap, err := s.Fresh(ctx)
	if err != nil {
		return "", err
	}
	said := connectedReport(order.Level, connected, snap)
	if len(order.Dirs) == 0 {
		for _, folder := range snap.Copies {
			said += "\n" + words.Path(folder.Dir) + " is left alone. " + words.CopyOf(folder)
		}
	}
	return said, nil
}

func (s *Source) disconnect(ctx context.Context, dirs []string) (string, error) {
	accounts, err := s.chosenFolders(ctx, dirs)
	if err != nil {
		return "", err
	}
	disconnected, err := s.inEach(accounts, func(account, _ string) (bool, error) {
		hadMod, modErr := RemoveMod(account)
		hadLight, lightErr := s.folder.RemoveLight(account)
		return hadMod || hadLight, errors.Join(modErr, lightErr)
	})
	s.host.Post(s.inspecting.WantNow)
	if len(disconnected) == 0 {
		return "Pitwall was not connected.", err
	}
	return "Disconnected " + words.PathList(disconnected) + ".", err
}

func (s *Source) guard(ctx context.Context, change state.GuardChange) (string, error) {
	if !slices.Contains(state.Guards, change.Name) {
		return "", fmt.Errorf("there is no guard named %q: choose from %s", change.Name, strings.Join(state.Guards, ", "))
	}
	if _, err := state.Set.Call(ctx, s.host.Backend(), state.Change{Key: "guards." + change.Name, Value: strconv.FormatBool(change.On)}); err != nil {
		return "", err
	}
	updated, err := s.update()
	if err != nil {
		return "", fmt.Errorf("the setting is saved, but %s could not be updated: %w", words.Mod, err)
	}
	snap, err := s.host.Refresh(ctx)
	if err != nil {
		return "", err
	}
	return guardSwitched(change, updated, snap), nil
}
