// Package notifieritem shows an icon with a menu in a Linux panel. It speaks the StatusNotifierItem
// and dbusmenu protocols itself, because panels are particular about the order of answers and about
// which changes are announced as changes of the layout, and fyne.io/systray leaves neither to its caller.
package notifieritem
