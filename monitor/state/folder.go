package state

// CheckFolder fails, and says why, for a path that could not be added to the config folders.
const CheckFolder Op[string, None] = "check-folder"
