package bridge

import "github.com/pitwall-tray/pitwall/monitor/state"

// Places gives the part of the window that each row of the band, and each word of /pitwall, opens.
func Places() map[string]state.View {
	places := map[string]state.View{
		"activity": {Tab: state.TabSession},
		"context":  {Tab: state.TabSession},
		"repo":     {Tab: state.TabCI},
		"explain":  {Tab: state.TabSession, Dialog: "explain"},
		"handoff":  {Tab: state.TabSession, Dialog: "handoff"},
	}
	for _, tab := range state.Tabs {
		places[string(tab)] = state.View{Tab: tab}
	}
	return places
}
