package words

// Why a process is never offered for killing.
const (
	RefusedInDemo       = "not started by the demo"
	RefusedFirst        = "the system's first process"
	RefusedPitwall      = "part of Pitwall"
	RefusedAncestor     = "Pitwall runs under it"
	RefusedOtherUser    = "belongs to another user"
	RefusedHidden       = "not visible to this user"
	RefusedDesktop      = "part of the desktop"
	RefusedForwarder    = "forwards for a container or WSL; stop the server there"
	RefusedElsewhere    = "belongs to a session in a container"
	RefusedSharedServer = "a server that several sessions share"
	// RefusedSessionPort refuses only the port: the session can still be ended by its pid.
	RefusedSessionPort = "the session's own port, which serves the tools of its plugins"
)
