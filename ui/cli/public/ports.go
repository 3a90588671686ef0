package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Ports is what `ports` prints.
func Ports(listeners []state.Listener) Document {
	return Document{list(listeners, newPort)}
}

type port struct {
	Port      int       `json:"port"`
	PID       *int      `json:"pid"`
	Name      *string   `json:"name"`
	Cwd       *string   `json:"cwd"`
	Session   *string   `json:"session"`
	Leaked    bool      `json:"leaked"`
	Likely    bool      `json:"likely"`
	Clients   *[]client `json:"clients"`
	Killable  bool      `json:"killable"`
	Refusal   *string   `json:"refusal"`
	Container *string   `json:"container"`
	Addresses []string  `json:"addresses"`
	Command   *string   `json:"command"`
	StartedAt time.Time `json:"started_at"`
}

func newPort(l state.Listener) port {
	return port{
		Port:      l.Port,
		PID:       nullIfZero(l.PID),
		Name:      nullIfZero(l.Name),
		Cwd:       nullIfZero(l.Cwd),
		Session:   nullIfZero(l.Session),
		Leaked:    l.Leaked,
		Likely:    l.Likely,
		Clients:   knownClients(l.Clients),
		Killable:  l.Refusal == "",
		Refusal:   nullIfZero(l.Refusal),
		Container: nullIfZero(l.Container),
		Addresses: l.Addresses,
		Command:   nullIfZero(l.Command),
		StartedAt: l.StartedAt,
	}
}

type client struct {
	PID     *int    `json:"pid"`
	Name    *string `json:"name"`
	Session *string `json:"session"`
	Address *string `json:"address"`
}

func newClient(c state.Client) client {
	return client{
		PID:     nullIfZero(c.PID),
		Name:    nullIfZero(c.Name),
		Session: nullIfZero(c.Session),
		Address: nullIfZero(c.Address),
	}
}

// knownClients tells a listener with no clients, which is [], from one whose clients are unknown, which is null.
func knownClients(clients []state.Client) *[]client {
	if clients == nil {
		return nil
	}
	return new(list(clients, newClient))
}
