package window

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const (
	memoryRefresh = 5 * time.Second
	// memoryLinesAround is how much of a long index shows before the user asks for all.
	memoryLinesAround = 6
)

// memoryTab shows one project's memory folder, which it reads again every few seconds. Unlike the
// other tabs it chooses by project, not by session, since a memory outlives its sessions.
type memoryTab struct {
	w        *Window
	projects query[state.None, []state.MemoryProject]
	memory   query[state.MemoryProject, state.Memory]
	page     query[state.MemoryPage, string]
	// chosen is the user's pick, and session the one that a View led to.
	chosen    *state.MemoryProject
	session   string
	everyLine bool
}

func init() { registerTab(state.TabMemory, newMemoryTab) }

func newMemoryTab(w *Window) tab { return &memoryTab{w: w} }

func (t *memoryTab) icon() kit.Icon { return kit.IconMemory }

func (t *memoryTab) figure() (string, kit.Tone) {
	live := t.live()
	tone := kit.Muted
	if live != nil && live.Level != state.Fine {
		tone = levelTone(live.Level)
	}
	return words.MemoryFigure(live), tone
}

func (t *memoryTab) receive(view state.View) {
	if view.Session != "" {
		t.chosen = nil
		t.session = view.Session
	}
}

// live is the index that the sidebar's number is of: the fullest, unless an alert or a link led to
// another session's.
func (t *memoryTab) live() *state.MemorySummary {
	return cmp.Or(t.w.snap.MemoryOf(t.session), t.w.snap.FullestMemory())
}

// project is the user's pick, else the live one, else the first.
func (t *memoryTab) project() (project state.MemoryProject, found bool) {
	t.projects.get(t.w, state.MemoryProjects, state.None{}, len(t.w.snap.Memory))
	live := t.live()
	switch {
	case t.chosen != nil:
		return *t.chosen, true
	case live != nil:
		return t.projectOf(live), true
	case len(t.projects.value) > 0:
		return t.projects.value[0], true
	default:
		return project, false
	}
}

func (t *memoryTab) projectOf(live *state.MemorySummary) state.MemoryProject {
	session := t.w.snap.Session(live.Sessions[0])
	return state.MemoryProject{Account: session.Account, Cwd: session.Cwd, Dir: live.Dir, Name: live.Project}
}

// offered lists this machine's projects, and then those of other machines' live sessions.
func (t *memoryTab) offered() []state.MemoryProject {
	projects := slices.Clone(t.projects.value)
	for i := range t.w.snap.Memory {
		if machine, _ := state.SplitMachine(t.w.snap.Memory[i].Dir); machine != "" {
			projects = append(projects, t.projectOf(&t.w.snap.Memory[i]))
		}
	}
	return projects
}

func (t *memoryTab) toolbar() kit.Node {
	current, found := t.project()
	return kit.If(found, kit.Button(words.Cut(current.Name, 44), func() {
		t.w.Menu(380, func() (items []kit.Item) {
			for _, project := range t.offered() {
				items = append(items, kit.Item{
					Label: project.Name, Note: words.Cut(words.Path(project.Cwd), 32), Chosen: project.Dir == current.Dir,
					Pick: func() {
						t.chosen = &project
						t.everyLine = false
					},
				})
			}
			return items
		})
	}).Icon(kit.IconDown))
}

func (t *memoryTab) draw() kit.Node {
	project, found := t.project()
	switch {
	case !found && !t.projects.loaded:
		return t.projects.pending("the projects")
	case !found:
		return kit.Empty(
			kit.IconMemory,
			"No memory yet",
			"When Claude saves a memory for a project, its files show here, with how much of them it loads. Ask it to remember something.",
		)
	case !t.memory.get(t.w, state.MemoryFor, project, t.w.every(memoryRefresh)):
		return t.memory.pending("the memory")
	}
	memory := &t.memory.value
	return kit.Sections(t.fullness(memory), t.threads(memory), t.index(memory), t.files(memory), memoryDeadLinks(memory.DeadLinks))
}

func (t *memoryTab) fullness(memory *state.Memory) kit.Node {
	summary := &memory.MemorySummary
	tone := levelTone(memory.Level)
	icon := kit.IconAlert
	if memory.Level == state.Fine {
		icon = kit.IconPass
	}
	meter := func(text string, used, limit int) kit.Node {
		share := float64(used) / float64(limit)
		shade := kit.Good
		isNearerLimit := 100*share >= memory.Percent-0.001
		if used > limit || isNearerLimit {
			shade = tone
		}
		return kit.Grow(kit.Column(kit.Note(text), kit.Meter(min(share, 1), shade)).Gap(5))
	}
	return kit.Card(
		kit.Row(
			kit.Figure(words.Percent(memory.Percent)), kit.Mark(icon, tone),
			kit.Grow(kit.Column(
				kit.Text(words.MemoryVerdict(summary)).Bold(),
				kit.If(memory.Level != state.Fine, kit.Note(words.MemoryRemedy)),
			).Gap(0)),
		).Gap(10),
		kit.Row(
			meter(words.MemoryLines(summary), memory.Lines, state.MemoryLineLimit),
			meter(words.MemorySize(summary), memory.Size, state.MemorySizeLimit),
		).Gap(20),
		kit.Row(kit.Grow(kit.Note(words.Join(words.Plural(len(memory.Files), "file"), words.Path(memory.Dir)))),
			kit.Button("Copy path", func() { t.w.Copy(memory.Dir) }).Quiet()),
	)
}

func (t *memoryTab) threads(memory *state.Memory) kit.Node {
	if len(memory.Threads) == 0 {
		return kit.Section(memory.Heading, kit.Note(noThreads(memory.Heading)).Wrap())
	}
	session := t.sessionOf(memory.Dir)
	rows := make([]kit.Node, len(memory.Threads))
	for i, thread := range memory.Threads {
		rows[i] = kit.Keyed("thread"+strconv.Itoa(i), kit.Tap(func() { t.w.Copy(thread.Question) }, kit.Pad(6, 5, kit.Entry(
			kit.Mark(kit.IconCopy, kit.Muted), words.Join(thread.Title, thread.Note), thread.Question,
			kit.If(session != "", t.w.promptButton(session, thread.Question).Quiet()),
		))))
	}
	return kit.Card(kit.Row(kit.Heading(memory.Heading), kit.Spacer(), kit.Note("Click one to copy its question")), kit.Column(rows...).Gap(0))
}

// sessionOf is the live session that loads this memory: the picked one if it does, else the newest.
func (t *memoryTab) sessionOf(dir string) string {
	for _, live := range t.w.snap.Memory {
		if live.Dir != dir {
			continue
		}
		if slices.Contains(live.Sessions, t.w.picked) {
			return t.w.picked
		}
		return live.Sessions[len(live.Sessions)-1]
	}
	return ""
}

func memoryDeadLinks(targets []string) kit.Node {
	return kit.If(len(targets) > 0, kit.Section("Dead links", kit.List(len(targets), 26, func(i int) kit.Node {
		return kit.Row(kit.Mark(kit.IconFail, kit.Bad), kit.Text(targets[i]), kit.Note("is listed in "+state.MemoryIndexName+", but there is no such file"))
	})))
}

// noThreads says how to have some.
func noThreads(heading string) string {
	return "Nothing yet. Ask Claude to list open work under the heading “" + heading + "” in " + state.MemoryIndexName +
		". Each item then shows here, with a question that picks it up again."
}
