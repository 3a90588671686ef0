package machine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func (s *Source) handleSetUp() {
	engine.Handle(s.host, state.AddMachine, s.add)
	engine.Handle(s.host, state.RemoveMachine, s.remove)
	engine.Handle(s.host, state.TryMachines, s.tryAll)
	engine.Handle(s.host, state.NearbyMachines, s.nearby)
}

func (s *Source) add(ctx context.Context, order state.MachineOrder) (added state.MachineAdded, err error) {
	if s.needs.Demo {
		return added, errors.New("the demo reaches no real machine")
	}
	if err := config.CheckMachineName(order.Name); err != nil {
		return added, err
	}
	p := s.prefixOf(order)
	c, err := dial(ctx, p, false)
	if absent, is := errors.AsType[absentError](err); is {
		var program string
		if program, err = matchingBuild(order.Name, absent.system); err != nil {
			return added, err
		}
		if !order.Install {
			return state.MachineAdded{Offer: order.Name + " has no Pitwall, or only an old one. Copy this one to ~/.local/bin there?"}, nil
		}
		if err = p.install(ctx, program); err == nil {
			c, err = dial(ctx, p, true)
		}
	}
	if err != nil {
		return added, fmt.Errorf("%s was not added: %w", order.Name, err)
	}
	c.close()
	if err := config.SetMachine(s.needs.Paths, order.Name, p); err != nil {
		return added, err
	}
	s.needs.Settings.Reload(ctx)
	added.Text = fmt.Sprintf("Added %s, which runs Pitwall %s.", order.Name, c.version)
	if s.host.Watching() {
		_, err = s.try(ctx, order.Name, false)
		return added, err
	}
	_, err = s.try(ctx, order.Name, true)
	added.Text += " Its sessions show while the tray runs."
	return added, err
}

// prefixOf keeps the command of a machine that is added again with none.
func (s *Source) prefixOf(order state.MachineOrder) prefix {
	known, _ := s.machines()[order.Name].Args() // The settings have been checked.
	switch {
	case len(order.Prefix) > 0:
		return order.Prefix
	case len(known) > 0:
		return known
	default:
		return prefix{"ssh", order.Name}
	}
}

func (s *Source) remove(ctx context.Context, name string) (string, error) {
	if s.machines()[name] == "" {
		return "", fmt.Errorf("no machine is named %q; `pitwall machine list` lists them", name)
	}
	if err := config.RemoveMachine(s.needs.Paths, name); err != nil {
		return "", err
	}
	s.needs.Settings.Reload(ctx)
	return "Removed " + name + ". Its usage stays in the history.", s.host.Do(s.followSettings)
}

// historyTime is how long a command waits for a machine's history.
const historyTime = time.Minute

// try waits for a link to be up or to have failed, and if asked, for its history too.
func (s *Source) try(ctx context.Context, name string, withHistory bool) (state.OtherMachine, error) {
	l, err := s.started(name)
	if err != nil {
		return state.OtherMachine{}, err
	}
	current, err := l.try(ctx)
	if err == nil && withHistory {
		briefly, cancel := context.WithTimeout(ctx, historyTime)
		defer cancel()
		_, _ = l.await(briefly, func(s *standing) bool { return s.synced || s.conn == nil }) // The rest comes next time.
		current, err = l.standing.Load(), ctx.Err()
	}
	if err != nil {
		return state.OtherMachine{}, err
	}
	return l.describe(current), nil
}

func (s *Source) tryAll(ctx context.Context, _ state.None) ([]state.OtherMachine, error) {
	names := slices.Sorted(maps.Keys(s.machines()))
	machines := make([]state.OtherMachine, len(names))
	failures := make(chan error)
	for i, name := range names {
		go func() {
			var err error
			machines[i], err = s.try(ctx, name, !s.host.Watching()) // With no tray, nothing else brings the history.
			failures <- err
		}()
	}
	var err error
	for range names {
		err = errors.Join(err, <-failures)
	}
	return machines, err
}

// nearby offers each of WSL's distributions that has not been added.
func (s *Source) nearby(ctx context.Context, _ state.None) (orders []state.MachineOrder, err error) {
	added := slices.Collect(maps.Values(s.machines()))
	for _, distribution := range s.needs.Distributions(ctx) {
		p := prefix{"wsl.exe", "-d", distribution}
		name := regexp.MustCompile(`[^A-Za-z0-9._-]+`).ReplaceAllString(distribution, "-")
		isDockers := strings.HasPrefix(name, "docker-desktop") || strings.HasPrefix(name, "rancher-desktop")
		if !isDockers && config.CheckMachineName(name) == nil && !slices.Contains(added, config.CommandOf(p...)) {
			orders = append(orders, state.MachineOrder{Name: name, Prefix: p})
		}
	}
	return orders, nil
}
