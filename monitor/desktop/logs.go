package desktop

// The tray's log, and the trace of its last crash, in Pitwall's folder.
const (
	LogFile   = "pitwall.log"
	CrashFile = "crash.log"
)
