package desktop

// Copy puts text on the clipboard, for as long as this process runs.
func Copy(text string) error { return keepOnClipboard(text) }
