package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type status struct {
	Accounts    []account      `json:"accounts"`
	Copies      []folderCopy   `json:"copies"`
	Limits      []limit        `json:"limits"`
	Sessions    []session      `json:"sessions"`
	Today       today          `json:"today"`
	System      systemSummary  `json:"system"`
	Repos       []repo         `json:"repos"`
	Memory      []loadedMemory `json:"memory"`
	Machines    []otherMachine `json:"machines"`
	PausedUntil time.Time      `json:"paused_until"`
	Problems    []problem      `json:"problems"`
}

// Status is what `status` prints.
func Status(snap *state.Snapshot) Document {
	return Document{status{
		Accounts:    list(snap.Accounts, newAccount),
		Copies:      list(snap.Copies, newFolderCopy),
		Limits:      list(snap.Limits, newLimit),
		Sessions:    list(snap.Sessions, newSession),
		Today:       newToday(snap.Today),
		System:      newSystemSummary(snap.Here().System), // A script could take another machine's pid for one here.
		Machines:    list(snap.Machines, newOtherMachine),
		Repos:       list(snap.Repos, newRepo),
		Memory:      list(snap.Memory, newLoadedMemory),
		PausedUntil: snap.PausedUntil,
		Problems:    list(snap.Problems, newProblem),
	}}
}

type account struct {
	Dir        string     `json:"dir"`
	Name       string     `json:"name"`
	Connection connection `json:"connection"`
}

func newAccount(a state.Account) account {
	return account{Dir: a.Dir, Name: a.Name, Connection: newConnection(a.Connection)}
}

type connection struct {
	Level   string `json:"level"`
	APIKey  bool   `json:"api_key"`
	Trouble string `json:"trouble"`
}

func newConnection(c state.Connection) connection {
	return connection{Level: string(c.Level), APIKey: c.APIKey, Trouble: c.Trouble}
}

type folderCopy struct {
	Dir string `json:"dir"`
	Of  string `json:"of"`
}

func newFolderCopy(c state.FolderCopy) folderCopy {
	return folderCopy{Dir: c.Dir, Of: c.Of}
}

type today struct {
	CostUSD        *float64 `json:"cost_usd"`
	UnpricedModels []string `json:"unpriced_models"`
	BudgetUSD      float64  `json:"budget_usd"`
}

func newToday(t state.Today) today {
	return today{CostUSD: t.CostUSD, UnpricedModels: t.Unpriced, BudgetUSD: t.BudgetUSD}
}

type problem struct {
	Source string `json:"source"`
	Text   string `json:"text"`
	Remedy string `json:"remedy"`
}

func newProblem(p state.Problem) problem {
	return problem{Source: p.Source, Text: p.Text, Remedy: p.Remedy}
}
