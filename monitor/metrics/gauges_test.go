package metrics

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// values lists one label of each sample of a metric, in order.
func (s sheet) values(metric name, label string) (values []string) {
	for _, m := range s.metrics() {
		for _, sample := range m.Samples {
			if m.Name == string(metric) {
				values = append(values, sample.Labels[label])
			}
		}
	}
	return values
}

func (s sheet) wantValues(t *testing.T, metric name, label string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, s.values(metric, label)); diff != "" {
		t.Errorf("%s by %s (-want +got):\n%s", metric, label, diff)
	}
}

func TestWhatIsUnknownOfAMachineIsAbsent(t *testing.T) {
	snap := &state.Snapshot{
		Machines: []state.OtherMachine{{Name: "box", Reach: state.Connected}, {Name: "gone", Reach: state.OutOfReach}, {Name: "new", Reach: state.Connecting}},
		Sessions: []state.Session{
			{State: state.Waiting, Need: state.Need{Attention: state.Asks}},
			{State: state.Busy, Machine: "box"},
			{State: state.Busy, Machine: "gone", OutOfReach: true},
		},
		System: state.System{Leaks: []state.Leak{{Processes: []state.ProcessID{{PID: 7, Machine: "box"}}, Ports: []int{3000, 3001}, Bytes: 7}}},
	}
	all := sheet{}
	all.addMachines(snap)
	all.wantValues(t, machineUp, "machine", "box", "gone")
	all.want(t, machineUp, "", 1)
	all.wantValues(t, sessions, "machine", "box", "box", "box", "local", "local", "local")
	all.want(t, sessions, "state=busy", 1)
	all.want(t, attention, "attention=asks\nmachine=local", 1)
	all.wantValues(t, leaks, "machine", "box") // This machine has not been scanned.
	all.want(t, leakedPorts, "machine=box", 2)
}

func TestPlanWindows(t *testing.T) {
	all := sheet{}
	all.addLimits([]state.Limit{
		{Account: "/home/ada/.claude", Window: state.FiveHour, UsedPercent: 62, ResetsAt: noon},
		{Account: "/mnt/ada/.claude", Window: state.FiveHour, UsedPercent: 10},
		{Account: `box:C:\Users\ada\.claude-work`, Window: state.SevenDay, UsedPercent: 41},
	})
	all.wantValues(t, windowUsed, "account", ".claude", ".claude (2)", ".claude-work")
	all.want(t, windowUsed, "machine=box", 0.41)
	all.wantValues(t, windowReset, "account", ".claude")
	all.wantValues(t, windowFull, "account")
}

func TestLabelsHoldNoPathOrSecret(t *testing.T) {
	var sums []state.UsageSum
	for _, project := range []string{"/home/ada/shop", "work/shop", "ada", `C:\Users\ada\blog\`, "/", "a\nb", "ghp_abcdefghijklmnopqrstuvwxyz0123456789"} {
		sums = append(sums, state.UsageSum{Project: project, Model: "arn:aws:bedrock:us-east-1:123456789012:inference-profile/big", Totals: state.Totals{CostUSD: new(1.0)}})
	}
	sums = append(sums, state.UsageSum{Project: "unpriced"})
	all := sheet{}
	all.addHistory(sums, "/home/ada")
	all.want(t, historyCost, "model=big\n", 7)
	all.want(t, historyCost, "project=shop\n", 2)
	all.want(t, historyCost, "abcdefghijklmnop", 0)
	for _, project := range []string{homeProject, "blog", "unknown", "a b"} {
		all.want(t, historyCost, "project="+project+"\n", 1)
	}
	if got := len(all[historyCost]); got != 6 {
		t.Errorf("got %d series of cost, want 6, with none for the unpriced model", got)
	}
}
