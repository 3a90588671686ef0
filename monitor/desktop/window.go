package desktop

import (
	"context"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// layoutNote is the name under which the window's layout is kept in Pitwall's folder.
const layoutNote = "window"

// savedLayout gives the zero layout if the note is missing or damaged.
func (s *Source) savedLayout(context.Context, state.None) (layout state.WindowLayout, err error) {
	s.needs.Paths.Recall(layoutNote, &layout)
	return layout, nil
}

func (s *Source) saveLayout(_ context.Context, layout state.WindowLayout) (none state.None, err error) {
	s.needs.Paths.Remember(layoutNote, layout)
	return none, nil
}

func (s *Source) keepCopy(_ context.Context, text string) (none state.None, err error) {
	if s.needs.Tray == nil {
		return none, errNoTray
	}
	return none, keepOnClipboard(text)
}
