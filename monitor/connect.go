package monitor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bridge"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func (s *bridgeSource) handleSetup() {
	handle(s.m, state.Connect, s.connect)
	handle(s.m, state.Disconnect, s.disconnect)
	handle(s.m, state.Guard, s.guard)
}

// inEach changes every config folder, and lists those in which there was something to do.
// A failure in one does not stop the rest.
func (s *bridgeSource) inEach(accounts []string, change func(account, program string) (bool, error)) (changed []string, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	s.installing.Lock()
	defer s.installing.Unlock()
	for _, account := range accounts {
		if inHome, _ := filepath.Rel(s.m.Home, account); bridge.InWSL(account) || s.m.Demo && !filepath.IsLocal(inHome) {
			continue
		}
		done, failure := change(account, program)
		if err = errors.Join(err, failure); done && failure == nil {
			changed = append(changed, account)
		}
	}
	return changed, err
}

// update brings what is installed in line with this program and its settings, and lists the folders that have the mod.
func (s *bridgeSource) update() ([]string, error) {
	return s.inEach(s.m.accounts(), func(account, program string) (bool, error) {
		_ = s.folder.UpdateLight(account, program) // The Connection's Trouble says if it is still wrong.
		return s.folder.UpdateMod(account, s.m.config(), program)
	})
}

func (s *bridgeSource) connect(ctx context.Context, level state.ConnectLevel) (string, error) {
	if level != state.ConnectMod && level != state.ConnectLight {
		return "", fmt.Errorf("there is no way to connect called %q", level)
	}
	accounts := s.m.accounts()
	if len(accounts) == 0 && s.m.Home != "" { // Claude Code has yet to run.
		accounts = []string{filepath.Join(s.m.Home, ".claude")}
	}
	if _, err := s.folder.Prepare(); err != nil {
		return "", err
	}
	connected, err := s.inEach(accounts, func(account, program string) (bool, error) {
		if level == state.ConnectLight {
			return true, s.folder.InstallLight(account, program)
		}
		return true, s.folder.InstallMod(account, s.m.config(), program)
	})
	switch {
	case err != nil && len(connected) > 0:
		return "", fmt.Errorf("connected %s, but %w", words.PathList(connected), err)
	case err != nil:
		return "", err
	case len(connected) == 0:
		return "", errors.New("there is no config folder to connect; inside WSL, run the Linux build of Pitwall")
	}
	s.m.settings.load()
	snap, err := s.fresh(ctx)
	if err != nil {
		return "", err
	}
	return words.Connected(level, connected, snap), nil
}

func (s *bridgeSource) disconnect(ctx context.Context, _ state.None) (string, error) {
	disconnected, err := s.inEach(s.m.accounts(), func(account, _ string) (bool, error) {
		hadMod, modErr := bridge.RemoveMod(account)
		hadLight, lightErr := s.folder.RemoveLight(account)
		return hadMod || hadLight, errors.Join(modErr, lightErr)
	})
	if err == nil && s.m.resident() {
		_, err = s.fresh(ctx)
	}
	if len(disconnected) == 0 {
		return "Pitwall was not connected.", err
	}
	return "Disconnected " + words.PathList(disconnected) + ".", err
}

func (s *bridgeSource) guard(ctx context.Context, change state.GuardChange) (string, error) {
	if !slices.Contains(state.Guards, change.Name) {
		return "", fmt.Errorf("there is no guard named %q: choose from %s", change.Name, strings.Join(state.Guards, ", "))
	}
	if _, err := state.Set.Call(ctx, s.m, state.Change{Key: "guards." + change.Name, Value: strconv.FormatBool(change.On)}); err != nil {
		return "", err
	}
	accounts, err := s.update()
	switch {
	case err != nil:
		return "", fmt.Errorf("the setting is saved, but the mod could not be updated: %w", err)
	case !change.On:
		return "The " + change.Name + " guard is off.", nil
	case len(accounts) == 0:
		return "The " + change.Name + " guard is on, but does nothing until you run `pitwall connect`.", nil
	}
	return "The " + change.Name + " guard is on in " + words.PathList(accounts) + ".", nil
}
