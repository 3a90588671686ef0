package window

import (
	"slices"
	"strconv"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// index shows the lines on each side of the cut, or the last ones, until the user asks for all.
func (t *memoryTab) index(memory *state.Memory) kit.Node {
	lines := memory.Index
	if len(lines) == 0 {
		return nil
	}
	var toggle kit.Node
	if len(lines) > 2*memoryLinesAround {
		label := "Show fewer"
		if !t.everyLine {
			label = "Show all lines"
			from := len(lines) - 2*memoryLinesAround
			if cut := slices.IndexFunc(lines, func(line state.MemoryLine) bool { return line.Fate == state.FateCut }); cut >= 0 {
				from = min(from, max(cut-memoryLinesAround, 0))
			}
			lines = lines[from : from+2*memoryLinesAround]
		}
		toggle = kit.Button(label, func() { t.everyLine = !t.everyLine }).Quiet()
	}
	return kit.Card(
		kit.Row(kit.Heading(state.MemoryIndexName), kit.Spacer(), toggle),
		kit.Note(words.MemoryIndexIs).Wrap(),
		kit.List(len(lines), 21, func(i int) kit.Node { return memoryLine(lines[i]) }),
	)
}

func memoryLine(line state.MemoryLine) kit.Node {
	ink := kit.Bad
	mark := kit.Bad
	switch line.Fate {
	case state.FateLoaded:
		ink = kit.Plain
		mark = kit.Muted
	case state.FateIgnored:
		ink = kit.Muted
		mark = kit.Muted
	}
	return kit.Row(
		kit.Width(30, kit.Note(strconv.Itoa(line.Number)).Mono().Right()),
		kit.Grow(kit.Text(line.Text).Mono().Tone(ink)),
		kit.Width(48, kit.Note(string(line.Fate)).Tone(mark).Right()),
	).Gap(10)
}

func (t *memoryTab) files(memory *state.Memory) kit.Node {
	var groups []kit.Node
	for rest := memory.Files; len(rest) > 0; {
		count := slices.IndexFunc(rest, func(file state.MemoryFile) bool { return file.Type != rest[0].Type })
		if count < 0 {
			count = len(rest)
		}
		group := rest[:count]
		rest = rest[count:]
		groups = append(groups, kit.Column(
			kit.Note(words.Join(words.Capital(group[0].Type), words.Count(count))).Bold(),
			kit.List(count, 44, func(i int) kit.Node { return t.file(memory.Dir, group[i]) }),
		).Gap(2))
	}
	return kit.Section("Files", groups...)
}

func (t *memoryTab) file(dir string, file state.MemoryFile) kit.Node {
	return kit.Keyed(file.Path, kit.Tap(func() { t.read(dir, file) }, kit.Pad(6, 4, kit.Entry(
		kit.Mark(kit.IconFile, kit.Muted), file.Name, file.Description,
		kit.Chip(words.MemoryEntry(file), kit.Warn), kit.Note(words.Path(file.Path)),
	))))
}

// read opens a file in the reader.
func (t *memoryTab) read(dir string, file state.MemoryFile) {
	t.w.Open(func(dismiss func()) kit.Dialog {
		loaded := t.page.get(t.w, state.MemoryText, state.MemoryPage{Dir: dir, Path: file.Path}, nil)
		body := t.page.pending("the file")
		if loaded {
			about := kit.Note(words.Join(words.Path(file.Path), file.Type, "changed "+words.Ago(file.Modified, t.w.now)))
			body = kit.Column(about, kit.Markdown(t.page.value))
		}
		return kit.Dialog{Title: file.Name, Width: 680, Body: body, Buttons: []kit.Node{kit.Button("Close", dismiss)}}
	})
}
