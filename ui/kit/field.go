package kit

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Field is a box to type in. Unlike other Nodes it holds a state: make it once and keep it.
//
// It wraps Fyne's Entry, which does the editing. Text comes from two sides: the program's through
// Show, and the user's by typing. Typing is never overwritten, and reaches the program only when it
// is committed.
type Field struct {
	entry *entry
	wheel wheelCatcher
	// clearable gives it a button that empties it.
	clearable bool
}

// entry is Fyne's Entry with the kit's handling of the focus, Tab and Escape.
type entry struct {
	widget.Entry
	surface *surface
	palette palette
	editing bool
	// committed is the text that was last committed, or set by Show.
	committed string
	commit    func(string)
}

// NewField makes a Field of that many lines. It calls commit with changed text when the focus
// leaves it, and on Enter if it has one line. Escape takes back what was typed.
func NewField(lines int, placeholder string, commit func(string)) *Field {
	e := &entry{commit: commit, palette: currentPalette()}
	e.PlaceHolder = placeholder
	e.MultiLine = lines > 1
	e.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	if e.MultiLine {
		e.Wrapping = fyne.TextWrapWord
		e.SetMinRowsVisible(lines)
	} else {
		e.OnSubmitted = func(string) { e.commitIfEdited() }
	}
	return &Field{entry: e}
}

// NewSearchField makes a Field of one line with a magnifier and a button that clears it, as Escape
// does. It calls changed at each key.
func NewSearchField(placeholder string, changed func(string)) *Field {
	f := NewField(1, placeholder, nil)
	f.clearable = true
	e := f.entry
	e.Icon = theme.NewDisabledResource(theme.SearchIcon())
	underButton := canvas.NewRectangle(color.Transparent)
	underButton.SetMinSize(fyne.NewSquareSize(controlHeight))
	e.ActionItem = underButton
	e.OnChanged = func(text string) {
		changed(text)
		if e.surface != nil {
			e.surface.stage.Redraw()
		}
	}
	return f
}

// OnChanged has it call changed at each key.
func (f *Field) OnChanged(changed func(string)) { f.entry.OnChanged = changed }

// Focus gives it the keyboard, with its text selected. It must be on the screen.
func (f *Field) Focus() {
	if e := f.entry; e.surface != nil {
		e.surface.stage.window.Canvas().Focus(e)
		e.TypedShortcut(&fyne.ShortcutSelectAll{})
	}
}

// Clear empties it, whether or not the user is typing.
func (f *Field) Clear() {
	f.entry.committed = ""
	f.entry.SetText("")
}

// Value is what the Field holds now.
func (f *Field) Value() string { return f.entry.Text }

// Edited reports whether it holds typing that has not been committed.
func (f *Field) Edited() bool { return f.entry.Text != f.entry.committed }

// Show sets the text, unless the user is typing.
func (f *Field) Show(text string) {
	e := f.entry
	typing := e.editing && f.Edited()
	if e.Text != text && !typing {
		e.committed = text
		e.SetText(text)
	}
}

func (f *Field) paint(s *surface, b box) {
	f.entry.surface = s
	// Fyne passes a change of theme only to the widgets that are on the screen.
	if f.entry.palette != s.palette {
		f.entry.palette = s.palette
		f.entry.Refresh()
	}
	s.place(f.entry, b)
	needsWheel := f.entry.editing && f.entry.MultiLine
	if s.scroller != nil && !needsWheel {
		f.wheel.page = s.scroller
		s.place(&f.wheel, b)
	}
	if f.clearable && f.Value() != "" {
		end := box{b.x + b.w - controlHeight - 2, b.y, controlHeight, b.h}
		Keyed("clear", Button("", f.Clear).Icon(IconClose).Quiet().Tip("Clear")).paint(s, end)
	}
}

func (f *Field) width() float32 { return f.entry.MinSize().Width }

// height lets a Field of several lines grow with its text, up to a point.
func (f *Field) height(w float32) float32 {
	minHeight := f.entry.MinSize().Height
	if !f.entry.MultiLine {
		return minHeight
	}
	const maxLines, inset = 12, 14
	// The space keeps a last line that is still empty from being trimmed away.
	text := Text(f.entry.Text + " ").Lines(maxLines)
	return max(minHeight, text.height(w-inset)+inset)
}

func (e *entry) commitIfEdited() {
	if e.commit != nil && e.Text != e.committed {
		e.committed = e.Text
		e.commit(e.Text)
		e.surface.stage.Redraw()
	}
}

// AcceptsTab lets Tab move on from a Field of several lines.
func (e *entry) AcceptsTab() bool { return false }

func (e *entry) FocusGained() {
	e.editing = true
	e.Entry.FocusGained()
	e.surface.reveal(e)
}

func (e *entry) FocusLost() {
	e.editing = false
	e.Entry.FocusLost()
	e.commitIfEdited()
}

func (e *entry) TypedKey(event *fyne.KeyEvent) {
	if event.Name != fyne.KeyEscape {
		e.Entry.TypedKey(event)
		return
	}
	e.SetText(e.committed)
	e.surface.stage.typedKey(event)
}

// OnEnter makes Enter in a Field of one line run press, changed or not.
func (f *Field) OnEnter(press func()) {
	f.entry.OnSubmitted = func(string) {
		press()
		f.entry.surface.stage.Redraw()
	}
}

// CreateRenderer is the Entry's, less its scrollbars. Fyne shows those as soon as the text or the
// placeholder is a pixel too large, and in a box of one line they lie across the text.
func (e *entry) CreateRenderer() fyne.WidgetRenderer {
	r := &entryRenderer{WidgetRenderer: e.Entry.CreateRenderer()}
	for _, object := range r.WidgetRenderer.Objects() {
		if scroll, is := object.(*container.Scroll); is {
			r.bare = &bareScroll{scroll: scroll}
			r.bare.ExtendBaseWidget(r.bare)
		}
	}
	return r
}

type entryRenderer struct {
	fyne.WidgetRenderer
	bare *bareScroll
}

// Objects keeps the scrollbars only where whole lines are out of view.
func (r *entryRenderer) Objects() []fyne.CanvasObject {
	objects := r.WidgetRenderer.Objects()
	if r.bare == nil {
		return objects
	}
	scroll := r.bare.scroll
	at := slices.Index(objects, fyne.CanvasObject(scroll))
	if at < 0 || scroll.Content.Size().Height > scroll.Size().Height+bodySize {
		return objects
	}
	objects = slices.Clone(objects)
	objects[at] = r.bare
	return objects
}

// bareScroll stands where a scroll container is, and shows only its content. Fyne clips that because
// it is Scrollable.
type bareScroll struct {
	widget.BaseWidget
	scroll *container.Scroll
}

func (b *bareScroll) Position() fyne.Position          { return b.scroll.Position() }
func (b *bareScroll) Size() fyne.Size                  { return b.scroll.Size() }
func (b *bareScroll) Scrolled(event *fyne.ScrollEvent) { b.scroll.Scrolled(event) }

func (b *bareScroll) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout(b.scroll.Content))
}
