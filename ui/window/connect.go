package window

import (
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const reloadCommand = "/reload-plugins"

func (w *Window) connected() bool {
	return slices.ContainsFunc(w.snap.Accounts, func(a state.Account) bool { return a.Connection.Level != state.NotConnected })
}

func (w *Window) showsWelcome() bool {
	onlyWatches := len(w.snap.Accounts) > 0 && len(w.snap.Connectable()) == 0
	return !w.connected() && !onlyWatches && w.settings.loaded && w.setting("general.welcome") != "false" && !w.welcomeDismissed
}

// endWelcome takes the first-run offers away for good.
func (w *Window) endWelcome() {
	w.welcomeDismissed = true
	act(w, state.Set, state.Change{Key: "general.welcome", Value: "false"})
}

// loginOffer is what is left of the first-run card once Pitwall is connected.
func (w *Window) loginOffer() kit.Node {
	wanted := w.setting("general.welcome") == "true" && !w.welcomeDismissed && !w.snap.Demo
	if !wanted || !w.autostarts.get(w, state.Autostarts, state.None{}, nil) || w.autostarts.value {
		return nil
	}
	accept := func() {
		call(w, state.SetAutostart, true, func(_ state.None, err error) {
			w.tell("Pitwall will start when you log in.", err)
			w.autostarts.reload()
			if err == nil {
				w.endWelcome()
			}
		})
	}
	return kit.Banner(kit.Blue, "Pitwall can only warn you while it runs", "", kit.Button("Start at login", accept), kit.Button("Not now", w.endWelcome).Quiet())
}

// welcome is the first-run card.
func (w *Window) welcome() kit.Node {
	if !w.showsWelcome() {
		return w.loginOffer()
	}
	return kit.Card(
		kit.Row(
			kit.Portrait(state.Agent{ID: "welcome", Role: state.General, State: state.AgentRunning}, 2),
			kit.Grow(kit.Column(
				kit.Text("Connect for live plan limits").Size(16).Bold(),
				kit.Text("Sessions, caches, agents and costs already work. Disconnecting undoes either way of connecting.").Tone(kit.Muted).Wrap(),
			).Gap(1)),
			kit.Button("Not now", w.endWelcome).Quiet(),
		).Gap(kit.Gap),
		w.connectOffers(nil, func() {}),
		w.autostartRow(),
	)
}

// connectOffers offers both ways to connect those config folders, or all, each with what it gives and costs.
func (w *Window) connectOffers(dirs []string, chosen func()) kit.Node {
	offer := func(level state.ConnectLevel, title, gives, label string) kit.Node {
		button := w.connectButton(label, state.ConnectOrder{Level: level, Dirs: dirs}, chosen)
		if level == state.ConnectMod {
			button = button.Primary()
		}
		return kit.Fill(kit.Page, 8, kit.Pad(12, 12, kit.Column(
			kit.Text(title).Bold(), kit.Text(gives).Wrap(), kit.Note(words.ConnectCost(level, w.snap.Here().ConnectableSessions())).Wrap(), kit.Spacer(), button,
		).Gap(4)))
	}
	return kit.Grid(230,
		offer(state.ConnectMod, "With the mod", words.ModIs+" "+words.ModGives, "Connect"),
		offer(state.ConnectLight, "With the status line", "Pitwall reads what Claude Code passes to the line under its prompt box. That gives plan limits only, and only from sessions in a terminal.", "Connect light"),
	)
}

func (w *Window) connectButton(label string, order state.ConnectOrder, chosen func()) *kit.ButtonNode {
	return kit.Button(label, func() {
		chosen()
		act(w, state.Connect, order)
	})
}

// askToConnectFolder offers both levels for one config folder.
func (w *Window) askToConnectFolder(dir string) {
	w.Open(func(dismiss func()) kit.Dialog {
		body := w.connectOffers([]string{dir}, dismiss)
		return kit.Dialog{Title: "Connect " + words.Path(dir), Width: 600, Body: body, Buttons: []kit.Node{kit.Button("Close", dismiss)}}
	})
}

// reloadNotice lists the sessions that opened before the mod was installed.
func (w *Window) reloadNotice() kit.Node {
	var names []string
	for i := range w.snap.Sessions {
		if s := &w.snap.Sessions[i]; s.Link.NeedsReload {
			names = append(names, words.SessionName(s))
		}
	}
	title := "Run " + reloadCommand + " in " + words.Plural(len(names), "session") + " to finish connecting"
	return kit.If(len(names) > 0, kit.Banner(kit.Blue, title, strings.Join(names, "\n"), w.copyButton("Copy command", reloadCommand)))
}

func (w *Window) copyButton(label, text string) *kit.ButtonNode {
	return kit.Button(label, func() { w.Copy(text) }).Icon(kit.IconCopy)
}

// askToConnect says how to connect that session, or with no session offers both levels.
func (w *Window) askToConnect(session string) {
	w.Open(func(dismiss func()) kit.Dialog {
		cancel := kit.Button("Close", dismiss)
		switch s := w.snap.Session(session); {
		case s == nil:
			return kit.Dialog{Title: "Connect to Claude Code", Width: 600, Body: w.connectOffers(nil, dismiss), Buttons: []kit.Node{cancel}}
		case s.Machine != "" && s.Obstacle(state.Connection{}) != state.NoObstacle:
			why := words.Capital(words.CannotAct(s.Obstacle(state.Connection{}), state.Connection{})) + "."
			return kit.Dialog{Title: "This session runs on " + s.Machine, Body: kit.Phrase(why).Wrap(), Buttons: []kit.Node{cancel}}
		case s.Link.Level == state.ConnectMod:
			return kit.Dialog{Title: "This session is connected", Body: kit.Text("Its buttons work now."), Buttons: []kit.Node{cancel}}
		default:
			text, remedy := w.howToConnect(s)
			return kit.Dialog{Title: "This session is not connected", Body: kit.Text(text).Wrap(), Buttons: []kit.Node{cancel, remedy.Primary()}}
		}
	})
}

func (w *Window) howToConnect(s *state.Session) (text string, remedy *kit.ButtonNode) {
	connection := w.snap.Account(s.Account).Connection
	order := state.ConnectOrder{Level: state.ConnectMod, Dirs: []string{s.Account}}
	switch obstacle := s.Obstacle(connection); obstacle {
	case state.ObstacleNoMod:
		text = "Acting on a session needs Pitwall's mod. " + words.ModIs + " " + words.ConnectCost(state.ConnectMod, w.snap.Here().ConnectableSessions())
		return text, w.connectButton("Connect", order, func() {})
	case state.ObstacleTrouble:
		return connection.Trouble, w.connectButton("Connect again", order, func() {})
	default:
		return words.Capital(words.CannotAct(obstacle, connection)) + ".", w.copyButton("Copy command", reloadCommand)
	}
}

func (w *Window) connectionCard() kit.Node {
	rows := append(kit.Each(w.snap.Connectable(), w.connectionRow), kit.Each(w.snap.Copies, copyRow)...)
	return kit.Section("Connection to Claude Code",
		kit.Rows(rows...),
		kit.If(len(rows) == 0, kit.Note("No folder of Claude Code's, such as ~/.claude, was found.")),
		kit.Row(kit.Grow(kit.Note(words.ModIs+" It brings plan limits, and buttons such as Compact.").Wrap()), w.addFolderButton(), w.addMachineButton()),
	)
}

func (w *Window) connectionRow(a state.Account) kit.Node {
	chip := kit.Chip("Not connected", kit.Muted)
	switch a.Connection.Level {
	case state.ConnectMod:
		chip = kit.Chip("Connected with the mod", kit.Good)
	case state.ConnectLight:
		chip = kit.Chip("Connected with the status line", kit.Good)
	}
	connect := kit.Button("Connect…", func() { w.askToConnectFolder(a.Dir) }).Icon(kit.IconPlug)
	disconnect := kit.Button("Disconnect", func() { act(w, state.Disconnect, []string{a.Dir}) })
	canGain := a.Connection.Level != state.ConnectMod || a.Connection.Trouble != ""
	return kit.Keyed(a.Dir, kit.Column(
		kit.Row(
			kit.Mark(kit.IconFolder, kit.Muted), kit.Grow(kit.Text(words.Path(a.Dir))), chip,
			kit.If(canGain, connect), kit.If(a.Connection.Level != state.NotConnected, disconnect),
		),
		kit.Note(a.Connection.Trouble).Tone(kit.Warn).Wrap(),
	).Gap(2))
}

func copyRow(folder state.FolderCopy) kit.Node {
	return kit.Column(
		kit.Row(kit.Mark(kit.IconFolder, kit.Muted), kit.Grow(kit.Text(words.Path(folder.Dir))), kit.Chip("History only", kit.Muted)),
		kit.Note(words.CopyOf(folder)).Wrap(),
	).Gap(2)
}

func (w *Window) autostartRow() kit.Node {
	if !w.autostarts.get(w, state.Autostarts, state.None{}, nil) {
		return nil
	}
	return settingRow("Start at login", "Pitwall can only warn you while it runs.", kit.Switch(w.autostarts.value, func(on bool) {
		call(w, state.SetAutostart, on, func(_ state.None, err error) {
			w.tell(nil, err)
			w.autostarts.reload()
		})
	}))
}
