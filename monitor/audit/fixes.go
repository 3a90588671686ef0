package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Setup is what the user has already done.
type Setup struct {
	Level  state.ConnectLevel
	Config *config.Config
}

// Advise gives each finding the first of Pitwall's own remedies that is not in place yet.
func Advise(findings []state.Finding, setup Setup) {
	for i, f := range findings {
		findings[i].Fix = setup.fix(f)
	}
}

func (s Setup) fix(f state.Finding) *state.Fix {
	settings := s.Config
	switch {
	case f.Kind == state.ColdRewrites && !settings.Cache.Alert:
		return switchOn(f.Kind, "cache.alert", "Switch cache alerts on", "Pitwall can warn you before a cache goes cold.")
	case f.Kind == state.ColdRewrites && s.Level != state.ConnectMod:
		return connect("With the mod, Pitwall can keep a cache warm or compact its session while you are away.")
	case f.Kind == state.ColdRewrites:
		return s.bestWhenIdle(f.Replay)

	case f.Kind == state.CostlySubagents && !settings.Alerts.Runaway:
		return switchOn(f.Kind, "alerts.runaway", "Switch the alert on", "Pitwall can warn you while a subagent runs away.")
	case f.Kind == state.CostlySubagents && slices.ContainsFunc(f.Instances, s.guardWouldRefuse):
		return s.guard("agents", settings.Guards.Agents, "The agents guard refuses subagents on costly models.")

	case f.Kind == state.LargeContexts && !settings.Context.Alert:
		return switchOn(f.Kind, "context.alert", "Switch the alert on", "Pitwall can warn you when a context is nearly full.")
	case f.Kind == state.LargeContexts:
		return s.guard("band", settings.Guards.Band, "The band shows the size of the context above the prompt.")

	case f.Kind == state.LimitHits && s.Level == state.NotConnected:
		return connect("Once connected, Pitwall warns you while there is time to slow down.")
	case f.Kind == state.LimitHits && !settings.Alerts.Limits:
		return switchOn(f.Kind, "alerts.limits", "Switch limit alerts on", "Pitwall can warn you while there is time to slow down.")

	case f.Kind == state.GitChecks:
		return s.guard("facts", settings.Guards.Facts, "The facts guard tells Claude the branch when it changes.")
	default:
		return nil
	}
}

// bestWhenIdle offers the choice that would have saved most, unless that is little or it is the default already.
func (s Setup) bestWhenIdle(replay *state.IdleReplay) *state.Fix {
	if replay == nil {
		return nil
	}
	best := replay.Best()
	own := s.Config.Cache
	wanted := settingsOf(best, own)
	if wanted == own || best.NetUSD() < minSaving {
		return nil
	}
	order := state.IdleOrder{Choice: best.Choice}
	if wanted.AfterKeepWarm != own.AfterKeepWarm {
		order.With = append(order.With, state.Change{Key: "cache.after_keep_warm", Value: wanted.AfterKeepWarm})
	}
	if wanted.KeepWarmFor != own.KeepWarmFor {
		order.With = append(order.With, state.Change{Key: "cache.keep_warm_for", Value: wanted.KeepWarmFor.String()})
	}
	if wanted.ShortFromUSD != own.ShortFromUSD {
		order.With = append(order.With, state.Change{Key: "cache.from_usd_5m", Value: fmt.Sprint(wanted.ShortFromUSD)})
	}
	return &state.Fix{
		Effect:  auditBestWhenIdle(best, wanted.KeepWarmFor.Duration),
		Button:  state.SetWhenIdle.Button("Make it the default", order),
		Command: "pitwall audit --apply " + string(state.ColdRewrites),
	}
}

func (s Setup) guardWouldRefuse(agent state.Instance) bool {
	return slices.ContainsFunc(s.Config.Guards.AgentModels, func(part string) bool {
		return strings.Contains(strings.ToLower(agent.Model), strings.ToLower(part))
	})
}

// guard offers what a guard still lacks: the mod, or its switch.
func (s Setup) guard(name string, isOn bool, effect string) *state.Fix {
	switch {
	case s.Level != state.ConnectMod:
		return connect(effect + " It needs the mod.")
	case isOn:
		return nil
	default:
		button := state.Guard.Button("Switch it on", state.GuardChange{Name: name, On: true})
		return &state.Fix{Effect: effect, Button: button, Command: "pitwall guard " + name + " on"}
	}
}

func connect(effect string) *state.Fix {
	button := state.Connect.Button("Connect", state.ConnectOrder{Level: state.ConnectMod})
	return &state.Fix{Effect: effect, Button: button, Command: "pitwall connect"}
}

func switchOn(kind state.FindingKind, key, label, effect string) *state.Fix {
	button := state.Set.Button(label, state.Change{Key: key, Value: "true"})
	return &state.Fix{Effect: effect, Button: button, Command: "pitwall audit --apply " + string(kind)}
}
