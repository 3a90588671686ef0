package metrics

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// addHistory writes the sums of all time. If not all projects can have a label, the largest get one.
func (s sheet) addHistory(sums []state.UsageSum, home string) {
	names := newLabeller(home)
	slices.SortStableFunc(sums, func(a, b state.UsageSum) int { return cmp.Compare(b.Total(), a.Total()) })
	for _, sum := range sums {
		place := names.place(sum.Project, sum.Machine, sum.Client)
		use := names.withModel(place, sum.Model)
		for kind, tokens := range tokensByType(sum.Tokens) {
			s.add(historyTokens, use.and("type", kind), float64(tokens))
		}
		if sum.CostUSD != nil {
			s.add(historyCost, use, *sum.CostUSD)
		}
		for cause, rewrites := range sum.Rewrites {
			s.add(historyRewrites, place.and("cause", string(cause)), float64(rewrites.Requests))
		}
	}
}

// addLimits writes the plan windows. An account is named by its folder, with a number if that is taken.
func (s sheet) addLimits(limits []state.Limit) {
	accounts := map[string]labels{}
	uses := map[string]int{}
	for _, limit := range limits[:min(len(limits), mostValues)] {
		if accounts[limit.Account] == nil {
			machine, dir := state.SplitMachine(limit.Account)
			account := labels{"machine": machineName(machine), "account": lastPart(dir)}
			key := account.key()
			uses[key]++
			if uses[key] > 1 {
				account["account"] += fmt.Sprintf(" (%d)", uses[key])
			}
			accounts[limit.Account] = account
		}
		window := accounts[limit.Account].and("window", lastPart(string(limit.Window)))
		if _, written := s[windowUsed][window.key()]; written {
			continue
		}
		s.add(windowUsed, window, limit.UsedPercent/100)
		for metric, at := range map[name]time.Time{windowRead: limit.ReadAt, windowReset: limit.ResetsAt, windowFull: limit.LimitAt} {
			if !at.IsZero() {
				s.add(metric, window, float64(at.Unix()))
			}
		}
	}
}

// addMachines writes the links, and the sessions and leaks of each machine of which they are known.
func (s sheet) addMachines(snap *state.Snapshot) {
	s.addSessions(snap, "")
	if snap.System.Scanned {
		s.addLeaks(snap, "")
	}
	for _, other := range snap.Machines {
		if other.Reach == state.Connected || other.Reach == state.OutOfReach {
			s.flag(machineUp, labels{"machine": other.Name}, other.Reach == state.Connected)
		}
		if other.Reach == state.Connected {
			s.addSessions(snap, other.Name)
			s.addLeaks(snap, other.Name)
		}
	}
}

func (s sheet) addSessions(snap *state.Snapshot, machine string) {
	count := func(matches func(*state.Session) bool) (n float64) {
		for i := range snap.Sessions {
			if live := &snap.Sessions[i]; live.Machine == machine && matches(live) {
				n++
			}
		}
		return n
	}
	on := labels{"machine": machineName(machine)}
	for _, doing := range []state.SessionState{state.Busy, state.Waiting, state.Idle} {
		s.add(sessions, on.and("state", string(doing)), count(func(live *state.Session) bool { return live.State == doing }))
	}
	for _, why := range state.Attentions {
		s.add(attention, on.and("attention", string(why)), count(func(live *state.Session) bool { return live.Attention == why }))
	}
}

func (s sheet) addLeaks(snap *state.Snapshot, machine string) {
	var trees, ports, bytes float64
	for _, leak := range snap.System.Leaks {
		if leak.Machine() == machine {
			trees++
			ports += float64(len(leak.Ports))
			bytes += float64(leak.Bytes)
		}
	}
	on := labels{"machine": machineName(machine)}
	s.add(leaks, on, trees)
	s.add(leakedPorts, on, ports)
	s.add(leakedBytes, on, bytes)
}
