package notifieritem

import (
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/lazy"
)

// gnomeShortcut is what GNOME's AppIndicator extension takes for the mark of a shortcut.
var gnomeShortcut = lazy.Regexp(`_[^_]`)

// escapeLabel keeps underscores from marking a shortcut. The protocol has each one doubled. GNOME
// undoes no doubling: it drops the first underscore that has another character after it.
func escapeLabel(label string, forGNOME bool) string {
	if !forGNOME {
		return strings.ReplaceAll(label, "_", "__")
	}
	if at := gnomeShortcut().FindStringIndex(label); at != nil {
		return label[:at[0]] + "_" + label[at[0]:]
	}
	return label
}

// withoutMarkup puts like characters in place of those of markup. waybar before 0.12 reads a tooltip's
// title as markup and other panels as plain text, so no way to escape them is right for all.
var withoutMarkup = strings.NewReplacer("<", "‹", ">", "›", "&", "+").Replace
